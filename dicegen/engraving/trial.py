"""A die's marks at one size: fitted, thickened if need be, and measured against the profile."""

from collections.abc import Callable, Sequence
from math import ceil, floor
from typing import NamedTuple

from dicegen.cad.blueprint import CHORD_TOLERANCE
from dicegen.core.errors import CannotBeMet
from dicegen.core.faces import Face, Kind
from dicegen.engraving.placement import BORDERS, Places
from dicegen.engraving.pockets import (
    Cut,
    EngravingSpec,
    Fault,
    cuts_of,
    named,
    too_narrow,
    with_floors,
)
from dicegen.marks.layout import Family, Setting, lay_out
from dicegen.marks.weight import AS_DRAWN, Blurred, Weight
from dicegen.shapes.arrays import Floats
from dicegen.shapes.body import Body

# In numeral heights. Weights go up in steps, so that trials at other sizes share their glyphs.
_WEIGHT_STEP = 0.008
_MOST_ADDED = 0.16
_WIDEST_FILLED = 0.19
_MOST_THICKENINGS = 5
# A label is legible if it is this many mm high, and this many of the profile's widths.
_LEAST_HEIGHT = 2.5
_LEAST_HEIGHT_IN_WIDTHS = 5
LABEL_KINDS = (Kind.NUMERAL, Kind.TEXT)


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
            if not spec.strict and (fault := _too_small(spec, found)):
                return Trial(size, {}, fault)
            cuts |= {cut.setting.face: cut for cut in found}
    return Trial(size, cuts)


def _setter(
    spec: EngravingSpec,
    family: Family,
    places: Places,
    rooms: Sequence[Floats],
    body: Body,
    size: float,
) -> Callable[[int, Weight], list[Setting]]:
    bordered: dict[int, list[Floats]] = {}

    def set_marks(border: int, weight: Weight) -> list[Setting]:
        if border not in bordered:
            width = spec.profile.width
            bordered[border] = places.bordered(rooms, body, size, BORDERS[border], width)
        return lay_out(family, spec.lettering, weight, bordered[border], size, places.may_turn)

    return set_marks


def _try_family(
    spec: EngravingSpec, family: Family, set_marks: Callable[[int, Weight], list[Setting]]
) -> list[Cut] | Fault:
    """As drawn if that will do, and else thickened. The fault is that of the marks as drawn."""
    least, as_drawn = spec.profile.width, {}
    for border in range(len(BORDERS)):
        settings = set_marks(border, AS_DRAWN)
        if settings[0].scale:
            as_drawn[border] = cuts = cuts_of(spec, settings, AS_DRAWN)
            if all(cut.widths.narrowest >= least for cut in cuts):
                return with_floors(spec, cuts)
    if not as_drawn:
        return Fault("its faces leave no room for a mark", "size")
    suspects = as_drawn[max(as_drawn)]
    if not spec.strict and (spec.rough or all(cut.pockets for cut in suspects)):
        return with_floors(spec, suspects)
    for border, cuts in as_drawn.items() if _may_thicken(spec, family) else ():
        weight = AS_DRAWN
        for _ in range(_MOST_THICKENINGS):
            heavier = _heavier(weight, cuts, least)
            if heavier == weight or heavier.added > _MOST_ADDED or heavier.gap > _WIDEST_FILLED:
                break
            weight = heavier
            try:
                cuts = cuts_of(spec, set_marks(border, weight), weight)
            except Blurred as blurred:
                incurable = list(blurred.args)
            else:
                incurable = [cut.setting.face for cut in cuts if cut.widths.narrowest < least]
                if not incurable:
                    return with_floors(spec, cuts)
            # Blame a face that thickening does not cure, rather than one that it does.
            failing = [cut for cut in as_drawn[border] if cut.widths.narrowest < least]
            suspects = [cut for cut in failing if cut.setting.face in incurable] or failing
    return too_narrow(spec, min(suspects, key=lambda cut: cut.widths.narrowest))


def _too_small(spec: EngravingSpec, cuts: Sequence[Cut]) -> Fault | None:
    least = max(_LEAST_HEIGHT, _LEAST_HEIGHT_IN_WIDTHS * spec.profile.width)
    labels = [cut.setting for cut in cuts if cut.setting.face.kind in LABEL_KINDS]
    if not (small := [label for label in labels if label.scale < least]):
        return None
    worst = min(small, key=lambda label: (label.scale, -len(label.face.text)))
    return Fault(
        f"the label {named(worst.face)} would be {floor(10 * worst.scale) / 10:g} mm high, "
        f"and needs {least:g} to be legible",
        "scale" if worst.face.scale < 1 else "size",
    )


def _may_thicken(spec: EngravingSpec, family: Family) -> bool:
    # The bundled numerals are as bold as their own gaps allow.
    plain = spec.lettering.font.bundled and all(face.kind is Kind.NUMERAL for face in family.faces)
    return spec.settings.thicken and family.kind != "pips" and not (plain and not spec.draft)


def _heavier(weight: Weight, cuts: Sequence[Cut], least: float) -> Weight:
    def stepped(length: float) -> float:
        return round(ceil(length / _WEIGHT_STEP) * _WEIGHT_STEP, 6)

    lacking = max((least + CHORD_TOLERANCE - c.widths.stroke) / c.setting.scale for c in cuts)
    gap = (least + 2 * CHORD_TOLERANCE) / min(cut.setting.scale for cut in cuts)
    added = round(weight.added + stepped(lacking), 6) if lacking > 0 else weight.added
    notched = weight.gap or any(cut.widths.gap < least for cut in cuts)
    return Weight(added, max(weight.gap, stepped(gap)) if notched else 0.0)
