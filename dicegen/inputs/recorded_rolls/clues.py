"""Patterns in the cells of a table that tell a list of rolls from a table of counts."""

from dicegen.inputs.recorded_rolls.headings import (
    INDEX_HEADING,
    RESULT_HEADING,
    heading_key,
)
from dicegen.inputs.recorded_rolls.table import ResultNames, RollsTable, Row, count_in

FEWEST_SORTED_ROWS = 5


def counts_up(table: RollsTable) -> bool:
    """Return whether the first of several columns counts up from 0 or 1."""
    numbers = list(map(count_in, table.column(table.columns[0])))
    counts_up = numbers in (list(range(len(numbers))), list(range(1, len(numbers) + 1)))
    return len(table.columns) > 1 and counts_up


def numbers_the_rolls(table: RollsTable) -> bool:
    """Return whether the first of several columns counts up from 0 or 1, past the results."""
    cells = table.column(table.columns[0])
    # One or two numbers too many may be slips in a table of counts.
    least = 1 if table.columns[0] in table.headed(INDEX_HEADING) else 3
    beyond = sum(not table.names.has(cell) for cell in cells)
    return counts_up(table) and beyond >= least


def result_column(table: RollsTable) -> list[int]:
    """Return the one column that is headed as the results of a log, or else no column."""
    at = table.columns[0]
    named = [each for each, text in table.headings.items() if text == heading_key(table.names.dice)]
    named = named or table.headed(RESULT_HEADING)
    if numbers_the_rolls(table) or are_distinct_results(table.column(at), table.names):
        named = [each for each in named if each != at]
    return named if len(named) == 1 else []


def are_distinct_results(cells: Row, names: ResultNames) -> bool:
    """Return whether no result is there twice, and at most a third of the cells are slips."""
    found = [names.get(cell.text) for cell in cells if names.has(cell)]
    return len(set(found)) == len(found) > 1 and 3 * len(found) >= 2 * len(cells)


def are_results_in_turn(cells: Row, names: ResultNames) -> bool:
    """Return whether the cells have each result once, or several in order, as rolls seldom do."""
    has_all = sum(map(names.has, cells)) == len(names.results)
    return (has_all and are_distinct_results(cells, names)) or is_in_order(cells, names)


def is_in_order(cells: Row, names: ResultNames) -> bool:
    """Return whether the cells have all the results, or several, in rising or falling order."""
    order = {result: at for at, result in enumerate(names.results)}
    places = [order[result] for cell in cells if (result := names.get(cell.text))]
    # Words have no order of their own.
    is_sorted = places in (sorted(places), sorted(places, reverse=True)) or (
        len(places) == len(order) and not any(map(count_in, cells))
    )
    is_long = len(places) >= min(len(order), FEWEST_SORTED_ROWS)
    return is_sorted and is_long and are_distinct_results(cells, names)


def is_every_result_in_order(cells: Row, names: ResultNames) -> bool:
    """Return whether the cells are exactly the results, of which there are at least four."""
    results = [names.get(cell.text) for cell in cells]
    return results == names.results and len(results) >= 4


def are_counts(keys: Row, series: list[Row], names: ResultNames) -> bool:
    """Return whether some series must be the counts of the keys, because they cannot be rolls."""
    values = [cell for cells in series for cell in cells]
    others = sum(count_in(cell) is not None and not names.has(cell) for cell in values)
    if 2 * others > len(values):
        return are_distinct_results(keys, names) or not any(map(count_in, keys))
    # One or two impossible rolls may be slips, unless each group made the same number of throws.
    totals = {sum(count_in(cell) or 0 for cell in cells) for cells in series}
    is_clear = len(totals) == 1 or others > 2
    return others > 0 and is_clear and are_results_in_turn(keys, names)
