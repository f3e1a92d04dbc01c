"""One face as the text of its fields. A label is always literal, and so never names a file."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from dicegen.core.errors import BadInput
from dicegen.core.faces import Face, Kind
from dicegen.core.numbers import parse_number
from dicegen.design.faces import face_of_table

# The fields that each kind of face has, besides the adjustments of its mark.
CONTENT = {
    "label": ("text", "value", "dots"),
    "pips": ("pips",),
    "artwork": ("svg", "value", "dots"),
    "reroll": ("dots",),
    "blank": ("value",),
}
ADJUSTMENTS = ("scale", "rotation", "depth", "right", "up")


@dataclass(frozen=True)
class FaceForm:
    kind: str
    text: str = ""
    value: str = ""
    dots: str = ""
    pips: str = ""
    svg: Path | None = None
    scale: str = ""
    rotation: str = ""
    depth: str = ""
    right: str = ""
    up: str = ""

    @classmethod
    def of(cls, face: Face) -> FaceForm:
        """Every kind's fields are filled in, so that a change of kind keeps the result."""
        pipped = face.kind is Kind.PIPS
        text = str(face.dots) if pipped else face.text
        plain = face.value is None or face.value == parse_number(text)
        numbers = (face.scale != 1 and face.scale, face.rotation, face.depth, *face.offset)
        adjustments: dict[str, Any] = {
            key: str(number).removesuffix(".0") if number else ""
            for key, number in zip(ADJUSTMENTS, numbers, strict=True)
        }
        return cls(
            "label" if face.kind in (Kind.NUMERAL, Kind.TEXT) else face.kind.value,
            text,
            value="" if plain else str(face.value),
            dots=str(face.rank_dots or ""),
            pips=str(face.value) if face.value in range(10) else "1",
            svg=face.svg,
            **adjustments,
        )

    @property
    def applying(self) -> tuple[str, ...]:
        """The fields that a face of this kind has."""
        return (*CONTENT[self.kind], *ADJUSTMENTS * (self.kind != "blank"))

    def face(self, kept: Fraction | None = None) -> Face:
        """`kept` is what a word or a picture is worth if it is given no value."""
        table: dict[str, Any] = {
            key: text for key in self.applying if (text := str(getattr(self, key) or "").strip())
        }
        if "right" in table or "up" in table:
            table["offset"] = (table.pop("right", 0), table.pop("up", 0))
        if self.kind == "label" and "text" not in table:
            raise BadInput(
                "the face has no label", "Type one, or make it blank", "text", code="bad-value"
            )
        if self.kind == "artwork" and not self.svg:
            raise BadInput(
                "the face has no artwork yet", "Upload an SVG file", "svg", code="bad-value"
            )
        if self.kind != "label":
            table["kind"] = self.kind
        is_word = self.kind == "label" and parse_number(table["text"]) is None
        if kept is not None and (is_word or self.kind == "artwork"):
            table.setdefault("value", kept)
        return face_of_table(table, Path())
