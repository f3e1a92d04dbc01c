"""One thing that is engraved on a face."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from pathlib import Path
from typing import Any
from unicodedata import category, normalize

from dicegen.core.errors import BadInput, quoted
from dicegen.core.limits import MAX_LABEL_LENGTH, MAX_PIPS, MAX_SIZE_MM
from dicegen.core.numbers import parse_number
from dicegen.core.options.declare import Reader, Unreadable, colour_value, number


class Kind(StrEnum):
    """What a mark is. A face is of its one mark's kind, or else `BLANK` or `MARKS`."""

    NUMERAL = "numeral"
    PIPS = "pips"
    TEXT = "text"
    ARTWORK = "artwork"
    ICON = "icon"
    REROLL = "reroll"
    BLANK = "blank"
    MARKS = "marks"


@dataclass(frozen=True)
class Mark:
    """`text` is a label, or the name of an icon or of artwork. `dots` counts pips.

    `svg` is the file of artwork, which may be a bitmap. `scale`, `rotation` (degrees,
    counter-clockwise), `offset` (mm, right and up), `depth` (mm) and `colour` are this mark's own.
    """

    kind: Kind
    text: str = ""
    dots: int = 0
    svg: Path | None = None
    scale: float = 1.0
    rotation: float = 0.0
    offset: tuple[float, float] = (0.0, 0.0)
    depth: float | None = None
    colour: str | None = None

    def __post_init__(self) -> None:
        if self.kind in (Kind.BLANK, Kind.MARKS):
            raise BadInput(
                f"a mark cannot be of the kind {self.kind}",
                "Give it a label, pips, an icon or artwork",
                "faces",
                code="bad-value",
            )
        check_mark(self)

    @property
    def name(self) -> str:
        """What the mark is called as a symbol: `sword` for `icon:sword`."""
        return str(self.dots) if self.kind is Kind.PIPS else self.text or self.kind.value

    @property
    def number(self) -> Fraction | None:
        """What a numeral or pips show."""
        return parse_number(self.name) if self.kind in (Kind.NUMERAL, Kind.PIPS) else None


def _offset(value: Any) -> tuple[float, ...]:
    if not isinstance(value, tuple | list) or len(value) != 2:
        raise Unreadable("it is not a pair", "Give two lengths in mm, right and up, like [0, 1.5]")
    return tuple(map(number(-MAX_SIZE_MM, MAX_SIZE_MM, "mm"), value))


# What a face and a mark can each adjust, and how each value is read.
ADJUSTMENTS: dict[str, Reader] = {
    "scale": number(0.05, 10),
    "rotation": number(-360, 360),
    "offset": _offset,
    "depth": number(0.01, 50, "mm"),
    "colour": colour_value,
}


def check_mark(mark: Any) -> None:
    """Check the fields that a new `Mark` and a new `Face` share, and put them in one spelling."""
    if not mark.text.isascii():
        # An é typed on one system and saved on another must be the same result.
        object.__setattr__(mark, "text", normalize("NFC", mark.text))
    if mark.kind in (Kind.NUMERAL, Kind.TEXT):
        _check_label(mark.text)
    if mark.kind is Kind.PIPS and not 0 <= mark.dots <= MAX_PIPS:
        raise BadInput(
            f"a face cannot carry {mark.dots} pips",
            f"Use 0 to {MAX_PIPS}",
            "faces",
            code="over-limit",
        )
    for key, read in ADJUSTMENTS.items():
        if (value := getattr(mark, key)) is not getattr(Mark, key):
            try:
                object.__setattr__(mark, key, read(value))
            except Unreadable as refusal:
                cause, remedy = refusal.args
                problem = f"cannot use {quoted(value)} as a face's {key}: {cause}"
                raise BadInput(problem, remedy, key, code="bad-value") from None


def _check_label(text: str) -> None:
    if not text.strip():
        raise BadInput(
            "a face has an empty label",
            "Write blank for a face with no mark",
            "faces",
            code="bad-value",
        )
    if len(text) > MAX_LABEL_LENGTH:
        raise BadInput(
            f"the label {quoted(text)} has {len(text)} characters",
            f"Use at most {MAX_LABEL_LENGTH}",
            "faces",
            code="over-limit",
        )
    if any(category(character) in ("Cc", "Cs") for character in text):
        raise BadInput(
            f"the label {quoted(text)} holds a control character",
            "Remove it",
            "faces",
            code="bad-value",
        )
