"""An icon, an SVG file or a bitmap as a drawing to engrave."""

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dicegen.model.errors import BadInput, quoted
from dicegen.model.faces import Kind, Mark
from dicegen.model.icon_names import icon_character
from dicegen.outlines.artwork.cropping import Source, crop_to_subject
from dicegen.outlines.artwork.threshold import engraved_coverage
from dicegen.outlines.contours import Drawing, flatten, transform_drawing
from dicegen.outlines.font_and_artwork_files import Unusable, read_limited
from dicegen.outlines.fonts.font import icon_font

MAX_ARTWORK_MB = 30
# A subject with fewer pixels across is visibly rounded off.
_FEW_PIXELS = 100
_OTHER_FORMATS = {
    b"%PDF": "a PDF or Illustrator file",
    b"%!PS": "an EPS file",
    b"II*\0": "a TIFF file",
    b"MM\0*": "a TIFF file",
    b"8BPS": "a Photoshop file",
    b"\0\0\1\0": "an ICO file",
    b"\0\0\0": "a HEIC or AVIF file",
}


class Artwork(NamedTuple):
    """A drawing that is centred on the origin and 1 across at its widest, and notes on it."""

    drawing: Drawing
    notes: tuple[str, ...]


def artwork_of(mark: Mark) -> Artwork:
    """Return the drawing of an icon or of a file, and notes that name the file."""
    if mark.kind is Kind.ICON:
        return _icon(mark.text)
    assert mark.svg is not None
    drawing, notes = load_artwork(mark.svg)
    return Artwork(drawing, tuple(f"{mark.svg.name}: {note}" for note in notes))


def load_artwork(path: Path) -> Artwork:
    """Return the drawing in an SVG or bitmap file, whatever the ending of its name.

    The file is read on each call, as it may have changed.
    """
    remedy = "Give the path of an SVG, PNG or JPEG file"
    data = read_limited(path, MAX_ARTWORK_MB, "artwork", remedy, "faces")
    try:
        return _trace_file(data)
    except Unusable as refusal:
        cause, remedy = refusal.args
    raise BadInput(f"cannot engrave {quoted(path)}: {cause}", remedy, "faces", code="bad-artwork")


@cache
def _icon(name: str) -> Artwork:
    (glyph,), _ = icon_font().shaped(icon_character(name))
    return Artwork(_centred(glyph.drawing), ())


@lru_cache(maxsize=32)
def _trace_file(data: bytes) -> Artwork:
    from dicegen.outlines.artwork.tracing import trace_outlines

    source = open_source(data)
    picture = crop_to_subject(source)
    ink, notes = engraved_coverage(picture)
    drawing, left_out = trace_outlines(ink, source.lossy)
    notes += left_out
    if picture.background[3] and picture.background.min() < 230:
        colour = "#{:02x}{:02x}{:02x}".format(*picture.background)
        notes.append(f"the colour of its page, {colour}, is taken as background and not engraved")
    if picture.backdrop:
        notes.append("it has no plain background, so check in the picture what is engraved")
    if picture.size < _FEW_PIXELS:
        notes.append(
            f"it is only {picture.size} pixels across, so a larger picture would be sharper"
        )
    return Artwork(_centred(drawing), (*source.notes, *picture.notes, *notes))


def open_source(data: bytes) -> Source:
    """Return the bitmap or the SVG in a file. Their libraries load only when artwork is used."""
    from dicegen.outlines.artwork.bitmap import BITMAP_SIGNATURES, Bitmap
    from dicegen.outlines.artwork.svg import Svg

    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise Unusable(f"it is {kind}", "Export it as an SVG or a PNG")
    return Bitmap(data) if data.startswith(BITMAP_SIGNATURES) else Svg(data)


def _centred(drawing: Drawing) -> Drawing:
    """Return the drawing centred on the origin, and scaled to be 1 across."""
    points = np.vstack(flatten(drawing, 1e-5))
    low, high = points.min(axis=0), points.max(axis=0)
    scale = 1 / float((high - low).max())
    return transform_drawing(drawing, -scale * (low + high) / 2, scale)
