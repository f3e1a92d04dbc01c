"""An SVG file as a drawing to engrave."""

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dicegen.core.errors import BadInput, quoted
from dicegen.core.mark import Kind, Mark
from dicegen.marks import areas
from dicegen.marks.files import read_limited
from dicegen.marks.fonts import icon_font
from dicegen.marks.icons import icon_character
from dicegen.marks.outline import Drawing, bounds, placed
from dicegen.marks.svg.document import MAX_SVG_MB, SIMPLIFY, Unusable, parsed
from dicegen.marks.svg.painting import engraved_area
from dicegen.marks.svg.scene import Scene


class Artwork(NamedTuple):
    """The drawing is centred on the origin, and 1 across at its widest."""

    drawing: Drawing
    notes: tuple[str, ...]


def artwork_of(mark: Mark) -> Artwork:
    """The drawing of an icon or of a file, and notes that name the file."""
    if mark.kind is Kind.ICON:
        return _icon(mark.text)
    assert mark.svg is not None
    drawing, notes = load_artwork(mark.svg)
    return Artwork(drawing, tuple(f"{mark.svg.name}: {note}" for note in notes))


@cache
def _icon(name: str) -> Artwork:
    (glyph,), _ = icon_font().shaped(icon_character(name))
    low, high = bounds(glyph.drawing)
    scale = 1 / float((high - low).max())
    return Artwork(placed(glyph.drawing, -scale * (low + high) / 2, scale), ())


def load_artwork(path: Path) -> Artwork:
    """The file is read afresh, as it may change."""
    data = read_limited(path, MAX_SVG_MB, "artwork", "Give the path of an SVG file", "faces")
    try:
        return _artwork(data)
    except Unusable as refusal:
        cause, remedy = refusal.args
    except areas.TooIntricate as refusal:
        cause, remedy = str(refusal), SIMPLIFY
    raise BadInput(f"cannot engrave {quoted(path)}: {cause}", remedy, "faces", code="bad-artwork")


@lru_cache(maxsize=32)
def _artwork(data: bytes) -> Artwork:
    # Absurd transforms may overflow, which is caught before anything is painted.
    with np.errstate(all="ignore"):
        scene = Scene(parsed(data))
        area, notes = engraved_area(scene)
    drawing = areas.drawing_of(areas.welded(area))
    if not drawing:
        raise Unusable("its lines have almost no width", "Give them a wider stroke")
    return Artwork(drawing, (*scene.notes, *notes))
