"""Refusing a table whose columns seem to be something other than dice, with how to lay it out."""

import re

from dicegen.inputs.tables.cell_kinds import (
    heading_key,
    heads_dice,
    heads_outcomes,
    heads_sides,
    is_number,
    is_numeric,
    is_word,
)
from dicegen.inputs.tables.cells import Cell
from dicegen.inputs.tables.columns import Grid
from dicegen.model.errors import BadInput
from dicegen.model.findings import Fix

_SYMBOL = (
    r"(?:damage|dmg|surge|range|accuracy|hit|crit|success|advantage|threat|failure|triumph"
    r"|despair|shield|block|evade|heart|skull|sword|star|bolt|wound)(?:e?s)?"
)


def check_no_die_is_repeated(grid: Grid) -> None:
    """Refuse a table that has a row for each face, which starts with the name of its die."""
    (header, cells), *others = grid.columns
    if not others or not heads_dice(header) or len({cell.text for cell in cells}) == len(cells):
        return
    if all(map(is_word, cells)) or heads_sides(others[0].header):
        raise _refusal(
            header,
            "its column seems to name the die of each face",
            "Give each die a column of its own, with its name above its faces",
        )


def check_columns_are_dice(grid: Grid) -> None:
    """Refuse columns that seem to hold the symbols of one die, or to explain its faces."""
    first, *others = grid.columns
    if not others:
        return
    keys = [heading_key(column.header) for column in grid.columns]
    counts = [
        column
        for column, key in zip(grid.columns, keys, strict=True)
        if re.fullmatch(_SYMBOL, key) and all(map(is_number, column.cells))
    ]
    has_none = any(sum(cell.text != "0" for cell in c.cells) < len(grid.numbers) for c in counts)
    if (len(counts) > 1 and has_none) or keys[:2] in (["symbol1", "symbol2"], ["icon1", "icon2"]):
        raise _refusal(
            (counts or grid.columns)[0].header,
            "the columns may be the symbols on one die",
            "Give that die one column, with faces such as hit*2+surge",
        )
    for column, key in zip(others, keys[1:], strict=True):
        is_results = heads_outcomes(first.header) or keys[0] in ("symbol", "icon")
        if (
            is_results
            and re.fullmatch(r"(?:effect|meaning|rule)s?", key)
            and not all(map(is_numeric, first.cells))
        ):
            cause = "its column may explain the faces beside it"
            raise _refusal(column.header, cause, "Head it notes to leave it out")


def check_first_column_is_a_die(grid: Grid) -> None:
    """Refuse a first column such as `side` that may label the faces of the other columns."""
    (header, cells), *others = grid.columns
    if others and heads_sides(header) and any(map(is_word, cells[:1])):
        raise _refusal(header, "its column may only label the faces", "Delete the column")


def _refusal(cell: Cell, cause: str, remedy: str) -> BadInput:
    refusal = cell.refusal(cause, f"{remedy}, or add `read_as=columns` if each column is a die")
    fixes = [Fix("Read it as a die in each column", {"read_as": "columns"})]
    return BadInput(refusal.problem, refusal.remedy, "read_as", "ambiguous", fixes)
