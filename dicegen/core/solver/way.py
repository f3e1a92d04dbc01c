"""One way to roll a target, and the flags that ask for it."""

from fractions import Fraction
from typing import Any, NamedTuple

from dicegen.core.numbers import percent
from dicegen.core.rules import Rule
from dicegen.core.solver.problem import Problem
from dicegen.core.solver.usual import names

_HOW = {
    Rule.SUM: "added",
    Rule.HIGHEST: "read by the highest",
    Rule.LOWEST: "read by the lowest",
    Rule.MOST_DOTS: "read by most dots",
}


class Way(NamedTuple):
    sides: tuple[int, ...]
    rule: Rule
    distance: Fraction = Fraction()
    reroll_chance: Fraction = Fraction()
    drops_rare: bool = False

    def options(self, problem: Problem, *, overriding: bool) -> dict[str, Any]:
        """Keywords of `dicegen.dice`. If `overriding`, they also undo the problem's own."""
        count, constraints = len(self.sides), problem.constraints
        options: dict[str, Any] = {"sides": ",".join(map(str, self.sides))}
        if self.reroll_chance:
            options["allow_reroll"] = True
        if count == 1 or (overriding and constraints.is_exact):
            options["dice"] = count
        if overriding and constraints.has_most and count > constraints.counts[-1]:
            options["max_dice"] = count
        if count > 1 and (
            problem.rule or not overriding or self.rule is not Rule.MOST_DOTS or self.distance
        ):
            options["rule"] = self.rule.value
        if self.distance:
            options["nearest"] = True
        if self.distance and self.drops_rare:
            options["drop_rare"] = True
        return options

    def flags(self, problem: Problem) -> str:
        """They can be put after the request's own."""
        options = self.options(problem, overriding=True).items()
        flags = ((f"--{key.replace('_', '-')}", value) for key, value in options)
        return " ".join(flag if value is True else f"{flag} {value}" for flag, value in flags)

    @property
    def in_words(self) -> str:
        dice = names(self.sides)
        dice = f"one {dice}" if len(self.sides) == 1 else f"{dice}, {_HOW[self.rule]}"
        if chance := self.reroll_chance:
            return f"{dice}, rolled again on {chance} of throws ({percent(chance)})"
        if self.distance:
            return f"{dice}, at a distance of {percent(self.distance)} from these odds"
        return f"{dice}, with exactly these odds"
