"""A drawing with its thin strokes thickened and its narrow gaps widened, and nothing lost."""

import numpy as np

from dicegen.marks.bending import Sampled
from dicegen.marks.measure import Widths, least_of, narrows
from dicegen.marks.outline import Drawing, Region, flattened
from dicegen.marks.rings import Neighbours, Points, Rings, crossing_sides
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
_HOPELESS = 0.25
# Where a repair reaches less than this share of its aim, it aims lower and starts again.
_STUCK = 0.8
_EASING = 0.7
_EASED = 0.7
_FARTHEST_EASED = 0.55
_MOST_DRIFT_EASED = 0.018
_ATTEMPTS = 3
_TOUCH_UPS = 2
# A little stricter than the measure, whose verdict on a tip varies with the chords of the mesh.
_DETAIL = 2.88
# In the drawing's units: if strokes move further than this on average, it is another drawing.
_MOST_DRIFT = 0.04
# In a drawing that stays too fine anyway, a dot or a hole grows to at most so many times its size.
_MOST_SWELLING = 1.3
# In the drawing's units: a loop with less area than a square of this side is dust, not an eye.
_DUST = 0.011


def repaired(drawing: Drawing, stroke: float, gap: float) -> tuple[Drawing, Widths]:
    """Every part and every hole is kept. Where there is no room for the widths, it has less.

    The widths that come with it are true where they are small, and else a lower bound.
    """
    wanted = np.array([stroke, gap])
    least, most = min(stroke, gap), max(stroke, gap)
    sampled = _sampled(_dusted(drawing, least), least)
    points, in_full = _spread_where_there_is_room(sampled.rings, wanted * _MARGIN)
    for touch_ups_left in range(_TOUCH_UPS if in_full else 0, -1, -1):
        drawing = sampled.through(points, _CURVE_TOLERANCE * least)
        places = narrows(flattened(drawing, _CURVE_TOLERANCE * least), 1.2 * most, _DETAIL)
        flaws = np.concatenate(
            [
                found.middles[found.widths < 0.99 * (stroke if found.kind == "stroke" else gap)]
                for found in places
            ]
        )
        if not len(flaws) or not touch_ups_left:
            break
        spacing = 0.7 * _SPACING * least
        sampled = Sampled.of(drawing, spacing, _CURVE_TOLERANCE * least)
        near = np.abs(sampled.rings.points[:, None] - flaws).min(axis=1) < most
        aims = np.outer(np.where(near, _MARGIN + 0.02, 1.0), wanted)
        points = spread(sampled.rings, aims, spacing, _FARTHEST_TOUCH_UP * most, near).points
    got = least_of(places)
    return drawing, Widths(min(got.stroke, 1.2 * most), min(got.gap, 1.2 * most))


def _sampled(drawing: Drawing, width: float) -> Sampled:
    """More finely, if chords would cross a hairline."""
    sampled = Sampled.of(drawing, _SPACING * width, _SAMPLING_TOLERANCE * width)
    if len(crossing_sides(sampled.rings)):
        return Sampled.of(drawing, _SPACING * width, _SAMPLING_TOLERANCE * width / 6)
    return sampled


def _spread_where_there_is_room(rings: Rings, wanted: Floats) -> tuple[Points, bool]:
    """The moved points, and whether they aim at the full widths everywhere."""
    spacing, most = _SPACING * wanted.min(), wanted.max()
    lengths = np.abs(rings.sides)
    lengths = (lengths + lengths[rings.previous]) / 2
    around = Neighbours.of(rings.points, _NEIGHBOURHOOD * most)
    # How far apart the outlines round each point would be if they were evenly spread.
    room = np.pi * (_NEIGHBOURHOOD * most) ** 2 / 2 / around.sum(lengths) / wanted.mean()
    diameters = np.bincount(rings.owner, lengths)[rings.owner] / np.pi
    hopeless = room.min() < _HOPELESS
    eased = np.minimum(_EASED * room, _MOST_SWELLING * diameters / most)
    eased = np.minimum(eased, _HOPELESS if hopeless else 1.0)
    in_full = room.min() >= _CROWDED
    shares = np.ones(len(room)) if in_full else eased
    for attempts_left in reversed(range(1 if hopeless else _ATTEMPTS)):
        farthest = (_FARTHEST if in_full else _FARTHEST_EASED * shares.max()) * most
        found = spread(rings, np.outer(shares, wanted), spacing, farthest)
        stuck = found.reached.min(axis=1) < _STUCK
        drift = _drift(rings, found.points, lengths, most) @ lengths / lengths.sum()
        drifts = drift > (_MOST_DRIFT if in_full else _MOST_DRIFT_EASED)
        if not attempts_left or not (drifts or stuck.any()):
            break
        near = np.minimum(2 * around.sum(1.0 * stuck), 1)
        shares = np.minimum(shares * (1 - (1 - _EASING) * np.maximum(near, drifts)), eased)
        in_full = False
    return found.points, in_full


def _drift(rings: Rings, points: Points, lengths: Floats, width: float) -> Floats:
    """How far the strokes themselves have moved. The two sides of a thickened one cancel out."""
    around, moves = Neighbours.of(rings.points, width), (points - rings.points) * lengths
    return np.hypot(around.sum(moves.real), around.sum(moves.imag)) / around.sum(lengths)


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
