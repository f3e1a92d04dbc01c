"""Adding up a table of counts, which has the results along one side."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from dicegen.inputs.recorded_rolls.headings import (
    CALCULATED_HEADING,
    COUNT_HEADING,
    TOTAL_HEADING,
)
from dicegen.inputs.recorded_rolls.table import ResultNames, Row, bad_cell, count_in
from dicegen.inputs.tables.cells import Cell
from dicegen.model.errors import BadInput, quoted
from dicegen.model.findings import Fix

MAX_COUNT = 10**9
_TALLY = re.compile(r"[|/\\Il ]+")


class Series(NamedTuple):
    """A column or a row with a cell for each result, and its number in the file."""

    heading: str
    number: int
    cells: Row


class CountsLayout(NamedTuple):
    """The results, and the columns or the rows beside them. `kind` is "column" or "row"."""

    results: Row
    series: list[Series]
    kind: str


def add_counts(
    layout: CountsLayout, names: ResultNames, is_stated: bool
) -> tuple[Counter[str], list[Series]]:
    """Return the sum of a table's counts, and the series that were added. Totals must be right."""
    series = _observed_series(layout)
    counts = [_count_series(layout.results, each, names) for each in series]
    totals = [each for each in series if TOTAL_HEADING.fullmatch(each.heading)]
    if len(totals) == len(series):
        totals = []
    elif not totals and _ends_in_total(counts):
        totals = series[-1:]
    counts = [count for count, each in zip(counts, series, strict=True) if each not in totals]
    series = [each for each in series if each not in totals]
    if len(series) > 1:
        _refuse_unlike_series(layout.kind, series, counts, is_stated or bool(totals))
    added = _sum(counts)
    for total in totals:
        for result, cell in zip(layout.results, total.cells, strict=True):
            if (name := names.get(result.text)) is not None:
                _check_total(cell, added[name])
    return added, series


def count_pairs(pairs: Iterable[Sequence[Cell]], names: ResultNames) -> Counter[str]:
    """Return the counts in pairs of a result and its count."""
    counts: Counter[str] = Counter()
    for result_cell, count_cell in pairs:
        result, count = names.get(result_cell.text), count_in(count_cell)
        # A printed form may have a line for a result that these dice cannot give.
        if result is None and count == 0:
            continue
        result = names.result_in(result_cell)
        if result in counts:
            raise bad_cell(result_cell, "has a count already", "List each result once")
        if count is None or count > MAX_COUNT:
            remedy = f"Write how often it came up, from 0 to {MAX_COUNT:,}"
            raise bad_cell(count_cell, f"is not a count of {quoted(result)}", remedy)
        counts[result] = count
    return counts


def _observed_series(layout: CountsLayout) -> list[Series]:
    """Return the series of counts, without calculations, remarks, or a tally of the same rolls."""
    series = [each for each in layout.series if not CALCULATED_HEADING.fullmatch(each.heading)]
    if not series:
        problem = f"the numbers headed {quoted(layout.series[0].heading)} are not counts of rolls"
        remedy = f"Give how often each result came up, in a {layout.kind} headed Count"
        raise BadInput(problem, remedy, code="bad-file")
    filled = [
        each
        for each in series
        if any(count_in(cell) is not None or _TALLY.fullmatch(cell.text) for cell in each.cells)
    ]
    series = [each for each in filled if "tally" not in each.heading or not _is_tally(each)]
    if any(COUNT_HEADING.fullmatch(each.heading) for each in series):
        # Beside the counts, a series with fractions or negative numbers was worked out from them.
        series = [e for e in series if COUNT_HEADING.fullmatch(e.heading) or _has_only_counts(e)]
    # Beside a single series of counts, a total is a running total or the points that were scored.
    parts = [each for each in series if not TOTAL_HEADING.fullmatch(each.heading)]
    is_single = len(parts) == 1 and COUNT_HEADING.fullmatch(parts[0].heading)
    return parts if is_single else series or filled or layout.series[:1]


def _has_only_counts(series: Series) -> bool:
    return all(count_in(cell) is not None for cell in series.cells if cell.text)


def _is_tally(series: Series) -> bool:
    """Return whether a series holds tally marks, which may be typed as the digit 1."""
    texts = [cell.text for cell in series.cells]
    are_ones = "tally" in series.heading and "111" in texts and set("".join(texts)) <= set("1 ")
    return are_ones or any(map(_TALLY.fullmatch, texts))


def _count_series(results: Row, series: Series, names: ResultNames) -> Counter[str]:
    """Return the counts in one series. A last cell with their total must be right."""
    pairs = list(zip(results, series.cells, strict=True))
    total = pairs.pop()[1] if names.is_total(results[-1]) or not results[-1].text else None
    if _is_tally(series):
        pairs = [(result, _tally_as_number(cell)) for result, cell in pairs]
    counts = count_pairs(pairs, names)
    if total and total.text:
        _check_total(total, counts.total())
    return counts


def _tally_as_number(cell: Cell) -> Cell:
    """Return a cell with the number of its marks. A bundle of four may stand for five."""
    bundles = cell.text.split()
    if bundles and (not _TALLY.fullmatch(cell.text) or {len(b) for b in bundles[:-1]} - {5}):
        remedy = "Write the counts as numbers, in a column headed Frequency"
        raise bad_cell(cell, "is a tally that could be counted in two ways", remedy, "ambiguous")
    return cell._replace(text=str(sum(map(len, bundles))))


def _ends_in_total(counts: list[Counter[str]]) -> bool:
    """Return whether the last series is the sum of the others, too often for it to be chance."""
    added = _sum(counts[:-1])
    matches = sum(counts[-1][result] == count for result, count in added.items())
    return len(counts) > 2 and matches > max(3, len(added) / 2)


def _check_total(cell: Cell, total: int) -> None:
    if count_in(cell) != total:
        cause = f"is not the total of the counts, which is {total:,}"
        raise bad_cell(cell, cause, "Mend the counts, or remove the total")


def _sum(counts: Iterable[Counter[str]]) -> Counter[str]:
    return sum(counts, Counter())


def _refuse_unlike_series(
    kind: str, series: list[Series], counts: list[Counter[str]], is_stated: bool
) -> None:
    """Refuse series that may not be separate groups, such as observed and expected counts."""
    is_headed = any(COUNT_HEADING.fullmatch(each.heading) for each in series)
    # `Group A` and `Group B` are alike, but `Actual` and `Ideal` need not be.
    first_words = {each.heading.partition(" ")[0].rstrip("0123456789") for each in series}
    is_unlike_pair = kind == "column" and len(series) == len(first_words) == 2
    is_even = any(len(each) > 3 and len(set(each.values())) == 1 for each in counts)
    first, last = list(counts[0].values()), list(counts[-1].values())
    percentages = [round(100 * count / (sum(first) or 1)) for count in first]
    is_calculated = last != first and last in (list(accumulate(first)), percentages)
    # Two groups may well have the same counts of a coin.
    is_repeated = counts[-1] == _sum(counts[:-1]) and (len(series) > 2 or len(first) > 3)
    if not is_stated and (is_headed or is_unlike_pair or is_even or is_calculated or is_repeated):
        raise BadInput(
            f"several {kind}s could hold the counts",
            "Choose one with `column`, or add them all up with `rolls_as=counts`",
            "column",
            code="ambiguous",
            fixes=[*(Fix.of(column=s.number) for s in series[:10]), Fix.of(rolls_as="counts")],
        )
