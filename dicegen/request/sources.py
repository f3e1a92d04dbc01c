"""Notation, named sets, files, faces and families, gathered into one set or one target."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from dicegen.core.dice import DiceSet, Die, within_limit
from dicegen.core.errors import BadInput, quoted, suggest
from dicegen.core.face_syntax import parse_faces, parse_item
from dicegen.core.faces import Face
from dicegen.core.limits import MAX_DICE, MAX_SIDES
from dicegen.core.named_sets import NAMED_SETS, named_set
from dicegen.core.notation import is_notation, parse_notation
from dicegen.core.numbers import whole_number
from dicegen.core.rules import Rule
from dicegen.core.style import OPTIONS, Style

if TYPE_CHECKING:
    from dicegen.core.target import Target

FaceList: TypeAlias = str | Iterable[Face | str | int]
Source: TypeAlias = "DiceSet | Target"

_FILE_NAME = re.compile(r".*(?:[/\\].*|\.[A-Za-z]{2,5})", re.DOTALL)


def gather(
    what: Sequence[str | PathLike[str] | Source],
    faces: Sequence[FaceList],
    family: str | Sequence[str],
    numbers: object,
    times: object,
    weights: str | Mapping[Any, Any] | None,
    rule: Rule | None,
    encoding: str | None = None,
) -> Source:
    if len(what) > MAX_DICE:
        raise BadInput(
            f"{len(what)} sets are named", f"Use at most {MAX_DICE} dice", "what", code="over-limit"
        )
    if encoding is not None and not any(map(_is_file, what)):
        raise BadInput(
            "--encoding is for a design file, and none is named",
            "Leave it out",
            "encoding",
            code="idle-option",
        )
    sources = [_named(each, encoding) for each in what]
    if own := _own_dice(faces, family, numbers, times):
        sources.append(DiceSet.of("custom", own, Rule.EACH if sources else rule))
    if weights is not None:
        from dicegen.core.target import Target

        sources.append(Target.of(weights))
    if not sources:
        raise BadInput(
            "no dice were named", "Try d20, or 2d6 --without 7, or --faces 1,2,3", code="bad-value"
        )
    sets = [source for source in sources if isinstance(source, DiceSet)]
    if len(sources) > 1 and len(sets) < len(sources):
        raise BadInput(
            "a target distribution cannot be joined with other dice",
            "Give either the weights or the dice",
            "weights",
            code="conflict",
        )
    if len(sets) > 1:
        return _joined(sets, rule or Rule.EACH)
    return replace(sets[0], rule=rule) if sets and rule else sources[0]


def _is_file(what: object) -> bool:
    return isinstance(what, PathLike) or (
        isinstance(what, str) and bool(_FILE_NAME.fullmatch(what))
    )


def _named(what: str | PathLike[str] | Source, encoding: str | None) -> Source:
    if isinstance(what, PathLike) or (isinstance(what, str) and _is_file(what)):
        from dicegen.design.read import read_design

        return read_design(Path(what), encoding)
    if not isinstance(what, str):
        if not hasattr(what, "faces"):
            raise BadInput(
                f"cannot use {quoted(what)} as dice",
                "Give notation, a name or a path, or pass a mapping as weights=",
                "what",
                code="bad-value",
            )
        return what
    key = what.strip().lower().replace("_", "-")
    if key in NAMED_SETS:
        return named_set(key)
    if is_notation(what):
        name = "".join(key.split()).replace("%", "00")
        return DiceSet.of(name, parse_notation(what))
    ways = "Write dice like d20 or 2d6, see 'dicegen list sets', or name a design file"
    raise BadInput(
        f"{quoted(what)} is not notation, a named set or a design file",
        suggest(key[:100], NAMED_SETS, ways),
        "what",
        code="unknown-name",
    )


def _own_dice(
    faces: Sequence[FaceList], family: str | Sequence[str], numbers: object, times: object
) -> list[Die]:
    lists: Iterable[tuple[Face, ...]] = map(_faces, [faces] if isinstance(faces, str) else faces)
    if family:
        from dicegen.core.families import family_faces

        formulas = [family] if isinstance(family, str) else family
        count = 6 if numbers is None else numbers
        lists = chain(lists, (family_faces(formula, count) for formula in formulas))
    elif numbers is not None:
        raise BadInput(
            "--numbers counts a family's numbers",
            "Add --family, as in 2^X",
            "numbers",
            code="idle-option",
        )
    if times is not None and not faces and not family:
        raise BadInput(
            "--times has no faces to repeat", "Add --faces or --family", "times", code="idle-option"
        )
    copies = 1 if times is None else whole_number(times, "times", 1, MAX_SIDES)
    return within_limit(Die.of(face for face in listed for _ in range(copies)) for listed in lists)


def _faces(listed: FaceList) -> tuple[Face, ...]:
    if isinstance(listed, str):
        return parse_faces(listed)
    if not isinstance(listed, Iterable):
        raise BadInput(
            f"{quoted(listed)} is not a list of faces",
            "Give one list for each die, as in faces=[[1, 2, 3]]",
            "faces",
            code="bad-value",
        )
    faces: list[Face] = []
    for item in listed:
        faces += (item,) if isinstance(item, Face) else parse_item(str(item))
        if len(faces) > MAX_SIDES:
            raise BadInput(
                f"a die has over {MAX_SIDES} faces", "Use fewer", "faces", code="over-limit"
            )
    return tuple(faces)


def _joined(sets: Sequence[DiceSet], rule: Rule) -> DiceSet:
    """Each die keeps the style of the set that it came from."""
    dice: list[Die] = []
    shared: dict[str, Any] = {}
    for source in sets:
        options = source.style.given()
        for key in [key for key in options if OPTIONS[key].whole_set]:
            if shared.setdefault(key, options[key]) != options.pop(key):
                raise BadInput(
                    f"the sets disagree about {key}, which applies to a whole set",
                    "Make them one at a time",
                    key,
                    code="conflict",
                )
        dice += [replace(die, style=die.style.over(Style(**options))) for die in source.dice]
    name = "-".join(source.name for source in sets)
    joined = DiceSet.of(name if len(name) <= 60 else "mixed", dice, rule)
    return replace(joined, style=Style(**shared))
