"""Dice that say "roll again" as seldom as they can."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from heapq import merge
from math import inf, prod

from dicegen.core.clock import Clock
from dicegen.core.solver.best import Answer, first_solvable
from dicegen.core.solver.strips import Design
from dicegen.core.solver.table import Table


def fewest_rerolls(
    weights: Sequence[int], choices: Iterable[Sequence[int]], clock: Clock, most_steps: float = inf
) -> Answer | None:
    """The design with the least chance of a reroll, which is one more weight, after the others.

    With `most_steps`, the search is cut short, and the first design that it finds will do.
    """

    def merit(table: Table) -> tuple[Fraction, int, int]:
        chance = Fraction(sum(table.weights[len(weights) :]), prod(table.sides))
        return chance, max(table.sides), sum(table.sides)

    def tables(sides: Sequence[int]) -> Iterator[Table]:
        rolls, total = prod(sides), sum(weights)
        for scale in range(rolls // total, 0, -1):
            spare = rolls - scale * total
            scaled = [weight * scale for weight in weights]
            yield Table(sides, [*scaled, spare] if spare else scaled, clock)

    return first_solvable(merge(*map(tables, choices), key=merit), merit, clock, most_steps)


def reroll_chance(design: Design, results: int) -> Fraction:
    return Fraction(sum(map(sum, design.shares[results:])), prod(design.sides))
