"""The rule `sum`."""

from collections.abc import Sequence
from fractions import Fraction

from dicegen.core.distribution import Distribution, Outcome
from dicegen.core.faces import Kind
from dicegen.core.rules.reading import (
    Faces,
    Reading,
    blank_words,
    check_numeric,
    die_distributions,
    has_kind,
    is_numeric,
    value_of,
)
from dicegen.core.sums import sum_of


class Summed(Reading):
    title = "Add the results"
    joiner = " + "

    def read(self, roll: Faces) -> Outcome | None:
        if has_kind(roll, Kind.REROLL):
            return None
        if is_numeric(roll):
            return sum(map(value_of, roll), Fraction())
        return roll[0].outcome

    def distribution(self, dice: Sequence[Faces]) -> Distribution:
        parts = die_distributions(dice)
        return parts[0] if len(parts) == 1 else sum_of(parts)

    def explain(self, dice: Sequence[Faces]) -> str:
        blanks = blank_words(dice, "A blank adds nothing.")
        return f"Roll the dice and add the results. {blanks}".strip()

    def check(self, dice: Sequence[Faces]) -> None:
        super().check(dice)
        if len(dice) > 1:
            check_numeric(dice, "add")
