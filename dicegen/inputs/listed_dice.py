"""Dice whose faces the user lists with `faces`, or computes with `family`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from numbers import Number
from typing import Any

from dicegen.inputs.formula_families import family_faces
from dicegen.model.errors import BadInput, quoted
from dicegen.model.face_list_mistakes import PACKED_FACES, counts_mistake
from dicegen.model.face_ranges import is_range
from dicegen.model.face_syntax import (
    parse_faces,
    parse_item,
    split_list,
    with_times_as_text,
    write_faces,
)
from dicegen.model.faces import Face, Kind
from dicegen.model.limits import MAX_SIDES
from dicegen.model.numbers import whole_number
from dicegen.model.options.dice import FaceList
from dicegen.probability.dice import Die, dice_within_face_limit


def listed_dice(
    faces: Sequence[FaceList | Face | int],
    family: str | Sequence[str],
    numbers: object,
    times: object,
) -> list[Die]:
    """Return a die for each list of faces and each family. The arguments are those options."""
    lists: Iterable[tuple[Face, ...]] = map(listed_faces, _face_lists(faces))
    if family:
        formulas = [family] if isinstance(family, str) else family
        count = 6 if numbers is None else numbers
        lists = chain(lists, (family_faces(formula, count) for formula in formulas))
    elif numbers is not None:
        raise BadInput(
            "`numbers` counts a family's numbers",
            "Add `family`, as in 2^X",
            "numbers",
            code="idle-option",
        )
    if times is not None and not faces and not family:
        raise BadInput(
            "`times` has no faces to repeat", "Add `faces` or `family`", "times", code="idle-option"
        )
    copies = 1 if times is None else whole_number(times, "times", 1, MAX_SIDES)
    return dice_within_face_limit(
        Die.of(face for face in listed for _ in range(copies)) for listed in lists
    )


def _face_lists(faces: Sequence[FaceList | Face | int]) -> list[Any]:
    """Return a list of faces for each die. A flat list, such as ["Yes", "No"], is one die."""
    if isinstance(faces, str | Mapping) or not isinstance(faces, Iterable):
        return [faces]
    items = list(islice(faces, MAX_SIDES + 1))
    texts = [item for item in items if isinstance(item, str)]
    has_lists = any(len(split_list(text)) > 1 or is_range(text.strip()) for text in texts)
    # Items such as "1 2 3" and "1-6" are lists that are misspelled, which `parse_faces` explains.
    misspelled = rf"[0-9][-–\s;]+[0-9]|^(?:{PACKED_FACES})$"
    is_misspelled = texts == items and all(re.search(misspelled, text) for text in texts)
    is_flat = all(isinstance(item, str | Face | Number) for item in items)
    is_one_die = is_flat and not has_lists and not is_misspelled and items not in ([], texts[:1])
    return [items] if is_one_die else items


def listed_faces(listed: FaceList) -> tuple[Face, ...]:
    """Return one die's faces, from text such as "1,2,2,3" or from a list."""
    if isinstance(listed, str):
        return parse_faces(listed)
    if isinstance(listed, Mapping):
        remedy = "Give a list of faces, or give the mapping as `weights` with `simplest`"
        problem = f"{quoted(listed)} is not a list of faces"
        raise BadInput(problem, remedy, "faces", code="bad-value")
    if not isinstance(listed, Iterable):
        raise BadInput(
            f"{quoted(listed)} is not a list of faces",
            "Give one list for each die, as in faces=[[1, 2, 3]]",
            "faces",
            code="bad-value",
        )
    faces: list[Face] = []
    items = list(islice(listed, MAX_SIDES + 1))
    for item, text in zip(items, with_times_as_text(list(map(_as_text, items))), strict=True):
        faces += (item,) if isinstance(item, Face) else parse_item(text)
        if len(faces) > MAX_SIDES:
            raise BadInput(
                f"a die has over {MAX_SIDES} faces", "Use fewer", "faces", code="over-limit"
            )
    return tuple(faces)


def _as_text(item: object) -> str:
    """Return a list's item as it would be typed. A float loses its rounding error."""
    return str(float(f"{item:.15g}") if isinstance(item, float) else item)


def refuse_counts_as_ranks(die: Die) -> None:
    """Refuse a lone die such as `red:3,blue:2,green`, whose rank dots would decide nothing."""
    if not all(face.provisional and face.kind is Kind.TEXT for face in die.faces):
        return
    counts = [(face.text, face.rank_dots or 1) for face in die.faces]
    if mistake := counts_mistake(counts, "add `rule=most-dots` if they are rank dots"):
        problem = f"cannot read the faces {quoted(write_faces(die.faces))}: {mistake.cause}"
        raise BadInput(problem, mistake.remedy, "faces", code="ambiguous")
