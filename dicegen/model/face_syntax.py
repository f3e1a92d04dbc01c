"""Parsing and writing faces: `LABEL[=VALUE][:DOTS]`, lists, pictures and the reserved words."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from pathlib import Path

from dicegen.model.compound_labels import label_parts
from dicegen.model.errors import BadInput, Code, quoted
from dicegen.model.face_list_mistakes import list_mistake
from dicegen.model.face_ranges import is_range, range_faces
from dicegen.model.faces import Face, Kind, Mark
from dicegen.model.limits import MAX_MARKS, MAX_SIDES
from dicegen.model.numbers import numeral_text, parse_number
from dicegen.model.options.declaration import InvalidValue

_UNESCAPED_COMMA = re.compile(r"(?<!\\),")
_FACE = re.compile(r"(?P<label>[^=:]*)(?:=(?P<value>[^=:]*))?(?::(?P<dots>[^=:]*))?")
_TIME = r"(?i)[0-9]+:[0-9]+(?: ?[ap]\.?m\.?)?"
# No count of rank dots has a leading zero, or is followed by am or pm.
_PLAINLY_TIME = r"(?i)[0-9]+:(?:0[0-9]|[0-9]{2} ?[ap]\.?m\.?)"
# A word and a number, as in `icon:3`, is a label with rank dots.
_PICTURE = r"(?i)(?:^|\+)\s*(?:svg\s*:|(?:icon|png)\s*:(?!\s*[0-9]+\s*$))"
# A file's name may hold any sign, so it runs to an ending that a mark could stop at.
_PART = r"""(?ixs)\s*(?P<mark>
        (?:svg|png)\s*:(?:.*?\.(?:svgz?|png|jpe?g)(?=\s*(?:[+*=:]|$))|.*)
        | (?:icon|pips)\s*:[^+*=:]*
        | \+?[^+*=:]+
    )(?:\s*\*\s*(?P<copies>[0-9]{1,4}))?\s*"""
# Signs such as = and <= have no value or rank dots to part from a label.
_SIGNS = r"[<>!]?==?|=[<>]|:"
_QUOTED = r"'[^']+'|\"[^\"]+\""
_LONGEST_ITEM = 1000
_WORDS = {"blank": Kind.BLANK, "reroll": Kind.REROLL}


def split_list(written: str) -> list[str]:
    r"""Return the items of a comma-separated list, in which `\,` is a comma."""
    return [item.replace("\\,", ",").strip() for item in _UNESCAPED_COMMA.split(written)]


def face_items(written: str) -> list[str]:
    """Return the items of a list of faces. A list that may be meant otherwise is refused."""
    items = split_list(written)
    if len(items) > 1 and (ends := items[0][:1] + items[-1][-1:]) in ("[]", "{}", "()", "''", '""'):
        # As Python or a dice roller has it; but `(a),(b)` is two labels.
        if ends[1] not in items[0][1:]:
            items = split_list(written.strip()[1:-1])
        items = [item[1:-1] if re.fullmatch(_QUOTED, item) else item for item in items]
    plain = ["" if re.match(r"(?i)text\s*:", it) or names_picture(it) else it for it in items]
    # A list that is over the limits is refused for that, and need not be searched.
    is_in_limits = len(items) <= MAX_SIDES and max(map(len, items)) <= _LONGEST_ITEM
    if is_in_limits and (mistake := list_mistake(written, plain)):
        raise _refusal(written, *mistake, "ambiguous")
    return items


def names_picture(written: str) -> bool:
    """Return whether a typed face has an icon or an artwork file."""
    return not re.match(r"(?i)\s*text\s*:", written) and bool(re.search(_PICTURE, written))


def looks_like_time(written: str) -> bool:
    """Return whether a typed face could be a time of day."""
    return bool(re.fullmatch(r"(?:[01]?[0-9]|2[0-4]):[0-5][0-9]", written))


def with_times_as_text(items: Sequence[str]) -> list[str]:
    """Return one die's items, with `text:` before the likes of `9:30` if any is plainly a time.

    >>> with_times_as_text(["8:00", "9:30"]), with_times_as_text(["9:30"])
    (['text:8:00', 'text:9:30'], ['9:30'])
    """
    if not any(re.fullmatch(_PLAINLY_TIME, item.strip()) for item in items):
        return list(items)
    return [f"text:{item}" if re.fullmatch(_TIME, item.strip()) else item for item in items]


def parse_faces(written: str, folder: Path = Path()) -> tuple[Face, ...]:
    """Return one die's faces, from the likes of `1,2,2,3`, `0..9` or `5:4,9:4,blank`."""
    faces: list[Face] = []
    for position, item in enumerate(with_times_as_text(face_items(written)), start=1):
        if not item:
            raise _refusal(written, f"item {position} is empty", "Write blank for an empty face")
        faces += parse_item(item, folder)
        if len(faces) > MAX_SIDES:
            raise _refusal(written, f"they are more than {MAX_SIDES}", "Use fewer faces")
    return tuple(faces)


def parse_item(written: str, folder: Path = Path()) -> tuple[Face, ...]:
    """Return one face, or a range of them. Artwork is looked for relative to `folder`."""
    written = written.strip()
    if len(written) > _LONGEST_ITEM:
        raise _refusal(written, f"one has {len(written):,} characters", "Put commas between faces")
    if not is_range(written) or names_picture(written):
        return (parse_face(written, folder),)
    try:
        return range_faces(written)
    except InvalidValue as refusal:
        raise _refusal(written, *refusal.args) from None


def parse_face(written: str, folder: Path = Path()) -> Face:
    """Return one face. Artwork is looked for relative to `folder`."""
    if names_picture(written):
        return replace(_parse_pictures(written.strip(), folder), provisional=True)
    if re.fullmatch(_SIGNS, written.strip()):
        return Face(Kind.TEXT, written.strip())
    word, colon, rest = with_times_as_text([written])[0].strip().partition(":")
    match word.strip().lower() if colon else None:
        case "text":
            return Face(Kind.TEXT, rest.strip())
        case "pips":
            return Face.pips(_count(rest, written))
    parts = _FACE.fullmatch(written.strip())
    if parts is None:
        raise _refusal(written, "a face is LABEL[=VALUE][:DOTS]", "Put text: before literal text")
    label = numeral_text(parts["label"]) or parts["label"].strip()
    number = parse_number(label)
    value, dots = _value_and_dots(parts, written)
    value = number if value is None else value
    if re.fullmatch(r"[-+]?[0-9]+/0+", label):
        raise _refusal(written, "it divides by zero", "Put text: before it to engrave it as text")
    kind = _WORDS.get(label.lower())
    if kind is None:
        return Face(
            Kind.TEXT if number is None else Kind.NUMERAL, label, value, dots, provisional=True
        )
    if kind is Kind.BLANK and dots:
        raise _refusal(written, "a blank face has no dots", "Give the face a label, or use pips:N")
    if kind is Kind.REROLL and value is not None:
        raise _refusal(written, "a reroll has no value", "Write reroll or reroll:DOTS")
    return Face(kind, "", value, dots)


def _parse_pictures(written: str, folder: Path) -> Face:
    """Return a face of marks joined by `+`, of which one at least is an icon or artwork."""
    marks: list[Mark] = []
    rest = written
    while found := re.match(_PART, rest):
        copies = int(found["copies"] or 1)
        if not 1 <= copies <= MAX_MARKS - len(marks):
            raise _refusal(written, f"a face has 1 to {MAX_MARKS} marks", "Change the number")
        marks += copies * [_parse_mark(found["mark"], written, folder)]
        rest = rest[found.end() :]
        if not rest.startswith("+"):
            break
        rest = rest[1:]
    tail = _FACE.fullmatch(rest)
    if not found or not tail or tail["label"].strip():
        raise _refusal(
            written,
            "a face of several marks is MARK[*COPIES]+MARK[=VALUE][:DOTS]",
            "Write it like 2+icon:sword or icon:sword*3, or put text: before literal text",
        )
    value, dots = _value_and_dots(tail, written)
    if len(marks) > 1:
        return Face.of_marks(marks, value, dots)
    return Face(marks[0].kind, marks[0].text, value, dots, marks[0].svg)


def _parse_mark(part: str, written: str, folder: Path) -> Mark:
    word, _, rest = (piece.strip() for piece in part.partition(":"))
    if word.lower() == "icon" and rest:
        return Mark(Kind.ICON, icon_name(rest))
    if word.lower() in ("svg", "png", "icon") and ":" in part:
        if not rest or "\0" in rest:
            raise _refusal(
                written, "it names no picture", "Write it like svg:logo.svg or icon:sword"
            )
        return Mark(Kind.ARTWORK, Path(rest).stem, svg=folder / rest)
    face = parse_face(part)
    if face.kind is Kind.BLANK:
        raise _refusal(written, "a blank is not a mark", "Leave it out")
    return face.marks[0]


def icon_name(written: str) -> str:
    """Return a name as icons are spelled: in lower case, with hyphens between its words."""
    return "-".join(written.lower().replace("_", " ").split())


def _value_and_dots(parts: re.Match[str], written: str) -> tuple[Fraction | None, int]:
    value = None
    if parts["value"] is not None and (value := parse_number(parts["value"])) is None:
        raise _refusal(
            written, "what follows = is no number", "Write it like A=10, or put text: before it"
        )
    return value, 0 if parts["dots"] is None else _count(parts["dots"], written)


def _write_mark(mark: Mark) -> str:
    if mark.symbol:
        return mark.symbol
    if mark.kind is Kind.ICON:
        return f"icon:{mark.text}"
    if mark.svg is not None:
        is_bitmap = mark.svg.suffix.lower() in (".png", ".jpg", ".jpeg")
        return f"{'png' if is_bitmap else 'svg'}:{mark.svg.as_posix()}"
    return f"pips:{mark.dots}" if mark.kind is Kind.PIPS else mark.name


def write_face(face: Face) -> str:
    """Return the face as it is typed, with symbols by name and without its adjustments."""
    if face.symbol:
        return write_face(Face(Kind.TEXT, face.symbol, face.value, face.rank_dots))
    if face.kind is Kind.PIPS:
        return f"pips:{face.dots}"
    label, shown = face.text or face.kind.value, parse_number(face.text)
    if face.kind in (Kind.ARTWORK, Kind.ICON, Kind.MARKS):
        parts = []
        for part, run in groupby(map(_write_mark, face.marks)):
            copies = len(list(run))
            parts.append(f"{part}*{copies}" if copies > 1 else part)
        label, shown = "+".join(parts), Face.of_marks(face.marks).value
    is_whole = not face.provisional and face.value is None and not face.dots
    if face.kind is Kind.TEXT and (
        _needs_text_prefix(label) or (is_whole and label_parts(label) != [label])
    ):
        return f"text:{label}"
    value = "" if face.value in (None, shown) else f"={face.value}"
    return label + value + (f":{face.dots}" if face.dots else "")


def write_faces(faces: tuple[Face, ...]) -> str:
    """Return one die's faces in the syntax of `parse_faces`."""
    items = [write_face(face) for face in faces]
    with suppress(BadInput):
        if face_items(joined := _joined(items)) == items:
            return joined
    # Spaces or brackets in a label could be taken for another way to write a list.
    plain = [
        face.kind is Kind.TEXT and item == face.text
        for face, item in zip(faces, items, strict=True)
    ]
    return _joined(
        [f"text:{item}" if is_plain else item for item, is_plain in zip(items, plain, strict=True)]
    )


def _joined(items: list[str]) -> str:
    return ",".join(item.replace(",", "\\,") for item in items)


def reads_back(face: Face) -> bool:
    """Return whether parsing the output of `write_face` gives the same face."""
    try:
        return parse_item(write_face(face)) == (face,)
    except BadInput:
        return False


def _needs_text_prefix(label: str) -> bool:
    return (
        label.lower() in (*_WORDS, "text", "svg", "pips")
        or bool(re.search(r"[=:]|\.\.|[0-9]/0", label))
        or parse_number(label) is not None
    )


def _count(text: str, written: str) -> int:
    """Return the whole number that follows a face's colon, or refuse the face."""
    if not re.fullmatch(r"[0-9]{1,9}", text.strip()):
        raise _refusal(
            written,
            "what follows the colon is no whole number",
            "Write it like 6:5 or pips:5, or put text: before literal text",
        )
    return int(text)


def _refusal(written: str, cause: str, remedy: str, code: Code = "bad-value") -> BadInput:
    return BadInput(f"cannot read the faces {quoted(written)}: {cause}", remedy, "faces", code=code)
