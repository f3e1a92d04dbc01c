"""A tall PNG from bands that are compressed one by one, so that it is never held as pixels."""

import struct
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

_RAW_DEFLATE = -15
_ZLIB_HEADER, _LAST_BLOCK = b"\x78\x5e", b"\x03\x00"


class Band(NamedTuple):
    """Rows of a picture, as deflate blocks that can follow any others."""

    height: int
    blocks: bytes

    @classmethod
    def of(cls, image: Image.Image) -> "Band":
        # The spare byte after each row is the next row's filter type, 0.
        rows = image.tobytes("raw", "RGB", 3 * image.width + 1)
        compressor = zlib.compressobj(3, wbits=_RAW_DEFLATE)
        blocks = compressor.compress(b"\0" + rows[:-1]) + compressor.flush(zlib.Z_FULL_FLUSH)
        return cls(image.height, blocks)


def png_of(bands: Sequence[Band], width: int) -> bytes:
    checksum = zlib.adler32(b"")
    for band in bands:
        checksum = zlib.adler32(zlib.decompressobj(_RAW_DEFLATE).decompress(band.blocks), checksum)
    blocks = b"".join(band.blocks for band in bands)
    data = _ZLIB_HEADER + blocks + _LAST_BLOCK + struct.pack(">I", checksum)
    header = struct.pack(">IIBBBBB", width, sum(band.height for band in bands), 8, 2, 0, 0, 0)
    chunks = (_chunk(b"IHDR", header), _chunk(b"IDAT", data), _chunk(b"IEND", b""))
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
