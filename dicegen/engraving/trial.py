"""A die's marks at one size: fitted, repaired if need be, and measured against the profile."""

from collections.abc import Callable, Sequence
from math import floor
from typing import NamedTuple

from dicegen.cad.blueprint import CHORD_TOLERANCE
from dicegen.core.errors import CannotBeMet
from dicegen.core.faces import Face, Kind
from dicegen.engraving.placement import BORDERS, Places
from dicegen.engraving.pockets import (
    Cut,
    EngravingSpec,
    Fault,
    cut_of,
    inset,
    may_meet,
    named,
    too_narrow,
    with_floors,
)
from dicegen.marks.layout import Family, Setting, lay_out
from dicegen.marks.weight import AS_DRAWN, Weight
from dicegen.shapes.arrays import Floats
from dicegen.shapes.body import Body

_MOST_REPAIRS = 3
# How much smaller a mark is expected to be set, for each unit that its finest detail lacks.
_SHRINKAGE = 0.7
# Where the profile's width is more than this share of a mark, --fit strict grows the die.
_MOST_STRICT_WEIGHT = 0.17
# A label is legible if it is this many mm high, and this many of the profile's widths.
_LEAST_HEIGHT = 2.5
_LEAST_HEIGHT_IN_WIDTHS = 5
LABEL_KINDS = (Kind.NUMERAL, Kind.TEXT)

_Setter = Callable[[int, Weight], list[Setting]]


class Trial(NamedTuple):
    size: float
    cuts: dict[Face, Cut]
    fault: Fault | None = None


def try_size(spec: EngravingSpec, body: Body, size: float) -> Trial:
    cuts: dict[Face, Cut] = {}
    for places, families in spec.groups:
        try:
            rooms = places.rooms(body, size, spec.deepest, spec.profile.width)
            if not all(map(len, rooms)) and not all(map(len, places.rooms(body, size, 0, 0))):
                raise body.too_blunt()
        except CannotBeMet as blunt:
            return Trial(size, {}, Fault(blunt.problem, "radius"))
        if families and not all(map(len, rooms)):
            cause = f"pockets {spec.deepest:g} mm deep would meet under the edges"
            return Trial(size, {}, Fault(cause, "depth"))
        for family in families:
            found = _try_family(spec, family, _setter(spec, family, places, rooms, body, size))
            if isinstance(found, Fault):
                return Trial(size, {}, found)
            cuts |= {cut.setting.face: cut for cut in found}
    return Trial(size, cuts)


def _setter(
    spec: EngravingSpec,
    family: Family,
    places: Places,
    rooms: Sequence[Floats],
    body: Body,
    size: float,
) -> _Setter:
    bordered: dict[int, list[Floats]] = {}

    def set_marks(border: int, weight: Weight) -> list[Setting]:
        if border not in bordered:
            width = spec.profile.width
            bordered[border] = places.bordered(rooms, body, size, BORDERS[border], width)
        return lay_out(family, spec.lettering, weight, bordered[border], size, places.may_turn)

    return set_marks


def _try_family(spec: EngravingSpec, family: Family, set_marks: _Setter) -> list[Cut] | Fault:
    """As drawn if that meets the profile, within either border; and else repaired."""
    # Like dice are to give a symbol one size, whatever is on their other faces.
    for border in range(len(BORDERS))[-1 if family.kind == "symbols" else 0 :]:
        settings = set_marks(border, AS_DRAWN)
        if not all(setting.scale for setting in settings):
            fault: Fault | None = Fault("its faces leave no room for a mark", "size")
        elif not (fault := _too_small(spec, settings)) and all(may_meet(spec, s) for s in settings):
            cuts = [cut_of(spec, setting) for setting in settings]
            if all(cut.meets(spec.profile) for cut in cuts):
                return with_floors(spec, cuts)
    if fault:
        return fault
    if spec.rough and not spec.strict:
        return []
    cuts = _repaired(spec, family, settings, lambda weight: set_marks(border, weight))
    failing = [cut for cut in cuts if not (cut.meets(spec.profile) if spec.strict else cut.pockets)]
    if failing:
        return too_narrow(spec, min(failing, key=lambda cut: cut.widths.narrowest))
    return _too_small(spec, [cut.setting for cut in cuts]) or with_floors(spec, cuts)


def _repaired(
    spec: EngravingSpec,
    family: Family,
    drawn: Sequence[Setting],
    set_marks: Callable[[Weight], list[Setting]],
) -> list[Cut]:
    """A repaired mark is larger, so it is set smaller, and may then need a little more repair."""
    width = spec.profile.width
    too_heavy = spec.strict and width > _MOST_STRICT_WEIGHT * min(s.scale for s in drawn)
    if too_heavy or not spec.settings.thicken or family.kind in ("pips", "braille"):
        return [cut_of(spec, setting, to_keep=not spec.strict) for setting in drawn]

    def weight_for(setting: Setting, shrinkage: float) -> Weight:
        gap = width + 2 * CHORD_TOLERANCE
        return Weight(gap + 2 * inset(spec, setting.face), gap).at(setting.scale / shrinkage)

    lacking = max((width - setting.widths.narrowest) / setting.scale for setting in drawn)
    settings, shrinkage, weight = drawn, 1 + _SHRINKAGE * max(lacking, 0), AS_DRAWN
    for _ in range(_MOST_REPAIRS):
        weight = max(weight, *(weight_for(setting, shrinkage) for setting in settings)).stepped()
        settings, shrinkage = set_marks(weight), 1.0
        cuts = [cut_of(spec, setting, to_keep=not spec.strict) for setting in settings]
        # More weight helps only where the last was reached.
        if not any(
            not cut.meets(spec.profile) and cut.setting.figure.widths.narrowest > 0.9 * weight.gap
            for cut in cuts
        ):
            break
        weight = weight.at(1 / 1.01)
    return [cut._replace(drawn=before.widths) for cut, before in zip(cuts, drawn, strict=True)]


def _too_small(spec: EngravingSpec, settings: Sequence[Setting]) -> Fault | None:
    least = max(_LEAST_HEIGHT, _LEAST_HEIGHT_IN_WIDTHS * spec.profile.width)
    small = [s for s in settings if s.face.kind in LABEL_KINDS and s.scale < least]
    if spec.strict or not small:
        return None
    worst = min(small, key=lambda label: (label.scale, -len(label.face.text)))
    return Fault(
        f"the label {named(worst.face)} would be {floor(10 * worst.scale) / 10:g} mm high, "
        f"and needs {least:g} to be legible",
        "scale" if worst.face.scale < 1 else "size",
    )
