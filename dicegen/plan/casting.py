"""The parts that a mould maker needs beside the die: its blank, and a stand for each."""

from dicegen.cad.blueprint import Blueprint, Part
from dicegen.core.errors import BadInput, quoted
from dicegen.core.face_syntax import write_face
from dicegen.plan.die import Plan
from dicegen.plan.face_options import faces_showing, highest_faces
from dicegen.plan.parts import PartPlan, Role
from dicegen.plan.print_setup import enlarged, supported
from dicegen.shapes.arrays import rigid
from dicegen.shapes.body import Body
from dicegen.supports import blanks
from dicegen.supports.platforms import platform


def with_casting_parts(plan: Plan) -> tuple[Plan, list[PartPlan]]:
    """All have the scale of the die, and a blank has its supports too."""
    name, settings, parts = plan.die.name, plan.settings, []
    bodies = {Role.PLATFORM: plan.engraving.body}
    if settings.blanks:
        depths = [pocket.depth for pockets in plan.engraving.pockets for pocket in pockets]
        inset = max(depths, default=plan.engraving.depth) + blanks.COVER
        bodies[Role.BLANK_PLATFORM] = blanks.inset_body(plan.engraving.body, inset)
        parts.append(_blank_part(plan, bodies[Role.BLANK_PLATFORM]))
    if not settings.platform:
        return plan, parts
    landing = _chosen_landing(plan)
    way, label = plan.solid.landings[landing], write_face(plan.faces[landing])
    # A result that is read at a corner or an edge has no face of its own.
    flat = way.spots[0].flat if len(way.spots) == 1 else way.rest
    for role, body in bodies.items():
        blueprint = enlarged(Blueprint((platform(body, flat),)), settings)
        remark = "a stand for making a mould"
        parts.append(PartPlan(role, f"{name}-{role}", blueprint, settings, remark=remark))
    note = f"fix it to its platform with {quoted(label)} {'up' if flat == way.rest else 'down'}"
    return plan.with_notes([note], platform_face=label), parts


def _blank_part(plan: Plan, body: Body) -> PartPlan:
    rotation = plan.blueprint.parts[0].placement[:3, :3]
    height = body.form.offsets[(body.form.normals @ rotation[2]).argmin()]
    bare = Blueprint((Part(body, placement=rigid(rotation, (0, 0, height))),))
    name, remark = f"{plan.die.name}-{Role.BLANK}", "a casting blank, meant to be unmarked"
    printed = enlarged(supported(name, bare, plan.settings)[0], plan.settings)
    return PartPlan(Role.BLANK, name, printed, plan.settings, remark=remark)


def _chosen_landing(plan: Plan) -> int:
    label, die = plan.settings.platform_face or "lowest", plan.die
    chosen, highest = faces_showing(die, label), highest_faces(die)
    if not chosen and label.lower() == "highest":
        chosen = highest or {die.faces[-1]}
    if not chosen and label.lower() == "lowest":
        numbers = [face for face in die.faces if face.value is not None and face not in highest]
        chosen = {min(numbers, key=lambda face: face.value or 0, default=die.faces[0])}
    if not chosen:
        labels = list(dict.fromkeys(str(face.text or face.outcome) for face in die.faces))
        raise BadInput(
            f"cannot lay {quoted(die.name)} on its platform: no face shows {quoted(label)}",
            f"Give --platform-face one of: lowest, highest, {', '.join(labels[:30])}",
            "platform_face",
            code="bad-value",
        )
    return next(landing for landing, face in enumerate(plan.faces) if face in chosen)
