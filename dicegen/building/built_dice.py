"""Dice and printed parts that have been built and validated."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dicegen.building.built_box import BuiltBox
from dicegen.building.set_growth import scaling_fix
from dicegen.building.validated_meshes import Model
from dicegen.building.validated_meshes import PrintedPart as PrintedPart
from dicegen.engraving.die_plan import DiePlan
from dicegen.model.findings import Finding, Fix, merge_findings, messages, warning
from dicegen.model.notebook_display import abbreviate
from dicegen.probability.dice import DiceSet
from dicegen.solids.stability import favours_a_face
from dicegen.solids.vectors import Floats, transform_points


@dataclass(frozen=True, eq=False, repr=False)
class BuiltDie:
    """One die in millimetres, standing on z = 0. `blank` is its casting blank, if asked for."""

    plan: DiePlan
    model: Model
    blank: Model | None = None

    @property
    def finished(self) -> Model:
        """The die that is rolled: without fins or bumpers, and after any shrinkage."""
        return self.model.finished or self.model

    @property
    def name(self) -> str:
        """The die's name in its set."""
        return self.plan.die.name

    @property
    def volume(self) -> float:
        """The volume of the finished die, in cubic millimetres."""
        return self.finished.measures.volume

    @property
    def centre_of_mass_offset(self) -> float:
        """How far, in mm, the centre of mass is from the unmarked solid's."""
        return float(np.linalg.norm(self._mass_offset))

    @property
    def findings(self) -> tuple[Finding, ...]:
        """What the user should know about this die."""
        found = (*self.plan.findings, *self._bias_warning())
        return tuple(replace(finding, dice=finding.dice or (self.name,)) for finding in found)

    @property
    def notes(self) -> tuple[str, ...]:
        """The text of each finding."""
        return messages(self.findings)

    def __repr__(self) -> str:
        return f"<BuiltDie {self.name!r}: {self.plan.solid.shape}, {self.plan.engraving.size:g} mm>"

    def _bias_warning(self) -> list[Finding]:
        """Return a warning if the marks bias the die enough for `check` to fault it."""
        plan, settings = self.plan, self.plan.settings
        if settings.inlay or settings.on_axle or "estimated" in plan.facts:
            return []
        rests = plan.solid.form.normals[[way.rest for way in plan.solid.landings]]
        rotation = plan.blueprint.parts[0].placement[:3, :3]
        if not favours_a_face(self._mass_offset, self.volume, rests @ rotation.T):
            return []
        is_off = settings.style.balance is False
        remedy = (
            "`balance`, or a smaller `depth`" if is_off else "a smaller `depth` or `mark_scale`"
        )
        message = (
            f"its marks put the centre of mass {self.centre_of_mass_offset:.2f} mm off centre, "
            f"which favours some faces. Try {remedy}"
        )
        return [warning("off-centre", message, *([Fix.of(balance=True)] if is_off else []))]

    @property
    def _mass_offset(self) -> Floats:
        middle = transform_points(np.zeros(3), self.plan.blueprint.parts[0].placement)
        return self.finished.measures.centre - middle


class BuiltGroup(NamedTuple):
    """One die, or all the rings of a roller, with the parts that are printed for it."""

    dice: tuple[BuiltDie, ...]
    parts: tuple[PrintedPart, ...]

    @property
    def assembly(self) -> Model | None:
        """The one object that the dice make together, as a roller's rings do."""
        model = self.parts[0].model
        return None if model is self.dice[0].model else model


@dataclass(frozen=True, eq=False, repr=False)
class BuiltSet:
    """The dice of `source` as validated meshes, with every part that is printed for them."""

    source: DiceSet
    groups: tuple[BuiltGroup, ...]
    box: BuiltBox | None = None

    @cached_property
    def dice(self) -> tuple[BuiltDie, ...]:
        """Every die, in the order of the set."""
        return tuple(die for group in self.groups for die in group.dice)

    @property
    def roller(self) -> Model | None:
        """The one object that the dice make together, if they are rings on an axle."""
        return self.groups[0].assembly

    @property
    def findings(self) -> tuple[Finding, ...]:
        """What the user should know about the set and its dice, with warnings first."""
        of_dice = [found for die in self.dice for found in die.findings]
        return set_findings(self.source, [*of_dice, *(self.box.findings if self.box else ())])

    @property
    def notes(self) -> tuple[str, ...]:
        """The text of each finding."""
        return messages(self.findings)

    def __repr__(self) -> str:
        return f"<BuiltSet {self.source.name!r}: {abbreviate([die.name for die in self.dice])}>"


def set_findings(source: DiceSet, others: Iterable[Finding]) -> tuple[Finding, ...]:
    """Return a set's own findings merged with those of its dice and files.

    In a set of several dice, a fix for one die changes that die alone, unless it scales the set.
    """
    others = list(others)
    scaling = scaling_fix(others)

    def scoped(finding: Finding) -> Finding:
        if len(finding.dice) != 1 or len(source.dice) == 1 or source.style.on_axle:
            return finding
        fixes = (
            scaling if scaling and fix.label == scaling.label else fix.for_die(finding.dice[0])
            for fix in finding.fixes
        )
        return replace(finding, fixes=tuple(fixes))

    return merge_findings([*source.findings, *map(scoped, others)])
