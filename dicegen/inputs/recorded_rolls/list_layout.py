"""Finding the columns that hold rolls, in a table that is a list."""

import re

from dicegen.inputs.recorded_rolls.clues import (
    FEWEST_SORTED_ROWS,
    counts_up,
    numbers_the_rolls,
    result_column,
)
from dicegen.inputs.recorded_rolls.headings import (
    CALCULATED_HEADING,
    FACE_NAME_HEADING,
    INDEX_HEADING,
    LABEL_HEADING,
    NUMBERED_ROLL_HEADING,
)
from dicegen.inputs.recorded_rolls.table import RollsTable, cells_at, count_in
from dicegen.model.errors import BadInput, quoted
from dicegen.model.findings import Fix

# A heading over counts, unless it asks for the number that a face shows.
_NUMBER_OF = r"number of (?!spots|dots|pips)"


def roll_columns(table: RollsTable, stated: str | None) -> list[int]:
    """Return the columns of a list that hold rolls, without names, numbering and calculations."""
    if len(table.columns) == 1:
        return table.columns
    numbered = table.headed(NUMBERED_ROLL_HEADING)
    numbered = numbered or [at for at, text in table.headings.items() if text.isdecimal()]
    named = result_column(table)
    # With a column for each of the dice, the one that is headed Total has their result.
    has_result = named and (
        len(numbered) == len(table.names.faces) or table.headings[named[0]] in ("result", "outcome")
    )
    if len(numbered) > 1 and not has_result:
        return [at for at in numbered if at in table.columns] or table.columns
    if named:
        return named
    skipped = table.headed(LABEL_HEADING) + table.headed(CALCULATED_HEADING)
    at = table.columns[0]
    if numbers_the_rolls(table):
        skipped.append(at)
    elif counts_up(table) and at in table.headings and at not in skipped:
        if at in table.headed(INDEX_HEADING) or len(table.rows) >= FEWEST_SORTED_ROWS:
            skipped.append(at)
        elif len(table.rows) > 2 and not stated:
            remedy = "Head it Trial if it does, or else add `rolls_as=list`"
            problem = "the first column may number the rows"
            raise BadInput(problem, remedy, code="ambiguous", fixes=[Fix.of(rolls_as="list")])
    skipped += [each for each in table.columns[:3] if _has_labels(table, each)]
    return [each for each in table.columns if each not in skipped] or table.columns


def _has_labels(table: RollsTable, at: int) -> bool:
    """Return whether a column has a name or the like in each row."""
    names, cells = table.names, table.column(at)
    if "name" in table.headings.get(at, "") and not all(map(names.has, cells)):
        return True
    # A last title that ends in a result may itself be a name and a roll.
    last = table.titles[-1] if table.titles else []
    if len(last) == 1 and names.has(names.items_in(last[0])[-1]):
        return False
    is_varied = at in table.headings or len({cell.text for cell in cells}) > 1
    return is_varied and at != table.columns[-1] and all(map(names.is_label, cells))


def refuse_other_numbers(table: RollsTable, columns: list[int]) -> None:
    """Refuse columns of a list that hold counts or calculations, or the faces of separate dice."""
    names, as_list = table.names, Fix.of(rolls_as="list")
    headings = [table.headings.get(at, "") for at in columns]
    for heading in headings:
        is_count = FACE_NAME_HEADING.fullmatch(heading) or re.match(_NUMBER_OF, heading)
        if is_count or (len(table.columns) > 1 and CALCULATED_HEADING.fullmatch(heading)):
            problem = f"the numbers headed {quoted(heading)} do not seem to be rolls"
            remedy = "Give each roll, or a count of each result. If they are, add `rolls_as=list`"
            raise BadInput(problem, remedy, code="ambiguous", fixes=[as_list])
    totals = {sum(count_in(cell) or 0 for cell in cells_at(row, columns)) for row in table.rows}
    is_table = table.headings or columns != table.columns
    is_wide = len(columns) == len(names.results) > 3
    if is_table and is_wide and len(table.rows) > 2 and len(totals) == 1 and totals != {0}:
        problem = "every row has the same total, so the numbers may be counts"
        remedy = "Head each column with its result, or add `rolls_as=list` if they are rolls"
        raise BadInput(problem, remedy, code="ambiguous", fixes=[as_list])
    are_faces = len(columns) == len(names.faces) and all(
        cell.text in set().union(*names.faces) for at in columns for cell in table.column(at)
    )
    are_dice = names.faces and all(
        re.search(r"\b(?:die(?![a-z])|dice ?\d)", each) for each in headings
    )
    if len(columns) > 1 and (are_dice or (are_faces and (any(headings) or len(table.rows) > 2))):
        raise BadInput(
            f"each column seems to hold the faces of one die, and not results of {names.dice}",
            "Add a column headed Total with the result of each row, or name a die with `die` to "
            "test the faces. If each cell is a result, add `rolls_as=list`",
            code="ambiguous",
            fixes=[as_list],
        )
