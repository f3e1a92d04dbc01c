"""The plan of one die: its solid, its numbering, its engraving and its blueprint."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from dicegen.cad.blueprint import Blueprint, Part
from dicegen.engraving.engrave import Engraving, engrave, lettering_for
from dicegen.engraving.numbering_by_weight import (
    has_opposite_rule,
    is_lopsided,
    needs_fairness,
    order_by_weight,
)
from dicegen.engraving.tactile import tactile_engraving
from dicegen.model.errors import CannotBeMet, quoted
from dicegen.model.faces import Face, Kind
from dicegen.model.findings import Finding, Fix, info, warning
from dicegen.model.limits import MAX_LENGTH_MM
from dicegen.model.profiles import Profile
from dicegen.model.settings import Settings
from dicegen.model.style import Style
from dicegen.probability.dice import DiceSet, Die
from dicegen.solids.implied_face_values import place_values
from dicegen.solids.numbering import Numbering, number_faces
from dicegen.solids.shape_warnings import (
    chamfer_warning,
    check_not_too_large,
    fairness_notes,
    size_warning,
    with_size_advice,
)
from dicegen.solids.solid import Solid
from dicegen.solids.solid_choice import SolidChoice, pinned_solid
from dicegen.solids.stability import fair_by_symmetry
from dicegen.solids.vectors import Floats, normal_frames, rigid_transform


@dataclass(frozen=True, eq=False)
class DiePlan:
    """Every decision about one die. `faces[i]` shows on `solid.landings[i]`.

    `findings` say what dicegen chose for the user.
    `facts` are further keys for the die's entry in the manifest.
    `pinned` has the options that, as the die's own, give the same die whatever the defaults are.
    """

    die: Die
    settings: Settings
    solid: Solid
    faces: tuple[Face, ...]
    engraving: Engraving
    blueprint: Blueprint
    findings: tuple[Finding, ...]
    facts: Mapping[str, Any] = field(default_factory=dict)
    pinned: Style = field(default_factory=Style)

    @property
    def style(self) -> Style:
        """What the user said: the die's own options over the set's."""
        return self.settings.style

    @property
    def profile(self) -> Profile:
        """The limits of the printing process."""
        return self.settings.profile

    def with_findings(self, findings: Iterable[Finding], **facts: Any) -> "DiePlan":
        """Return the plan with further findings, and further keys for the manifest."""
        return replace(self, findings=(*self.findings, *findings), facts={**self.facts, **facts})


def plan_die(
    die: Die,
    dice: DiceSet,
    settings: Settings,
    choice: SolidChoice,
    least_size: float | None = None,
) -> DiePlan:
    """Return the plan of the bare die, lying on a face. `least_size` replaces its usual size."""
    solid, labels = choice.solid, len(die.faces)
    if choice.size is None:
        check_not_too_large(die, solid)
    lettering = lettering_for(dice, settings)

    def engraved(numbering: Numbering, size: float | None) -> Engraving:
        faces = [die.faces[index] for index in numbering.order]
        if not settings.tactile:
            return engrave(die.name, faces, solid, size, settings, lettering, least_size)
        blanks = [Face(Kind.BLANK)] * len(faces)
        bare = partial(engrave, die.name, blanks, solid, settings=settings, lettering=lettering)
        return tactile_engraving(die.name, faces, solid, size, settings, dice, bare)

    numbering = number_faces(die.faces, solid, settings.layout)
    try:
        engraving = engraved(numbering, choice.size)
        if by_weight := _numbering_by_weight(die, settings, solid, numbering, engraving):
            numbering, engraving = by_weight, engraved(by_weight, choice.size)
    except CannotBeMet as refusal:
        raise with_size_advice(refusal, solid, labels, settings.size) from None
    faces = tuple(die.faces[index] for index in numbering.order)
    across = _checked_width(die, engraving)
    fair = fair_by_symmetry(solid, numbering.order)
    facts = {"across_mm": across, **engraving.facts, "fair_by_symmetry": fair}
    facts |= {"layout": settings.layout, **numbering.facts}
    notes = [*choice.findings, *fairness_notes(solid, labels, fair), *numbering.findings]
    notes += [*engraving.findings, *chamfer_warning(solid, engraving.body)]
    notes += size_warning(solid, labels, engraving.size, across, choice.size is not None)
    if settings.edge == "sharp" and settings.radius:
        message = "`radius` changes nothing, as its edges are sharp"
        notes.append(warning("idle-option", message, Fix.of(edge="round")))
    values = place_values(die.faces)
    highest = max(range(len(faces)), key=lambda landing: values[numbering.order[landing]] or 0)
    pockets = tuple(chain(*engraving.pockets))
    blueprint = Blueprint(
        (Part(engraving.body, pockets, resting_placement(solid, highest, engraving.size)),)
    )
    pinned = replace(pinned_solid(solid, engraving.size, settings.style), fit=settings.fit)
    return DiePlan(die, settings, solid, faces, engraving, blueprint, tuple(notes), facts, pinned)


def _numbering_by_weight(
    die: Die, settings: Settings, solid: Solid, numbering: Numbering, engraving: Engraving
) -> Numbering | None:
    """Return a numbering with heavy faces opposite each other, if the die needs and allows it."""
    if settings.style.layout or not needs_fairness(settings) or has_opposite_rule(die.faces):
        return None
    body, pockets = engraving.body, engraving.pockets
    if not is_lopsided(body, list(chain(*pockets)), solid):
        return None
    if (landings := order_by_weight(body.form, pockets, solid)) is None:
        return None
    order = tuple(numbering.order[at] for at in landings)
    # On an uneven solid, moving a face would change its chance.
    if not (fair_by_symmetry(solid, numbering.order) and fair_by_symmetry(solid, order)):
        return None
    note = info(
        "arranged-by-weight",
        "to keep it fair, faces whose marks remove the most are opposite each other; "
        "`layout=standard` keeps the usual order",
    )
    return Numbering(order, (note,), {"arranged_by_weight": True})


def _checked_width(die: Die, engraving: Engraving) -> float:
    """Return the die's length from corner to corner, or refuse one that is over the limit."""
    if (across := engraving.body.across) > MAX_LENGTH_MM:
        raise CannotBeMet(
            f"at a size of {engraving.size:g} mm, {quoted(die.name)} would be {across:.0f} mm "
            f"long, and the limit is {MAX_LENGTH_MM:g}",
            "Use a rounder `shape`, or a smaller `size` with plainer marks",
            "size",
            code="over-limit",
        )
    return round(across, 2)


def resting_placement(solid: Solid, landing: int, size: float) -> Floats:
    """Return the placement on z = 0 that shows a landing's result, upright from the front."""
    way, form = solid.landings[landing], solid.form
    spot = way.spots[0]
    level = normal_frames(way.up)
    x, y, _ = level @ (spot.upward @ form.frames[spot.flat, :2])
    cosine, sine = np.array([y, x]) / np.hypot(x, y)
    spin = np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])
    return rigid_transform(spin @ level, (0, 0, form.offsets[way.rest] * size))
