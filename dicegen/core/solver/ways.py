"""Short searches for ways to roll a target. The solver gives the same figures for their flags."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement
from math import prod

from dicegen.core.clock import Clock, OutOfTime
from dicegen.core.errors import CannotBeMet
from dicegen.core.rules import Rule
from dicegen.core.solver.best import best_design
from dicegen.core.solver.nearest import NearestSearch
from dicegen.core.solver.plain import PlainSearch
from dicegen.core.solver.problem import PLAIN_RULES, Problem
from dicegen.core.solver.rerolls import fewest_rerolls, reroll_chance
from dicegen.core.solver.usual import is_awkward, usual_dice
from dicegen.core.solver.way import Way

Sides = tuple[int, ...]

_PLAIN_STEPS = 60_000
_REROLL_STEPS = 100_000
_DOTS_STEPS = 250_000
_LARGEST_OF_A_PAIR = 30


def one_die_rule(problem: Problem) -> Rule:
    return problem.rule or (Rule.SUM if problem.target.is_numeric else Rule.MOST_DOTS)


def handy_dice(count: int) -> list[Sides]:
    """Usual dice first, and for a pair then any others that are not awkward."""
    usual = sorted(usual_dice([count]), key=lambda sides: (sum(sides), max(sides)))
    handy = [n for n in range(2, _LARGEST_OF_A_PAIR + 1) if not is_awkward([n])]
    pairs = sorted(combinations_with_replacement(handy, 2), key=sum) if count == 2 else []
    return list(dict.fromkeys([*usual, *pairs]))


def plain_ways(problem: Problem, choices: Sequence[Sides], clock: Clock) -> Iterator[Way]:
    """For each rule with plain numbers, the first of the choices that is exact."""
    fitting = [sides for sides in choices if prod(sides) % problem.target.total == 0]
    for rule in problem.rules if fitting else ():
        if rule in PLAIN_RULES:
            with suppress(CannotBeMet):
                search = PlainSearch(problem.target, rule)
                if dice := search.first(fitting, clock.within(_PLAIN_STEPS)):
                    yield Way(tuple(map(len, dice.faces)), rule)


def dots_way(problem: Problem, choices: Iterator[Sides], clock: Clock) -> Way | None:
    """The smallest exact dice under `most-dots` that are soon found, of choices best first."""
    fitting = (sides for sides in choices if prod(sides) % problem.target.total == 0)
    with suppress(OutOfTime):
        if Rule.MOST_DOTS in problem.rules:
            answer = best_design(problem.target.weights, fitting, clock, _DOTS_STEPS)
            return Way(answer.design.sides, Rule.MOST_DOTS) if answer else None
    return None


def reroll_way(
    problem: Problem, choices: Sequence[Sides], clock: Clock, *, proved: bool = False
) -> Way | None:
    """Exact with few rerolls, under the problem's rule or else `most-dots`.

    If `proved`, there is a way only if no longer search could find one with fewer rerolls.
    """
    target = problem.target
    with suppress(CannotBeMet):
        if problem.rule in PLAIN_RULES and problem.rules:
            search = PlainSearch(target, problem.rule)
            if dice := search.fewest_rerolls(choices, clock.within(_REROLL_STEPS)):
                sides = tuple(map(len, dice.faces))
                return Way(sides, problem.rule, reroll_chance=dice.reroll_chance)
        elif Rule.MOST_DOTS in problem.rules or all(len(sides) == 1 for sides in choices):
            answer = fewest_rerolls(
                target.weights, choices, clock.within(4 * _REROLL_STEPS), _REROLL_STEPS
            )
            if answer and (answer.sides_proved or not proved):
                sides, chance = (
                    answer.design.sides,
                    reroll_chance(answer.design, len(target.weights)),
                )
                rule = Rule.MOST_DOTS if len(sides) > 1 else one_die_rule(problem)
                return Way(sides, rule, reroll_chance=chance)
    return None


def one_die_rerolling(problem: Problem, sizes: Sequence[int]) -> Way | None:
    total = problem.target.total
    options = [(Fraction(sides % total, sides), sides) for sides in sizes if sides >= total]
    if not options:
        return None
    chance, sides = min(options)
    return Way((sides,), one_die_rule(problem), reroll_chance=chance)


def nearest_way(problem: Problem, sides: Sides, rule: Rule, clock: Clock) -> Way | None:
    if len(sides) > 1 and rule not in replace(problem, rule=None).rules:
        return None
    search = NearestSearch(problem, clock)
    with suppress(CannotBeMet):
        search.run([sides], [rule])
    rule = rule if len(sides) > 1 else one_die_rule(problem)
    return search.best and Way(sides, rule, search.best.distance, drops_rare=problem.drop_rare)
