"""The solver's input: a target, the dice that it may use, and what it may compromise on."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from dicegen.model.errors import BadInput
from dicegen.model.faces import Kind
from dicegen.model.findings import Fix
from dicegen.model.limits import MAX_DICE
from dicegen.model.numbers import whole_number
from dicegen.probability.rules import Rule
from dicegen.solver.target import Target, read_sides

# The rules under which dice carry only numbers, with no rank dots.
NUMERIC_RULES = (Rule.SUM, Rule.HIGHEST, Rule.LOWEST)
SOLVER_RULES = (*NUMERIC_RULES, Rule.MOST_DOTS)


class DiceConstraints(NamedTuple):
    """The allowed numbers of dice, and their sides if given. One value applies to every die.

    `is_exact` says that the user fixed the number of dice, and `has_most` that they limited it.
    """

    counts: range
    sides: tuple[int, ...] = ()
    is_exact: bool = False
    has_most: bool = False

    @classmethod
    def of(
        cls, dice: object, max_dice: object, sides: object, *, usual_most: int
    ) -> DiceConstraints:
        """Return the constraints for `dice`, `max_dice` and `sides`, which may be None."""
        listed = read_sides(sides)
        most = None if max_dice is None else whole_number(max_dice, "max_dice", 1, MAX_DICE)
        exact = None if dice is None else whole_number(dice, "dice", 1, MAX_DICE)
        if len(listed) > 1 and exact not in (None, len(listed)):
            raise BadInput(
                f"`sides` names {len(listed)} dice, but `dice` asks for {exact}",
                "Leave out `dice`, or give `sides` one value for all",
                "sides",
                code="conflict",
                fixes=[Fix.of(dice=None)],
            )
        exact = len(listed) if len(listed) > 1 else exact
        if exact and most and exact > most:
            raise BadInput(
                f"{exact} dice are asked for, but `max_dice` is {most}",
                "Leave out `max_dice`",
                "max_dice",
                code="conflict",
                fixes=[Fix.of(max_dice=None)],
            )
        counts = range(exact or 1, (exact or most or usual_most) + 1)
        return cls(counts, listed, bool(exact), bool(most))

    @classmethod
    def exactly(cls, sides: tuple[int, ...]) -> DiceConstraints:
        """Return the constraints that allow only these dice."""
        return cls(range(len(sides), len(sides) + 1), sides, is_exact=True)

    @property
    def choices(self) -> list[tuple[int, ...]]:
        """Each allowed tuple of sides, fewest dice first. Empty if any sides are allowed."""
        if len(self.sides) == 1:
            return [count * self.sides for count in self.counts]
        return [self.sides] if self.sides else []

    def allows(self, sides: Iterable[int]) -> bool:
        """Return whether dice with these sides meet the constraints."""
        sides = sorted(sides)
        return sides in map(sorted, self.choices) if self.sides else len(sides) in self.counts


class Problem(NamedTuple):
    """A target to roll, and the limits on the dice that may roll it.

    `rule` is one of `SOLVER_RULES`, or None if the user named none. `source_sides` are those of the
    dice that the odds came from, if any. `needs_every_die` rules out a die that never changes the
    result.
    """

    target: Target
    constraints: DiceConstraints
    rule: Rule | None = None
    allow_reroll: bool = False
    nearest: bool = False
    drop_rare: bool = False
    source_sides: tuple[int, ...] = ()
    needs_every_die: bool = False

    @property
    def has_blank(self) -> bool:
        """Whether one of the results is a blank face."""
        return any(face.kind is Kind.BLANK for face in self.target.faces)

    @property
    def may_force_idle_dice(self) -> bool:
        """Whether one die is ruled out, so that there may be more dice than the odds need."""
        return self.constraints.counts[0] > 1

    @property
    def rules(self) -> tuple[Rule, ...]:
        """The rules by which several dice may be read, easiest first."""
        usable = [*NUMERIC_RULES] if self.target.is_numeric else []
        if not self.has_blank:
            usable.append(Rule.MOST_DOTS)
        return tuple(rule for rule in usable if self.rule in (None, rule))
