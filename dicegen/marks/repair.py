"""A drawing with its thin strokes thickened and its narrow gaps widened, and nothing lost."""

import numpy as np

from dicegen.marks.bending import Sampled
from dicegen.marks.measure import Widths, widths
from dicegen.marks.outline import Drawing, flattened
from dicegen.marks.rings import Rings, sum_nearby
from dicegen.marks.spreading import spread
from dicegen.shapes.arrays import Floats

# What is aimed at, over what is needed: fitting curves, and meshing them, each take a little.
_MARGIN = 1.08
# These are in widths.
_SPACING = 0.6
_SAMPLING_TOLERANCE = 1 / 35
_CURVE_TOLERANCE = 1 / 70
_FARTHEST = 0.9
_NEIGHBOURHOOD = 2.5
# Where outlines lie closer than this on average, there is no room to part them.
_CROWDED = 0.5
_EASINGS = 3


def repaired(drawing: Drawing, stroke: float, gap: float) -> Drawing:
    least, most = min(stroke, gap), max(stroke, gap)
    sampled = Sampled.of(drawing, _SPACING * least, _SAMPLING_TOLERANCE * least)
    rings, full = sampled.rings, np.array([stroke, gap]) * _MARGIN
    room = _pitch(rings, _NEIGHBOURHOOD * most) / full.mean()
    shares, stuck = np.ones(len(room)), room < _CROWDED
    for _ in range(_EASINGS):
        if stuck.any():
            near = np.minimum(2 * sum_nearby(rings.points, 1.0 * stuck, _NEIGHBOURHOOD * most), 1)
            shares += near * (0.75 * np.minimum(shares, room) - shares)
        found = spread(rings, np.outer(shares, full), _SPACING * least, _FARTHEST * most)
        if not (stuck := found.reached.min(axis=1) < 0.8).any():
            break
    bent = sampled.through(found.points, _CURVE_TOLERANCE * least)
    for _ in range(2 if shares.min() == 1 else 0):
        got = widths(flattened(bent, least / 62))
        if got.stroke >= 1.01 * stroke and got.gap >= 1.01 * gap:
            break
        sampled = Sampled.of(bent, 0.7 * _SPACING * least, _SAMPLING_TOLERANCE * least / 2)
        wanted = np.tile(full, (len(sampled.rings.points), 1))
        found = spread(sampled.rings, wanted, 0.7 * _SPACING * least, 0.25 * most)
        bent = sampled.through(found.points, _CURVE_TOLERANCE * least)
    return bent


def _pitch(rings: Rings, reach: float) -> Floats:
    """Round each point, how far apart the outlines would be if they were spread evenly."""
    lengths = np.abs(rings.sides)
    nearby = sum_nearby(rings.points, (lengths + lengths[rings.previous]) / 2, reach)
    return np.pi * reach**2 / 2 / nearby
