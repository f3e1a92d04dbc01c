"""The cells of one sheet of an .xlsx or .ods workbook."""

from __future__ import annotations

import io
from datetime import time, timedelta
from fractions import Fraction
from itertools import islice
from typing import TYPE_CHECKING

from dicegen.inputs.tables.cells import MAX_CELLS, MAX_COLUMNS, Cell, Row, filled_rows
from dicegen.model.errors import BadInput, quoted, suggest
from dicegen.model.findings import Fix
from dicegen.model.numbers import join_with_and

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

    from dicegen.inputs.tables.workbook_display import Display

WORKBOOK_ENDINGS = (".xlsx", ".ods")
MAX_WORKBOOK_BYTES = 20_000_000

_MOST_SHEETS_TO_NAME = 12
_MOST_DENOMINATOR = 1000


def workbook_rows(content: bytes, sheet: str | None) -> list[Row]:
    """Return the rows of a sheet that hold anything, each as its filled cells.

    With no `sheet`, the workbook must have only one that is visible and not empty.
    """
    from xml.etree.ElementTree import ParseError

    from python_calamine import CalamineError, CalamineWorkbook, CellError

    from dicegen.inputs.tables.workbook_display import cell_displays
    from dicegen.inputs.tables.workbook_limits import check_workbook_size, damaged_workbook

    check_workbook_size(content)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            name = _named_sheet(workbook, sheet) if sheet else _only_sheet(workbook)
            chosen = workbook.get_sheet_by_name(name, load_merged_cells=False)
            values = chosen.to_python(skip_empty_area=False, preserve_errors=True)
        displays = cell_displays(content, name)
    except (CalamineError, ParseError) as error:
        raise damaged_workbook(error) from None
    rows = filled_rows(
        (cell.value if isinstance(cell, CellError) else _cell_text(cell) for cell in row)
        for row in values
    )
    for place, display in displays.items():
        if display.lacks_value:
            raise Cell(*place, "").refusal(
                "has a formula with no saved value",
                "Open the workbook in a spreadsheet program, and save it again",
            )
    for row in rows:
        for at, cell in enumerate(row):
            if shown := displays.get((cell.row, cell.column)):
                row[at] = _as_displayed(cell, values[cell.row - 1][cell.column], shown)
    if sum(cell.height * cell.width for row in rows for cell in row) > MAX_CELLS:
        problem = f"with those that are merged, there are over {MAX_CELLS:,} cells"
        raise BadInput(problem, "Merge fewer", code="over-limit")
    return rows


def _as_displayed(cell: Cell, value: object, display: Display) -> Cell:
    """Return a cell with its size and whether a format alters it. A hidden cell is refused."""
    if display.is_hidden:
        raise cell.refusal(
            "its row or column is hidden, so it may not be meant to count",
            "Unhide it if it counts, or else delete it",
        )
    is_formatted = type(value) in (int, float) and display.alters(cell.text)
    height, width = max(1, display.height), max(1, min(display.width, MAX_COLUMNS))
    return cell._replace(height=height, width=width, is_formatted=is_formatted)


def _named_sheet(workbook: CalamineWorkbook, wanted: str) -> str:
    names = workbook.sheet_names
    alike = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    if not alike:
        remedy = suggest(wanted[:100], names[:100])
        raise BadInput(f"there is no sheet {quoted(wanted)}", remedy, "sheet", code="unknown-name")
    return alike[0]


def _only_sheet(workbook: CalamineWorkbook) -> str:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    visible = (
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    )
    filled = (n for n in visible if workbook.get_sheet_by_name(n, load_merged_cells=False).start)
    names = list(islice(filled, _MOST_SHEETS_TO_NAME))
    if not names:
        raise BadInput("every sheet is empty", "Check that it is the right file", code="bad-file")
    if len(names) > 1:
        raise BadInput(
            f"several sheets have cells: {join_with_and(map(quoted, names))}",
            "Choose one with `sheet`",
            "sheet",
            code="ambiguous",
            fixes=[Fix(f"Read the sheet {quoted(name)}", {"sheet": name}) for name in names],
        )
    return names[0]


def _cell_text(value: object) -> str:
    """Return a cell's value as it would have been typed."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        text = f"{value:.15g}"
        # A cell that shows 1/6 holds 0.1666...
        is_long = len(text.partition(".")[2]) > 12 and "e" not in text
        simple = Fraction(value).limit_denominator(_MOST_DENOMINATOR) if is_long else None
        return str(simple) if simple and abs(simple - value) < 1e-13 else text
    if isinstance(value, time) and not value.second:
        return f"{value.hour}:{value.minute:02}"
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)
