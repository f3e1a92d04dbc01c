"""From the die that is rolled to the one that is printed: its pose, supports, inlay and scale."""

from dataclasses import replace
from typing import Any

import numpy as np

from dicegen.cad.blueprint import Blueprint, Part
from dicegen.cad.mesh_booleans import primitive_manifold
from dicegen.cad.mesh_kernel import engraved_mesh
from dicegen.core.errors import BadInput, CannotBeMet, quoted
from dicegen.core.face_syntax import write_face
from dicegen.core.settings import Settings
from dicegen.plan.die import Plan, lying
from dicegen.plan.parts import PartPlan, Role
from dicegen.shapes.arrays import rigid
from dicegen.supports import bed, blanks, bumpers, fins
from dicegen.supports.islands import island_tips
from dicegen.supports.near_marks import check_marks_are_clear

_CLASHES = (
    ("fins", "inlay", "fins are for resin printers, which have one colour"),
    ("order", "fins", "a print service chooses its own supports"),
    ("order", "inlay", "a print service takes one shell, in one material, in each file"),
)


def prepared(plan: Plan) -> Plan:
    settings = plan.settings
    for one, other, reason in _CLASHES:
        if getattr(settings, one) and getattr(settings, other):
            raise BadInput(
                f"--{one} and --{other} cannot go together: {reason}",
                "Leave one of them out",
                one,
                code="conflict",
            )
    if settings.order and plan.blueprint.shells > 1:
        raise CannotBeMet(
            f"{quoted(plan.die.name)} is not one solid shell, which an order promises: "
            "a sealed cavity would fill with powder or resin",
            "Leave out --order, or print this die on a filament printer",
            "order",
            code="conflict",
        )
    if settings.process == "fdm" and not settings.fins:
        plan = _on_the_bed(plan)
    blueprint, supports = _supported(plan.die.name, plan.blueprint, plan)
    blueprint = enlarged(blueprint, settings)
    notes = []
    if settings.bumpers:
        notes.append(
            f"sand off the {bumpers.HEIGHT:g} mm bumpers along its edges before rolling it"
        )
    if settings.fins:
        notes.append(
            f"stands on {supports['fins']['fins']} fins and {supports['fins']['pins']} pins: "
            "print it as it is, and add no supports"
        )
    if settings.shrinkage:
        notes.append(f"the files are scaled by {blueprint.scale:.4f}, for shrinkage")
    if settings.inlay:
        blueprint = inlaid(blueprint, settings)
        if not blueprint.inlay:
            notes.append("has no marks, and so no inlay")
    return replace(plan, blueprint=blueprint).with_notes(notes, **supports)


def blank_inset(plan: Plan) -> float:
    depths = [pocket.depth for pockets in plan.engraving.pockets for pocket in pockets]
    return max(depths, default=plan.engraving.depth) + blanks.COVER


def blank_part(plan: Plan) -> PartPlan:
    """The casting blank, with the same supports and scale as its die."""
    body = blanks.inset_body(plan.engraving.body, blank_inset(plan))
    rotation = plan.blueprint.parts[0].placement[:3, :3]
    height = body.form.offsets[(body.form.normals @ rotation[2]).argmin()]
    bare = Blueprint((Part(body, placement=rigid(rotation, (0, 0, height))),))
    name, remark = f"{plan.die.name}-{Role.BLANK}", "a casting blank, meant to be unmarked"
    printed = enlarged(_supported(name, bare, plan)[0], plan.settings)
    return PartPlan(Role.BLANK, name, printed, plan.settings, remark=remark)


def _on_the_bed(plan: Plan) -> Plan:
    """Turn the die onto its best face, unless it is loaded and so must lie as it does."""
    part, *others = plan.blueprint.parts
    assert part.body is not None
    form, landings = part.body.form, plan.solid.landings
    flat = int((form.normals @ part.placement[2, :3]).argmin())
    if plan.settings.loaded is None:
        rests = [way.rest for way in landings]
        flat = bed.best_bed_flat(part, rests)
        part = replace(part, placement=lying(plan.solid, rests.index(flat), plan.engraving.size))
        plan = replace(plan, blueprint=replace(plan.blueprint, parts=(part, *others)))
    shown = [
        write_face(face)
        for face, way in zip(plan.faces, landings, strict=True)
        if any(spot.flat == flat for spot in way.spots)
    ]
    degrees = bed.overhang(form, flat)
    steep = degrees > bed.STEEPEST_UNSUPPORTED
    tips = (
        0 if plan.settings.inlay else len(island_tips(engraved_mesh(part).placed(part.placement)))
    )
    face = quoted(" ".join(shown)) if shown else "an unmarked face"
    notes = [f"print it as it lies, with {face} on the bed"]
    if steep:
        notes.append(
            f"overhangs by {degrees:.0f} degrees: turn on supports, from the build plate only"
        )
    if tips:
        notes.append(
            f"{tips} of its marks' tips hang from a lower face and may droop; --inlay holds them"
        )
    facts = {
        "bed_face": shown,
        "overhang_degrees": round(degrees, 1),
        "needs_supports": steep,
        "hanging_tips": tips,
    }
    return plan.with_notes(notes, fdm=facts)


def _supported(name: str, bare: Blueprint, plan: Plan) -> tuple[Blueprint, dict[str, Any]]:
    """The blueprint with the bumpers and fins that the plan asks for, and facts about them."""
    settings, facts = plan.settings, dict[str, Any]()
    if not settings.fins and not settings.bumpers:
        return bare, facts
    if len(bare.parts) > 1:
        option = "fins" if settings.fins else "bumpers"
        raise CannotBeMet(
            f"{quoted(name)} is printed in several parts, and cannot have {option}",
            f"Leave out --{option}",
            option,
            code="conflict",
        )
    part, genus = bare.parts[0], bare.genus
    if settings.bumpers:
        part = bumpers.with_bumpers(name, part)
        facts["bumpers"] = {"height_mm": bumpers.HEIGHT}
    if settings.fins:
        proud = bumpers.HEIGHT if settings.bumpers else 0.0
        stood = fins.on_fins(name, part, proud)
        part, genus = stood.part, stood.genus
        facts["fins"] = {"fins": stood.fins, "pins": stood.pins, "lift_mm": fins.LIFT}
    else:
        part = _on_the_ground(part)
        check_marks_are_clear(name, "bumpers", part)
    finished = replace(bare, parts=(replace(bare.parts[0], placement=part.placement),))
    return replace(bare, parts=(part,), genus=genus, finished=finished), facts


def _on_the_ground(part: Part) -> Part:
    boxes = [primitive_manifold(a).transform(part.placement[:3]).bounding_box() for a in part.added]
    lowest = min(0.0, *(box[2] for box in boxes))
    return replace(part, placement=rigid(np.eye(3), (0, 0, -lowest)) @ part.placement)


def enlarged(blueprint: Blueprint, settings: Settings) -> Blueprint:
    if not settings.shrinkage:
        return blueprint
    scale = 100 / (100 - settings.shrinkage)
    return replace(blueprint, scale=scale, finished=blueprint.finished or blueprint)


def inlaid(blueprint: Blueprint, settings: Settings) -> Blueprint:
    marked = any(part.pockets for part in blueprint.parts)
    return replace(blueprint, inlay=settings.colours) if marked else blueprint
