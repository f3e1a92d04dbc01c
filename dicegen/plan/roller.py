"""Rollers: a set as rings on one axle, printed in place."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, count

import numpy as np

from dicegen.cad.blueprint import Blueprint, Part
from dicegen.core.dice import DiceSet, Die
from dicegen.core.errors import BadInput, CannotBeMet, quoted
from dicegen.core.limits import MAX_SIZE_MM
from dicegen.core.profiles import Profile
from dicegen.core.settings import Settings
from dicegen.core.style import Style
from dicegen.engraving.engrave import engrave, lettering_for
from dicegen.plan.axle import Axle, ring_sides
from dicegen.plan.die import Plan
from dicegen.plan.parts import GroupPlan, PartPlan, Role
from dicegen.plan.print_setup import enlarged, inlaid
from dicegen.shapes.arrays import rigid
from dicegen.shapes.numbering import arrange

_NOT_FOR_RINGS = {
    "balance": "its rings are not balanced one by one",
    "shape": "its rings are prisms",
    "loaded": "its rings have no room for a load",
    "strength": "its rings have no room for a load",
    "insert": "its rings have no room for a load",
}


_NOT_FOR_ROLLERS = {
    "fins": "its rings must not be joined to anything",
    "bumpers": "its rings must not be joined to anything",
    "blanks": "it cannot be cast",
    "order": "a print service takes one shell in each file, and a roller has several",
}


def plan_roller(dice: DiceSet, settings: Settings, rings: Sequence[Settings]) -> GroupPlan:
    """The rings from left to right, and the whole, whose last part is the axle."""
    _check_options(dice)
    axle, plans = _plan_rings(dice, rings)
    spindle = Part(None, placement=rigid(np.eye(3), (0, 0, axle.size / 2)), added=(axle.spindle(),))
    parts = (*(plan.blueprint.parts[0] for plan in plans), spindle)
    whole = enlarged(Blueprint(parts, shells=len(parts), genus=len(plans)), settings)
    if settings.inlay:
        whole = inlaid(whole, settings)
    return GroupPlan(
        tuple(_with_roller_notes(plan, axle, at) for at, plan in enumerate(plans)),
        (PartPlan(Role.ROLLER, dice.name, whole, settings, plans[0].profile.clearance),),
    )


def _check_options(dice: DiceSet) -> None:
    for style in (dice.style, *(die.style for die in dice.dice)):
        for option, reason in _NOT_FOR_ROLLERS.items():
            if getattr(style, option):
                raise BadInput(
                    f"a roller cannot have --{option}: {reason}",
                    f"Leave out --{option}",
                    option,
                    code="conflict",
                )
        for option in ("inlay", "shrinkage", "copies"):
            if getattr(style, option) not in (None, getattr(dice.style, option)):
                raise BadInput(
                    f"one ring of a roller cannot have its own {option}",
                    "Give it for the whole set",
                    option,
                    code="conflict",
                )


def _plan_rings(dice: DiceSet, rings: Sequence[Settings]) -> tuple[Axle, list[Plan]]:
    """All rings have one size, so that the axle lies level. One that must grow takes the rest."""
    _check_shared([ring.style for ring in rings])
    profile, asked = rings[0].profile, rings[0].size
    assert not isinstance(asked, tuple)
    size = asked or 12.0 + max(ring_sides(len(die.faces)) for die in dice.dice)
    rim, grown = profile.depth + profile.wall, list[str]()
    while True:
        axle = _axle(dice, size, rim, profile, fixed=asked is not None)
        plans = [_plan_ring(die, dice, rings[at], axle, at) for at, die in enumerate(dice.dice)]
        largest = max(plans, key=lambda plan: plan.engraving.size)
        needed = max(map(_rim, plans))
        if largest.engraving.size == axle.size and needed <= rim + 1e-9:
            return axle, [replace(plans[0], notes=(*grown, *plans[0].notes)), *plans[1:]]
        if largest.engraving.size > axle.size:
            grown = [f"every ring grew to fit the marks of {largest.die.name}"]
        size, rim = largest.engraving.size, max(rim, needed)


def _check_shared(styles: Sequence[Style]) -> None:
    for key, reason in _NOT_FOR_RINGS.items():
        if any(style.given().get(key) for style in styles):
            raise BadInput(
                f"a roller cannot have --{key}: {reason}",
                f"Leave out --{key}",
                key,
                code="conflict",
            )
    for key in ("size", "profile"):
        if any(getattr(style, key) != getattr(styles[0], key) for style in styles):
            raise BadInput(
                f"one ring of a roller cannot have its own {key}",
                "Give it for the whole set",
                key,
                code="conflict",
            )
    if isinstance(styles[0].size, tuple):
        raise BadInput(
            "a roller has one size, not three", "Write it like 16", "size", code="bad-value"
        )


def _axle(dice: DiceSet, size: float, rim: float, profile: Profile, fixed: bool) -> Axle:
    sides = min(ring_sides(len(die.faces)) for die in dice.dice)
    sizes = chain([size], map(float, count(int(size) + 1)))
    axles = (Axle.fitting(len(dice.dice), sides, s, rim, profile.clearance) for s in sizes)
    axle = next(filter(None, axles))
    if fixed and axle.size != size:
        raise CannotBeMet(
            f"rings of {size:g} mm leave no room for an axle inside their marks and walls",
            f"Use --size {axle.size:g} or more",
            "size",
            code="does-not-fit",
        )
    if axle.length > MAX_SIZE_MM:
        raise CannotBeMet(
            f"the roller {quoted(dice.name)} would be {axle.length:.0f} mm long, "
            f"and the limit is {MAX_SIZE_MM:g}",
            "Use fewer dice, dice with fewer faces, or a smaller --size",
            "roller",
            code="over-limit",
        )
    return axle


def _plan_ring(die: Die, dice: DiceSet, settings: Settings, axle: Axle, position: int) -> Plan:
    solid = axle.ring_solid(ring_sides(len(die.faces)))
    numbering = arrange(die.faces, solid, settings.layout)
    faces = tuple(die.faces[index] for index in numbering.order)
    size = axle.size if settings.size else None
    engraving = engrave(die.name, faces, solid, size, settings, lettering_for(dice, settings))
    highest = max(range(len(faces)), key=lambda index: faces[index].value or 0)
    _, y, z = solid.landings[highest].up
    turned = [[1, 0, 0], [0, z, -y], [0, y, z]]
    placement = rigid(turned, (axle.middle_of(position), 0, axle.size / 2))
    part = Part(engraving.body, tuple(chain(*engraving.pockets)), placement, voids=(axle.hole(),))
    blueprint, notes = Blueprint((part,), genus=1), (*numbering.notes, *engraving.notes)
    facts = {"fair_by_symmetry": True, "layout": settings.layout, **numbering.facts}
    return Plan(die, settings, solid, faces, engraving, blueprint, notes, facts)


def _rim(plan: Plan) -> float:
    """What the hole must leave of a ring: a wall under the marks, and a lip inside the edge."""
    deepest = max((pocket.depth for pocket in plan.blueprint.parts[0].pockets), default=0)
    return max(deepest + plan.profile.wall, plan.engraving.body.radius + plan.profile.wall / 2)


def _with_roller_notes(plan: Plan, axle: Axle, position: int) -> Plan:
    """The manifest's shells and genus are those of the die's file, which holds the whole roller."""
    clearance = plan.profile.clearance
    roller = {
        "ring": position,
        "sides": len(plan.faces),
        "width_mm": axle.width,
        "length_mm": round(axle.length, 2),
        "shaft_mm": round(2 * axle.shaft, 2),
        "clearance_mm": clearance,
    }
    facts = {"shells": axle.rings + 1, "genus": axle.rings, "roller": roller}
    notes = [f"ring {position + 1} of {axle.rings} on one axle"]
    if position == axle.rings - 1:
        notes.append(
            f"the roller is {axle.length:.0f} mm long, with gaps of {clearance:g} mm: print it as "
            "it lies, with no supports or brim between its parts, then twist the rings free"
        )
    return plan.with_notes(notes, **facts)
