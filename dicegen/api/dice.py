"""`dice`: the set that a request names."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

from dicegen.core.dice import DiceSet
from dicegen.core.rules import Rule
from dicegen.request.resolving import requested_dice
from dicegen.request.sources import FaceList, Source

if TYPE_CHECKING:
    from dicegen.core.clock import Progress


def dice(
    *what: str | PathLike[str] | Source,
    faces: Sequence[FaceList] = (),
    family: str | Sequence[str] = (),
    numbers: int | str | None = None,
    times: int | str | None = None,
    weights: str | Mapping[Any, Any] | None = None,
    without: object = None,
    dice: int | str | None = None,
    max_dice: int | str | None = None,
    sides: int | str | Iterable[int] | None = None,
    allow_reroll: bool = False,
    rule: Rule | str | None = None,
    pips: bool = False,
    time_limit: float | str | None = None,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> DiceSet:
    """The dice that a request names. The arguments are those of the command line.

    Args:
        what: Notation, a named set, a design file or a `DiceSet`. Several are dice used apart,
            not a sum.
        faces: For each die, its faces: "1,2,2,3" or a list.
        family: For each die, a formula in X, such as "5X-5".
        numbers: How many numbers a family has.
        times: How often each face of `faces` or `family` is on its die.
        weights: The odds to roll: "miss=5,hit=3", or any mapping of outcomes to weights.
        without: A result to remove, or several.
        dice: Solve for exactly so many dice.
        max_dice: Solve for at most so many dice.
        sides: Solve for dice with these numbers of sides.
        allow_reroll: Let the solver use faces that mean "roll again".
        rule: How the set is read.
        pips: Turn every numeral into pips.
        time_limit: For the solver, in seconds.
        encoding: Of a design file, such as "cp1251". By default it is detected.
        progress: Called with a line of text during a long search.

    >>> [die.name for die in dice("2d6", without=7).dice]
    ['d5', 'd6']
    >>> [die.name for die in dice(weights={"miss": 5, "hit": 3, "crit": 1}).dice]
    ['d3-1', 'd3-2']
    """
    return requested_dice(
        what,
        faces=faces,
        family=family,
        numbers=numbers,
        times=times,
        weights=weights,
        without=without,
        dice=dice,
        max_dice=max_dice,
        sides=sides,
        allow_reroll=allow_reroll,
        rule=rule,
        pips=pips,
        time_limit=time_limit,
        encoding=encoding,
        progress=progress,
    )


def as_dice(what: DiceSet | str | PathLike[str]) -> DiceSet:
    """For the public functions that take either a set or the name of one."""
    return what if isinstance(what, DiceSet) else dice(what)
