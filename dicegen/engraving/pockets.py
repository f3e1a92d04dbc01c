"""Turning a placed figure into pockets in millimetres, and measuring them against the profile."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from math import ceil, floor, inf, log, radians, tan
from typing import NamedTuple

import numpy as np

from dicegen.cad.blueprint import CHORD_TOLERANCE, Pocket
from dicegen.cad.mesh_kernel import pocket_outlines
from dicegen.engraving.draft_angle import with_draft
from dicegen.engraving.layout.mark_places import Places
from dicegen.engraving.layout.size_groups import PlacedFigure, SizeGroup
from dicegen.engraving.marks.compose import PICTURES, Lettering
from dicegen.model.errors import quoted
from dicegen.model.face_syntax import write_face
from dicegen.model.faces import Face, Kind, Mark
from dicegen.model.profiles import Profile
from dicegen.model.settings import Settings
from dicegen.outlines import booleans
from dicegen.outlines.contours import (
    DRAFTING_TOLERANCE,
    Circle,
    Contour,
    Drawing,
    flatten,
    nest_contours,
)
from dicegen.outlines.curve_crossings import crossing_segments
from dicegen.outlines.figure import FigurePart
from dicegen.outlines.narrowest_widths import Widths, narrowest_widths
from dicegen.outlines.polygon_proximity import Rings, crossing_sides
from dicegen.solids import polygons
from dicegen.solids.vectors import Floats, as_complex

# In mm. A narrower stroke or gap could be crossed by the chords of a mesh.
SLIVER = 2.5 * CHORD_TOLERANCE
_ATTEMPTS = 6
_REACH_STEP = 1.25


def crosses(loops: Sequence[Floats]) -> bool:
    """Return whether any side of the polygons crosses another."""
    return len(crossing_sides(Rings.of([as_complex(loop) for loop in loops]))) > 0


def without_slivers(pockets: Sequence[Pocket]) -> list[Pocket]:
    """Return the pockets with outlines that nearly touch joined together.

    This is a last resort for detail that no printer shows, because it turns curves into polygons.
    """
    marks: dict[tuple[float, int], list[Pocket]] = {}
    for pocket in pockets:
        if not pocket.bowl:
            marks.setdefault((pocket.depth, pocket.material), []).append(pocket)
    return [pocket for pocket in pockets if pocket.bowl] + [
        replace(alike[0], outline=region)
        for alike in marks.values()
        for region in _joined(tuple(pocket.outline for pocket in alike))
    ]


def _joined(drawing: Drawing) -> Drawing:
    """Return the drawing slightly enlarged, so that outlines which nearly touch are merged."""
    area = booleans.filled(flatten(drawing, CHORD_TOLERANCE / 2))
    for attempt in range(_ATTEMPTS):
        swell = SLIVER * (1 + attempt / 3)
        area = booleans.grown(booleans.grown(area, 1.2 * swell), -0.6 * swell)
        loops = area.simplify(CHORD_TOLERANCE / 2).to_polygons()
        loops = [loop for loop in loops if abs(polygons.area(loop)) > SLIVER**2]
        if narrowest_widths(loops).narrowest > SLIVER / 4 and not crosses(loops):
            break
    return nest_contours([Contour.polygon(loop) for loop in loops])


class EngravingSpec(NamedTuple):
    """Everything about a die's marks that stays the same from one size to the next.

    `draft` is in degrees, and `bowls` says that pips have spherical floors. With `estimate_only`, a
    trial only finds out whether the marks can have its size. The `unrepaired` faces are those that
    a repair would make alike.
    """

    groups: Sequence[tuple[Places, Sequence[SizeGroup]]]
    lettering: Lettering
    profile: Profile
    depth: float
    deepest: float
    draft: float
    bowls: bool
    settings: Settings
    estimate_only: bool = False
    unrepaired: frozenset[Face] = frozenset()

    @property
    def strict(self) -> bool:
        """Whether the option `fit` is `strict`."""
        return self.settings.fit == "strict"


class EngravedFace(NamedTuple):
    """A face's pockets in mm, centred and upright, and their narrowest widths as printed.

    `drawn` is how a repaired mark was placed before its repair. `steeper` is set where detail is
    too fine for the whole draft, and `shallower` where spherical pips are too small for the whole
    depth.
    """

    placed: PlacedFigure
    pockets: list[Pocket]
    widths: Widths
    drawn: PlacedFigure | None = None
    steeper: bool = False
    shallower: bool = False

    def meets(self, profile: Profile) -> bool:
        """Return whether the pockets could be made, and are nowhere finer than the profile."""
        return bool(self.pockets) and self.widths.narrowest >= profile.width


class FitFailure(NamedTuple):
    """Why marks do not fit a die. `field` is the kind of remedy, other than a larger size."""

    cause: str
    field: str


def may_meet_profile(spec: EngravingSpec, placed: PlacedFigure) -> bool:
    """Return whether the figure's approximate widths could meet the profile."""
    slack = 2 * DRAFTING_TOLERANCE * placed.scale
    return _at_floor(spec, placed).narrowest + slack >= spec.profile.width


def engrave_face(
    spec: EngravingSpec,
    placed: PlacedFigure,
    keep_fine: bool = False,
    drawn: PlacedFigure | None = None,
) -> EngravedFace:
    """Return the pockets of a placed figure, with their measured widths.

    There are no pockets if they cannot be made, or if the figure is plainly too fine and
    `keep_fine` is not set.
    """
    engraved = EngravedFace(placed, [], _at_floor(spec, placed), drawn)
    if not (keep_fine or may_meet_profile(spec, placed)):
        return engraved
    parts = placed.figure.moved((0, 0), placed.scale).parts
    pockets = [_pocket(spec, placed.face, part) for part in parts]
    known = drawn is None and _has_known_outlines(spec, placed)
    found = _widths_of(spec, placed, pockets, known)
    if found.narrowest < SLIVER or not (
        known or all(_has_no_crossings(*g) for g in _glyphs(placed))
    ):
        pockets = without_slivers(pockets)
        found, down = _measured(pockets), np.eye(2) / placed.scale
        parts = tuple(
            FigurePart(p.outline.moved(down, (0, 0)), placed.scale, np.zeros(2)) for p in pockets
        )
    if not (slope := inset(spec, placed.face)):
        return engraved._replace(pockets=pockets, widths=found)
    # Detail that is too fine even with upright walls does not make the die grow for its draft.
    fine = keep_fine and min(found.stroke, (drawn or placed).widths.stroke) < spec.profile.width
    has_floor = fine or found.stroke > 2 * slope + SLIVER
    if has_floor and spec.estimate_only:
        return engraved._replace(
            pockets=pockets, widths=Widths(found.stroke - 2 * slope, found.gap)
        )
    if not (has_floor and (drafted := with_draft(pockets, parts, spec.draft, found, keep_fine))):
        return engraved._replace(widths=Widths(0.0, found.gap))
    return EngravedFace(placed, drafted.pockets, _measured(drafted.pockets), drawn, drafted.steeper)


def depth_of(face: Face, mark: Mark | None, usual: float) -> float:
    """Return the depth of a mark: its own, or else its face's, or else the die's."""
    return (mark.depth if mark else None) or face.depth or usual


def _pocket(spec: EngravingSpec, face: Face, part: FigurePart) -> Pocket:
    """Return the pocket for one part of a figure. It is not yet placed on a flat."""
    mark = part.mark
    return Pocket(
        -1,
        part.region.moved(np.eye(2) * part.scale, part.shift),
        depth_of(face, mark, spec.depth),
        bowl=_is_bowl(spec, mark),
        material=spec.settings.material_of((mark.colour if mark else None) or face.colour),
    )


def _is_bowl(spec: EngravingSpec, mark: Mark | None) -> bool:
    return spec.bowls and mark is not None and mark.kind is Kind.PIPS


def _at_floor(spec: EngravingSpec, placed: PlacedFigure) -> Widths:
    """Return the figure's widths at the floor of its pockets, where a draft narrows the strokes."""
    stroke = placed.widths.stroke - 2 * inset(spec, placed.face)
    return Widths(max(stroke, 0.0), placed.widths.gap)


def _widths_of(
    spec: EngravingSpec, placed: PlacedFigure, pockets: Sequence[Pocket], known: bool
) -> Widths:
    """Return the widths on the mesh's outlines. Glyphs that stand apart are measured only once."""
    drawn, clear = placed.widths, spec.profile.width + 2 * CHORD_TOLERANCE
    if known and drawn.narrowest >= clear:
        return drawn
    if drawn.gap < spec.profile.width + CHORD_TOLERANCE:
        return _measured(pockets)
    if spec.draft:
        reach = inf if drawn.narrowest > 1.3 * clear else 1.5 * clear
    else:
        # Only the narrowest place matters. The reach has steps, so that faces share their glyphs.
        steps = log(1.1 * min(max(drawn.narrowest, clear), placed.scale) / clear, _REACH_STEP)
        reach = clear * _REACH_STEP ** max(ceil(steps), 1)
    return _least(
        [Widths(gap=drawn.gap), *(_measured_alone(*each, reach) for each in _glyphs(placed))]
    )


def _has_known_outlines(spec: EngravingSpec, placed: PlacedFigure) -> bool:
    """Return whether the face has pips or bundled digits, which need no measuring on the mesh."""
    face, lettering = placed.face, spec.lettering
    is_bundled = lettering.fonts.primary.bundled and not face.font and face.text.isascii()
    is_numeral = face.kind is Kind.NUMERAL and lettering.numerals == "arabic"
    return face.kind is Kind.PIPS or (is_numeral and is_bundled)


def _glyphs(placed: PlacedFigure) -> list[tuple[Drawing, float]]:
    """Return the regions of each glyph of a figure, with its scale in mm."""
    runs = groupby(placed.figure.parts, lambda part: (part.scale, *part.shift))
    return [(tuple(part.region for part in run), key[0] * placed.scale) for key, run in runs]


def _measured(pockets: Sequence[Pocket]) -> Widths:
    """Return the narrowest stroke and gap of the pockets, at their rims and their floors."""
    rims, floors = zip(*map(pocket_outlines, pockets), strict=True)
    levels = (rims, floors) if any(pocket.floor for pocket in pockets) else (rims,)
    return _least(
        [narrowest_widths([loop for loops in level for loop in loops]) for level in levels]
    )


@lru_cache(maxsize=64)
def _mesh_outlines(drawing: Drawing, scale: float) -> list[Floats]:
    """Return the polygons, in mm, that the mesh has for a drawing at this scale."""
    return [loop * scale for loop in flatten(drawing, CHORD_TOLERANCE / scale)]


@lru_cache(maxsize=256)
def _measured_alone(drawing: Drawing, scale: float, reach: float) -> Widths:
    return narrowest_widths(_mesh_outlines(drawing, scale), reach).at_most(reach)


@lru_cache(maxsize=256)
def _has_no_crossings(drawing: Drawing, scale: float) -> bool:
    """Return whether a drawing is free of crossings, both as curves and as a mesh's chords."""
    curves = tuple(loop for region in drawing for loop in region.loops if isinstance(loop, Contour))
    return not ((curves and crossing_segments(curves)) or crosses(_mesh_outlines(drawing, scale)))


def _least(found: Sequence[Widths]) -> Widths:
    return Widths(min(each.stroke for each in found), min(each.gap for each in found))


def inset(spec: EngravingSpec, face: Face) -> float:
    """Return how far inside its rim the floor of the face's deepest sloping pocket lies."""
    depths = (depth_of(face, mark, spec.depth) for mark in face.marks if not _is_bowl(spec, mark))
    return max(depths, default=0.0) * tan(radians(spec.draft))


def with_bowl_depths(
    spec: EngravingSpec, engraved_faces: list[EngravedFace]
) -> list[EngravedFace] | FitFailure:
    """Return the faces with spherical pips made shallower where their walls would be too steep."""
    if not spec.bowls:
        return engraved_faces
    steepest = tan(radians(90 - spec.draft) / 2)

    def floored(pocket: Pocket) -> Pocket:
        if not (pocket.bowl and isinstance(circle := pocket.outline.outer, Circle)):
            return pocket
        return replace(pocket, depth=min(pocket.depth, floor(100 * circle.radius * steepest) / 100))

    bowled = []
    for engraved in engraved_faces:
        pockets = list(map(floored, engraved.pockets))
        if (depth := min(pocket.depth for pocket in pockets)) < spec.profile.depth:
            return FitFailure(
                f"the spherical pips of {quoted_label(engraved.placed.face)} can be only "
                f"{depth:g} mm deep, and the {spec.profile.name} profile needs "
                f"{spec.profile.depth:g}",
                "pip_floor",
            )
        shallow = any(a.depth < b.depth for a, b in zip(pockets, engraved.pockets, strict=True))
        bowled.append(engraved._replace(pockets=pockets, shallower=shallow))
    return bowled


def narrow_failure(spec: EngravingSpec, engraved: EngravedFace) -> FitFailure:
    """Return the failure for a face with a stroke or gap that is too narrow."""
    face, (stroke, gap) = engraved.placed.face, (engraved.widths.stroke, engraved.widths.gap)
    drafted = stroke <= gap and inset(spec, face)
    width = floor(min(stroke, gap) * 100) / 100
    cause = (
        f"the face {quoted_label(face)} has a {'stroke' if stroke <= gap else 'gap'} of "
        f"{f'{width:g}' if width else 'under 0.01'} mm{' at its floor' if drafted else ''}, "
        f"and the {spec.profile.name} profile needs {spec.profile.width:g}"
    )
    if engraved.placed.zoom < 1:
        return FitFailure(cause, "scale")
    if drafted:
        return FitFailure(cause, "draft")
    if face.kind is Kind.PIPS:
        return FitFailure(cause, "pips")
    if any(mark.kind in PICTURES for mark in face.marks):
        return FitFailure(cause, "artwork")
    return FitFailure(cause, "size" if spec.lettering.fonts.primary.bundled else "font")


def label_of(face: Face) -> str:
    """Return a face's name for messages, which are saved, and so name no folder of artwork."""
    label = face.svg.name if face.svg else write_face(face)
    for path in (mark.svg for mark in face.marks if mark.svg):
        for prefix in ("svg", "png"):
            label = label.replace(f"{prefix}:{path.as_posix()}", path.name)
    return label


def quoted_label(face: Face) -> str:
    """Return a face's name in quotes."""
    return quoted(label_of(face))
