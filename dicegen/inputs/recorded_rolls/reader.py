"""Counting recorded rolls, from a file, its text or Python values."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from dicegen.inputs.recorded_rolls.counts import CountsLayout, add_counts, count_pairs
from dicegen.inputs.recorded_rolls.layout import LAYOUTS, choose_layout
from dicegen.inputs.recorded_rolls.table import ResultNames, RollsTable, text_rows
from dicegen.inputs.tables.cells import Cell
from dicegen.inputs.tables.workbooks import WORKBOOK_ENDINGS, workbook_rows
from dicegen.inputs.text_files import decode_text, read_bytes
from dicegen.model.errors import BadInput, quoted, suggest
from dicegen.model.findings import Finding, info

# A file, the text of one, the results in a list, or a mapping from results to their counts.
Rolls: TypeAlias = str | bytes | PathLike[str] | Iterable[Any] | Mapping[Any, Any]

MAX_BYTES = 1_000_000
_FILE_NAME = re.compile(r"[^\n,]*\.[A-Za-z]{2,5}")


@dataclass(frozen=True)
class FileOptions:
    """How to read a file of rolls. `dicegen.test` describes each option."""

    rolls_as: str | None = None
    column: str | int | None = None
    sheet: str | None = None
    encoding: str | None = None


def rolls_file(rolls: Rolls) -> Path | None:
    """Return the file that is named, or None if the rolls themselves are given."""
    if isinstance(rolls, PathLike):
        return Path(rolls)
    with suppress(OSError, ValueError):
        if (
            isinstance(rolls, str)
            and rolls
            and (_FILE_NAME.fullmatch(rolls) or Path(rolls).exists())
        ):
            return Path(rolls)
    return None


def count_rolls(
    rolls: Rolls, names: ResultNames, options: FileOptions
) -> tuple[Counter[str], list[Finding]]:
    """Return how often each result was recorded, and findings that say how a file was read."""
    if options.rolls_as not in (None, *LAYOUTS):
        remedy = suggest(str(options.rolls_as)[:40], LAYOUTS)
        problem = f"cannot use {quoted(options.rolls_as)} as `rolls_as`"
        raise BadInput(problem, remedy, "rolls_as", code="unknown-name")
    file = rolls_file(rolls)
    content = read_bytes(file, MAX_BYTES, "rolls") if file else rolls
    notes: list[str] = []
    try:
        if isinstance(content, str | bytes):
            is_workbook = file is not None and file.suffix.lower() in WORKBOOK_ENDINGS
            table = _read_table(content, is_workbook, names, options, notes)
            counts = _count_table(table, options, notes) if table.rows else Counter()
        else:
            counts = _count_values(content, names, options)
        if not counts.total():
            raise BadInput("there are no rolls", "Write down at least one", code="bad-file")
    except BadInput as error:
        problem = f"in {quoted(file.name) if file else 'the rolls'}, {error.problem}"
        field = error.field or "rolls"
        raise BadInput(problem, error.remedy, field, code=error.code, fixes=error.fixes) from None
    return counts, [info("rolls-layout", note) for note in notes]


def _read_table(
    content: str | bytes,
    is_workbook: bool,
    names: ResultNames,
    options: FileOptions,
    notes: list[str],
) -> RollsTable:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    if len(data) > MAX_BYTES:
        remedy = "Give a table of results and their counts"
        raise BadInput("there is over 1 MB of text", remedy, code="over-limit")
    if is_workbook:
        return RollsTable.of(workbook_rows(data, options.sheet), names)
    text, guesses = decode_text(data, "utf-8" if isinstance(content, str) else options.encoding)
    notes += guesses
    return RollsTable.of(text_rows(text, names), names)


def _count_values(rolls: object, names: ResultNames, options: FileOptions) -> Counter[str]:
    for key, value in vars(options).items():
        if value is not None:
            raise BadInput(f"`{key}` has no file to read", "Leave it out", key, code="idle-option")
    if not isinstance(rolls, Iterable):
        remedy = "Give a file, or a list of results"
        raise BadInput(f"{quoted(rolls)} is not a list", remedy, code="bad-value")
    cells = [Cell(0, at, str(item)) for at, item in enumerate(rolls)]
    if not isinstance(rolls, Mapping):
        return Counter(names.result_in(cell) for cell in cells)
    counts = [Cell(0, at, str(count)) for at, count in enumerate(rolls.values())]
    return count_pairs(zip(cells, counts, strict=True), names)


def _count_table(table: RollsTable, options: FileOptions, notes: list[str]) -> Counter[str]:
    """Return the counts in a table, and add to `notes` what was skipped and how it was read."""
    for row in table.titles:
        text = quoted(", ".join(cell.text for cell in row))
        notes.append(f"Line {row[0].row}, {text}, was taken for a heading.")
    layout = choose_layout(table, options.rolls_as, options.column)
    if isinstance(layout, CountsLayout):
        counts, added = add_counts(layout, table.names, options.rolls_as == "counts")
        numbers = ", ".join(str(series.number) for series in added)
        verb, plural = ("added up", "s") if len(added) > 1 else ("read", "")
        notes.append(f"The counts were {verb} from {layout.kind}{plural} {numbers}.")
        return counts
    if len(layout.columns) == 1 < len(table.columns):
        notes.append(f"The rolls were read from column {layout.columns[0] + 1} alone.")
    elif skipped := [str(at + 1) for at in table.columns if at not in layout.columns]:
        notes.append(f"The rolls were read from every column but {', '.join(skipped)}.")
    elif len(table.headings) > 1:
        notes.append("Every column was read as rolls; `column` picks one.")
    listed = Counter(_listed_results(table, set(layout.columns)))
    if (blank := table.names.get("blank")) and not listed[blank]:
        _refuse_empty_cells(table, set(layout.columns))
    return listed


def _listed_results(table: RollsTable, columns: set[int]) -> Iterator[str]:
    for row in table.rows:
        if row[0].column not in columns and table.names.is_summary(row[0]):
            continue
        cells = [cell for cell in row if cell.column in columns]
        items = [item for cell in cells for item in table.names.items_in(cell)]
        for at, item in enumerate(items):
            placed = item if len(items) == len(cells) else item._replace(column=at)
            yield table.names.result_in(placed)


def _refuse_empty_cells(table: RollsTable, columns: set[int]) -> None:
    """Refuse a gap among the rolls, which may be how someone wrote down a blank face."""
    line = table.rows[0][0].row
    for row in table.rows:
        filled = [cell.column for cell in row if cell.column in columns]
        skips_line = len(columns) == 1 and row[0].row > line
        if skips_line or not filled or filled[-1] - filled[0] >= len(filled):
            place = f"line {line if skips_line else row[0].row}"
            problem = f"{place} has an empty cell, which may be a blank face or a slip"
            raise BadInput(problem, "Write blank in it, or remove it", code="ambiguous")
        line = row[0].row + 1
