"""A set's rule, faces and odds in words and tables."""

from decimal import Decimal
from itertools import groupby

from dicegen.core.dice import DiceSet
from dicegen.core.distribution import Distribution
from dicegen.core.face_syntax import write_face
from dicegen.core.numbers import percent_of
from dicegen.core.rules.reading import die_distributions
from dicegen.core.tables import table

_BAR_WIDTH = 30
_LONGEST_FRACTION = 24
_MOST_COPIES = 3


def rule_in_words(dice: DiceSet) -> str:
    """How to read a roll."""
    words = "Roll the die and read its result."
    if len(dice.dice) > 1:
        words = dice.reading.explain(dice.faces)
    if dice.reroll_chance:
        when = dice.reading.reroll_condition
        words += f" If the circular arrow {when}, roll again ({dice.reroll_chance} of throws)."
    return words


def face_lines(dice: DiceSet) -> list[str]:
    rows = []
    for faces, run in groupby(dice.dice, lambda die: die.faces):
        first, *copies = (die.name for die in run)
        names = [f"{first} to {copies[-1]}"] if len(copies) > _MOST_COPIES else [first, *copies]
        rows += [(name, "  ".join(map(write_face, faces))) for name in names]
    ranked = any(face.rank_dots for die in dice.dice for face in die.faces)
    return ["Faces, as label:dots" if ranked else "Faces", *table(rows, "<<")]


def odds_lines(dice: DiceSet, bar: str = "#") -> list[str]:
    """The set's distribution with bars, or each die's where they are read apart."""
    if dice.distribution is not None:
        return distribution_lines(dice.distribution, bar)
    alike: dict[Distribution, list[str]] = {}
    for die, odds in zip(dice.dice, die_distributions(dice.faces), strict=True):
        alike.setdefault(odds, []).append(die.name)
    lines: list[str] = []
    for odds, names in alike.items():
        lines += ["", ", ".join(names), *distribution_lines(odds, bar)]
    return lines[1:]


def distribution_lines(odds: Distribution, bar: str = "#") -> list[str]:
    most = max(odds.counts.values())
    exact = len(str(odds.total)) <= _LONGEST_FRACTION
    rows = [
        (
            outcome,
            f"{count}/{odds.total}" if exact else _rounded(count, odds.total),
            percent_of(count, odds.total),
            bar * max(1, round(count / most * _BAR_WIDTH)),
        )
        for outcome, count in odds.counts.items()
    ]
    return table([("Result", "Chance", "", ""), *rows], ">>><")


def _rounded(count: int, total: int) -> str:
    """A float would make 0 of the chance that 200d100 rolls 200."""
    return f"{Decimal(count) / total:.3e}"


def roll_table_lines(dice: DiceSet) -> list[str]:
    """Every roll of a pair: a row for each face of the first die."""
    down, across = dice.dice
    rows: list[list[object]] = [[f"{down.name} \\ {across.name}", *map(write_face, across.faces)]]
    for face in down.faces:
        results = (dice.reading.read((face, other)) for other in across.faces)
        rows.append([write_face(face), *("again" if r is None else r for r in results)])
    return ["All rolls", *table(rows, "<")]
