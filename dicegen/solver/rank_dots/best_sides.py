"""Finds the best labelling over many choices of sides, by interleaving a search for each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from heapq import merge
from math import inf, prod
from typing import NamedTuple

from dicegen.model.time_limit import Clock, OutOfTime
from dicegen.solver.rank_dots.branch_and_bound import LabellingSearch
from dicegen.solver.rank_dots.labelling import Labelling

_FIRST_STEPS = 15_000

Cost = Callable[[LabellingSearch], tuple[Fraction | int, ...]]


class BestLabelling(NamedTuple):
    """A labelling, and what was proved of it.

    `sides_proved` means that no better choice of sides works, and `proved` also that no labelling
    of equally good sides has fewer dots.
    """

    labelling: Labelling
    sides_proved: bool
    proved: bool


def best_labelling(
    weights: Sequence[int],
    choices: Iterator[tuple[int, ...]],
    clock: Clock,
    most_steps: float = inf,
    *,
    needs_every_die: bool = False,
) -> BestLabelling | None:
    """Return the best exact labelling on `choices`, which come best first, or None if none works.

    At the time limit this returns the best so far, or raises `OutOfTime` if there is none.
    `most_steps` is as for `best_of_searches`.
    """
    total = sum(weights)
    searches = (
        LabellingSearch(
            sides, [weight * (prod(sides) // total) for weight in weights], clock, needs_every_die
        )
        for sides in choices
    )
    return best_of_searches(searches, _size, clock, most_steps)


def _size(search: LabellingSearch) -> tuple[int, int]:
    return max(search.sides), sum(search.sides)


def best_of_searches(
    searches: Iterator[LabellingSearch], cost: Cost, clock: Clock, most_steps: float = inf
) -> BestLabelling | None:
    """Return the labelling with the fewest dots among the successful searches of least `cost`.

    The searches come in order of cost. One hard search must not use up the time, so in each round
    the active ones get twice their earlier steps, and new ones are started. With `most_steps`, dots
    do not matter, and None proves nothing.
    """
    scheduler = _SearchScheduler(cost, clock, minimise_dots=most_steps == inf)
    stop = clock.steps + most_steps
    try:
        while not scheduler.is_over and clock.steps <= stop:
            began = clock.steps
            for search in list(scheduler.active):
                scheduler.advance(search)
            scheduler.start_more(searches, clock.steps - began, stop)
    except OutOfTime:
        if not scheduler.best_search:
            raise
    best_search = scheduler.best_search
    if best_search is None or best_search.best is None:
        return None
    sides_proved = all(cost(search) == cost(best_search) for search in scheduler.active)
    proved = scheduler.complete and all(search.is_complete for search in scheduler.active)
    return BestLabelling(best_search.best, sides_proved, proved)


class _SearchScheduler:
    """Shares steps among the searches that could still give the best labelling."""

    def __init__(self, cost: Cost, clock: Clock, *, minimise_dots: bool) -> None:
        # The searches that could yet win, each with the steps of its next turn.
        self.active: dict[LabellingSearch, int] = {}
        self.complete = False
        self._cost = cost
        self._clock = clock
        self._minimise_dots = minimise_dots

    @property
    def is_over(self) -> bool:
        """Whether no search is left to start, and none has more to do."""
        done = (
            search.is_finished or (search.best and not self._minimise_dots)
            for search in self.active
        )
        return self.complete and all(done)

    @property
    def best_search(self) -> LabellingSearch | None:
        """The search with the best labelling so far, if any has one."""
        scores = {
            search: (self._cost(search), search.best.dots) for search in self.active if search.best
        }
        return min(scores, key=scores.__getitem__, default=None)

    def start_more(self, searches: Iterator[LabellingSearch], steps: int, last_step: float) -> None:
        """Start new searches for about this many steps, or until none can equal the best."""
        stop = self._clock.steps + steps
        while not self.complete and self._clock.steps <= last_step:
            if self._clock.steps > stop and self.active and not self.best_search:
                return
            search = next(searches, None)
            if search is None or self._is_beaten(search, self.best_search):
                self.complete = True
            else:
                self.active[search] = _FIRST_STEPS
                self.advance(search)

    def advance(self, search: LabellingSearch) -> None:
        """Give a search its next turn, and drop those that have failed or been beaten."""
        if search not in self.active:
            return
        steps = self.active[search]
        self.active[search] *= 2
        best_search = self.best_search
        self._clock.doing = f"trying {_names(search)}"
        if best_search and best_search.best:
            self._clock.doing += (
                f"; best so far {_names(best_search)} with {best_search.best.dots} dots"
            )
        try:
            self._clock.tick(20)
            search.find_any(steps)
            if search.best and self._minimise_dots:
                search.improve(steps)
        finally:
            best_search = self.best_search
            self.active = {
                other: turn
                for other, turn in self.active.items()
                if (other.best or not other.is_complete) and not self._is_beaten(other, best_search)
            }
        if len(self.active) > 2:
            search.release_memory()

    def _is_beaten(self, search: LabellingSearch, best_search: LabellingSearch | None) -> bool:
        return best_search is not None and self._cost(search) > self._cost(best_search)


def _names(search: LabellingSearch) -> str:
    return ", ".join(f"d{sides}" for sides in search.sides)


def fewest_rerolls(
    weights: Sequence[int],
    choices: Iterable[Sequence[int]],
    clock: Clock,
    most_steps: float = inf,
    *,
    needs_every_die: bool = False,
) -> BestLabelling | None:
    """Return the exact labelling with the least chance of a reroll, or None if there is none.

    The reroll is one more weight, after the others. With `most_steps`, the search is cut short, and
    the first labelling that it finds is returned.
    """

    def cost(search: LabellingSearch) -> tuple[Fraction, int, int]:
        chance = Fraction(sum(search.weights[len(weights) :]), prod(search.sides))
        return chance, max(search.sides), sum(search.sides)

    def searches(sides: Sequence[int]) -> Iterator[LabellingSearch]:
        rolls, total = prod(sides), sum(weights)
        for scale in range(rolls // total, 0, -1):
            spare = rolls - scale * total
            scaled = [weight * scale for weight in weights]
            yield LabellingSearch(
                sides, [*scaled, spare] if spare else scaled, clock, needs_every_die
            )

    return best_of_searches(merge(*map(searches, choices), key=cost), cost, clock, most_steps)


def reroll_chance(labelling: Labelling, results: int) -> Fraction:
    """Return the chance of a reroll, whose strips follow those of the first `results` weights."""
    return Fraction(sum(map(sum, labelling.shares[results:])), prod(labelling.sides))
