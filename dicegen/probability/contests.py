"""Dice rolled against each other: which beats which, and how fairly they decide turn order."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate, islice, pairwise
from math import factorial, prod
from operator import mul
from typing import NamedTuple

from dicegen.model.faces import Kind
from dicegen.probability.dice import Die
from dicegen.probability.distribution import Distribution
from dicegen.probability.rules.reading import die_distributions, is_numeric
from dicegen.probability.sums import whole_outcomes

_MOST_PATHS = 20_000

MOST_PLAYERS = 12
_MOST_WORK = 3_000_000


def can_compete(dice: Sequence[Die]) -> bool:
    """Return whether there are two dice or more, and each rolls a number."""
    kinds = {id(die.faces): die.faces for die in dice}.values()
    rolls_again = any(all(face.kind is Kind.REROLL for face in faces) for faces in kinds)
    return len(dice) > 1 and all(map(is_numeric, kinds)) and not rolls_again


def beats(dice: Sequence[Die]) -> list[list[Fraction]]:
    """Return a matrix whose row i, column j is the chance that die i rolls higher than die j."""
    return chances_to_beat(die_distributions([die.faces for die in dice]))


def chances_to_beat(odds: Sequence[Distribution]) -> list[list[Fraction]]:
    """Return a matrix whose row i, column j is the chance that result i exceeds result j."""
    # Large sets are mostly copies of a few dice.
    unique = {id(part): part for part in odds}
    places: dict[Distribution, int] = {}
    place_of = {key: places.setdefault(part, len(places)) for key, part in unique.items()}
    kinds, _ = whole_outcomes(list(places))
    columns = []
    for second, part in zip(kinds, places, strict=True):
        outcomes, below = list(second), [0, *accumulate(second.values())]
        wins = (
            sum(map(mul, first.values(), (below[bisect_left(outcomes, o)] for o in first)))
            for first in kinds
        )
        pairs = zip(wins, places, strict=True)
        columns.append([Fraction(won, first.total * part.total) for won, first in pairs])
    indices = [place_of[id(part)] for part in odds]
    return [[columns[column][row] for column in indices] for row in indices]


def cycle_of(chances: Sequence[Sequence[Fraction]]) -> list[int]:
    """Return the indices of dice of which each beats the next and the last the first, or none.

    One beats another if it wins more often than it loses. Of several cycles, this is the longest
    with the strongest weakest link, as far as a short search can tell.
    """
    dice = range(len(chances))
    beaten = {a: [b for b in dice if chances[a][b] > chances[b][a]] for a in dice}
    try:
        TopologicalSorter(beaten).prepare()
    except CycleError as error:
        cycles = [error.args[1][:0:-1]]
    else:
        return []

    def paths(path: list[int]) -> Iterator[list[int]]:
        yield path
        for die in beaten[path[-1]]:
            if die > path[0] and die not in path:
                yield from paths([*path, die])

    def length_and_weakest_link(cycle: list[int]) -> tuple[int, Fraction]:
        return len(cycle), min(chances[a][b] for a, b in pairwise([*cycle, cycle[0]]))

    tried = islice((path for start in dice for path in paths([start])), _MOST_PATHS)
    closed = [path for path in tried if path[0] in beaten[path[-1]]]
    longest = max(map(len, closed + cycles))
    return max(
        (cycle for cycle in closed + cycles if len(cycle) == longest), key=length_and_weakest_link
    )


class TurnOrder(NamedTuple):
    """The odds of who starts, if each player rolls one die and the highest goes first.

    `first` is each die's chance to be highest alone. `orders` has the chance of each order with no
    tie, highest die first. It is None where there are too many orders to count.
    """

    first: tuple[Fraction, ...]
    orders: dict[tuple[int, ...], Fraction] | None

    @property
    def tie_for_first(self) -> Fraction:
        """The chance that the highest dice tie."""
        return 1 - sum(self.first, Fraction())

    @property
    def first_is_fair(self) -> bool:
        """Whether each die is as likely to start, if all roll again after a tie."""
        return len(set(self.first)) == 1 and self.first[0] > 0

    @property
    def order_is_fair(self) -> bool | None:
        """Whether every order is as likely, if all roll again after any tie."""
        if self.orders is None:
            return None
        return len(set(self.orders.values())) == 1 and all(self.orders.values())


def turn_order(odds: Sequence[Distribution]) -> TurnOrder:
    """Return the odds of each die being highest, and of each order of the dice."""
    wholes, _ = whole_outcomes(odds)
    outcomes = sorted(set().union(*wholes))
    counts = [[part.get(outcome, 0) for outcome in outcomes] for part in wholes]
    below = [[0, *accumulate(row)][:-1] for row in counts]
    rolls = prod(part.total for part in odds)
    first = tuple(
        Fraction(sum(map(prod, zip(row, *below[:at], *below[at + 1 :], strict=True))), rolls)
        for at, row in enumerate(counts)
    )
    if len(odds) > 7 or factorial(len(odds)) * len(outcomes) > _MOST_WORK:
        return TurnOrder(first, None)
    orders = {}

    def extend(order: tuple[int, ...], lower: Sequence[int]) -> None:
        """Add each other die above `order`, whose rolls below each outcome `lower` counts."""
        for die, row in enumerate(counts):
            if die not in order:
                ways = [0, *accumulate(map(mul, row, lower))]
                if len(order) + 1 == len(odds):
                    orders[die, *order] = Fraction(ways[-1], rolls)
                extend((die, *order), ways)

    extend((), len(outcomes) * [1])
    return TurnOrder(first, dict(sorted(orders.items())))
