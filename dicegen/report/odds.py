"""Everything that `dicegen odds` works out about a set, as exact values."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from dicegen.core.contests import can_compete, chances_to_beat, cycle_of
from dicegen.core.dice import DiceSet
from dicegen.core.distribution import Distribution
from dicegen.core.rules.reading import die_distributions
from dicegen.core.statistics import Comparison, Summary, compare, summary
from dicegen.core.turn_order import MOST_PLAYERS, TurnOrder, turn_order
from dicegen.report.describe import describe, describe_distribution


@dataclass(frozen=True)
class Odds:
    """The figures of a set, and of its contest with `other`. Each is worked out on first use."""

    dice: DiceSet
    other: DiceSet | None = None

    @cached_property
    def parts(self) -> dict[str, Distribution]:
        """The set's distribution under its name; or, if they are read apart, those of its dice."""
        if self.dice.distribution is not None:
            return {self.dice.name: self.dice.distribution}
        return dict(zip((die.name for die in self.dice.dice), self._each, strict=True))

    @cached_property
    def summaries(self) -> dict[str, Summary]:
        """One for each of `parts`."""
        unique = {id(odds): odds for odds in self.parts.values()}
        summaries = {key: summary(odds) for key, odds in unique.items()}
        return {name: summaries[id(odds)] for name, odds in self.parts.items()}

    @property
    def summary(self) -> Summary | None:
        """The mean, variance, modes and symmetry; None if several dice are read apart."""
        return next(iter(self.summaries.values())) if len(self.parts) == 1 else None

    @cached_property
    def beats(self) -> list[list[Fraction]]:
        """Row i, column j is the chance that die i rolls higher; empty if they cannot compete."""
        rivals = self.dice.reading.dice_compete and can_compete(self.dice.dice)
        return chances_to_beat(self._each) if rivals else []

    @cached_property
    def ties(self) -> list[list[Fraction]]:
        """Row i, column j is the chance that dice i and j roll the same."""
        pairs = zip(self.beats, zip(*self.beats, strict=True), strict=True)
        return [[1 - won - lost for won, lost in zip(*pair, strict=True)] for pair in pairs]

    @cached_property
    def cycle(self) -> list[str]:
        """Dice of which each beats the next, and the last the first."""
        return [self.dice.dice[at].name for at in cycle_of(self.beats)]

    @cached_property
    def turn_order(self) -> TurnOrder | None:
        return turn_order(self._each) if 0 < len(self.beats) <= MOST_PLAYERS else None

    @cached_property
    def comparison(self) -> Comparison | None:
        if self.other is None:
            return None
        return compare(self.dice.one_result("compare"), self.other.one_result("compare"))

    @cached_property
    def _each(self) -> list[Distribution]:
        return die_distributions(self.dice.faces)

    def described(self) -> dict[str, Any]:
        """What `dicegen odds --json` prints."""
        figures: dict[str, Any] = {}
        if self.summary:
            figures |= _summary(self.summary)
        else:
            figures["dice"] = {name: _summary(each) for name, each in self.summaries.items()}
        if self.beats:
            figures["ties"] = [list(map(str, row)) for row in self.ties]
            figures["cycle"] = self.cycle or None
        if order := self.turn_order:
            figures["turn_order"] = self._turn_order(order)
        described = describe(self.dice) | {"statistics": figures}
        if self.other and (comparison := self.comparison):
            described["comparison"] = {
                "name": self.other.name,
                "distribution": describe_distribution(self.other.one_result("compare")),
                "same": comparison.distance == 0,
                **{key: _exact(value) for key, value in vars(comparison).items()},
            }
        return described

    def _turn_order(self, order: TurnOrder) -> dict[str, Any]:
        orders = order.orders and [
            {"dice": [self.dice.dice[at].name for at in dice], "chance": str(chance)}
            for dice, chance in order.orders.items()
        ]
        return {
            "first": list(map(str, order.first)),
            "tie_for_first": str(order.tie_for_first),
            "first_is_fair": order.first_is_fair,
            "order_is_fair": order.order_is_fair,
            "orders": orders if orders and len(orders) <= 120 else None,
        }


def _summary(figures: Summary) -> dict[str, Any]:
    return {
        "mean": _exact(figures.mean),
        "variance": _exact(figures.variance),
        "modes": list(map(str, figures.modes)),
        "symmetric": figures.symmetric,
    }


def _exact(value: Fraction | None) -> str | None:
    return None if value is None else str(value)
