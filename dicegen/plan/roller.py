"""Rollers and spinners: a set as rings on one axle, printed in place."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import chain, count
from math import floor
from operator import add

import numpy as np

from dicegen.cad.blueprint import Blueprint, Part
from dicegen.cad.mesh_booleans import with_additions
from dicegen.cad.mesh_kernel import engraved_mesh
from dicegen.core.dice import DiceSet, Die
from dicegen.core.errors import CannotBeMet, quoted
from dicegen.core.limits import MAX_SIZE_MM
from dicegen.core.options.solid import size_in_mm
from dicegen.core.settings import Settings
from dicegen.core.style import Style
from dicegen.engraving.engrave import engrave, lettering_for
from dicegen.plan.axle import Axle, ring_sides
from dicegen.plan.balanced import balanced
from dicegen.plan.die import Plan
from dicegen.plan.mass import Mass
from dicegen.plan.on_the_bed import levels_marks, with_level_marks
from dicegen.plan.parts import GroupPlan, PartPlan, Role
from dicegen.plan.print_setup import enlarged, inlaid
from dicegen.plan.ring_options import RING_NAMES, checked_role
from dicegen.plan.spindle import Spindle
from dicegen.shapes.arrays import rigid
from dicegen.shapes.numbering import arrange
from dicegen.supports.levelling import levelled

# In mm.
_HANDY_LENGTH = 150


def plan_roller(dice: DiceSet, settings: Settings, rings: Sequence[Settings]) -> GroupPlan:
    """The rings from left to right, and the whole, whose last part is the axle."""
    role = checked_role(dice, rings)
    scale = enlarged(Blueprint(()), settings).scale
    # Files that are scaled down must still have the gaps that the printer needs.
    clearance = rings[0].profile.clearance / min(scale, 1)
    axle, plans = _plan_rings(dice, rings, role, clearance)
    if isinstance(axle, Spindle):
        rounding = max(plan.engraving.body.radius for plan in plans)
        axle = axle.tipping(reduce(add, map(_mass, plans)), rounding)
        _check_length(dice, axle, role)
    spindle = Part(None, placement=rigid(np.eye(3), (0, 0, axle.size / 2)), added=(axle.spindle(),))
    parts = (*(plan.blueprint.parts[0] for plan in plans), spindle)
    whole = enlarged(Blueprint(parts, shells=len(parts), genus=len(plans)), settings)
    if settings.inlay:
        whole = inlaid(whole, settings)
    noted = (_with_notes(p, role, axle, at, clearance, scale) for at, p in enumerate(plans))
    return GroupPlan(tuple(noted), (PartPlan(role, dice.name, whole, settings, clearance),))


def _plan_rings(
    dice: DiceSet, rings: Sequence[Settings], role: Role, clearance: float
) -> tuple[Axle, list[Plan]]:
    """All rings have one size, so that the axle lies level. If one must grow, they all do."""
    kind = Spindle if role is Role.SPINNER else Axle
    sides = [ring_sides(len(die.faces)) for die in dice.dice]
    profile, usual = rings[0].profile, kind.usual_size(max(sides))
    assert not isinstance(rings[0].size, tuple)
    asked = size_in_mm(rings[0].size, usual)
    size, notes = asked or usual, list[str]()
    rim = least_rim = profile.depth + profile.wall
    while True:
        sizes = chain([size], map(float, count(int(size) + 1)))
        axles = (kind.fitting(len(sides), min(sides), s, rim, clearance) for s in sizes)
        axle = next(filter(None, axles))
        if asked and axle.size != size:
            raise CannotBeMet(
                f"{RING_NAMES[role]}s of {size:g} mm leave no room for an axle inside their "
                "marks and walls",
                f"Use --size {axle.size:g} or more",
                "size",
                code="does-not-fit",
            )
        _check_length(dice, axle, role)
        plans = [_plan_ring(die, dice, rings[at], axle, at) for at, die in enumerate(dice.dice)]
        largest = max(plans, key=lambda plan: plan.engraving.size)
        if largest.engraving.size > axle.size:
            notes = [f"every {RING_NAMES[role]} grew to fit the marks of {largest.die.name}"]
        if largest.engraving.size > size:
            # From the least rim again, so that asking for this size gives the very same rings.
            size, rim = largest.engraving.size, least_rim
        elif (needed := max(map(_rim, plans))) > rim + 1e-9:
            rim = needed
        else:
            return axle, [replace(plans[0], notes=(*notes, *plans[0].notes)), *plans[1:]]


def _check_length(dice: DiceSet, axle: Axle, role: Role) -> None:
    if axle.length > MAX_SIZE_MM:
        raise CannotBeMet(
            f"the {role} {quoted(dice.name)} would be {axle.length:.0f} mm long, "
            f"and the limit is {MAX_SIZE_MM:g}",
            "Use fewer dice, dice with fewer faces, or a smaller --size or --radius",
            role.value,
            code="over-limit",
        )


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
    facts = {"across_mm": round(engraving.body.across, 2), **engraving.facts}
    facts |= {"fair_by_symmetry": True, "layout": settings.layout, **numbering.facts}
    pinned = Style(size=engraving.size, fit=settings.fit)
    plan = Plan(die, settings, solid, faces, engraving, blueprint, notes, facts, pinned)
    if settings.process == "fdm" and levels_marks(settings):
        plan, _ = with_level_marks(plan, levelled(part, settings.profile), [placement])
    # A wheel that is heavier on one side makes a top wobble, so it is balanced unless told not to.
    if settings.balance or (isinstance(axle, Spindle) and settings.style.balance is None):
        return balanced(plan)
    return plan


def _rim(plan: Plan) -> float:
    """What the hole must leave of a ring: a wall under the marks, and a lip inside the edge."""
    deepest = max((pocket.depth for pocket in plan.blueprint.parts[0].pockets), default=0)
    return max(deepest + plan.profile.wall, plan.engraving.body.radius + plan.profile.wall / 2)


def _mass(plan: Plan) -> Mass:
    part = plan.blueprint.parts[0]
    return Mass.of(with_additions(engraved_mesh(part), part).placed(part.placement))


def _with_notes(
    plan: Plan, role: Role, axle: Axle, position: int, clearance: float, scale: float
) -> Plan:
    """The lengths, shells and genus are those of the die's file, which holds the whole object."""
    ring, gap = RING_NAMES[role], floor(1000 * clearance * scale + 1e-6) / 1000
    measures = {
        "ring": position,
        "sides": len(plan.faces),
        "width_mm": round(axle.width * scale, 2),
        "length_mm": round(axle.length * scale, 2),
        "shaft_mm": round(2 * axle.shaft * scale, 2),
        "clearance_mm": gap,
    }
    facts = {"shells": axle.rings + 1, "genus": axle.rings, role.value: measures}
    notes = [f"{ring} {position + 1} of {axle.rings} on one axle"]
    supports = "no supports or brim between its parts"
    if role is Role.SPINNER:
        supports = "supports from the build plate only, under its point and its stem"
    if scale != 1:
        facts["scale"] = round(scale, 6)
    if position == axle.rings - 1:
        notes.append(
            f"the {role} is {axle.length * scale:.0f} mm long, with gaps of {gap:g} mm: "
            f"print it as it lies, with {supports}, then twist the {ring}s free"
        )
        if role is Role.SPINNER:
            notes.append("spin it on its point. When it has fallen, read the top of each wheel")
        if axle.length > _HANDY_LENGTH and plan.settings.size is None:
            notes.append("warning: it is too long to be handy. Try dice with fewer faces")
        if scale != 1:
            notes.append(f"the files are scaled by {scale:.4f}, for shrinkage, and so are the gaps")
    return plan.with_notes(notes, **facts)
