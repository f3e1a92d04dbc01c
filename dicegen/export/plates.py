"""The whole set on a printer's bed, as 3MF."""

from collections.abc import Sequence

from dicegen.core.settings import Settings
from dicegen.export.folder import Staging
from dicegen.export.manifest import PlateEntry
from dicegen.export.plate_layout import lay_out
from dicegen.formats.file_names import Stems
from dicegen.formats.printable import Printable
from dicegen.formats.three_mf import three_mf_bytes


def write_plates(
    settings: Settings, wanted: Sequence[tuple[Printable, int]], staging: Staging, stems: Stems
) -> list[PlateEntry]:
    """Stage as many plates as the copies need."""
    entries = []
    for number, placed in enumerate(lay_out(wanted, settings.bed), start=1):
        name = f"{stems.claim(plate_key(number))}.3mf"
        staging.add(name, three_mf_bytes(placed, settings.slicer))
        objects = [
            {"name": at.printable.name, "at_mm": [round(at.x, 3), round(at.y, 3)]} for at in placed
        ]
        entries.append(PlateEntry(name, list(settings.bed), objects))
    return entries


def plate_key(number: int) -> str:
    return "plate" if number == 1 else f"plate-{number}"


def plate_notes(plates: Sequence[PlateEntry]) -> list[str]:
    if len(plates) == 1:
        return []
    count, (width, depth) = sum(len(plate.objects) for plate in plates), plates[0].bed_mm
    return [
        f"The {count} objects do not fit a bed of {width:g} x {depth:g} mm, "
        f"so they are on {len(plates)} plates."
    ]
