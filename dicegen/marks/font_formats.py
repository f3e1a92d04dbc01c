"""From a TTF, OTF, TTC, WOFF or WOFF2 file to the plain form that HarfBuzz reads."""

import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

MAX_FONT_MB = 40
_CUT_SHORT = "it is cut short"


class Damaged(Exception):
    """The argument is the cause."""


class PlainFont(NamedTuple):
    """If `data` lacks the outlines, `with_glyph` gives the font again with those of one glyph."""

    data: bytes
    with_glyph: Callable[[int], bytes] | None = None


def plain_font(data: bytes) -> PlainFont:
    font = _unpacked(data) if data[:4] in (b"wOFF", b"wOF2") else PlainFont(data)
    try:
        _check_directory(font.data)
    except struct.error:
        raise Damaged(_CUT_SHORT) from None
    return font


def _unpacked(data: bytes) -> PlainFont:
    from dicegen.marks.woff import WebFont

    def with_glyph(glyph: int) -> bytes:
        with _unpacking():
            return font.unpacked(glyph)

    if int.from_bytes(data[8:12]) > len(data):
        raise Damaged(_CUT_SHORT)
    with _unpacking():
        font = WebFont(data, MAX_FONT_MB * 10**6)
        return PlainFont(font.unpacked(), None if font.whole else with_glyph)


@contextmanager
def _unpacking() -> Iterator[None]:
    from dicegen.marks.woff import TooLarge

    try:
        yield
    except TooLarge as refusal:
        raise Damaged(str(refusal)) from None
    # fontTools lets through whatever the damage happens to cause.
    except Exception:
        raise Damaged("its compressed data is damaged") from None


def _check_directory(data: bytes) -> None:
    """HarfBuzz takes a table that is cut short for an empty one, and would draw nothing."""
    start = struct.unpack_from(">I", data, 12)[0] if data[:4] == b"ttcf" else 0
    if data[start : start + 4] not in (b"\0\1\0\0", b"OTTO", b"true"):
        raise Damaged("it is not a TTF, OTF, WOFF or WOFF2 font" if data else "it is empty")
    (count,) = struct.unpack_from(">H", data, start + 4)
    tables = [struct.unpack_from(">4s4xII", data, start + 12 + 16 * at) for at in range(count)]
    if any(offset + length > len(data) for _, offset, length in tables):
        raise Damaged(_CUT_SHORT)
    if not {b"glyf", b"CFF ", b"CFF2"} & {tag for tag, _, _ in tables}:
        raise Damaged("it has no outlines, as a font of bitmaps has none")
