"""A quick search for any design. Its failure does not prove that none exists."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterator, Sequence
from math import prod
from typing import NamedTuple

from dicegen.core.clock import Clock
from dicegen.core.solver.strips import Design, Left, Run, most_strips, starts


class _Step(NamedTuple):
    """A strip from the die that has `left[0]` faces left, taken out of a weight of `weight`."""

    left: Left
    turned: bool
    weight: int


def dive(
    sides: Left,
    weights: Sequence[int],
    hopeful: Callable[[Left, Sequence[int]], bool],
    clock: Clock,
) -> Design | None:
    """Take strips one at a time, first those that finish a weight, and keep to one die."""
    seen: set[int] = set()

    def steps(last: Left | None, rest: list[int]) -> Iterator[tuple[_Step, list[int]]]:
        if last is None:
            turns = [(left, True) for left in starts(sides, (), rest[-1])]
        else:
            turns = [((last[0] - 1, *last[1:]), False)]
            turns += [(left, True) for left in starts(last[1:], (last[0] - 1,), rest[-1])]
        options = [
            _Step(left, turned, weight)
            for left, turned in turns
            if len(rest) <= most_strips(left) and hopeful(left, rest)
            for weight in sorted(set(rest[bisect_left(rest, prod(left[1:])) :]), reverse=True)
        ]
        options.sort(key=lambda step: step.weight != prod(step.left[1:]))
        for step in options:
            clock.tick(5 + len(rest) // 4)
            after = rest.copy()
            after.remove(step.weight)
            if remainder := step.weight - prod(step.left[1:]):
                insort(after, remainder)
            key = hash((*sorted((step.left[0] - 1, *step.left[1:])), *after))
            if key not in seen:
                seen.add(key)
                yield step, after

    trail: list[_Step] = []
    choices = [steps(None, sorted(weights))]
    while choices:
        for step, rest in choices[-1]:
            trail.append(step)
            if not rest:
                return _design(sides, weights, trail)
            choices.append(steps(step.left, rest))
            break
        else:
            choices.pop()
            del trail[-1:]
    return None


def _design(sides: Left, weights: Sequence[int], trail: Sequence[_Step]) -> Design:
    rest = list(weights)
    shares: list[list[int]] = [[] for _ in weights]
    runs: list[Run] = []
    for left, turned, weight in trail:
        size, owner = prod(left[1:]), rest.index(weight)
        rest[owner] -= size
        shares[owner].append(size)
        run = Run(left[0], 0, size) if turned else runs.pop()
        runs.append(run._replace(faces=run.faces + 1))
    return Design(sides, tuple(runs), tuple(map(tuple, shares)))
