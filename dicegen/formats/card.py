"""What a rule card shows. `card_pdf` lays it out."""

from collections.abc import Sequence
from typing import NamedTuple

from dicegen.core.record import record
from dicegen.shapes.arrays import Floats

# A face: polygons with their colours, painted in order. The first is its outline; y is upward.
Drawing = Sequence[tuple[Floats, str]]


class Row(NamedTuple):
    """`share` is the length of its bar, where there are bars."""

    cells: Sequence[str]
    share: float | None = None


@record
class Card:
    """`joiner` stands between the faces of the example, and `result` says how it is read."""

    title: str
    rule: str
    example: Sequence[Drawing]
    joiner: str
    result: str
    heading: Sequence[str]
    rows: Sequence[Row]
    footnote: str = ""

    @property
    def text(self) -> str:
        cells = (cell for row in self.rows for cell in row.cells)
        return "".join([self.title, self.rule, self.result, self.footnote, *self.heading, *cells])
