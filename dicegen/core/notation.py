"""Dice notation: `d20`, `2d6`, `d6+d8`, `d%`, `4dF`."""

import re
from fractions import Fraction

from dicegen.core.dice import Die
from dicegen.core.errors import BadInput, quoted
from dicegen.core.faces import Face, Kind
from dicegen.core.limits import MAX_DICE, MAX_SIDES

_TERM = re.compile(r"([0-9]*)d([0-9]+|%|f)")
_PERCENTILE = Die("d00", tuple(Face(Kind.NUMERAL, f"{n}0", Fraction(10 * n)) for n in range(10)))
_FUDGE = Die(
    "dF",
    (
        *2 * [Face(Kind.TEXT, "−", Fraction(-1))],
        *2 * [Face(Kind.BLANK, value=Fraction(0))],
        *2 * [Face(Kind.TEXT, "+", Fraction(1))],
    ),
)


def is_notation(written: str) -> bool:
    """Whether the text sets out to be notation, though it may yet be refused."""
    return bool(re.match(r"\s*[0-9]*d(?:[-0-9%]|f\b)", written.lower()))


def parse_notation(written: str) -> tuple[Die, ...]:
    """The dice of a sum."""
    dice: list[Die] = []
    for term in written.lower().split("+"):
        parts = _TERM.fullmatch(term.strip())
        if parts is None:
            raise BadInput(
                f"cannot read {quoted(written)}: {quoted(term.strip())} is not a die",
                "Write dice like d20, 2d6, d6+d8, d% or 4dF, or list other numbers with --faces",
                "what",
                code="bad-value",
            )
        count = _bounded(parts[1] or "1", MAX_DICE - len(dice))
        if count is None:
            raise BadInput(
                f"{quoted(written)} has no dice or too many",
                f"Use 1 to {MAX_DICE} dice",
                "what",
                code="over-limit",
            )
        dice += count * [_die(parts[2], written)]
    return tuple(dice)


def standard_die(sides: int) -> Die:
    return Die.of(Face.numeral(number) for number in range(1, sides + 1))


def _die(sides: str, written: str) -> Die:
    if sides in ("%", "f"):
        return _PERCENTILE if sides == "%" else _FUDGE
    count = _bounded(sides, MAX_SIDES)
    if count is None:
        raise BadInput(
            f"cannot use {quoted(written)}: no die has {quoted(sides)} sides",
            f"Use 1 to {MAX_SIDES} sides, or d% for 00 to 90",
            "what",
            code="bad-value",
        )
    return standard_die(count)


def _bounded(digits: str, most: int) -> int | None:
    return int(digits) if len(digits) < 10 and 1 <= int(digits) <= most else None
