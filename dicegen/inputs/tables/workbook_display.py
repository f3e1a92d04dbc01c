"""How a sheet shows its cells, which the library that reads their values does not tell."""

import io
import re
import zipfile
from bisect import bisect
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

from dicegen.inputs.tables.workbook_limits import MAX_SHEET_AREA, cell_place, count_in

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# Of the formats that an .xlsx gives only by number, those that may show a number as it is.
_BUILT_IN = {
    "0": "@",
    "1": "0",
    "2": "0.00",
    "3": "0",
    "4": "0.00",
    "12": "?/?",
    "13": "?/?",
    "37": "0;(0)",
    "38": "0;(0)",
    "49": "@",
}


class Display(NamedTuple):
    """How one cell is shown. An .xlsx gives its `number_format`, and an .ods its `text`."""

    is_hidden: bool = False
    lacks_value: bool = False
    height: int = 1
    width: int = 1
    number_format: str = "General"
    text: str = ""

    def alters(self, number: str) -> bool:
        """Return whether the cell may show something other than its number."""
        if self.text:
            shown = self.text.strip().replace(",", ".").replace("−", "-")
            return shown != number and not re.fullmatch(r"-?[0-9]+\.[0-9]{8,}", shown)
        # A format may have a second section for negative numbers, which writes their sign itself.
        sections = self.number_format.split(";")
        is_own_sign = number.startswith("-") and len(sections) > 1
        # Colours, padding and thousands separators do not change a number.
        code = re.sub(r"\[[A-Za-z]+\]|[_*].|#,##|\\", "", sections[is_own_sign]).strip()
        if "?/" in code:
            return "." in number
        # The format with as many decimals as the number has, such as 0.00 for -12.75.
        plain = re.sub(r"[0-9]", "0", re.sub(r"^-?[0-9]+", "0", number))
        return code.lower() not in ("general", "@", "-" * is_own_sign + plain)


def cell_displays(content: bytes, sheet: str) -> dict[tuple[int, int], Display]:
    """Return how a sheet shows its cells, by row and column. The size must have been checked."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        is_xlsx = "xl/workbook.xml" in archive.namelist()
        cells = (_xlsx_displays if is_xlsx else _ods_displays)(archive, sheet)
        return {
            (row, column - 1): display for row, column, display in islice(cells, MAX_SHEET_AREA)
        }


def _part(archive: zipfile.ZipFile, ending: str) -> Element:
    names = [name for name in archive.namelist() if f"/{name}".lower().endswith(ending.lower())]
    return fromstring(archive.read(min(names, key=len))) if names else Element("missing")


def _xlsx_displays(archive: zipfile.ZipFile, name: str) -> Iterator[tuple[int, int, Display]]:
    sheets = _part(archive, "/xl/workbook.xml").iterfind(".//{*}sheet")
    ids = [v for s in sheets if s.get("name") == name for k, v in s.items() if k.endswith("}id")]
    links = _part(archive, "/xl/_rels/workbook.xml.rels")
    target = next((link.get("Target", "") for link in links if link.get("Id") in ids[:1]), "")
    sheet, styles = _part(archive, "/" + target.lstrip("/")), _part(archive, "/xl/styles.xml")
    custom = styles.iterfind("{*}numFmts/*")
    codes = _BUILT_IN | {code.get("numFmtId", ""): code.get("formatCode", "") for code in custom}
    used = enumerate(styles.iterfind("{*}cellXfs/*"))
    formats = {str(at): codes.get(style.get("numFmtId", "0"), "") for at, style in used}
    hidden = [
        range(count_in(columns.attrib, "min"), count_in(columns.attrib, "max") + 1)
        for columns in sheet.iterfind("{*}cols/*")
        if columns.get("hidden") in ("1", "true")
    ]
    corners = (merge.get("ref", "").partition(":") for merge in sheet.iterfind("{*}mergeCells/*"))
    merged = {cell_place(first, 0, 0): cell_place(last, 0, 0) for first, _, last in corners}
    at = 0
    for row in sheet.iterfind("{*}sheetData/*"):
        at, column = cell_place(row.get("r", ""), at + 1, 0)
        for cell in row:
            at, column = cell_place(cell.get("r", ""), at, column + 1)
            bottom, right = merged.get((at, column), (at, column))
            has_value = cell.findtext("{*}v") or cell.get("t") in ("str", "inlineStr")
            display = Display(
                row.get("hidden") in ("1", "true") or _is_within(column, hidden),
                cell.find("{*}f") is not None and not has_value,
                bottom - at + 1,
                right - column + 1,
                formats.get(cell.get("s", "0"), "General"),
            )
            yield at, column, display


def _ods_displays(archive: zipfile.ZipFile, name: str) -> Iterator[tuple[int, int, Display]]:
    tables = _part(archive, "/content.xml").iter(f"{_TABLE}table")
    sheet = next((table for table in tables if table.get(f"{_TABLE}name") == name), Element("none"))
    columns = _repeated(sheet.iter(f"{_TABLE}table-column"), "columns")
    hidden = [run for run, column in columns if _is_hidden(column)]
    for rows, row in _repeated(sheet.iter(f"{_TABLE}table-row"), "rows"):
        for run, cell in _repeated(iter(row), "columns"):
            has_value = len(cell) or any(key.endswith("}value-type") for key in cell.attrib)
            if f"{_TABLE}formula" in cell.attrib and not has_value:
                yield rows.start, run.start, Display(lacks_value=True)
            if not (text := "".join(t for p in cell.iterfind("{*}p") for t in p.itertext())):
                continue
            height = count_in(cell.attrib, f"{_TABLE}number-rows-spanned")
            width = count_in(cell.attrib, f"{_TABLE}number-columns-spanned")
            for at, column in ((at, column) for at in rows for column in run):
                is_hidden = _is_hidden(row) or _is_within(column, hidden)
                yield at, column, Display(is_hidden, False, height, width, text=text)


def _repeated(elements: Iterator[Element], unit: str) -> Iterator[tuple[range, Element]]:
    """Yield each element of an .ods with the rows or columns that it stands for, counted from 1."""
    run = range(1)
    for element in elements:
        copies = count_in(element.attrib, f"{_TABLE}number-{unit}-repeated")
        run = range(run.stop, run.stop + max(1, copies))
        yield run, element


def _is_within(column: int, runs: list[range]) -> bool:
    at = bisect(runs, column, key=lambda run: run.stop)
    return at < len(runs) and column in runs[at]


def _is_hidden(element: Element) -> bool:
    return element.get(f"{_TABLE}visibility") in ("collapse", "filter")
