"""An SVG file as a drawing to engrave."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dicegen.core.errors import BadInput, quoted
from dicegen.marks import areas
from dicegen.marks.files import read_limited
from dicegen.marks.outline import Drawing
from dicegen.marks.svg.document import MAX_SVG_MB, SIMPLIFY, Unusable, parsed
from dicegen.marks.svg.painting import engraved_area
from dicegen.marks.svg.scene import Scene


class Artwork(NamedTuple):
    """The drawing is centred on the origin, and 1 across at its widest."""

    drawing: Drawing
    notes: tuple[str, ...]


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
