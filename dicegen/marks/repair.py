"""A drawing with its thin strokes thickened and its narrow gaps widened, and nothing lost."""

from contextlib import suppress

import numpy as np
from manifold3d import CrossSection

from dicegen.marks.bending import Sampled
from dicegen.marks.crowding import spread_where_there_is_room
from dicegen.marks.measure import Widths, least_of, narrows, widths
from dicegen.marks.outline import Drawing, Region, flattened
from dicegen.marks.rings import crossing_sides
from dicegen.marks.spreading import spread
from dicegen.shapes import polygons

# What is aimed at, over what is needed: the springs give a little, and so do the fitted curves.
_MARGIN = 1.07
_TOUCH_UP_MARGIN = 1.09
_TOUCH_UPS = 2
# These are in widths.
_SPACING = 0.6
_TOUCH_UP_SPACING = 0.42
_SAMPLING_TOLERANCE = 1 / 35
_CURVE_TOLERANCE = 1 / 70
_FARTHEST_TOUCH_UP = 0.25
_BLUNT = 0.3
_MEASURED = 1.2
# A little stricter than the measure, whose verdict on a tip varies with the chords of the mesh.
_DETAIL = 2.88
# In the drawing's units: a loop with less area than a square of this side is dust, not an eye.
_DUST = 0.011


def repaired(drawing: Drawing, stroke: float, gap: float) -> tuple[Drawing, Widths]:
    """Every part and every hole is kept. Where there is no room for the widths, it has less.

    The widths that come with it are true where they are small, and else a lower bound.
    """
    least = min(stroke, gap)
    drawing = _dusted(drawing, least)
    result, found = _widened(drawing, stroke, gap)
    if _is_in_order(result, _CURVE_TOLERANCE * least):
        return result, found
    return drawing, widths(flattened(drawing, _CURVE_TOLERANCE * least), least).at_most(least)


def _is_in_order(drawing: Drawing, tolerance: float) -> bool:
    """Whether each loop still bounds what it did: a small one can jump across a wall."""
    loops = flattened(drawing, tolerance)
    filled = CrossSection(loops)
    missing = abs(filled.area() - sum(map(polygons.area, loops)))
    counts = len(filled.decompose()), filled.num_contour()
    return counts == (len(drawing), len(loops)) and bool(missing < 1e-6)


def _widened(drawing: Drawing, stroke: float, gap: float) -> tuple[Drawing, Widths]:
    wanted = np.array([stroke, gap])
    least, most = min(stroke, gap), max(stroke, gap)
    sampled = _sampled(drawing, least)
    points, in_full = spread_where_there_is_room(sampled.rings, wanted * _MARGIN, _SPACING * least)
    if not in_full:
        drawing = sampled.through(points, _CURVE_TOLERANCE * least)
        got = widths(flattened(drawing, _CURVE_TOLERANCE * least), _MEASURED * most)
        return drawing, got.at_most(_MEASURED * most)
    for touch_ups_left in range(_TOUCH_UPS, -1, -1):
        drawing = sampled.through(points, _CURVE_TOLERANCE * least)
        places = narrows(flattened(drawing, _CURVE_TOLERANCE * least), _MEASURED * most, _DETAIL)
        flaws = np.concatenate(
            [
                found.middles[found.widths < 0.99 * (stroke if found.kind == "stroke" else gap)]
                for found in places
            ]
        )
        if not len(flaws) or not touch_ups_left:
            break
        if least_of(places).narrowest < least / 2:
            drawing = _blunted(drawing, _BLUNT * least)
        spacing = _TOUCH_UP_SPACING * least
        sampled = Sampled.of(drawing, spacing, _CURVE_TOLERANCE * least)
        near = np.abs(sampled.rings.points[:, None] - flaws).min(axis=1) < most
        aims = np.outer(np.where(near, _TOUCH_UP_MARGIN, 1.04), wanted)
        points = spread(sampled.rings, aims, spacing, _FARTHEST_TOUCH_UP * most, near).points
    return drawing, least_of(places).at_most(_MEASURED * most)


def _sampled(drawing: Drawing, width: float) -> Sampled:
    """More finely, if chords would cross a hairline."""
    sampled = Sampled.of(drawing, _SPACING * width, _SAMPLING_TOLERANCE * width)
    if len(crossing_sides(sampled.rings)):
        return Sampled.of(drawing, _SPACING * width, _SAMPLING_TOLERANCE * width / 6)
    return sampled


def _blunted(drawing: Drawing, width: float) -> Drawing:
    """With the tips of slits filled in and those of spikes cut off, if nothing joins or parts."""
    from dicegen.marks import areas

    area = areas.area_of(drawing)
    blunt = areas.grown(areas.grown(areas.closed(area, width), -width / 2), width / 2)
    with suppress(areas.TooIntricate):
        if areas.topology(blunt) == areas.topology(area):
            return areas.drawing_of(blunt)
    return drawing


def _dusted(drawing: Drawing, width: float) -> Drawing:
    """Without the specks and pinholes that tracing and rough fonts leave."""
    side = min(_DUST, width / 4)
    large = iter([abs(polygons.area(loop)) > side**2 for loop in flattened(drawing, side / 10)])
    regions = []
    for region in drawing:
        kept = next(large)
        holes = tuple(hole for hole in region.holes if next(large))
        if kept:
            regions.append(Region(region.outer, holes))
    return tuple(regions) or drawing
