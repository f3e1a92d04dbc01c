"""What one face of a die says."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from pathlib import Path
from unicodedata import category, normalize

from dicegen.core.distribution import Outcome
from dicegen.core.errors import BadInput, quoted
from dicegen.core.limits import MAX_LABEL_LENGTH, MAX_PIPS, MAX_RANK, MAX_SIZE_MM
from dicegen.core.options.declare import Unreadable, number


class Kind(StrEnum):
    NUMERAL = "numeral"
    PIPS = "pips"
    TEXT = "text"
    ARTWORK = "artwork"
    REROLL = "reroll"
    BLANK = "blank"


ADJUSTMENTS = ("scale", "rotation", "offset", "depth")


@dataclass(frozen=True)
class Mark:
    """One thing that is engraved on a face: a label, pips, artwork or the reroll arrow.

    `dots` counts pips, and `svg` is the file of artwork.
    """

    kind: Kind
    text: str = ""
    dots: int = 0
    svg: Path | None = None


@dataclass(frozen=True)
class Face:
    """An `outcome`, shown by a list of `marks` and ranked by any `rank_dots`.

    `dots` counts the pips of a pipped face, and the rank dots of any other.

    `scale`, `rotation` (degrees, counter-clockwise), `offset` (mm, right and up) and `depth`
    (mm) adjust this face's mark alone.
    """

    kind: Kind
    text: str = ""
    value: Fraction | None = None
    dots: int = 0
    svg: Path | None = None
    scale: float = 1.0
    rotation: float = 0.0
    offset: tuple[float, float] = (0.0, 0.0)
    depth: float | None = None

    def __post_init__(self) -> None:
        if not self.text.isascii():
            # An é typed on one system and saved on another must be the same result.
            object.__setattr__(self, "text", normalize("NFC", self.text))
        if self.kind in (Kind.NUMERAL, Kind.TEXT):
            _check_label(self.text)
        most, what = (MAX_PIPS, "pips") if self.kind is Kind.PIPS else (MAX_RANK, "rank dots")
        if not 0 <= self.dots <= most:
            raise BadInput(
                f"a face cannot carry {self.dots} {what}",
                f"Use 0 to {most}",
                "faces",
                code="over-limit",
            )
        if (self.scale, self.rotation, self.offset, self.depth) != (1, 0, (0, 0), None):
            self._check_adjustments()

    def _check_adjustments(self) -> None:
        if not isinstance(self.offset, tuple | list) or len(self.offset) != 2:
            raise BadInput(
                f"cannot use {quoted(self.offset)} as a face's offset",
                "Give two lengths in mm, right and up, like [0, 1.5]",
                "offset",
                code="bad-value",
            )
        checked = {
            "scale": _within("scale", self.scale, 0.05, 10),
            "rotation": _within("rotation", self.rotation, -360, 360),
            "offset": tuple(_within("offset", x, -MAX_SIZE_MM, MAX_SIZE_MM) for x in self.offset),
            "depth": None if self.depth is None else _within("depth", self.depth, 0.01, 50),
        }
        for key, value in checked.items():
            object.__setattr__(self, key, value)

    @classmethod
    def numeral(cls, value: int | Fraction, dots: int = 0) -> Face:
        return cls(Kind.NUMERAL, str(value), Fraction(value), dots)

    @classmethod
    def pips(cls, count: int) -> Face:
        return cls(Kind.PIPS, value=Fraction(count), dots=count)

    @property
    def marks(self) -> tuple[Mark, ...]:
        """What is engraved, besides any rank dots. A blank has no marks."""
        if self.kind is Kind.BLANK:
            return ()
        return (Mark(self.kind, self.text, self.dots - self.rank_dots, self.svg),)

    @property
    def rank_dots(self) -> int:
        return 0 if self.kind is Kind.PIPS else self.dots

    @property
    def outcome(self) -> Outcome:
        """What the face is worth, or else what it is called."""
        return self.value if self.value is not None else self.text or self.kind.value

    def with_rank(self, dots: int) -> Face:
        """The face with rank dots. Pips would be taken for them, and so become a numeral."""
        return Face.numeral(self.dots, dots) if self.kind is Kind.PIPS else replace(self, dots=dots)

    def as_pips(self) -> Face:
        """A numeral as that many pips; any other face as it is."""
        if self.kind is not Kind.NUMERAL:
            return self
        if self.dots:
            raise BadInput(
                f"the face {self.text}:{self.dots} has rank dots, which pips would be taken for",
                "Leave out --pips",
                "pips",
                code="conflict",
            )
        if self.value is None or self.value not in range(MAX_PIPS + 1):
            raise BadInput(
                f"the numeral {self.text} cannot be shown as pips, which run from 0 to {MAX_PIPS}",
                "Leave out --pips, or write pips:N for the faces that should have them",
                "pips",
                code="bad-value",
            )
        return replace(self, kind=Kind.PIPS, text="", dots=int(self.value))


BLANK = Face(Kind.BLANK)


def _within(key: str, value: object, low: float, high: float) -> float:
    try:
        return number(low, high, "mm" if key in ("offset", "depth") else "")(value)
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
