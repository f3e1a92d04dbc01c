"""Dice and printed parts that have been built and validated."""

import numpy as np

from dicegen.core.dice import DiceSet
from dicegen.core.record import record
from dicegen.parts.model import Model
from dicegen.plan.die import Plan
from dicegen.plan.parts import PartPlan
from dicegen.shapes.arrays import carried


@record
class PrintedPart:
    plan: PartPlan
    model: Model


@record
class BuiltDie:
    """One die in millimetres, standing on z = 0. `blank` is its casting blank, if asked for."""

    plan: Plan
    model: Model
    blank: Model | None = None

    @property
    def finished(self) -> Model:
        """The die that is rolled: without fins or bumpers, and after any shrinkage."""
        return self.model.finished or self.model

    @property
    def name(self) -> str:
        return self.plan.die.name

    @property
    def volume(self) -> float:
        """Of the finished die, in cubic millimetres."""
        return self.finished.survey.volume

    @property
    def centre_of_mass_offset(self) -> float:
        """How far, in mm, the centre of mass is from the unmarked solid's."""
        middle = carried(np.zeros(3), self.plan.blueprint.parts[0].placement)
        return float(np.linalg.norm(self.finished.survey.centre - middle))


@record
class BuiltGroup:
    """A `GroupPlan`, built."""

    dice: tuple[BuiltDie, ...]
    parts: tuple[PrintedPart, ...]

    @property
    def assembly(self) -> Model | None:
        """The one object that the dice make together, as a roller's rings do."""
        model = self.parts[0].model
        return None if model is self.dice[0].model else model


@record
class BuiltSet:
    """`roller` is the one object that the dice make together, if they are rings on an axle."""

    source: DiceSet
    dice: tuple[BuiltDie, ...]
    roller: Model | None = None


def gathered(source: DiceSet, groups: list[BuiltGroup]) -> BuiltSet:
    dice = tuple(die for group in groups for die in group.dice)
    return BuiltSet(source, dice, groups[0].assembly)
