"""Writing a set as a design file, from which `dicegen make` builds the same dice again."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from dicegen.core.dice import DiceSet
from dicegen.core.errors import BadInput, quoted
from dicegen.core.face_syntax import reads_back, write_face
from dicegen.core.faces import ADJUSTMENTS, Face, Kind
from dicegen.core.style import Style
from dicegen.formats.file_names import is_device
from dicegen.version import FORMAT

ASSET_FOLDER = "assets"
MAX_DESIGN_BYTES = 1_000_000
MAX_ASSET_BYTES = 100_000_000
_LINE_WIDTH = 100


def design_files(dice: DiceSet, name: str = "design.toml") -> dict[str, bytes]:
    """The design file, and every font and artwork that it needs, by relative path.

    The ending of `name` chooses TOML, JSON or CSV.
    """
    assets = _Assets()
    match Path(name).suffix.lower():
        case ".toml":
            text = _toml(_document(dice, assets))
        case ".json":
            text = json.dumps(_document(dice, assets), indent=2, ensure_ascii=False) + "\n"
        case ".csv":
            from dicegen.design.csv_table import write_csv

            plain = tuple(replace(die, style=Style()) for die in dice.dice)
            bare = replace(dice, dice=plain, style=Style())
            text = write_csv(dice, [die["faces"] for die in _document(bare, assets)["dice"]])
        case _:
            raise BadInput(
                f"cannot tell which format {quoted(name)} should have",
                "End its name in .toml, .json or .csv",
                "save",
                code="bad-value",
            )
    return {name: text.encode(errors="replace"), **assets.files}


class _Assets:
    """Copies of the files that a design names, under names that suit every file system."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self._names: dict[Path, str] = {}

    def name(self, path: Path) -> str:
        if path not in self._names:
            content = _read_asset(path)
            stem = re.sub(r"[^a-z0-9]+", "-", path.stem.lower())[:60].strip("-") or "file"
            stem += "-file" if is_device(stem) else ""
            suffix = re.sub(r"[^a-z0-9.]", "", path.suffix.lower())[:10].rstrip(".")
            name, copy = f"{ASSET_FOLDER}/{stem}{suffix}", 1
            while self.files.setdefault(name, content) != content:
                copy += 1
                name = f"{ASSET_FOLDER}/{stem}-{copy}{suffix}"
            self._names[path] = name
        return self._names[path]


def _read_asset(path: Path) -> bytes:
    try:
        if not path.is_file():
            cause = "there is no such file"
        elif path.stat().st_size > MAX_ASSET_BYTES:
            cause = f"it is larger than {MAX_ASSET_BYTES // 10**6} MB"
        else:
            return path.read_bytes()
    except OSError as error:
        cause = str(error.strerror).lower()
    raise BadInput(
        f"cannot copy {quoted(path)} beside the design: {cause}",
        "Check the path",
        code="unreadable-file",
    )


def _document(dice: DiceSet, assets: _Assets) -> dict[str, Any]:
    document: dict[str, Any] = {"format": FORMAT, "name": dice.name, "rule": dice.rule.value}
    if dice.notes:
        document["notes"] = list(dice.notes)
    if style := _options(dice.style, assets):
        document["style"] = style
    document["dice"] = [
        {"name": die.name, "faces": [_face(face, assets) for face in die.faces]}
        | _options(die.style, assets)
        for die in dice.dice
    ]
    return document


def _options(style: Style, assets: _Assets) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        if isinstance(value, Path):
            return assets.name(value)
        if isinstance(value, Mapping):
            return {str(key): plain(item) for key, item in value.items() if item is not None}
        if isinstance(value, list | tuple):
            return [plain(item) for item in value]
        if isinstance(value, float) and value.is_integer():
            return int(value)
        return value if isinstance(value, int | float) else str(value)

    return {key: plain(value) for key, value in style.given().items()}


def _face(face: Face, assets: _Assets) -> int | str | dict[str, Any]:
    """The face in the shortest form that loses nothing."""
    if face.svg is not None:
        face = replace(face, svg=Path(assets.name(face.svg)))
    if reads_back(face):
        written = write_face(face)
        return int(written) if re.fullmatch(r"0|-?[1-9][0-9]{0,14}", written) else written
    table: dict[str, Any] = {"kind": face.kind.value}
    if face.svg is not None:
        table["svg"] = face.svg.as_posix()
    if face.text:
        table["text"] = face.text
    if face.value is not None:
        table["value"] = _exact(face.value)
    if face.dots or face.kind is Kind.PIPS:
        table["pips" if face.kind is Kind.PIPS else "dots"] = face.dots
    for key in ADJUSTMENTS:
        if (value := getattr(face, key)) != getattr(Face, key):
            table[key] = list(value) if isinstance(value, tuple) else value
    return table


def _exact(value: Fraction) -> int | str:
    return int(value) if value.denominator == 1 and abs(value) < 10**15 else str(value)


def _toml(document: Mapping[str, Any]) -> str:
    top = {key: value for key, value in document.items() if key not in ("style", "dice")}
    blocks = [_assignments(top)]
    if "style" in document:
        blocks.append("[style]\n" + _assignments(document["style"]))
    blocks += ["[[dice]]\n" + _assignments(die) for die in document["dice"]]
    return "\n".join(blocks)


def _assignments(table: Mapping[str, Any]) -> str:
    lines = []
    for key, value in table.items():
        line = f"{key} = {_toml_value(value)}"
        if len(line) <= _LINE_WIDTH or not isinstance(value, list):
            lines.append(line)
            continue
        rows = ["   "]
        for item in map(_toml_value, value):
            if rows[-1].strip() and len(rows[-1]) + len(item) + 2 > _LINE_WIDTH:
                rows.append("   ")
            rows[-1] += f" {item},"
        lines += [f"{key} = [", *rows, "]"]
    return "".join(line + "\n" for line in lines)


def _toml_value(value: Any) -> str:
    if isinstance(value, dict):
        keys = (key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _toml_value(key) for key in value)
        pairs = zip(keys, map(_toml_value, value.values()), strict=True)
        return "{ " + ", ".join(f"{key} = {item}" for key, item in pairs) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml_value, value)) + "]"
    # TOML spells strings, numbers and booleans as JSON does, except that it also escapes DEL.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
