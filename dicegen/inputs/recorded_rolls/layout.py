"""Telling how a table of recorded rolls is laid out, from its headings or else from its cells."""

from typing import NamedTuple

from dicegen.inputs.recorded_rolls.counts import CountsLayout
from dicegen.inputs.recorded_rolls.counts_layout import counts_across, counts_down, has_counts_down
from dicegen.inputs.recorded_rolls.headings import heading_key
from dicegen.inputs.recorded_rolls.list_layout import refuse_other_numbers, roll_columns
from dicegen.inputs.recorded_rolls.table import RollsTable
from dicegen.model.errors import BadInput, quoted, suggest
from dicegen.model.numbers import whole_number

LAYOUTS = ("list", "counts")


class ListLayout(NamedTuple):
    """Each cell of these columns holds rolls."""

    columns: list[int]


def choose_layout(
    table: RollsTable, stated: str | None, column: str | int | None
) -> ListLayout | CountsLayout:
    """Return the table's layout. `stated` is one of `LAYOUTS`, and `column` picks one series."""
    if stated != "list" and (across := counts_across(table, stated)):
        return across if column is None else _one_row(across, column)
    chosen = None if column is None else _column_named(table, column)
    if stated == "counts" or (not stated and has_counts_down(table, chosen)):
        return counts_down(table, chosen)
    columns = roll_columns(table, stated) if chosen is None else [chosen]
    if not stated:
        refuse_other_numbers(table, columns)
    return ListLayout(columns)


def _one_row(layout: CountsLayout, written: str | int) -> CountsLayout:
    key = heading_key(str(written))
    chosen = [each for each in layout.series if each.heading == key and isinstance(written, str)]
    chosen = chosen or [each for each in layout.series if str(each.number) == key]
    if not chosen:
        problem = f"the counts are in rows, and no row is labelled {quoted(written)}"
        remedy = "Give a row's label or its line, or leave out `column` to add up the rows"
        raise BadInput(problem, remedy, "column", code="unknown-name")
    return layout._replace(series=chosen)


def _column_named(table: RollsTable, written: str | int) -> int:
    by_heading, key = {text: at for at, text in table.headings.items()}, heading_key(str(written))
    last = table.columns[-1] + 1
    if key in by_heading:
        return by_heading[key]
    if key.isdecimal():
        return whole_number(key, "column", 1, last) - 1
    remedy = suggest(key[:100], by_heading, f"Give a number from 1 to {last}")
    raise BadInput(f"no column is headed {quoted(written)}", remedy, "column", code="unknown-name")
