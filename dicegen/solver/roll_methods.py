"""Short searches for ways to roll a target, each giving only the sides, the rule and the cost."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations_with_replacement
from math import prod
from typing import Any, NamedTuple

from dicegen.model.errors import CannotBeMet
from dicegen.model.findings import Finding, Fix, info
from dicegen.model.numbers import percent
from dicegen.model.time_limit import Clock, OutOfTime
from dicegen.probability.rules import Rule
from dicegen.solver.exact_numbering import ExactNumberingSearch
from dicegen.solver.nearest_odds import NearestSearch
from dicegen.solver.problem import NUMERIC_RULES, Problem
from dicegen.solver.rank_dots.best_sides import best_labelling, fewest_rerolls, reroll_chance
from dicegen.solver.usual_sides import dice_names, is_awkward, usual_dice

_RULES_IN_WORDS = {
    Rule.SUM: "added",
    Rule.HIGHEST: "read by the highest",
    Rule.LOWEST: "read by the lowest",
    Rule.MOST_DOTS: "read by most dots",
}

Sides = tuple[int, ...]

_NUMBERING_STEPS = 60_000
_REROLL_STEPS = 100_000
_DOTS_STEPS = 250_000
_LARGEST_OF_A_PAIR = 30


class RollMethod(NamedTuple):
    """Some dice and a rule, with their distance from the target and their chance of a reroll."""

    sides: tuple[int, ...]
    rule: Rule
    distance: Fraction = Fraction()
    reroll_chance: Fraction = Fraction()
    drops_rare: bool = False

    def options(self, problem: Problem, *, overriding: bool) -> dict[str, Any]:
        """Return the options that ask for this method. If `overriding`, they undo the problem's."""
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

    def suggestion(self, problem: Problem, code: str, opening: str) -> Finding:
        """Return a note that offers this method in place of the problem's own, with its fix."""
        options = self.options(problem, overriding=True)
        flags = (
            f"`{key}`" if value is True else f"`{key}={value}`" for key, value in options.items()
        )
        changes = options | ({"simplest": None} if self.distance else {})
        fix = Fix(f"Use {self.in_words}", changes)
        return info(code, f"{opening} is {' '.join(flags)}: {self.in_words}.", fix)

    @property
    def in_words(self) -> str:
        """The method as a phrase, such as "2d10, added, with exactly these odds"."""
        dice = dice_names(self.sides)
        dice = f"one {dice}" if len(self.sides) == 1 else f"{dice}, {_RULES_IN_WORDS[self.rule]}"
        if chance := self.reroll_chance:
            return f"{dice}, rolled again on {chance} of throws ({percent(chance)})"
        if self.distance:
            return f"{dice}, at a distance of {percent(self.distance)} from these odds"
        return f"{dice}, with exactly these odds"


def one_die_rule(problem: Problem) -> Rule:
    """Return the rule that a single die is given for this problem."""
    return problem.rule or (Rule.SUM if problem.target.is_numeric else Rule.MOST_DOTS)


def practical_dice(count: int) -> list[Sides]:
    """Return the sides of this many usual dice, and then of other pairs that are not awkward."""
    usual = sorted(usual_dice([count]), key=lambda sides: (sum(sides), max(sides)))
    practical = [n for n in range(2, _LARGEST_OF_A_PAIR + 1) if not is_awkward([n])]
    pairs = sorted(combinations_with_replacement(practical, 2), key=sum) if count == 2 else []
    return list(dict.fromkeys([*usual, *pairs]))


def exact_numbered_methods(
    problem: Problem, choices: Sequence[Sides], clock: Clock
) -> Iterator[RollMethod]:
    """Yield, for `sum`, `highest` and `lowest`, the first of the choices that is exact."""
    fitting = [sides for sides in choices if prod(sides) % problem.target.total == 0]
    for rule in problem.rules if fitting else ():
        if rule in NUMERIC_RULES:
            with suppress(CannotBeMet):
                search = ExactNumberingSearch(problem.target, rule, problem.may_force_idle_dice)
                if dice := search.first(fitting, clock.within(_NUMBERING_STEPS)):
                    yield RollMethod(tuple(map(len, dice.faces)), rule)


def exact_ranked_method(
    problem: Problem, choices: Iterator[Sides], clock: Clock
) -> RollMethod | None:
    """Return the first of the choices that a short search makes exact under `most-dots`."""
    fitting = (sides for sides in choices if prod(sides) % problem.target.total == 0)
    with suppress(OutOfTime):
        if Rule.MOST_DOTS in problem.rules:
            answer = best_labelling(
                problem.target.weights,
                fitting,
                clock,
                _DOTS_STEPS,
                needs_every_die=problem.may_force_idle_dice,
            )
            return RollMethod(answer.labelling.sides, Rule.MOST_DOTS) if answer else None
    return None


def rerolling_method(
    problem: Problem, choices: Sequence[Sides], clock: Clock, *, proved: bool = False
) -> RollMethod | None:
    """Return exact dice with few rerolls, under the problem's rule or else `most-dots`.

    If `proved`, this is None unless no longer search could find dice with fewer rerolls.
    """
    target = problem.target
    with suppress(CannotBeMet):
        if problem.rule in NUMERIC_RULES and problem.rules:
            search = ExactNumberingSearch(target, problem.rule)
            if dice := search.fewest_rerolls(choices, clock.within(_REROLL_STEPS)):
                sides = tuple(map(len, dice.faces))
                return RollMethod(sides, problem.rule, reroll_chance=dice.reroll_chance)
        elif Rule.MOST_DOTS in problem.rules or all(len(sides) == 1 for sides in choices):
            answer = fewest_rerolls(
                target.weights, choices, clock.within(4 * _REROLL_STEPS), _REROLL_STEPS
            )
            if answer and (answer.sides_proved or not proved):
                sides, chance = (
                    answer.labelling.sides,
                    reroll_chance(answer.labelling, len(target.weights)),
                )
                rule = Rule.MOST_DOTS if len(sides) > 1 else one_die_rule(problem)
                return RollMethod(sides, rule, reroll_chance=chance)
    return None


def one_die_rerolling_method(problem: Problem, sizes: Sequence[int]) -> RollMethod | None:
    """Return the one of these sizes that is exact with the fewest rerolls, if any is."""
    total = problem.target.total
    options = [(Fraction(sides % total, sides), sides) for sides in sizes if sides >= total]
    if not options:
        return None
    chance, sides = min(options)
    return RollMethod((sides,), one_die_rule(problem), reroll_chance=chance)


def nearest_method(problem: Problem, sides: Sides, rule: Rule, clock: Clock) -> RollMethod | None:
    """Return how near these dice come under this rule, or None if no numbering was found."""
    if len(sides) > 1 and rule not in problem._replace(rule=None).rules:
        return None
    search = NearestSearch(problem, clock)
    with suppress(CannotBeMet):
        search.run([sides], [rule])
    rule = rule if len(sides) > 1 else one_die_rule(problem)
    return search.best and RollMethod(
        sides, rule, search.best.distance, drops_rare=problem.drop_rare
    )
