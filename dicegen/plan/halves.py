"""`--halves`: a die as two parts that print on their cut faces, and the key between them."""

from dataclasses import replace
from itertools import islice, product

import numpy as np

from dicegen.cad.blueprint import Blueprint, Hull, Part, Pocket
from dicegen.cad.mesh_booleans import whole_mesh
from dicegen.cad.mesh_kernel import engraved_mesh, pocket_corners
from dicegen.cad.survey import survey
from dicegen.core.errors import CannotBeMet, quoted
from dicegen.core.face_syntax import write_face
from dicegen.core.numbers import listed
from dicegen.engraving.adjustable_marks import MOST_DEPTH
from dicegen.plan.die import Plan
from dicegen.plan.on_the_bed import levels_marks, with_level_marks
from dicegen.plan.parts import PartPlan, Role
from dicegen.plan.print_setup import enlarged, inlaid
from dicegen.shapes.arrays import Floats, carried
from dicegen.shapes.forms import Form
from dicegen.supports.bed import STEEPEST_UNSUPPORTED
from dicegen.supports.cutting import Cut, best_cuts
from dicegen.supports.key import has_room_for_key, keyed
from dicegen.supports.levelling import hanging_flats, with_level_pockets

_SIDES = {Role.FIRST_HALF: 1, Role.SECOND_HALF: -1}
_MOST_CUTS, _MOST_TRIES, _MOST_NAMED = 200, 12, 8


def with_cut(plan: Plan) -> tuple[Plan, Cut]:
    """The best cut that leaves each half in one piece, and the die with its marks fit for it."""
    settings, whole, form = plan.settings, plan.blueprint.parts[0], plan.engraving.body.form
    marks: dict[tuple[int, int], list[Pocket]] = {}
    for landing, pockets in enumerate(plan.engraving.pockets):
        for pocket in pockets:
            marks.setdefault((landing, pocket.flat), []).append(pocket)
    clouds = [_points(form, pockets, settings.balance) for pockets in marks.values()]
    places = list(marks)
    # The play round the key must not lie off the centre of a balanced die.
    every = islice(best_cuts(form, clouds, central=settings.balance), _MOST_CUTS)
    cuts = list(islice((c for c in every if has_room_for_key(whole, c, plan.profile)), _MOST_TRIES))
    if not cuts:
        raise _no_room(plan)
    for cut in cuts:
        crossed = [places[index] for index in cut.marks]
        labels = list(dict.fromkeys(write_face(plan.faces[landing]) for landing, _ in crossed))
        if crossed and settings.inlay:
            raise _no_cut(plan, f"passes through {_named(labels)}, whose inlay cannot be cut")
        placements, part = [cut.placement(side) for side in _SIDES.values()], whole
        if levels_marks(settings):
            # Sunk level, a mark that is cut leaves no loose crumb on either side.
            flats = {flat for _, flat in crossed}
            flats |= {flat for at in placements for flat in hanging_flats(whole, at).tolist()}
            part = with_level_pockets(whole, flats, cut.normal, plan.profile)
        if not crossed or all(_is_one_piece(_half(part, cut, side)) for side in _SIDES.values()):
            plan = plan.with_notes(_notes(cut, labels))
            plan, tips = with_level_marks(plan, part, placements)
            facts = {
                "overhang_degrees": cut.overhang,
                "off_centre_mm": round(abs(cut.offset), 2),
                "cut_faces": labels,
                "level_faces": len(part.leaning_flats),
                "hanging_tips": tips,
            }
            return plan.with_notes([], halves=facts), cut
    raise _no_cut(plan, "leaves loose pieces of its marks")


def half_parts(plan: Plan, cut: Cut) -> list[PartPlan]:
    name, settings, whole = plan.die.name, plan.settings, plan.blueprint.parts[0]
    # Balancing may have deepened the marks since the cut was chosen.
    if not has_room_for_key(whole, cut, plan.profile):
        raise _no_room(plan)
    socket, key = keyed(whole, cut, survey(engraved_mesh(whole)).volume, plan.profile)
    blueprints = {}
    for role, side in _SIDES.items():
        half = _half(whole, cut, side)
        blueprint = enlarged(Blueprint((replace(half, voids=(*half.voids, socket)),)), settings)
        blueprints[role] = inlaid(blueprint, settings) if settings.inlay else blueprint
    blueprints[Role.KEY] = enlarged(Blueprint((key,)), settings)
    return [PartPlan(role, f"{name}-{role}", each, settings) for role, each in blueprints.items()]


def _points(form: Form, pockets: list[Pocket], may_deepen: bool = False) -> Floats:
    if may_deepen:
        pockets = [replace(p, depth=p.depth * MOST_DEPTH, bowl=False) for p in pockets]
    return np.vstack([points for pocket in pockets for points in pocket_corners(form, pocket)])


def _half(whole: Part, cut: Cut, side: int) -> Part:
    assert whole.body is not None
    form, placement = whole.body.form, cut.placement(side)
    kept = (p for p in whole.pockets if carried(_points(form, [p]), placement)[:, 2].max() > 0)
    under_bed = 2 * form.reach * np.array([*product((-1, 1), (-1, 1), (-1, 0))])
    rest = Hull(carried(under_bed, np.linalg.inv(placement).astype(float)))
    return Part(whole.body, tuple(kept), placement, voids=(rest,))


def _is_one_piece(half: Part) -> bool:
    found = survey(whole_mesh(half).as_written())
    return (found.shells, found.genus, found.overused_edges) == (1, 0, 0)


def _notes(cut: Cut, labels: list[str]) -> list[str]:
    notes = ["print its two halves and their key as they lie, and glue them together"]
    if labels:
        notes.append(f"no cut spares every mark: the seam passes through {_named(labels)}")
    if cut.overhang > STEEPEST_UNSUPPORTED:
        notes.append(f"its halves still overhang by {cut.overhang:.0f} degrees: turn on supports")
    return notes


def _named(labels: list[str]) -> str:
    if len(labels) > _MOST_NAMED:
        return f"the marks of {len(labels)} faces"
    return listed(map(quoted, labels))


def _no_room(plan: Plan) -> CannotBeMet:
    return CannotBeMet(
        f"{quoted(plan.die.name)} has no room under its marks for the key between two halves",
        "Use a larger --size or a smaller --depth, or leave out --halves",
        "halves",
        code="does-not-fit",
    )


def _no_cut(plan: Plan, cause: str) -> CannotBeMet:
    options = [key for key in ("inlay", "square_walls") if getattr(plan.settings, key)]
    option = options[0] if options else "halves"
    return CannotBeMet(
        f"the best cut of {quoted(plan.die.name)} {cause}",
        f"Leave out --{option.replace('_', '-')}, or use a smaller --mark-scale",
        option,
        code="unprintable",
    )
