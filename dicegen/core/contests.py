"""Dice rolled against each other."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, islice, pairwise
from operator import mul

from dicegen.core.dice import Die
from dicegen.core.distribution import Distribution
from dicegen.core.faces import Kind
from dicegen.core.rules.reading import die_distributions, is_numeric
from dicegen.core.sums import whole_outcomes

_MOST_PATHS = 20_000


def can_compete(dice: Sequence[Die]) -> bool:
    """Whether there are two dice or more, and each rolls a number."""
    kinds = {id(die.faces): die.faces for die in dice}.values()
    rolls_again = any(all(face.kind is Kind.REROLL for face in faces) for faces in kinds)
    return len(dice) > 1 and all(map(is_numeric, kinds)) and not rolls_again


def beats(dice: Sequence[Die]) -> list[list[Fraction]]:
    """Row i, column j is the chance that die i rolls higher than die j."""
    return chances_to_beat(die_distributions([die.faces for die in dice]))


def chances_to_beat(odds: Sequence[Distribution]) -> list[list[Fraction]]:
    """Row i, column j is the chance that result i is strictly higher than result j."""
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
    """Dice of which each beats the next and the last the first; empty if there are none.

    One beats another if it wins more often than it loses. Of several cycles, this is the longest
    with the strongest weakest link, as far as a short search can tell.
    """
    from graphlib import CycleError, TopologicalSorter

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

    def merit(cycle: list[int]) -> tuple[int, Fraction]:
        return len(cycle), min(chances[a][b] for a, b in pairwise([*cycle, cycle[0]]))

    tried = islice((path for start in dice for path in paths([start])), _MOST_PATHS)
    closed = [path for path in tried if path[0] in beaten[path[-1]]]
    longest = max(map(len, closed + cycles))
    return max((cycle for cycle in closed + cycles if len(cycle) == longest), key=merit)
