"""From a die's faces to its blueprint."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np

from dicegen.cad.blueprint import Blueprint, Part
from dicegen.core.dice import DiceSet, Die
from dicegen.core.errors import CannotBeMet, quoted
from dicegen.core.faces import Face
from dicegen.core.limits import MAX_LENGTH_MM
from dicegen.core.profiles import Profile
from dicegen.core.settings import Settings
from dicegen.core.style import Style
from dicegen.engraving.engrave import Engraving, engrave, lettering_for
from dicegen.plan.advice import (
    MOST_COMPACT_SIDES,
    bulk_warning,
    chamfer_warning,
    fairness_notes,
    handier,
)
from dicegen.plan.solid_choice import choose_solid
from dicegen.shapes.arrays import Floats, frames, rigid, unit
from dicegen.shapes.forms import Polyhedron
from dicegen.shapes.numbering import arrange
from dicegen.shapes.resting import fair_by_symmetry
from dicegen.shapes.solid import Solid


@dataclass(frozen=True, eq=False)
class Plan:
    """Every decision about one die. `faces[i]` shows on `solid.landings[i]`.

    `notes` say what dicegen chose for the user.
    `facts` are further keys for the die's entry in the manifest.
    """

    die: Die
    settings: Settings
    solid: Solid
    faces: tuple[Face, ...]
    engraving: Engraving
    blueprint: Blueprint
    notes: tuple[str, ...]
    facts: Mapping[str, Any] = field(default_factory=dict)

    @property
    def style(self) -> Style:
        """What the user said: the die's own options over the set's."""
        return self.settings.style

    @property
    def profile(self) -> Profile:
        return self.settings.profile

    def with_notes(self, notes: Iterable[str], **facts: Any) -> "Plan":
        return replace(self, notes=(*self.notes, *notes), facts={**self.facts, **facts})


def plan_die(die: Die, dice: DiceSet, settings: Settings) -> Plan:
    """The bare die, lying on a face."""
    choice, labels = choose_solid(die, dice), len(die.faces)
    solid = choice.solid
    numbering = arrange(die.faces, solid, settings.layout)
    faces = tuple(die.faces[index] for index in numbering.order)
    lettering = lettering_for(dice, settings)
    try:
        engraving = engrave(die.name, faces, solid, choice.size, settings, lettering)
    except CannotBeMet as refusal:
        if labels <= MOST_COMPACT_SIDES or refusal.field not in ("size", "depth"):
            raise
        remedy = f"{refusal.remedy}. For so many faces, try {handier(solid, labels)}"
        raise CannotBeMet(refusal.problem, remedy, refusal.field, code=refusal.code) from None
    _check_length(die, solid, engraving.size)
    fair = fair_by_symmetry(solid, numbering.order)
    facts = {"fair_by_symmetry": fair, "layout": settings.layout, **numbering.facts}
    notes = [*choice.notes, *fairness_notes(solid, labels, fair), *numbering.notes]
    notes += [*engraving.notes, *chamfer_warning(solid, engraving.body)]
    if choice.size is None:
        notes += bulk_warning(solid, labels, engraving.size)
    if settings.balance:
        from dicegen.engraving.balance import balance

        balanced = balance(engraving, faces, solid, settings.profile)
        engraving, facts = balanced.engraving, {**facts, **balanced.facts}
        notes.append(balanced.note)
    highest = max(range(len(faces)), key=lambda index: faces[index].value or 0)
    pockets = tuple(chain(*engraving.pockets))
    blueprint = Blueprint((Part(engraving.body, pockets, lying(solid, highest, engraving.size)),))
    return Plan(die, settings, solid, faces, engraving, blueprint, tuple(notes), facts)


def _check_length(die: Die, solid: Solid, size: float) -> None:
    if not isinstance(solid.form, Polyhedron):
        return
    corners = solid.form.vertices * size
    farthest = unit(corners[np.linalg.norm(corners, axis=1).argmax()])
    if (length := float(np.ptp(corners @ farthest))) > MAX_LENGTH_MM:
        raise CannotBeMet(
            f"at a size of {size:g} mm, {quoted(die.name)} would be {length:.0f} mm long, "
            f"and the limit is {MAX_LENGTH_MM:g}",
            "Use a rounder --shape, or a smaller --size with plainer marks",
            "size",
            code="over-limit",
        )


def lying(solid: Solid, landing: int, size: float) -> Floats:
    """The placement on z = 0 that shows a landing's result, upright from the front."""
    way, form = solid.landings[landing], solid.form
    spot = way.spots[0]
    level = frames(way.up)
    x, y, _ = level @ (spot.upward @ form.frames[spot.flat, :2])
    cosine, sine = np.array([y, x]) / np.hypot(x, y)
    spin = np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])
    return rigid(spin @ level, (0, 0, form.offsets[way.rest] * size))
