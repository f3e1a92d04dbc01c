"""Designs of an earlier format, given the options that keep them as they were."""

from collections.abc import Callable
from dataclasses import replace

from dicegen.core.dice import DiceSet
from dicegen.core.style import Style
from dicegen.design.format_1_solids import format_1_proportions
from dicegen.version import DESIGN_FORMAT


def _from_format_1(dice: DiceSet) -> DiceSet:
    """Its dice grew until every detail met the profile, and some shapes had other proportions."""
    pinned = (
        replace(
            die, style=format_1_proportions(die.faces, die.style.over(dice.style)).over(die.style)
        )
        for die in dice.dice
    )
    return replace(dice, dice=tuple(pinned), style=dice.style.over(Style(fit="strict")))


# For each old format, the function that gives the same dice in the next.
MIGRATIONS: dict[int, Callable[[DiceSet], DiceSet]] = {1: _from_format_1}


def migrated(dice: DiceSet, saved_as: int) -> DiceSet:
    for old in range(saved_as, DESIGN_FORMAT):
        dice = MIGRATIONS[old](dice)
    return dice
