"""A depth-first search that quickly finds some labelling, without regard to its dots."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterator, Sequence
from math import prod
from typing import NamedTuple

from dicegen.model.time_limit import Clock
from dicegen.solver.rank_dots.labelling import (
    FacesLeft,
    Labelling,
    Run,
    most_winning_faces,
    run_starts,
)


class _Step(NamedTuple):
    """One strip, from the die that has `left[0]` faces left, which goes to a weight of `weight`."""

    left: FacesLeft
    starts_run: bool
    weight: int


def find_labelling(
    sides: FacesLeft,
    weights: Sequence[int],
    is_feasible: Callable[[FacesLeft, Sequence[int]], bool],
    clock: Clock,
) -> Labelling | None:
    """Return a labelling that rolls the weights, or None if there is none.

    Strips are taken one at a time. Those that complete a weight are tried first, and then those
    that continue a run. `is_feasible` prunes states from which the weights cannot be met.
    """
    seen: set[tuple[int, int]] = set()

    def steps(last: FacesLeft | None, rest: list[int]) -> Iterator[tuple[_Step, list[int]]]:
        """Yield each possible next strip, with the weights that then remain."""
        if last is None:
            turns = [(left, True) for left in run_starts(sides, (), rest[-1])]
        else:
            turns = [((last[0] - 1, *last[1:]), False)]
            turns += [(left, True) for left in run_starts(last[1:], (last[0] - 1,), rest[-1])]
        options = [
            _Step(left, starts_run, weight)
            for left, starts_run in turns
            if len(rest) <= most_winning_faces(left) and is_feasible(left, rest)
            for weight in sorted(set(rest[bisect_left(rest, prod(left[1:])) :]), reverse=True)
        ]
        options.sort(key=lambda step: step.weight != prod(step.left[1:]))
        for step in options:
            clock.tick(5 + len(rest) // 4)
            after = rest.copy()
            after.remove(step.weight)
            if remainder := step.weight - prod(step.left[1:]):
                insort(after, remainder)
            state = (*sorted((step.left[0] - 1, *step.left[1:])), *after)
            # Hashes save memory. In a browser one has only 32 bits, and states would collide.
            key = hash(state), hash(state[::-1])
            if key not in seen:
                seen.add(key)
                yield step, after

    path: list[_Step] = []
    choices = [steps(None, sorted(weights))]
    while choices:
        for step, rest in choices[-1]:
            path.append(step)
            if not rest:
                return _labelling_of(sides, weights, path)
            choices.append(steps(step.left, rest))
            break
        else:
            choices.pop()
            del path[-1:]
    return None


def _labelling_of(sides: FacesLeft, weights: Sequence[int], path: Sequence[_Step]) -> Labelling:
    """Return the labelling that a complete path of steps describes."""
    rest = list(weights)
    shares: list[list[int]] = [[] for _ in weights]
    runs: list[Run] = []
    for left, starts_run, weight in path:
        size, owner = prod(left[1:]), rest.index(weight)
        rest[owner] -= size
        shares[owner].append(size)
        run = Run(left[0], 0, size) if starts_run else runs.pop()
        runs.append(run._replace(faces=run.faces + 1))
    return Labelling(sides, tuple(runs), tuple(map(tuple, shares)))
