"""The picture of a set: for each die, two views and every face."""

import struct
import zlib
from collections.abc import Sequence
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from dicegen.cad.mesh import Mesh
from dicegen.marks.bundled import BUNDLED_FONT
from dicegen.pictures.faces import FaceView, face_tiles
from dicegen.pictures.render import camera, render

PAPER, INK, FAINT_INK = "#f7f5f0", "#22252b", "#666b75"
_WIDTH, _MARGIN, _VIEW, _GAP = 1400, 36, 280, 14
_FACES_LEFT = _MARGIN + 2 * (_VIEW + _GAP) + _GAP
_VIEWS = (camera(22, 52), camera(202, -38))


@cache
def type_face(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(BUNDLED_FONT, size, layout_engine=ImageFont.Layout.BASIC)


class Sheet:
    """A PNG that is compressed band by band, so that a large set takes no more memory."""

    def __init__(self, title: str, subtitle: str) -> None:
        self._compressor = zlib.compressobj(3)
        self._data = b""
        self._height = 0
        lines = _wrapped(subtitle, type_face(22))
        band = Image.new("RGB", (_WIDTH, 96 + 30 * len(lines)), PAPER)
        draw = ImageDraw.Draw(band)
        draw.text((_MARGIN, 26), title, INK, type_face(42))
        for index, line in enumerate(lines):
            draw.text((_MARGIN, 82 + 30 * index), line, FAINT_INK, type_face(22))
        self._append(band)

    def add_die(
        self, title: str, mesh: Mesh, faces: Sequence[FaceView], colours: tuple[str, ...]
    ) -> None:
        columns = next((n for n in (3, 4, 5, 6) if len(faces) <= 2 * n), 7)
        pitch = min((_WIDTH - _MARGIN - _FACES_LEFT + _GAP) // columns, _VIEW // 2 + _GAP)
        rows = -(-len(faces) // columns)
        band = Image.new("RGB", (_WIDTH, 84 + max(_VIEW, rows * pitch - _GAP)), PAPER)
        draw = ImageDraw.Draw(band)
        draw.line((_MARGIN, 0, _WIDTH - _MARGIN, 0), "#dcd8cf", 2)
        draw.text((_MARGIN, 14), title, INK, type_face(24))
        for index, view in enumerate(_VIEWS):
            picture = render(mesh, view, _VIEW, colours)
            band.paste(picture, (_MARGIN + index * (_VIEW + _GAP), 60), picture)
        for index, tile in enumerate(face_tiles(faces, pitch - _GAP, colours, PAPER)):
            row, column = divmod(index, columns)
            band.paste(tile, (_FACES_LEFT + column * pitch, 60 + row * pitch))
        self._append(band)

    def png_bytes(self) -> bytes:
        header = struct.pack(">IIBBBBB", _WIDTH, self._height, 8, 2, 0, 0, 0)
        data = self._data + self._compressor.copy().flush()
        chunks = (_chunk(b"IHDR", header), _chunk(b"IDAT", data), _chunk(b"IEND", b""))
        return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)

    def _append(self, band: Image.Image) -> None:
        # The spare byte after each row is the next row's filter type, 0.
        rows = band.tobytes("raw", "RGB", 3 * _WIDTH + 1)
        self._data += self._compressor.compress(b"\0" + rows[:-1])
        self._height += band.height


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _wrapped(text: str, font: ImageFont.FreeTypeFont) -> list[str]:
    lines: list[str] = []
    for word in text.split():
        if lines and font.getlength(f"{lines[-1]} {word}") <= _WIDTH - 2 * _MARGIN:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
