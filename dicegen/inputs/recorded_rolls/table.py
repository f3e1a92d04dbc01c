"""A file of recorded rolls as rows of cells, with any title and heading set apart."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import TypeAlias

from dicegen.inputs.recorded_rolls.headings import (
    CALCULATED_HEADING,
    COUNT_HEADING,
    INDEX_HEADING,
    LABEL_HEADING,
    RESULT_HEADING,
    TOTAL_HEADING,
    heading_key,
)
from dicegen.inputs.tables.cells import Cell, unguarded
from dicegen.model.errors import BadInput, Code, quoted
from dicegen.model.numbers import parse_number
from dicegen.probability.face_names import NameIndex

Row: TypeAlias = list[Cell]

_MOST_TITLE_ROWS = 10
_SEPARATORS = re.compile(r"[\s,;:=|，、；]+")
# A comment, the rule or the fence of a Markdown table, or Excel's name for the delimiter.
_IGNORED_LINE = re.compile(
    r"(?m)^(?:#(?! *[,;\t|]|[A-Z/0]+[!?]|N/A|#{3,}$).*|[|: +]*+-{3}[-|: +]*|```\w*|\"?sep=.\"?)$"
)
_WORD = re.compile(r"[^\W\d]{2}|^#$|^[^\W\d]\d*$")
_MISSING_VALUE = re.compile(r"#[A-Z/0]+[!?]|#{4,}|(?i:#?n/?a|nan|-?inf(?:inity)?|null|none)")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:[, '’\u00a0\u202f][0-9]{3})+")
_LABELLED_LINE = re.compile(r"([^\W\d][^:]{0,40}): (.+)")
# Bars that start a cell after a comma are tally marks, and not delimiters.
_TALLY_LINE = re.compile(r"(?m)^[^|\n,]+, *\"?\|")


class ResultNames(NameIndex):
    """The results that some dice can give, in order, and the other spellings of each.

    If several dice give one result, `faces` has the names of the faces of each.
    """

    def __init__(
        self, dice: str, results: Iterable[str], spellings: dict[str, str], faces: list[set[str]]
    ) -> None:
        self.dice, self.results, self.faces = dice, list(results), faces
        super().__init__(spellings | {result: result for result in self.results})

    def has(self, cell: Cell) -> bool:
        """Return whether a cell holds one result."""
        return self.get(cell.text) is not None

    def is_total(self, cell: Cell) -> bool:
        """Return whether a cell is the label of a total."""
        return not self.has(cell) and bool(TOTAL_HEADING.fullmatch(heading_key(cell.text)))

    def is_summary(self, cell: Cell) -> bool:
        """Return whether a cell is the label of a total, an average or the like."""
        is_calculated = CALCULATED_HEADING.fullmatch(heading_key(cell.text))
        return self.is_total(cell) or bool(is_calculated and self.is_label(cell))

    def is_label(self, cell: Cell) -> bool:
        """Return whether a cell is text such as a name, and not a result or a misspelt one."""
        text = cell.text.lower()[:100]
        if self.has(cell) or _MISSING_VALUE.fullmatch(cell.text) or not re.match(r"[^\W\d]", text):
            return False
        return not self.is_like_a_result(text)

    def is_like_a_result(self, text: str) -> bool:
        """Return whether text in lower case may be a misspelt result."""
        return bool(get_close_matches(text, self.results[:2000], 1, 0.65))

    def result_in(self, cell: Cell) -> str:
        """Return the result that a cell names, or refuse an unknown one."""
        if (result := self.get(cell.text)) is not None:
            return result
        remedy = self.suggestion(cell.text)
        if count_in(cell) == 0 and self.results[-1] in ("10", "100"):
            remedy = f"If it stands for {self.results[-1]}, write that"
        raise bad_cell(cell, f"is not a result of {self.dice}", remedy, "unknown-name")

    def tidied(self, text: str) -> str:
        """Return a cell's text without spaces, or the brackets and quotes of a list in code."""
        text = unguarded(text.strip().strip("\u200b\u200e\u200f\ufeff"))
        return text if self.get(text) else text.strip("[]{}'\"“”‘’ ,").removesuffix(".")

    def items_in(self, cell: Cell) -> Row:
        """Return the separate items of a cell, such as `3 5 2`, each in a column of its own."""
        if self.has(cell):
            return [cell]
        joined = re.sub(r"(?<=\S) ([+*×]) |(?i:icon:)", r"\1", cell.text)
        texts = filter(None, map(self.tidied, _SEPARATORS.split(joined)))
        return [Cell(cell.row, cell.column + at, text) for at, text in enumerate(texts)] or [cell]


@dataclass(frozen=True)
class RollsTable:
    """The filled cells of each row of data, and of the rows of titles and headings above them."""

    names: ResultNames
    titles: Sequence[Row]
    rows: Sequence[Row]

    @classmethod
    def of(cls, rows: Iterable[Row], names: ResultNames) -> "RollsTable":
        """Return the table in some rows. A row of one cell is split at its spaces."""
        titles: list[Row] = []
        data: list[Row] = []
        for row in (_with_label_apart(row, names) for row in rows):
            if not data and _may_have_more_titles(titles) and _is_title(row, names):
                titles.append(row)
            else:
                data.append(names.items_in(row[0]) if len(row) == 1 else row)
        # A word beside a number, just above the data, is a typing mistake in the first row and not
        # a heading.
        while titles and _has_value_cell(titles[-1], names):
            data.insert(0, titles.pop())
        if len(data) > 1 and _numbers_the_columns(data[0], data[1], names):
            titles.append(data.pop(0))
        # Words alone are unknown results, which are refused with their place.
        return cls(names, titles, data) if data else cls(names, [], titles)

    @cached_property
    def columns(self) -> list[int]:
        """The columns that hold any data."""
        return sorted({cell.column for row in self.rows for cell in row})

    @cached_property
    def heading_row(self) -> Row:
        """The cells that stand over the columns."""
        last = self.titles[-1] if self.titles else []
        if len(last) == 1 and len(self.columns) > 1:
            last = self.names.items_in(last[0])
            return last if len(last) == len(self.columns) else []
        return last

    @cached_property
    def headings(self) -> dict[int, str]:
        """The heading of each column that has one, as `heading_key` spells it."""
        return {cell.column: heading_key(cell.text) for cell in self.heading_row}

    def headed(self, pattern: re.Pattern[str]) -> list[int]:
        """Return the columns whose headings match a pattern."""
        return [at for at, heading in self.headings.items() if pattern.fullmatch(heading)]

    def column(self, at: int) -> Row:
        """Return the filled cells of a column, without any total."""
        rows = self.rows[:-1] if self.names.is_total(self.rows[-1][0]) else self.rows
        return [cell for row in rows for cell in row if cell.column == at]


def cells_at(row: Row, columns: Iterable[int]) -> Row:
    """Return a row's cells in some columns, with an empty cell for each gap."""
    cells = {cell.column: cell for cell in row}
    return [cells.get(at, Cell(row[0].row, at, "")) for at in columns]


def text_rows(text: str, names: ResultNames) -> Iterator[Row]:
    """Yield the filled cells of each line of a text, parted by its delimiter."""
    text = _IGNORED_LINE.sub("", text)
    marks = ";\t" if _TALLY_LINE.search(text) else ";\t|"
    delimiter = next((mark for mark in marks if mark in text), ",")
    for number, line in enumerate(io.StringIO(text), start=1):
        try:
            # A line of rolls may be longer than the csv module allows a cell to be.
            texts = line.split(delimiter)
            if '"' in line:
                texts = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            problem = f"line {number} has a quote that is not closed"
            raise BadInput(problem, "Remove it", code="bad-file") from None
        cells = (Cell(number, at, names.tidied(raw)) for at, raw in enumerate(texts))
        if filled := [cell for cell in cells if cell.text]:
            yield filled


def bad_cell(cell: Cell, cause: str, remedy: str, code: Code = "bad-value") -> BadInput:
    """Return the error for a cell, with its place. Row 0 is a Python value, which has no lines."""
    place = (f"line {cell.row}, " if cell.row else "") + f"item {cell.column + 1}"
    return BadInput(f"at {place}, {quoted(cell.text)} {cause}", remedy, code=code)


def count_in(cell: Cell) -> int | None:
    """Return the whole number from 0 up that a cell holds, or None."""
    text = cell.text
    # 1.000 may be one or a thousand.
    if re.fullmatch(r"[0-9]{1,3}\.[0-9]{3}", text):
        return None
    number = parse_number(re.sub(r"\D", "", text) if _THOUSANDS.fullmatch(text) else text)
    return int(number) if number is not None and number >= 0 and number.denominator == 1 else None


def _with_label_apart(row: Row, names: ResultNames) -> Row:
    """Return the row, with a start such as `Group 1: 3 4` split into a label and its rolls."""
    if found := _LABELLED_LINE.fullmatch(row[0].text):
        cells = [*names.items_in(row[0]._replace(text=found[2])), *row[1:]]
        label = row[0]._replace(text=found[1])
        if len(cells) > 1 and names.has(cells[0]) and names.is_label(label):
            return [cell._replace(column=at) for at, cell in enumerate([label, *cells])]
    return row


def _numbers_the_columns(row: Row, below: Row, names: ResultNames) -> bool:
    """Return whether a row such as `Name,1,2,3` is a heading, and not someone's rolls."""
    numbers = [number for cell in row if (number := count_in(cell)) is not None]
    if len(numbers) < 2 or numbers != list(range(1, len(numbers) + 1)):
        return False
    if not names.is_label(row[0]):
        return below[0].column < row[0].column and names.is_label(below[0])
    key = heading_key(row[0].text)
    is_known = any(p.fullmatch(key) for p in (LABEL_HEADING, INDEX_HEADING, RESULT_HEADING))
    return is_known or "name" in key or len(numbers) >= 5


def _may_have_more_titles(titles: Sequence[Row]) -> bool:
    """Return whether the titles so far are few, and do not end in a known heading."""
    last = [heading_key(cell.text) for cell in titles[-1]] if titles else []
    is_heading = any(RESULT_HEADING.fullmatch(k) or COUNT_HEADING.fullmatch(k) for k in last)
    return len(titles) < _MOST_TITLE_ROWS and not is_heading


def _has_value_cell(row: Row, names: ResultNames) -> bool:
    return any(names.has(cell) or count_in(cell) is not None for cell in row)


def _is_title(row: Row, names: ResultNames) -> bool:
    """Return whether a row is mostly words that are neither results nor misspelt results."""
    if _has_value_cell(row[:1], names) or _MISSING_VALUE.fullmatch(row[0].text):
        return False
    items = [item for cell in row for item in names.items_in(cell)]
    values = [item for item in items if names.has(item) or count_in(item) is not None]
    if len(values) * (3 if items[0] in values[:1] else 2) > len(items):
        return False
    words = [item.text.lower()[:100] for item in items[:100] if not names.has(item)]
    if any(names.is_like_a_result(word) for word in words if word.isalpha()):
        return False
    return any(map(_WORD.search, words))
