"""A set's odds, as the charts and tables that the browser draws."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from dicegen.core.contests import beats, can_compete, cycle_of
from dicegen.core.dice import DiceSet
from dicegen.core.distribution import Distribution
from dicegen.core.numbers import percent
from dicegen.core.rules import Rule
from dicegen.core.symbol_odds import SymbolOdds
from dicegen.pictures.html_scene import chart_bars
from dicegen.plan.estimate import set_estimate

_MOST_CONTESTANTS = 12


def charts(
    dice: DiceSet, facts: Sequence[Mapping[str, Any]], before: Distribution | None
) -> list[dict[str, Any]]:
    """One for the set; or one for each symbol, or for each die where they are read apart."""
    if dice.rule is Rule.SYMBOLS:
        symbols = SymbolOdds(dice.faces, dice.cancel).each
        # A count has no estimate, so an unfair die has a chart of its own.
        unfair = [chart for chart in _each_die(dice, facts) if "estimate" in chart["bars"][0]]
        return [_symbol_chart(name, odds) for name, odds in symbols.items()] + unfair
    if dice.distribution is None and len(dice.dice) > 1:
        return _each_die(dice, facts)
    bars = chart_bars(dice.one_result("odds"), before, dice.target, set_estimate(dice, facts))
    return [{"title": "", "bars": bars}]


def contests(dice: DiceSet) -> dict[str, Any] | None:
    """Who beats whom, for numbered dice that are read apart and are not all alike."""
    if dice.rule is not Rule.EACH or len(dice.dice) > _MOST_CONTESTANTS:
        return None
    if not can_compete(dice.dice) or len(set(dice.faces)) == 1:
        return None
    names, chances = [die.name for die in dice.dice], beats(dice.dice)
    cycle = cycle_of(chances)
    links = [
        f"{names[a]} beats {names[b]} ({chances[a][b]})" for a, b in pairwise(cycle + cycle[:1])
    ]
    rows = [
        [
            {"chance": "" if a == b else f"{float(chance):.0%}", "wins": chance > chances[b][a]}
            for b, chance in enumerate(row)
        ]
        for a, row in enumerate(chances)
    ]
    verdict = (
        f"In a circle: {', '.join(links)}." if cycle else "No dice beat each other in a circle."
    )
    return {"names": names, "rows": rows, "cycle": bool(cycle), "verdict": verdict}


def _each_die(dice: DiceSet, facts: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    return [
        {"title": die.name, "bars": chart_bars(die.distribution, estimate=own.get("estimated"))}
        for die, own in zip(dice.dice, facts, strict=True)
    ]


def _symbol_chart(name: str, odds: Distribution) -> dict[str, Any]:
    bars, remaining = chart_bars(odds), Fraction(1)
    if len(bars) == len(odds):
        for bar, chance in zip(bars, odds.values(), strict=True):
            bar["at_least"] = percent(remaining)
            remaining -= chance
    mean = sum(Fraction(count) * chance for count, chance in odds.items())
    return {"title": name, "bars": bars, "summary": f"mean {float(mean):.2f}"}
