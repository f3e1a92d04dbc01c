"""One face of a die, seen square on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from dicegen.cad.blueprint import Part
from dicegen.core.colours import rgb
from dicegen.marks.outline import flattened
from dicegen.shapes import polygons
from dicegen.shapes.arrays import Floats, turn
from dicegen.shapes.solid import Spot

_OVERSAMPLING = 3


@dataclass(frozen=True, eq=False)
class FaceView:
    """In mm, y upward: the sharp face, what is left flat, and the marks, largest loop first."""

    outline: Floats
    flat: Floats
    marks: list[Floats]


def face_view(part: Part, spot: Spot, degrees: float = 0.0) -> FaceView:
    """The spot's flat, turned so that a mark set at `degrees` stands upright."""
    assert part.body is not None
    x, y = turn(degrees) @ spot.upward
    axes = np.array([[y, x], [-x, y]])
    loops = flattened((p.outline for p in part.pockets if p.flat == spot.flat), 0.01)
    loops.sort(key=lambda loop: -abs(polygons.area(loop)))
    outlines = part.body.form.outline(spot.flat), part.body.flat_outline(spot.flat)
    return FaceView(outlines[0] @ axes, outlines[1] @ axes, [loop @ axes for loop in loops])


def face_tiles(
    views: Sequence[FaceView], pixels: int, colours: tuple[str, ...], background: str
) -> list[Image.Image]:
    """The faces at one scale. A long face is cropped rather than let its mark be too small."""
    inked = [np.vstack(view.marks) for view in views if view.marks]
    whole = max(float(np.ptp(view.outline, axis=0).max()) for view in views)
    span = min(whole, 2.6 * max((float(np.ptp(ink, axis=0).max()) for ink in inked), default=whole))
    side = pixels * _OVERSAMPLING
    tiles = []
    for view in views:
        around = np.vstack(view.marks) if view.marks and span < whole else view.outline
        middle = (around.min(axis=0) + around.max(axis=0)) / 2
        tile = Image.new("RGB", (side, side), background)
        edge = "#" + bytes(round(0.72 * part) for part in rgb(colours[0])).hex()
        layers = [(view.outline, edge), (view.flat, colours[0])]
        layers += [(loop, colours[polygons.area(loop) > 0]) for loop in view.marks]
        for polygon, colour in layers:
            points = (polygon - middle) * [1, -1] * (side - 2) / span + side / 2
            ImageDraw.Draw(tile).polygon(points.ravel().tolist(), fill=colour)
        tiles.append(tile.reduce(_OVERSAMPLING))
    return tiles
