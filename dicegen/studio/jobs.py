"""What a worker does for the page. Each job takes a function for its progress first."""

import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image

from dicegen.api.dice import dice as requested
from dicegen.api.make import make
from dicegen.core.clock import Progress
from dicegen.core.colours import die_colours
from dicegen.core.dice import DiceSet
from dicegen.core.rules import Rule
from dicegen.export.manifest import DieEntry
from dicegen.export.preview import scene
from dicegen.formats.file_names import safe_stem
from dicegen.formats.manifest_reader import MANIFEST
from dicegen.parts.pipeline import build_set
from dicegen.pictures.render import camera, render
from dicegen.studio.draft import Draft
from dicegen.studio.resolving import Resolved, resolve
from dicegen.studio.uploads import Uploads

_THUMBNAIL_PIXELS = 150
_DICE_IN_THUMBNAIL = 3


@dataclass(frozen=True)
class Preview:
    """`scene` is JSON for the viewer. `entries` are the manifest's, with `limits` and `colours`."""

    resolved: Resolved
    scene: str
    entries: list[dict[str, Any]]
    notes: list[str]


def warm_up() -> None:
    scene(build_set(requested("d6")))


def preview(progress: Progress, draft: Draft, uploads: Uploads) -> Preview:
    resolved = resolve(draft, uploads, progress)
    built = build_set(resolved.dice, progress)
    entries = [
        DieEntry.of(die).as_json()
        | {"limits": die.plan.profile, "colours": die.plan.settings.colours}
        for die in built.dice
    ]
    drawn = scene(built, resolved.before)
    return Preview(resolved, json.dumps(drawn, separators=(",", ":")), entries, drawn["notes"])


def export(_: Progress, dice: DiceSet, format: str, folder: Path) -> list[Path]:
    """A zip of all that `make` writes, or the order; then the files of the format."""
    if format == "order":
        made = make(dice, folder / "made", order=True)
        return [made.folder / made.manifest["files"]["order"]]
    made = make(dice, folder / "made", format)
    names = [*made.manifest["sha256"], MANIFEST]
    bundle = folder / f"{safe_stem(dice.name)}-{format}.zip"
    with ZipFile(bundle, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name in names:
            archive.write(made.folder / name, name)
    owners = [*made.manifest["dice"], made.manifest]
    listed = dict.fromkeys([name for owner in owners for name in owner["files"].values()] + names)
    return [bundle, *(made.folder / name for name in listed if str(name).endswith(f".{format}"))]


def thumbnail(_: Progress, what: str) -> bytes:
    """A PNG of a few of the dice, for the gallery."""
    dice = requested(what)
    count = min(len(dice.dice), _DICE_IN_THUMBNAIL)
    positions = [round(n * (len(dice.dice) - 1) / max(count - 1, 1)) for n in range(count)]
    few = DiceSet(dice.name, tuple(dice.dice[n] for n in positions), Rule.EACH, dice.style)
    strip = Image.new("RGBA", (_THUMBNAIL_PIXELS * count, _THUMBNAIL_PIXELS))
    for index, die in enumerate(build_set(few).dice):
        colours = die_colours(die.plan.style, positions[index])
        picture = render(die.model.mesh, camera(22, 52), _THUMBNAIL_PIXELS, colours)
        strip.paste(picture, (_THUMBNAIL_PIXELS * index, 0))
    file = io.BytesIO()
    strip.save(file, "PNG", compress_level=1)
    return file.getvalue()
