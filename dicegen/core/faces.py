"""One face of a die: its outcome and its marks."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from pathlib import Path

from dicegen.core.distribution import Outcome
from dicegen.core.errors import BadInput
from dicegen.core.limits import MAX_MARKS, MAX_PIPS, MAX_RANK
from dicegen.core.mark import Kind as Kind
from dicegen.core.mark import Mark, check_mark

# A new mark is checked, and a face is asked for its marks many times.
_mark = lru_cache(maxsize=1024, typed=True)(Mark)


@dataclass(frozen=True)
class Face:
    """An `outcome`, shown by a list of `marks` and ranked by any `rank_dots`.

    `dots` counts the pips of a pipped face, and the rank dots of any other.

    `scale`, `rotation` (degrees, counter-clockwise), `offset` (mm, right and up) and `depth`
    (mm) adjust this face's marks alone, and `colour` is theirs. `svg` is the file of any artwork,
    and `group` holds the marks of a face that has several.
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
    colour: str | None = None
    group: tuple[Mark, ...] = ()

    def __post_init__(self) -> None:
        check_mark(self)
        if self.kind is not Kind.PIPS and not 0 <= self.dots <= MAX_RANK:
            raise BadInput(
                f"a face cannot carry {self.dots} rank dots",
                f"Use 0 to {MAX_RANK}",
                "faces",
                code="over-limit",
            )
        if (self.kind is Kind.MARKS) != bool(self.group) or len(self.group) > MAX_MARKS:
            raise BadInput(
                f"a face of the kind {self.kind} cannot have a group of {len(self.group)} marks",
                f"Give 1 to {MAX_MARKS} marks to Face.of_marks",
                "faces",
                code="over-limit",
            )

    @classmethod
    def of_marks(cls, marks: Iterable[Mark], value: Fraction | None = None, dots: int = 0) -> Face:
        """A face of several marks. Unless a value is given, it is worth its only number."""
        group = tuple(marks)
        numbers = [mark.number for mark in group if mark.number is not None]
        if value is None and len(numbers) == 1:
            value = numbers[0]
        return cls(Kind.MARKS, "+".join(mark.name for mark in group), value, dots, group=group)

    @classmethod
    def numeral(cls, value: int | Fraction, dots: int = 0) -> Face:
        return cls(Kind.NUMERAL, str(value), Fraction(value), dots)

    @classmethod
    def pips(cls, count: int) -> Face:
        return cls(Kind.PIPS, value=Fraction(count), dots=count)

    @property
    def marks(self) -> tuple[Mark, ...]:
        """What is engraved, besides any rank dots. The face's own adjustments apply to them all."""
        if self.kind is Kind.BLANK:
            return ()
        return self.group or (_mark(self.kind, self.text, self.dots - self.rank_dots, self.svg),)

    def with_files(self, change: Callable[[Path], Path]) -> Face:
        """The face with the path of each piece of artwork changed."""
        if self.group:
            marks = (replace(m, svg=change(m.svg)) if m.svg else m for m in self.group)
            return replace(self, group=tuple(marks))
        return replace(self, svg=change(self.svg)) if self.svg else self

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
