"""Tables that can be read as dice, but may mean something else: refused, or named in a note."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from dicegen.design.csv_layout import Column, is_number, is_word, number_in


def refuse_other_meanings(columns: Sequence[Column]) -> None:
    first, *others = columns
    if not others:
        return
    rows = max(len(column.cells) for column in columns)
    names_then_numbers = all(map(is_word, first.cells)) and all(
        is_number(cell) for column in others for cell in column.cells
    )
    if rows == 1 or (names_then_numbers and len(others) > max(rows, 2)):
        raise first.cells[0].refusal(
            "its row may be one die, or hold weights, but dice and weights are read in columns",
            "Give each die a column, under its name",
        )
    if len(others) == 1 and _are_chances(others[0]):
        raise others[0].header.refusal(
            "its numbers add up to one whole, so they may be chances rather than faces",
            "Head the column probability; or put die in its name if it is a die",
        )


def _are_chances(column: Column) -> bool:
    if "die" in column.header.text.lower().split() or not all(map(is_number, column.cells)):
        return False
    total = sum(float(number_in(cell) or 0) for cell in column.cells)
    if all(cell.text.endswith("%") for cell in column.cells):
        return abs(total - 100) < 1
    return abs(total - 1) < 0.01 and all(0 < (number_in(cell) or 0) < 1 for cell in column.cells)


def doubtful_rows(columns: Sequence[Column]) -> Iterator[str]:
    """Among words, nothing tells a name from a title or a face."""
    header, top = columns[0].header, columns[0].cells[0]
    if all(is_word(column.cells[0]) for column in columns):
        yield (
            f"The row of {header.text!r} was read as the header, and that of {top.text!r} as the "
            "first faces. If that is wrong, leave one row of names above the faces."
        )
    numeric = [column.cells for column in columns if all(map(is_number, column.cells))]
    if numeric and all(_ends_in_its_sum(list(map(number_in, cells))) for cells in numeric):
        yield f"Row {numeric[0][-1].row} was read as faces, though it may be a row of totals."
    if len(columns) > 3 and all(len(column.cells) < len(columns) - 1 for column in columns):
        yield f"Each column was read as a die. If the row of {top.text!r} is one, turn the table."
    for cell in columns[0].cells:
        if cell.text == header.text and all(_repeats_header(c, cell.row) for c in columns):
            yield f"Row {cell.row} was read as faces, though it repeats the header."
            break


def _ends_in_its_sum(numbers: Sequence[Fraction | None]) -> bool:
    *others, last = (number or 0 for number in numbers)
    return len(others) > 2 and last == sum(others) and last > max(others)


def _repeats_header(column: Column, row: int) -> bool:
    return any(cell.row == row and cell.text == column.header.text for cell in column.cells)
