"""A drawing with its thin strokes thickened and its narrow gaps widened, and nothing lost."""

import numpy as np

from dicegen.marks.bending import Sampled
from dicegen.marks.figure import Figure
from dicegen.marks.outline import Drawing, Region, flattened
from dicegen.marks.rings import Rings, sum_nearby
from dicegen.marks.spreading import spread
from dicegen.shapes import polygons
from dicegen.shapes.arrays import Floats

# What is aimed at, over what is needed: the springs give a little, and so do the fitted curves.
_MARGIN = 1.05
# These are in widths.
_SPACING = 0.6
_SAMPLING_TOLERANCE = 1 / 35
_CURVE_TOLERANCE = 1 / 70
_FARTHEST = 0.9
_FARTHEST_TOUCH_UP = 0.25
_NEIGHBOURHOOD = 2.5
# Where outlines lie closer than this on average, there is no room to part them.
_CROWDED = 0.5
# Where a repair reaches less than this share of its aim, it aims lower and starts again.
_STUCK = 0.8
_EASING = 0.75
_ATTEMPTS = 3
_TOUCH_UPS = 2
# In a drawing that stays too fine anyway, a dot or a hole grows to at most so many times its size.
_MOST_SWELLING = 1.6
# In the drawing's units: a loop with less area than a square of this side is dust, not an eye.
_DUST = 0.011


def repaired(drawing: Drawing, stroke: float, gap: float) -> Figure:
    """Every part and every hole is kept. Where there is no room for the widths, it has less."""
    least, most = min(stroke, gap), max(stroke, gap)
    sampled = Sampled.of(_dusted(drawing, least), _SPACING * least, _SAMPLING_TOLERANCE * least)
    rings, full = sampled.rings, np.array([stroke, gap]) * _MARGIN
    room = _pitch(rings, _NEIGHBOURHOOD * most) / full.mean()
    shares, stuck = np.ones(len(room)), room < _CROWDED
    for _ in range(_ATTEMPTS):
        if stuck.any():
            near = np.minimum(2 * sum_nearby(rings.points, 1.0 * stuck, _NEIGHBOURHOOD * most), 1)
            shares += near * (_EASING * np.minimum(shares, room) - shares)
            shares = np.minimum(shares, _MOST_SWELLING * _diameters(rings) / most)
        found = spread(rings, np.outer(shares, full), _SPACING * least, _FARTHEST * most)
        if not (stuck := found.reached.min(axis=1) < _STUCK).any():
            break
    bent = sampled.through(found.points, _CURVE_TOLERANCE * least)
    figure = Figure.of(bent)
    for _ in range(_TOUCH_UPS if shares.min() == 1 else 0):
        if figure.widths.stroke >= 0.98 * stroke and figure.widths.gap >= 0.98 * gap:
            break
        spacing = 0.7 * _SPACING * least
        sampled = Sampled.of(bent, spacing, _SAMPLING_TOLERANCE * least / 2)
        wanted = np.tile(full, (len(sampled.rings.points), 1))
        found = spread(sampled.rings, wanted, spacing, _FARTHEST_TOUCH_UP * most)
        bent = sampled.through(found.points, _CURVE_TOLERANCE * least)
        figure = Figure.of(bent)
    return figure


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


def _pitch(rings: Rings, reach: float) -> Floats:
    """Round each point, how far apart the outlines would be if they were spread evenly."""
    lengths = np.abs(rings.sides)
    nearby = sum_nearby(rings.points, (lengths + lengths[rings.previous]) / 2, reach)
    return np.pi * reach**2 / 2 / nearby


def _diameters(rings: Rings) -> Floats:
    """For each point, that of a circle as long as its ring."""
    return np.bincount(rings.owner, np.abs(rings.sides))[rings.owner] / np.pi
