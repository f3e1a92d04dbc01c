"""Refusing a workbook that would take too much time or memory, before it is loaded.

A small file can be large once it is read: it is compressed, its cells can share one long text, and
the reader fills in the whole rectangle from A1 to a sheet's furthest cell.
"""

import io
import re
import zipfile
import zlib
from xml.parsers import expat

from dicegen.model.errors import BadInput

MAX_UNPACKED_BYTES = 10_000_000
MAX_ELEMENTS = 200_000
MAX_SHEET_AREA = 1_000_000
MAX_CHARACTERS = 20_000_000

_MEDIA = r"(?i)(?:xl/media|pictures|thumbnails)/.*\.(?:png|jpe?g|gif|bmp|emf|wmf|svg|tiff?)"
_REFERENCE = r"\$?([A-Za-z]{0,7})\$?([0-9]{0,10})"


def check_workbook_size(content: bytes) -> None:
    """Refuse a file that is not an .xlsx or .ods workbook, or is past a limit."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if {"xl/workbook.xml", "content.xml"}.isdisjoint(archive.namelist()):
                raise damaged_workbook("it has no sheets")
            parts = [part for part in archive.infolist() if not re.fullmatch(_MEDIA, part.filename)]
            if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
                raise _too_large(f"unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB")
            meter = _SizeMeter()
            # The texts that cells share must be measured before the cells.
            for part in sorted(
                parts, key=lambda part: "sharedstrings" not in part.filename.lower()
            ):
                with archive.open(part) as file:
                    data = file.read(part.file_size)
                if part.filename.lower().endswith(".xml") and data.strip():
                    meter.measure(data)
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, RuntimeError, EOFError) as error:
        raise damaged_workbook(error) from None


def damaged_workbook(cause: object) -> BadInput:
    """Return the error for a file that cannot be opened as a workbook."""
    return BadInput(
        f"the workbook cannot be read ({str(cause)[:100]})",
        "Save it again as .xlsx or .ods, with no password",
        code="bad-file",
    )


def _too_large(cause: str) -> BadInput:
    remedy = "Copy the dice alone to a new workbook, or save their sheet as CSV"
    return BadInput(f"the workbook {cause}", remedy, code="over-limit")


class _SizeMeter:
    """Totals the area of a workbook's sheets and the text of its cells, from its XML."""

    def __init__(self) -> None:
        self._elements = self._characters = self._area = 0
        self._shared_lengths: list[int] = []
        self._start_sheet()

    def measure(self, xml: bytes) -> None:
        """Add one part of the workbook to the totals, and refuse it as soon as one is too large."""
        self._start_sheet()
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = self._refuse_entity
        parser.Parse(xml, True)

    def _start_sheet(self) -> None:
        self._row = self._column = self._height = self._width = self._length = 0
        self._row_copies = self._cell_copies = 1
        self._is_filled = self._is_shared = False

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        if self._elements > MAX_ELEMENTS or count_in(attributes, "uniqueCount") > MAX_ELEMENTS:
            raise _too_large(f"has over {MAX_ELEMENTS:,} cells and other elements")
        match tag.rpartition(":")[2]:
            case "table":
                self._start_sheet()
            case "row" | "table-row":
                self._row_copies = count_in(attributes, "table:number-rows-repeated")
                self._row, self._column = self._row + self._row_copies, 0
                self._move_to(attributes.get("r", ""))
            case "c" | "table-cell" | "covered-table-cell":
                self._cell_copies = count_in(attributes, "table:number-columns-repeated")
                self._column += self._cell_copies
                self._move_to(attributes.get("r", ""))
                self._is_filled = any(key.startswith("office:") for key in attributes)
                self._is_shared, self._length = attributes.get("t") == "s", 0
                self._length += len(attributes.get("office:string-value", ""))
            case "si":
                self._length = 0
            case "s":
                self._length += count_in(attributes, "text:c")
            case "v" | "is" | "p":
                self._is_filled = True

    def _move_to(self, reference: str) -> None:
        self._row, self._column = cell_place(reference, self._row, self._column)

    def _text(self, text: str) -> None:
        is_index = self._is_shared and text.strip().isdecimal() and len(text) < 20
        if is_index and int(text) < len(self._shared_lengths):
            self._length += self._shared_lengths[int(text)]
        self._length += len(text)

    def _end(self, tag: str) -> None:
        name = tag.rpartition(":")[2]
        if name == "si":
            self._shared_lengths.append(self._length)
        if name not in ("c", "table-cell", "covered-table-cell") or not self._is_filled:
            return
        height, width = max(self._height, self._row), max(self._width, self._column)
        self._area += height * width - self._height * self._width
        self._height, self._width = height, width
        self._characters += self._length * self._row_copies * self._cell_copies
        if self._area > MAX_SHEET_AREA:
            raise _too_large(
                f"spans over {MAX_SHEET_AREA:,} cells: a sheet reaches row {height:,} "
                f"and column {width:,}"
            )
        if self._characters > MAX_CHARACTERS:
            raise _too_large(f"has over {MAX_CHARACTERS:,} characters in its cells")

    def _refuse_entity(self, *_: object) -> None:
        raise damaged_workbook("it declares XML entities")


def cell_place(reference: str, row: int, column: int) -> tuple[int, int]:
    """Return the row and column of a reference such as B4, or those given where it has none."""
    if not (found := re.fullmatch(_REFERENCE, reference)):
        return row, column
    letters = enumerate(reversed(found[1].upper()))
    return int(found[2] or row), sum((ord(c) - 64) * 26**at for at, c in letters) or column


def count_in(attributes: dict[str, str], key: str) -> int:
    """Return the whole number in an attribute, or 1 if it has none."""
    written = attributes.get(key, "").strip().removeprefix("+")
    return int(written[:20]) if written.isdecimal() else 1
