"""A set's statistics, contests and rolls in words and tables."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import sqrt

from dicegen.core.dice import DiceSet
from dicegen.core.distribution import Distribution
from dicegen.core.face_syntax import write_face
from dicegen.core.numbers import listed, percent, percent_of
from dicegen.core.rolling import Roll
from dicegen.core.statistics import Summary
from dicegen.core.tables import table
from dicegen.core.turn_order import MOST_PLAYERS
from dicegen.report.odds import Odds

_MOST_MODES = 6
_LONGEST_FRACTION = 15
_MOST_ROLLS_TO_LIST = 100


def summary_lines(odds: Odds) -> list[str]:
    names = ("Mean", "Variance", "Deviation", "Most likely", "Symmetric")
    rows = [(name, *_figures(each, odds.parts[name])) for name, each in odds.summaries.items()]
    if len(rows) == 1:
        return table([pair for pair in zip(names, rows[0][1:], strict=True) if pair[1]], "<<")
    return table([("Die", *names), *rows], "<<<<<<")


def _figures(summary: Summary, odds: Distribution) -> tuple[str, ...]:
    modes = ", ".join(map(str, summary.modes[:_MOST_MODES]))
    if len(summary.modes) == len(odds) > 1:
        modes = "all alike"
    elif len(summary.modes) > _MOST_MODES:
        modes += f" and {len(summary.modes) - _MOST_MODES} more"
    if summary.mean is None or summary.variance is None:
        return "", "", "", modes, ""
    deviation = f"{sqrt(summary.variance):.6g}"
    symmetric = "yes" if summary.symmetric else "no"
    return _number(summary.mean), _number(summary.variance), deviation, modes, symmetric


def _number(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value)
    decimal = f"{float(value):.6g}" if abs(value) < 10**5 else f"{float(value):.1f}"
    if Fraction(decimal) == value:
        return decimal
    return f"{value} ({decimal})" if len(str(value)) <= _LONGEST_FRACTION else f"about {decimal}"


def _chance(chance: Fraction) -> str:
    if chance.denominator == 1 or len(str(chance)) > _LONGEST_FRACTION:
        return percent(chance)
    return f"{chance} ({percent(chance)})"


def contest_lines(odds: Odds) -> list[str]:
    """Who beats whom. Copies of one die have no contest to speak of."""
    rows = _different(odds) if odds.beats else []
    if len(rows) < 2:
        return []
    lines = []
    if len(rows) <= MOST_PLAYERS:
        names = [odds.dice.dice[at].name for at in rows]
        parts = {"Row beats column": odds.beats}
        if any(odds.ties[a][b] for a in rows for b in rows if a != b):
            parts["Ties"] = odds.ties
        grid: list[Sequence[object]] = []
        for title, chances in parts.items():
            grid.append((title, *names))
            for name, a in zip(names, rows, strict=True):
                grid.append((name, *("-" if a == b else _short(chances[a][b]) for b in rows)))
        lines = table(grid, "<")
    if odds.cycle:
        return [*lines, "A cycle: " + " beats ".join([*odds.cycle, odds.cycle[0]]) + "."]
    return [*lines, "There is no cycle."] if len(rows) > 2 else lines


def _different(odds: Odds) -> list[int]:
    faces = odds.dice.faces
    return [at for at, own in enumerate(faces) if faces.index(own) == at]


def _short(chance: Fraction) -> str:
    return str(chance) if len(str(chance)) <= 9 else percent(chance)


def turn_order_lines(odds: Odds) -> list[str]:
    order = odds.turn_order
    if order is None or (odds.dice.reading.has_one_result and len(_different(odds)) == 1):
        return []
    if order.first_is_fair:
        lines = [f"Each die is as likely to go first: {_chance(order.first[0])}."]
    else:
        pairs = zip(odds.dice.dice, order.first, strict=True)
        chances = listed(f"{die.name} {percent(chance)}" for die, chance in pairs)
        lines = [f"Going first is not fair: {chances}."]
    if order.tie_for_first:
        lines.append(f"The highest dice tie on {_chance(order.tie_for_first)} of rolls.")
    if order.orders is not None:
        least, most = min(order.orders.values()), max(order.orders.values())
        count = f"{len(order.orders):,} orders"
        if order.order_is_fair:
            lines.append(f"Each of the {count} is as likely: {_chance(most)}.")
        else:
            lines.append(f"The {count} are not fair: from {percent(least)} to {percent(most)}.")
    return ["Turn order, if the highest die starts", *lines]


def comparison_lines(odds: Odds) -> list[str]:
    if odds.other is None or odds.comparison is None:
        return []
    names = odds.dice.name, odds.other.name
    pair = [dice.one_result("compare") for dice in (odds.dice, odds.other)]
    comparison = odds.comparison
    if comparison.distance == 0:
        lines = [f"{names[0]} and {names[1]} have exactly the same odds."]
    else:
        outcomes = Distribution.of_outcomes(dict.fromkeys([*pair[0], *pair[1]], 1))
        rows = [
            (o, *(percent_of(each.counts.get(o, 0), each.total) for each in pair)) for o in outcomes
        ]
        lines = table([("Result", *names), *rows])
        lines.append(f"The chance of any event differs by at most {_chance(comparison.distance)}.")
    if comparison.higher is not None and comparison.lower is not None:
        chances = comparison.higher, comparison.lower, 1 - comparison.higher - comparison.lower
        wins, loses, ties = map(_chance, chances)
        lines.append(f"Against {names[1]}, {names[0]} wins {wins}, loses {loses} and ties {ties}.")
    return lines


def roll_lines(dice: DiceSet, rolls: Sequence[Roll], seed: object) -> list[str]:
    """A few rolls one by one, and many as a tally."""
    title = f"{len(rolls):,} roll{'s' * (len(rolls) > 1)} with --seed {seed}"
    apart = len(dice.dice) > 1 and not dice.reading.has_one_result
    if len(rolls) <= _MOST_ROLLS_TO_LIST:
        rows = [("Result", *(die.name for die in dice.dice))]
        rows += [(str(roll.result), *map(write_face, roll.faces)) for roll in rolls]
        shown = slice(1, None) if apart else slice(1 if len(dice.dice) == 1 else None)
        return [title, *table([row[shown] for row in rows])]
    if apart:
        tallies = [
            (die.name, Counter(roll.faces[at].outcome for roll in rolls))
            for at, die in enumerate(dice.dice)
        ]
    else:
        tallies = [("Result", Counter(roll.result for roll in rolls))]
    counts: list[Sequence[object]] = []
    for name, tally in tallies:
        counts.append((name, "Rolls", ""))
        in_order = Distribution.of_outcomes(tally)
        counts += [(o, tally[o], percent_of(tally[o], len(rolls))) for o in in_order]
    return [title, *table(counts)]
