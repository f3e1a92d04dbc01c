"""Finding and reporting the places where a die's marks are finer than its profile allows."""

from collections.abc import Iterator, Mapping, Sequence
from math import floor
from typing import Any, NamedTuple

import numpy as np

from dicegen.cad.mesh_kernel import pocket_outlines
from dicegen.engraving.marks.compose import PICTURES
from dicegen.engraving.pockets import EngravedFace, label_of, quoted_label
from dicegen.model.faces import Face
from dicegen.model.findings import Finding, Fix, warning
from dicegen.model.numbers import join_with_and
from dicegen.model.profiles import Profile
from dicegen.outlines.narrowest_widths import narrow_places
from dicegen.solids.vectors import Floats

_MOST_SPOTS = 12
# In mm. Places that are closer together than this are reported as one.
_SPOT_SPACING = 1.0
_MOST_FACES_NAMED = 8
_PARTS_OF_A_MARK = (
    ("bottom left", "bottom", "bottom right"),
    ("left", "middle", "right"),
    ("top left", "top", "top right"),
)


class FineSpot(NamedTuple):
    """A stroke or a gap that is too narrow for the profile.

    `kind` is "stroke" or "gap", `width` is in mm, and `at` is in the plane coordinates of the flat.
    `where` is the part of the upright mark that it is in, such as "top left".
    """

    flat: int
    at: tuple[float, float]
    width: float
    kind: str
    where: str

    def moved(self, flat: int, matrix: Floats, shift: Floats) -> "FineSpot":
        """Return the spot rotated and shifted onto a flat."""
        x, y = (matrix @ self.at + shift).tolist()
        return self._replace(flat=flat, at=(x, y))


def fine_spots(engraved: EngravedFace, profile: Profile) -> list[FineSpot]:
    """Return the places on a face that are too fine to print, narrowest first.

    Their `flat` is -1 until `FineSpot.moved` puts them on the die.
    """
    if engraved.widths.narrowest >= profile.width:
        return []
    rims, floors = zip(*map(pocket_outlines, engraved.pockets), strict=True)
    sloped = any(pocket.floor for pocket in engraved.pockets)
    levels = [[loop for loops in level for loop in loops] for level in (rims, floors)[: 1 + sloped]]
    places = sorted(
        (width, found.kind, middle.real, middle.imag)
        for loops in levels
        for found in narrow_places(loops, profile.width)
        for width, middle in zip(found.widths.tolist(), found.middles.tolist(), strict=True)
        if width < profile.width
    )
    corners = np.vstack(levels[0])
    low, extent = corners.min(axis=0), np.ptp(corners, axis=0)
    spots: list[FineSpot] = []
    for width, kind, x, y in places:
        alike = [spot.at for spot in spots if spot.kind == kind]
        is_near_another = any((x - u) ** 2 + (y - v) ** 2 < _SPOT_SPACING**2 for u, v in alike)
        if not alike or (not is_near_another and len(spots) < _MOST_SPOTS):
            column, row = np.clip(3 * ((x, y) - low) / extent, 0, 2).astype(int)
            spots.append(FineSpot(-1, (x, y), width, kind, _PARTS_OF_A_MARK[row][column]))
    return spots


def detail_entry(index: int, face: Face, spots: Sequence[FineSpot]) -> dict[str, Any]:
    """Return an item of the manifest's `fine_detail`. `index` is the face's place on the die."""

    def least(kind: str) -> float | None:
        found = (floor(1000 * spot.width) / 1000 for spot in spots if spot.kind == kind)
        return min(found, default=None)

    return {
        "face": index,
        "label": f"svg:{face.svg.name}" if face.svg else label_of(face),
        "stroke_mm": least("stroke"),
        "gap_mm": least("gap"),
        "where": list(dict.fromkeys(spot.where for spot in spots)),
    }


def detail_findings(fine: Mapping[Face, Sequence[FineSpot]], profile: Profile) -> Iterator[Finding]:
    """Yield one warning that names the faces with fine detail, if there are any."""
    if not fine:
        return
    faces = sorted(fine, key=lambda face: (len(label_of(face)), label_of(face)))
    names = [quoted_label(face) for face in faces]
    if len(names) > _MOST_FACES_NAMED:
        names[_MOST_FACES_NAMED - 1 :] = [f"{len(names) - _MOST_FACES_NAMED + 1} more"]
    worst = min(faces, key=lambda face: fine[face][0].width)
    spot = fine[worst][0]
    width = floor(100 * spot.width) / 100
    detail = f"detail finer than the {profile.name} profile's {profile.width:g} mm is engraved on"
    place = f"{spot.where} of {quoted_label(worst)}" if len(faces) > 1 else spot.where
    # The dice of a set share their pictures, but each has other numerals.
    shared = join_with_and(names) if all(face.kind in PICTURES for face in faces) else "some faces"
    yield warning(
        "fine-detail",
        f"{detail} {join_with_and(names)}, and may not print. The finest is a {spot.kind} of "
        f"{f'{width:g}' if width else 'under 0.01'} mm, at the {place}. "
        "`fit=strict` makes a larger die that has none",
        Fix.of(fit="strict"),
        summary=f"{detail} {shared}, and may not print. The PNG picture has a ring round each "
        "place. `fit=strict` makes larger dice that have none",
    )
