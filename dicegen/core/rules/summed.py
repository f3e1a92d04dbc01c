"""The rule `sum`."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain

from dicegen.core.distribution import Distribution, Outcome
from dicegen.core.errors import BadInput, quoted
from dicegen.core.faces import Kind
from dicegen.core.rules.reading import Faces, Reading, die_distributions, has_kind, is_numeric
from dicegen.core.sums import sum_of


class Summed(Reading):
    title = "Add the results"
    joiner = " + "

    def read(self, roll: Faces) -> Outcome | None:
        if has_kind(roll, Kind.REROLL):
            return None
        if is_numeric(roll):
            return sum((face.value or Fraction() for face in roll), Fraction())
        return roll[0].outcome

    def distribution(self, dice: Sequence[Faces]) -> Distribution:
        parts = die_distributions(dice)
        return parts[0] if len(parts) == 1 else sum_of(parts)

    def explain(self, dice: Sequence[Faces]) -> str:
        words = "Roll the dice and add the results."
        if any(has_kind(faces, Kind.BLANK) for faces in dice):
            words += " A blank adds nothing."
        return words

    def check(self, dice: Sequence[Faces]) -> None:
        super().check(dice)
        for face in chain(*dice) if len(dice) > 1 else ():
            if not is_numeric([face]):
                raise BadInput(
                    f"the face {quoted(face.outcome)} has no value to add",
                    f"Give it one, as in {face.outcome}=10, or use --rule each",
                    "rule",
                    code="unreadable-roll",
                )
