"""One face of a design file: a number, the syntax of the command line, or a table."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any
from unicodedata import category

from dicegen.core.errors import BadInput, quoted, suggest
from dicegen.core.face_syntax import parse_item
from dicegen.core.faces import ADJUSTMENTS, Face, Kind
from dicegen.core.numbers import parse_number, plain_number

FACE_KEYS = ("text", "value", "dots", "pips", "svg", "kind", *ADJUSTMENTS)
_LONGEST_NAME = 100
_CONTENT = {
    Kind.NUMERAL: {"text", "value", "dots"},
    Kind.TEXT: {"text", "value", "dots"},
    Kind.ARTWORK: {"svg", "text", "value", "dots"},
    Kind.PIPS: {"pips", "value"},
    Kind.REROLL: {"dots"},
    Kind.BLANK: {"value"},
}


class Decimal(str):
    """A number with a point, as it was typed: 0.10 is engraved 0.10, and is exactly a tenth."""


def faces_of_item(item: Any, folder: Path | None) -> list[Face]:
    """One face, or a run of them."""
    if not isinstance(item, int | str) or isinstance(item, bool):
        raise BadInput(
            f"{quoted(item)} is not a number, a text or a table",
            'Put it in quotes, or write "blank" for an empty face',
            code="bad-value",
        )
    if isinstance(item, Decimal) and parse_number(item) is None:
        raise BadInput(
            f"{quoted(item)} is not a plain number", "Write out its digits", code="bad-value"
        )
    written = str(item).strip()
    if written.lower().startswith("svg:"):
        written = written.replace("\\", "/")
    return [
        replace(face, svg=located(str(face.svg), folder)) if face.svg else face
        for face in parse_item(written)
    ]


def face_of_table(table: Mapping[str, Any], folder: Path | None) -> Face:
    """`text` is literal, and a numeral if it is a number. `kind` settles what else is unclear."""
    value = parse_number(str(table.get("value")))
    if "value" in table and value is None:
        raise BadInput(
            f"the value {quoted(table['value'])} is no number",
            'Write 7, 0.5 or "1/6"',
            code="bad-value",
        )
    text = label(table["text"], "the text") if "text" in table else ""
    kind = _kind(table, text)
    if extra := sorted(set(table) - _CONTENT[kind] - {"kind", *ADJUSTMENTS}):
        raise BadInput(
            f"a face of the kind {kind} cannot have {extra[0]}", "Leave it out", code="bad-value"
        )
    svg = None
    if kind is Kind.ARTWORK:
        svg = located(label(table.get("svg", ""), "the svg path", 1000), folder)
        text = text or svg.stem
    dots = _count(table.get("pips" if kind is Kind.PIPS else "dots", 0))
    if kind is Kind.PIPS and value is None:
        value = parse_number(str(dots))
    if kind is Kind.NUMERAL:
        text = plain_number(text or str(table.get("value"))) or ""
        if not text:
            raise BadInput(
                "a numeral needs a number as its text or value", "Give it one", code="bad-value"
            )
        value = parse_number(text) if value is None else value
    return Face(kind, text, value, dots, svg, **{k: table[k] for k in ADJUSTMENTS if k in table})


def _kind(table: Mapping[str, Any], text: str) -> Kind:
    if "kind" in table:
        word = str(table["kind"]).strip().lower()
        if word not in list(Kind):
            raise BadInput(
                f"there is no kind {quoted(word)}",
                suggest(word[:60], map(str, Kind)),
                code="unknown-name",
            )
        return Kind(word)
    if "svg" in table or "pips" in table:
        return Kind.ARTWORK if "svg" in table else Kind.PIPS
    if not text and "value" not in table:
        raise BadInput(
            "the face has no text, value, pips or svg",
            'Give it one, or write "blank"',
            code="bad-value",
        )
    return Kind.TEXT if text and parse_number(text) is None else Kind.NUMERAL


def _count(value: Any) -> int:
    number = parse_number(str(value))
    if number is None or number.denominator != 1:
        raise BadInput(
            f"{quoted(value)} is no number of dots or pips", "Give a whole number", code="bad-value"
        )
    return int(number)


def label(value: Any, what: str, longest: int = _LONGEST_NAME) -> str:
    """One line of text."""
    text = str(value).strip() if isinstance(value, int | str) and type(value) is not bool else ""
    if not 0 < len(text) <= longest or any(category(c) in ("Cc", "Cs") for c in text):
        raise BadInput(
            f"cannot use {quoted(value)} as {what}",
            f"Give one line of text, of 1 to {longest} characters",
            code="bad-value",
        )
    return text


def located(written: str, folder: Path | None) -> Path:
    """A path in a design starts from the design's own folder."""
    if folder is None:
        raise BadInput(
            f"the file {quoted(written)} is named, but this design may not refer to other files",
            "Remove it from the design, and add the font or artwork separately",
            code="names-other-files",
        )
    return folder / label(written, "a path", 1000).replace("\\", "/")
