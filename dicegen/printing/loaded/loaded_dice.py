"""Loaded dice: a hidden cavity under one result, and perhaps steel on the other side."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from dicegen.cad.blueprint import Blueprint, Primitive
from dicegen.cad.mesh_kernel import engraved_mesh
from dicegen.engraving.die_plan import DiePlan, resting_placement
from dicegen.engraving.logos import faces_showing
from dicegen.model.errors import BadInput, CannotBeMet, quoted
from dicegen.model.findings import Finding, Fix, info, warning
from dicegen.printing.loaded.cavity import (
    LAYER,
    Insert,
    Interior,
    Seat,
    cavity_pieces,
    lowest_seat,
    removed_mass,
)
from dicegen.printing.loaded.landing_estimate import landing_chances, with_estimate
from dicegen.printing.point_mass import PLASTIC, PointMass
from dicegen.probability.dice import DiceSet
from dicegen.solids.forms import Polyhedron
from dicegen.solids.vectors import Floats, transform_points
from dicegen.validation.clearance import validate_walls

_CONFLICTS = {
    "balance": "would undo the bias",
    "fins": "is for resin, which the cavity would trap",
    "blanks": "is for casting, which copies the outside only",
    "order": "is for a print service, whose resin or powder the cavity would trap",
}
# A smaller rise in a result's chance, as a share of it, would not be noticed in an evening's play.
_LEAST_GAIN = 0.15


class _Load(NamedTuple):
    """A cavity and an insert. `mass` is that of the finished die, with its steel."""

    cavity: list[Polyhedron]
    seat: Seat | None
    mass: PointMass

    @property
    def hollows(self) -> list[Sequence[Primitive]]:
        """The convex pieces of each separate hollow."""
        return [
            hollow for hollow in (self.cavity, [self.seat.pocket] if self.seat else []) if hollow
        ]


def add_load(plan: DiePlan, dice: DiceSet) -> DiePlan:
    """Return the plan with its load. A label for the whole set loads the dice that show it."""
    label = plan.settings.loaded
    if label is None:
        return _check_unloaded(plan, dice)
    _check_process(plan)
    favoured = faces_showing(plan.die, label)
    showing = [index for index, face in enumerate(plan.faces) if face in favoured]
    if not showing:
        shared = plan.die.style.loaded is None
        if shared and any(faces_showing(die, label) for die in dice.dice):
            return plan.with_findings([info("not-loaded", f"not loaded: it has no {label}")])
        results = list(dict.fromkeys(str(face.text or face.outcome) for face in plan.die.faces))
        raise BadInput(
            f"cannot load {quoted(plan.die.name)} toward {quoted(label)}: no face shows that",
            f"Use one of: {', '.join(results[:30])}{', ...' if len(results) > 30 else ''}",
            "loaded",
            code="bad-value",
        )
    index = _favoured_landing(plan, showing)
    landing, part = plan.solid.landings[index], plan.blueprint.parts[0]
    if plan.settings.insert:
        part = replace(part, placement=resting_placement(plan.solid, index, plan.engraving.size))
    bare, bed = engraved_mesh(part), -float(plan.engraving.body.form.offsets[landing.rest])
    load = _strongest_load(
        plan, Interior(part, plan.profile.wall), PointMass.of(bare), landing.up, bed
    )
    validate_walls(plan.die.name, bare, load.hollows, plan.profile.wall)
    voids = (*part.voids, *chain(*load.hollows))
    blueprint = Blueprint((replace(part, voids=voids),), shells=1 + len(load.hollows))
    facts = _facts(plan, load, part.placement, landing.up)
    notes = [info("loaded", note) for note in _notes(plan, load, facts)]
    if plan.settings.process != "fdm":
        message = (
            "only a filament printer can print it: its sealed cavity would trap resin or powder"
        )
        notes.append(warning("sealed-cavity", message, Fix.of(profile="fdm")))
    findings = (*notes, *_weak_load_warning(plan, load, showing), *plan.findings)
    plan = replace(
        plan, blueprint=blueprint, findings=findings, facts={**plan.facts, "loaded": facts}
    )
    return with_estimate(plan, load.mass.centre)


def _check_unloaded(plan: DiePlan, dice: DiceSet) -> DiePlan:
    """Return the plan unchanged, but refuse a strength or an insert that no die would use."""
    others = any(die.style.loaded is not None for die in dice.dice)
    for key in ("strength", "insert"):
        if key in plan.die.style.given() or (key in plan.style.given() and not others):
            raise BadInput(
                f"`{key}` is for a loaded die, and {quoted(plan.die.name)} is not one",
                "Say which result to favour, as in `loaded=6`",
                key,
                code="idle-option",
            )
    return plan


def _check_process(plan: DiePlan) -> None:
    """Refuse a profile or an option that a loaded die cannot have."""
    if trapped := plan.profile.traps:
        raise CannotBeMet(
            f"cannot load {quoted(plan.die.name)} for the {plan.profile.name} profile: "
            f"the sealed cavity would trap {trapped}",
            "Print it on a filament printer, with `profile=fdm`",
            "profile",
            code="conflict",
            fixes=[Fix.of(profile="fdm")],
        )
    for key, cause in _CONFLICTS.items():
        if plan.style.given().get(key):
            raise BadInput(
                f"a loaded die cannot have `{key}`, which {cause}",
                "Leave it out",
                key,
                code="conflict",
                fixes=[Fix.of(**{key: None})],
            )
    for key in ("bumpers", "shrinkage"):
        if plan.settings.insert and plan.style.given().get(key):
            raise BadInput(
                f"`{key}` would move the insert's pocket off its layers",
                "Leave one out",
                key,
                code="conflict",
                fixes=[Fix.of(**{key: None}), Fix.of(insert=None)],
            )
    if plan.settings.strength == 0 and not plan.settings.insert:
        raise BadInput(
            "a strength of 0 with no insert leaves the die unloaded",
            "Give a `strength` above 0, or an `insert`",
            "strength",
            code="idle-option",
        )


def _favoured_landing(plan: DiePlan, showing: list[int]) -> int:
    """Return the landing to load the die toward, of those that show the label.

    A load helps one side as it harms the other, so the label must be mostly on one side.
    """
    ups = np.array([plan.solid.landings[index].up for index in showing])
    gains = (ups @ ups.sum(axis=0)).round(6)
    if gains.max() < 0.5 or len(showing) == len(plan.faces):
        raise CannotBeMet(
            f"cannot load {quoted(plan.die.name)} toward {quoted(plan.settings.loaded)}: "
            f"that result is on opposite sides of its {plan.solid.shape}, "
            "so no weight can favour it",
            "Use a shape that shows it once, such as `shape=prism`, or another `layout`",
            "loaded",
            code="unsuitable-shape",
        )
    return showing[int(gains.argmax())]


def _strongest_load(
    plan: DiePlan, room: Interior, plain: PointMass, up: Floats, bed: float
) -> _Load:
    """Return the load that moves the centre of mass furthest from the side `up`."""
    settings, wall = plan.settings, plan.profile.wall

    def load(held: Seat | None, strength: float) -> _Load:
        solid = plain + removed_mass([held.pocket]) + held.steel if held else plain
        hollow = cavity_pieces(
            room, solid, up, strength, held.roof + room.wall if held else -np.inf
        )
        return _Load(hollow, held, solid + removed_mass(hollow))

    best, strength = None, settings.strength
    where = f"{quoted(plan.die.name)} at {plan.engraving.size:g} mm, with walls of {wall:g} mm,"
    if settings.insert:
        inserts = Insert.choices(settings.insert)
        seats = [held for insert in inserts if (held := lowest_seat(insert, room, up, bed))]
        if not seats:
            raise CannotBeMet(
                f"{where} has no room off its centre for {inserts[0].in_words}",
                "Use a smaller insert or a larger `size`",
                "insert",
                code="does-not-fit",
            )
        best = min(seats, key=lambda held: float(load(held, strength).mass.centre @ up))
    chosen = load(best, strength)
    if not chosen.cavity and not chosen.seat:
        raise CannotBeMet(
            f"{where} has no room for a cavity that can be printed",
            "Use a larger `size` or `strength`" if strength < 1 else "Use a larger `size`",
            "size",
            code="does-not-fit",
        )
    return chosen


def _facts(plan: DiePlan, load: _Load, placement: Floats, up: Floats) -> dict[str, Any]:
    """Return the manifest's entry for a die's load."""
    facts: dict[str, Any] = {
        "toward": plan.settings.loaded,
        "wall_mm": plan.profile.wall,
        "cavity_mm3": round(abs(removed_mass(load.cavity).grams) / PLASTIC, 2),
        "centre_of_mass_offset_mm": round(float(np.linalg.norm(load.mass.centre)), 3),
        "insert": None,
    }
    if held := load.seat:
        pause = float(transform_points(held.roof * up, placement)[2])
        facts["insert"] = {
            "name": held.insert.name,
            "grams": round(held.steel.grams, 3),
            "centre_mm": (transform_points(held.steel.centre, placement).round(3) + 0.0).tolist(),
            "pause_at_mm": round(pause, 2),
            "pause_after_layer": round(pause / LAYER),
            "layer_mm": LAYER,
        }
    return facts


def _notes(plan: DiePlan, load: _Load, facts: dict[str, Any]) -> list[str]:
    """Return sentences that say how the die is loaded, and how to print it."""
    means = ["a hidden cavity"] if load.cavity else []
    if load.seat:
        means.append("a steel insert")
    notes = [
        f"LOADED toward {facts['toward']} by {' and '.join(means)}, with its centre of mass "
        f"{facts['centre_of_mass_offset_mm']:.2f} mm off. It does not roll the odds of its faces",
        "print it on a filament printer, at 100% infill and with no supports inside",
    ]
    if load.seat:
        insert = facts["insert"]
        notes.append(
            f"print it as it stands, pause when it is {insert['pause_at_mm']:g} mm high (after "
            f"layer {insert['pause_after_layer']}, if all layers are {LAYER:g} mm), "
            f"and glue in {load.seat.insert.in_words}"
        )
    return notes


def _weak_load_warning(plan: DiePlan, load: _Load, showing: list[int]) -> list[Finding]:
    """Return a warning if the load would hardly change the odds."""
    before, after = (
        landing_chances(plan.solid, plan.engraving.body, centre)[showing].sum()
        for centre in (np.zeros(3), load.mass.centre)
    )
    if after >= before * (1 + _LEAST_GAIN):
        return []
    remedies = ["a larger `size`"]
    if plan.settings.strength < 1:
        remedies.insert(0, "a greater `strength`")
    if not load.seat:
        remedies.append("`insert=nut`")
    return [
        warning(
            "weak-load",
            f"the load is too weak to matter: {plan.settings.loaded} should come up about "
            f"{after:.1%} of the time, against {before:.1%} without it. "
            f"Try {', or '.join(remedies)}",
        )
    ]
