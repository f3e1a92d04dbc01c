"""Design files as people save them: in any usual encoding, from disk or from memory."""

import codecs
import json
import re
from pathlib import Path, PurePath
from typing import Any

from dicegen.core.dice import DiceSet
from dicegen.core.errors import BadInput, quoted
from dicegen.core.target import Target
from dicegen.design.schema import Decimal, read_document
from dicegen.design.write import MAX_DESIGN_BYTES

_TABLES = (".csv", ".tsv", ".txt")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SPREADSHEETS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MOST_PUNCTUATION = 150_000
# tomllib takes quadratic time and memory over a key like a.b.c.d...
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){10}""")


def read_design(path: Path) -> DiceSet | Target:
    """The dice of a file, or the target of a CSV of weights. A folder means its design.toml."""
    try:
        if path.is_dir():
            path /= "design.toml"
        if not path.is_file():
            raise BadInput(
                f"there is no file {quoted(path)}", "Check the path", "what", code="unreadable-file"
            )
        with path.open("rb") as file:
            content = file.read(MAX_DESIGN_BYTES + 1)
    except OSError as error:
        problem = f"cannot read {quoted(path)}: {str(error.strerror).lower()}"
        raise BadInput(
            problem, "Check the path and its permissions", "what", code="unreadable-file"
        ) from None
    return _read(content, path, path.parent)


def design_from_bytes(content: bytes, name: str) -> DiceSet | Target:
    """Like `read_design`, but this never touches the disk, and refuses any path in the design.

    The ending of `name` gives the format. `dicegen.dice` takes either kind of result.
    """
    return _read(content, PurePath(name), None)


def _read(content: bytes, path: PurePath, folder: Path | None) -> DiceSet | Target:
    suffix = path.suffix.lower()
    name = "".join(filter(str.isprintable, path.stem))[:60].strip() or "design"
    try:
        if suffix not in (".toml", ".json", *_TABLES):
            raise BadInput(
                "it is not a design file", "Name a .toml, .json or .csv file", code="bad-file"
            )
        text = _decode(content)
        if suffix in _TABLES:
            from dicegen.design.csv_table import read_csv

            return read_csv(text, name, folder)
        return read_document(_toml(text) if suffix == ".toml" else _json(text), text, name, folder)
    except BadInput as refusal:
        problem = f"in {quoted(path.name)}, {refusal.problem}"
        raise BadInput(problem, refusal.remedy, "what", code=refusal.code) from None
    except RecursionError:
        problem = f"in {quoted(path.name)}, the lists or tables are nested too deeply"
        raise BadInput(
            problem, "Give each die one flat list of faces", "what", code="over-limit"
        ) from None


def _decode(content: bytes) -> str:
    if len(content) > MAX_DESIGN_BYTES:
        raise BadInput(
            "there is over 1 MB, which no design needs",
            "Check that it is the right file",
            code="over-limit",
        )
    if content.startswith(_SPREADSHEETS):
        raise BadInput(
            "there is a workbook or an archive, not text", "Save the sheet as CSV", code="bad-file"
        )
    encodings = [encoding for mark, encoding in _MARKS if content.startswith(mark)][:1]
    if not encodings and b"\0" in content[:4]:
        encodings = ["utf-16-le" if content.index(b"\0") % 2 else "utf-16-be"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            text = content.decode(encoding)
        except UnicodeError:
            continue
        # A DOS editor ends a file with Ctrl-Z.
        text = re.sub(r"\r\n?", "\n", text.lstrip("\ufeff").rstrip("\x1a\0"))
        if not text.strip():
            raise BadInput("there is nothing", "Put the dice in it", code="bad-file")
        if "\0" not in text:
            return text
    raise BadInput(
        "the bytes are not text in UTF-8, UTF-16 or Windows-1252",
        "Save it as UTF-8",
        code="bad-file",
    )


def _toml(text: str) -> Any:
    import tomllib

    if _DEEP_KEY.search(text):
        raise RecursionError
    if sum(map(text.count, ",.=[")) > _MOST_PUNCTUATION:
        raise BadInput(
            "there are far more values than any design needs",
            "Keep only the dice",
            code="over-limit",
        )
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"\(at line ([0-9]+)", str(error))
        raise _syntax("TOML", str(error)[:200], text, int(place[1]) if place else 0) from None
    except ValueError:
        raise BadInput(
            "a number has thousands of digits", "Shorten it", code="over-limit"
        ) from None


def _json(text: str) -> Any:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        table: dict[str, Any] = {}
        for key, value in pairs:
            if key in table:
                raise BadInput(
                    f"the key {quoted(key)} is given twice in one table",
                    "Keep one",
                    code="bad-file",
                )
            table[key] = value
        return table

    try:
        return json.loads(
            text, parse_float=Decimal, parse_constant=Decimal, object_pairs_hook=unique
        )
    except json.JSONDecodeError as error:
        cause = f"{error.msg} (at line {error.lineno}, column {error.colno})"
        raise _syntax("JSON", cause, text, error.lineno) from None
    except BadInput:
        raise
    except ValueError:
        raise BadInput(
            "a number has thousands of digits", "Shorten it", code="over-limit"
        ) from None


def _syntax(language: str, cause: str, text: str, number: int) -> BadInput:
    line = text.split("\n")[number - 1].strip()
    if re.search("[“”‘’]", line):
        remedy = 'Use straight quotes (")'
    elif "\\" in line:
        remedy = "Write a path with / in place of \\"
    else:
        remedy = 'Mend that line. Only plain numbers go without quotes: write "00", "1/6" and "A"'
    shown = f" in {quoted(line)}" if line else ""
    return BadInput(
        f"the {language} is not valid: {cause[0].lower()}{cause[1:]}{shown}",
        remedy,
        code="bad-file",
    )
