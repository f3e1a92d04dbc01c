"""Which face a filament printer should start on, and what overhangs then."""

from collections.abc import Sequence

import numpy as np

from dicegen.cad.blueprint import CHORD_TOLERANCE, Part
from dicegen.marks.outline import flattened
from dicegen.shapes import polygons
from dicegen.shapes.forms import Ball, Form

# In degrees from the vertical. A d20 on a face has 48.
STEEPEST_UNSUPPORTED = 50.0


def best_bed_flat(part: Part, flats: Sequence[int]) -> int:
    """Of these flats, the one that can do without supports and whose marks suffer least.

    The middle of a 0 is a speck on the first layer, which may not stick; and the floor of every
    mark is a bridge. So the fewest specks win, and then the least engraved area.
    """
    assert part.body is not None
    form, pockets = part.body.form, part.pockets_by_flat()

    def cost(flat: int) -> tuple[bool, int, float]:
        outlines = [pocket.outline for pocket in pockets.get(flat, [])]
        area = sum(map(polygons.area, flattened(outlines, CHORD_TOLERANCE)))
        specks = sum(len(outline.holes) for outline in outlines)
        return overhang(form, flat) > STEEPEST_UNSUPPORTED, specks, round(area, 2)

    return min(flats, key=cost)


def overhang(form: Form, flat: int) -> float:
    """The steepest overhang, in degrees from the vertical, of a form that lies on a flat."""
    downward = np.delete(form.normals @ form.normals[flat], flat).max(initial=0.0)
    if isinstance(form, Ball):
        downward = form.offsets[flat] / form.radius
    return float(np.degrees(np.arcsin(min(downward, 1.0))))
