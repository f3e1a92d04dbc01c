"""A fitted mark as pockets in millimetres, measured against the profile."""

from collections.abc import Sequence
from functools import lru_cache
from math import floor, radians, tan
from typing import NamedTuple

import numpy as np

from dicegen.cad.blueprint import CHORD_TOLERANCE, Pocket
from dicegen.cad.mesh_kernel import pocket_outlines
from dicegen.core.errors import quoted
from dicegen.core.face_syntax import write_face
from dicegen.core.faces import Face, Kind
from dicegen.core.profiles import Profile
from dicegen.core.settings import Settings
from dicegen.engraving.placement import Places
from dicegen.marks.compose import Lettering
from dicegen.marks.layout import Family, Setting
from dicegen.marks.measure import Widths, widths
from dicegen.marks.outline import Circle, Region, placed
from dicegen.marks.weight import Weight


class EngravingSpec(NamedTuple):
    """What stays the same from one size to the next. `draft` is in degrees.

    A `rough` trial measures only the drawings, and makes no pockets.
    """

    groups: Sequence[tuple[Places, Sequence[Family]]]
    lettering: Lettering
    profile: Profile
    depth: float
    deepest: float
    draft: float
    bowls: bool
    settings: Settings
    rough: bool = False

    @property
    def strict(self) -> bool:
        return self.settings.fit == "strict"


class Cut(NamedTuple):
    """A face's pockets in mm, centred and upright, on no flat yet. Widths are as printed."""

    setting: Setting
    pockets: list[Pocket]
    widths: Widths
    weight: Weight


class Fault(NamedTuple):
    """`field` is the option that would cure it, other than the size."""

    cause: str
    field: str


def cuts_of(spec: EngravingSpec, settings: Sequence[Setting], weight: Weight) -> list[Cut]:
    """Measured on the drawings, and then, if they all pass, on the outlines of the mesh."""
    cuts = []
    for setting in settings:
        stroke = setting.widths.stroke - 2 * _inset(spec, setting.face)
        drawn = Widths(max(stroke, 0.0), setting.widths.gap)
        cuts.append(Cut(setting, [], drawn, weight))
    too_fine = any(cut.widths.narrowest < spec.profile.width for cut in cuts)
    if spec.rough or (too_fine and spec.strict):
        return cuts
    return [_as_meshed(spec, cut) for cut in cuts]


def _as_meshed(spec: EngravingSpec, cut: Cut) -> Cut:
    face, inset = cut.setting.face, _inset(spec, cut.setting.face)
    pockets = []
    for part in cut.setting.figure.parts:
        region, scale, shift = part[0], part[1] * cut.setting.scale, part[2]
        rim, floor = region, None
        if inset:
            from dicegen.marks.draft import drafted

            least = Widths((cut.widths.stroke + 2 * inset) / scale, spec.profile.width / scale)
            if (sloped := drafted(region, inset / scale, least)) is None:
                return cut._replace(widths=Widths(0.0, cut.widths.gap))
            rim, floor = sloped
        move = (np.eye(2) * scale, shift * cut.setting.scale)
        depth = face.depth or spec.depth
        pockets.append(Pocket(-1, rim.moved(*move), depth, floor and floor.moved(*move)))
    known = face.kind is Kind.PIPS or (face.kind is Kind.NUMERAL and spec.lettering.font.bundled)
    if inset or not known:
        return cut._replace(pockets=pockets, widths=_measured(pockets))
    # Chords narrow the bundled numerals, which stand well apart, by their tolerance at most.
    found = [cut.widths]
    if cut.widths.narrowest < spec.profile.width + 2 * CHORD_TOLERANCE:
        parts = cut.setting.figure.parts
        found += [_measured_alone(part[0], part[1] * cut.setting.scale) for part in parts]
    return cut._replace(pockets=pockets, widths=_least(found))


def _measured(pockets: Sequence[Pocket]) -> Widths:
    rims, floors = zip(*map(pocket_outlines, pockets), strict=True)
    levels = (rims, floors) if pockets[0].floor else (rims,)
    return _least([widths([loop for loops in level for loop in loops]) for level in levels])


@lru_cache(maxsize=256)
def _measured_alone(region: Region, scale: float) -> Widths:
    return _measured([Pocket(-1, placed((region,), (0, 0), scale)[0], 1.0)])


def _least(found: Sequence[Widths]) -> Widths:
    return Widths(min(each.stroke for each in found), min(each.gap for each in found))


def _inset(spec: EngravingSpec, face: Face) -> float:
    if spec.bowls and face.kind is Kind.PIPS:
        return 0.0
    return (face.depth or spec.depth) * tan(radians(spec.draft))


def with_floors(spec: EngravingSpec, cuts: list[Cut]) -> list[Cut] | Fault:
    """Spherical pips stop short of the depth where their walls would be too steep."""
    if spec.rough or not spec.bowls or cuts[0].setting.face.kind is not Kind.PIPS:
        return cuts
    steepest = tan(radians(90 - spec.draft) / 2)
    bowled = []
    for cut in cuts:
        circle = cut.pockets[0].outline.outer
        assert isinstance(circle, Circle)
        depth = min(cut.pockets[0].depth, floor(100 * circle.radius * steepest) / 100)
        if depth < spec.profile.depth:
            return Fault(
                f"the spherical pips of {named(cut.setting.face)} can be only {depth:g} mm deep, "
                f"and the {spec.profile.name} profile needs {spec.profile.depth:g}",
                "pip_floor",
            )
        bowls = [Pocket(-1, pocket.outline, depth, bowl=True) for pocket in cut.pockets]
        bowled.append(cut._replace(pockets=bowls))
    return bowled


def too_narrow(spec: EngravingSpec, cut: Cut) -> Fault:
    face, (stroke, gap) = cut.setting.face, (cut.widths.stroke, cut.widths.gap)
    drafted = stroke <= gap and _inset(spec, face)
    width = floor(min(stroke, gap) * 100) / 100
    cause = (
        f"the face {named(face)} has a {'stroke' if stroke <= gap else 'gap'} of "
        f"{f'{width:g}' if width else 'under 0.01'} mm{' at its floor' if drafted else ''}, "
        f"and the {spec.profile.name} profile needs {spec.profile.width:g}"
    )
    if face.scale < 1:
        return Fault(cause, "scale")
    if drafted:
        return Fault(cause, "draft")
    if face.kind in (Kind.ARTWORK, Kind.PIPS):
        return Fault(cause, face.kind.value)
    return Fault(cause, "size" if spec.lettering.font.bundled else "font")


def label_of(face: Face) -> str:
    """Artwork goes by its file's name alone, as notes are kept with the dice."""
    return f"svg:{face.svg.name}" if face.svg else write_face(face)


def named(face: Face) -> str:
    return quoted(label_of(face))
