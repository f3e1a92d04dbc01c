"""Ranges of faces, such as `0..9`, `00..90..10` and `A..F`."""

import re
from fractions import Fraction
from unicodedata import decimal

from dicegen.model.faces import Face, Kind
from dicegen.model.limits import MAX_SIDES
from dicegen.model.numbers import numeral_text, parse_number, plain_number
from dicegen.model.options.declaration import InvalidValue

_NUMBER_RANGE = r"[-+−–]?\.?[\d¼-¾⅐-⅞][^.]*(?:\.\d+)?\s*\.\..*"
_WORD_RANGE = r"[^\W\d_]\w*\s*\.\.\s*\w+(?:\s*\.\.\s*\d+)?"
_ALPHABETS = (
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ",
    "АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ",
)
_LITERAL = "List the faces with commas, or put text: before a label that is meant as it stands"


def is_range(written: str) -> bool:
    """Return whether the text is written as a range, though it may yet be refused."""
    return bool(re.fullmatch(_NUMBER_RANGE, written) or re.fullmatch(_WORD_RANGE, written))


def range_faces(written: str) -> tuple[Face, ...]:
    """Return the faces of `FIRST..LAST[..STEP]`, or raise `InvalidValue`."""
    parts = [part.strip() for part in written.split("..")]
    if written[0].isalpha():
        return _letter_faces(*parts)
    texts = [plain_number(part) or "" for part in parts]
    numbers = [number for text in texts if (number := parse_number(text)) is not None]
    if len(numbers) != len(texts) or len(texts) > 3:
        raise InvalidValue("a range is FIRST..LAST[..STEP]", "Write it like 0..9 or 0..55..5")
    return tuple(
        Face(Kind.NUMERAL, _in_digits_of(parts[0], _spelled_like(value, texts)), value)
        for value in _values(*numbers)
    )


def _values(first: Fraction, last: Fraction, step: Fraction = Fraction(1)) -> list[Fraction]:
    """Return the numbers from `first` to `last`, both included, `step` apart."""
    step = abs(step)
    if step == 0 or (last - first) % step:
        raise InvalidValue(
            f"steps of {step} do not lead from its start to its end", "Change the step"
        )
    count = abs(last - first) // step + 1
    if count > MAX_SIDES:
        raise InvalidValue(f"it has {count} faces", f"Use at most {MAX_SIDES}")
    return [first + index * (step if last > first else -step) for index in range(count)]


def _letter_faces(first: str, last: str, step: str = "1") -> tuple[Face, ...]:
    if first.upper() == "I" and last.upper() in ("V", "X"):
        remedy = "For Roman numerals give numbers and `numerals=roman`; for letters, list them"
        raise InvalidValue("it may be letters or Roman numerals", remedy)
    for alphabet in map(list, (*_ALPHABETS, *(a.lower() for a in _ALPHABETS))):
        if first in alphabet and last in alphabet:
            ends = Fraction(alphabet.index(first)), Fraction(alphabet.index(last))
            return tuple(
                Face(Kind.TEXT, alphabet[int(at)]) for at in _values(*ends, Fraction(step))
            )
    cause = "a range is of numbers, or of Latin, Greek or Cyrillic letters of one case"
    raise InvalidValue(cause, _LITERAL)


def _spelled_like(value: Fraction, examples: list[str]) -> str:
    """Return a number in a range's spelling.

    `00..90..10` pads, `0.5..2..0.5` has decimals, and `1/6..6/6..1/6` keeps its denominator.
    """
    for text in examples[:2]:
        is_unreduced = "/" in text and str(Fraction(text)) != text.removeprefix("+")
        if is_unreduced and (numerator := value * int(text.partition("/")[2])).denominator == 1:
            return f"{numerator}/{text.partition('/')[2]}"
    if value.denominator == 1:
        padded = [len(text) for text in examples[:2] if re.fullmatch(r"0[0-9]+", text)]
        return str(value).zfill(max(padded, default=0))
    places = max(len(text.partition(".")[2]) for text in examples)
    scaled = value * 10**places
    if scaled.denominator != 1:
        return str(value)
    digits = str(abs(scaled)).zfill(places + 1)
    return f"{'-' * (value < 0)}{digits[:-places]}.{digits[-places:]}".rstrip("0")


def _in_digits_of(example: str, number: str) -> str:
    """Return a number in the script of the example's digits."""
    digit = next(
        (character for character in numeral_text(example) or "" if character.isdecimal()), "0"
    )
    zero = ord(digit) - decimal(digit)
    return number.translate({ord("0") + value: zero + value for value in range(10)})
