"""The first stage of the pipeline: from a request to one set of dice."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any

from dicegen.core.dice import DiceSet
from dicegen.core.errors import BadInput
from dicegen.core.rules import Rule, read_rule
from dicegen.request.sources import FaceList, Source, gather

if TYPE_CHECKING:
    from dicegen.core.clock import Progress


def requested_dice(
    what: Sequence[str | PathLike[str] | Source],
    *,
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
    """`dicegen.dice` documents the arguments."""
    chosen = read_rule(rule) if rule else None
    shaped = (dice, max_dice, sides) != (None, None, None)
    solving = shaped or without is not None
    # Solved dice are read by their dots, whatever the rule of their source.
    source_rule = None if solving and chosen is Rule.MOST_DOTS else chosen
    source = gather(what, faces, family, numbers, times, weights, source_rule, encoding)
    if isinstance(source, DiceSet) and not solving:
        if allow_reroll:
            raise BadInput(
                "--allow-reroll is for the solver, but these dice need no solving",
                "Add --without or --sides, or leave it out",
                "allow_reroll",
                code="idle-option",
            )
        return source.with_pips() if pips else source

    from dicegen.core.clock import Clock
    from dicegen.core.target import DiceConstraints
    from dicegen.request.solving import solve_request

    usual_most = len(source.dice) if isinstance(source, DiceSet) else 2
    constraints = DiceConstraints.of(dice, max_dice, sides, usual_most=usual_most)
    result = solve_request(
        source, without, constraints, Clock(time_limit, progress), allow_reroll, chosen
    )
    if isinstance(source, DiceSet):
        result = replace(result, style=source.style)
    return result.with_pips() if pips else result
