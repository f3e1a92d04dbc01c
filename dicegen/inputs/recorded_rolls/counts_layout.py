"""Finding the results and their counts in a table, whether they run across or down."""

from dicegen.inputs.recorded_rolls.clues import (
    are_counts,
    are_distinct_results,
    are_results_in_turn,
    is_every_result_in_order,
    is_in_order,
    numbers_the_rolls,
    result_column,
)
from dicegen.inputs.recorded_rolls.counts import CountsLayout, Series
from dicegen.inputs.recorded_rolls.headings import (
    COUNT_HEADING,
    FACE_HEADING,
    FACE_NAME_HEADING,
    INDEX_HEADING,
    LABEL_HEADING,
    NUMBERED_ROLL_HEADING,
    POSSIBLE_COUNT_HEADING,
    RESULT_HEADING,
    heading_key,
    number_in_heading,
)
from dicegen.inputs.recorded_rolls.table import ResultNames, RollsTable, cells_at, count_in
from dicegen.inputs.tables.cells import Cell
from dicegen.model.errors import BadInput, quoted
from dicegen.model.findings import Fix


def counts_across(table: RollsTable, stated: str | None) -> CountsLayout | None:
    """Return the counts, if the results are in the heading or the first row. Otherwise None."""
    names = table.names
    is_heading = sum(names.has(_as_result(cell, names)) for cell in table.heading_row) > 1
    is_all_headed = table.titles and len(table.titles[-1]) >= len(table.columns)
    if is_all_headed and not is_heading and len(table.rows) > 2:
        return None
    # `keys` are the cells of the top row that may be results, after any labels of the rows.
    top, *rows = [table.heading_row, *table.rows] if is_heading else table.rows
    start = next((c.column for c in top if names.has(_as_result(c, names)) or c.text.isdigit()), 0)
    written = [c for c in top if c.column >= start and not names.is_summary(c)]
    keys = [_as_result(cell, names) for cell in written]
    if not rows or len(keys) < 2 or any(row[-1].column > top[-1].column for row in rows):
        return None
    results = keys + [cell for cell in top[-1:] if names.is_total(cell)]
    series = [
        Series(
            heading_key(" ".join(cell.text for cell in row if cell.column < start)),
            row[0].row,
            cells_at(row, [cell.column for cell in results]),
        )
        for row in rows
    ]
    is_labelled, in_order = start > table.columns[0], is_in_order(keys, names)
    if not is_heading:
        # Two columns of numbers are read downwards, and so is a longer table in no order.
        is_narrow = len(keys) == 2 and not is_labelled and count_in(keys[1]) is not None
        if is_narrow or (not in_order if len(rows) > 1 else len(rows[0]) != len(top)):
            return None
    elif is_labelled and _has_results_down(table, in_order):
        return None
    values = [each.cells[: len(keys)] for each in series]
    in_turn = are_results_in_turn(keys, names)
    is_named = all(FACE_NAME_HEADING.fullmatch(heading_key(cell.text)) for cell in written)
    corner = heading_key(top[0].text) if top[0].column < start else ""
    is_headed = FACE_HEADING.fullmatch(corner) or COUNT_HEADING.fullmatch(series[0].heading)
    # A long run such as 2 to 12 is neither luck nor the numbers of the rolls.
    is_run = in_order and len(keys) > 6 and count_in(keys[0]) not in (0, 1)
    if stated or is_run or (in_turn and (is_named or is_headed)) or are_counts(keys, values, names):
        return CountsLayout(results, series, "row")
    # Nothing shows that these are counts. They are rolls, unless the top row looks like results.
    if len(rows) == 1 and not is_heading:
        is_unclear = in_turn and not is_labelled and not are_distinct_results(values[0], names)
    else:
        is_unclear = in_order and all(map(names.has, keys)) and (is_heading or len(keys) > 3)
    if is_unclear or is_named:
        raise _ambiguous()
    return None


def _as_result(cell: Cell, names: ResultNames) -> Cell:
    """Return a cell in which a heading such as "Sixes" or "Face 6" is replaced by its number."""
    number = None if names.has(cell) else number_in_heading(cell.text)
    return cell._replace(text=number or cell.text)


def _has_results_down(table: RollsTable, is_top_in_order: bool) -> bool:
    """Return whether the results are in the first column, in a table with numbered headings."""
    at = table.columns[0]
    first = table.column(at)
    if at in table.headed(LABEL_HEADING) or not are_distinct_results(first, table.names):
        return False
    if not is_top_in_order or not are_results_in_turn(first, table.names):
        return not is_top_in_order
    if at in table.headed(FACE_HEADING):
        return True
    remedy = "Head the first column Face if it has the results, or else Group"
    raise BadInput("the results could run across or down", remedy, code="ambiguous")


def _key_column(table: RollsTable) -> int:
    """Return the column headed Face or the like that lists the results, or else the first."""
    found = [at for at in table.headed(FACE_HEADING) if is_in_order(table.column(at), table.names)]
    return found[0] if found and len(table.rows) > 3 else table.columns[0]


def has_counts_down(table: RollsTable, chosen: int | None) -> bool:
    """Return whether a column has results and others their counts, or refuse if it is unclear."""
    names, labels = table.names, table.headed(LABEL_HEADING)
    at = _key_column(table)
    others = [each for each in table.columns if each != at]
    first = table.column(at)
    is_keyed = not (at in labels or numbers_the_rolls(table))
    in_turn = is_keyed and are_results_in_turn(first, names)
    counted = table.headed(COUNT_HEADING)
    if in_turn or (is_keyed and len(others) == 1 and are_distinct_results(first, names)):
        counted += [each for each in table.headed(POSSIBLE_COUNT_HEADING) if each != at]
    if chosen in counted or (chosen is None and counted and len(table.headings) > 1):
        return True
    others = [each for each in others if each not in labels and chosen in (None, each)]
    if not others or not is_keyed:
        return False
    values = [table.column(each) for each in others]
    if in_turn and at in table.headed(FACE_HEADING):
        return True
    named = result_column(table) if chosen is None else []
    is_index, numbered = at in table.headed(INDEX_HEADING), table.headed(NUMBERED_ROLL_HEADING)
    if named and all(map(names.has, table.column(named[0]))):
        is_unclear = in_turn and not is_index and len(first) > 3
    else:
        if are_counts(first, values, names) and (in_turn or (len(others) == 1 and not named)):
            return True
        is_pair = len(table.columns) == 2 and chosen is None and not numbered
        is_complete = is_every_result_in_order(first, names)
        if is_pair and (is_complete or are_counts(values[0], [first], names)):
            return True
        is_unclear = in_turn and at not in numbered and not (is_index and numbered)
    if is_unclear:
        raise _ambiguous()
    return False


def counts_down(table: RollsTable, chosen: int | None) -> CountsLayout:
    """Return the results in one column, and the columns that may hold their counts."""
    counted = table.headed(COUNT_HEADING) if chosen is None else [chosen]
    columns = sorted({*table.columns} - {*table.headed(LABEL_HEADING)} | {*counted})
    others = [at for at in [*table.headed(RESULT_HEADING), *columns] if at not in counted]
    if not others or len(columns) < 2:
        remedy = "Put each result on a line, with its count beside it"
        problem = "there is no column of results with a column of counts beside it"
        raise BadInput(problem, remedy, "rolls_as", code="bad-file")
    first, second = table.column(columns[0]), table.column(columns[1])
    key = _key_column(table)
    # Beside the results, a column headed Result has counts, and so has one headed Total.
    is_outranked = counted and others[0] not in table.headed(POSSIBLE_COUNT_HEADING)
    if key in others and not is_outranked and are_distinct_results(table.column(key), table.names):
        others = [key]
    elif not counted and len(columns) == 2 and are_counts(second, [first], table.names):
        others, counted = columns[1:], columns[:1]
    at = others[0]
    heading = table.headings.get(at)
    if heading and list(table.headings.values()).count(heading) > 1:
        remedy = "List the results once, with a column of counts for each group"
        raise BadInput(f"several columns are headed {quoted(heading)}", remedy, code="ambiguous")
    # A heading such as Count rules out the columns to the left of the results.
    beside = [each for each in columns if each in counted or each > at or not counted]
    beside = [each for each in beside if each != at and chosen in (None, each)]
    results, *cells = zip(*(cells_at(row, [at, *beside]) for row in table.rows), strict=True)
    series = [
        Series(table.headings.get(column, ""), column + 1, list(each))
        for column, each in zip(beside, cells, strict=True)
    ]
    return CountsLayout(list(results), series, "column")


def _ambiguous() -> BadInput:
    """Return the error for a table that could be a list of rolls or a table of counts."""
    return BadInput(
        "the cells could be a list of results, or a table of results and their counts",
        "Add `rolls_as=counts` if the numbers say how often each result came up, or "
        "`rolls_as=list` if each is one roll. `column` reads one column of several",
        "rolls_as",
        code="ambiguous",
        fixes=[Fix.of(rolls_as=layout) for layout in ("list", "counts")],
    )
