"""Finding and removing tiny crossings of curves, which a mesh hides but which spoil a STEP file."""

from functools import lru_cache

import numpy as np

from dicegen.outlines.contours import Contour, bernstein, split_cubic
from dicegen.outlines.curve_fitting import line_between
from dicegen.outlines.polygon_proximity import Rings, crossing_sides
from dicegen.solids.vectors import Booleans

# Close together at the ends, where a handle can hook a curve across its neighbour.
_SHARES = bernstein(np.array([0, 0.002, 0.04, 0.2, 0.5, 0.8, 0.96, 0.998]))
_HALVINGS = 4


# Cached, because a glyph is checked when it is repaired, and again on every face that shows it.
@lru_cache(maxsize=256)
def crossing_segments(contours: tuple[Contour, ...]) -> list[Booleans]:
    """Return, for each contour, which segments cross; or an empty list if none does."""
    rings = Rings.of([(each.control_points @ _SHARES.T).ravel() for each in contours])
    if not len(sides := crossing_sides(rings)):
        return []
    crossed = np.zeros(len(rings.points) // len(_SHARES), dtype=bool)
    crossed[sides // len(_SHARES)] = True
    return np.split(crossed, np.cumsum([len(each.segments) for each in contours])[:-1])


def remove_crossings(contours: list[Contour], tolerance: float) -> list[Contour]:
    """Return the contours with crossing curves halved until nearly straight, then made straight."""
    for _ in range(_HALVINGS):
        if not (crossed := crossing_segments(tuple(contours))):
            break
        contours = [
            _split_crossed(*each, tolerance) for each in zip(contours, crossed, strict=True)
        ]
    return contours


def _split_crossed(contour: Contour, crossed: Booleans, tolerance: float) -> Contour:
    if not crossed.any():
        return contour
    segments, flags = [], []
    for curve, straight, crosses in zip(contour.segments, contour.straight, crossed, strict=True):
        if straight or not crosses:
            segments.append(curve)
            flags.append(straight)
            continue
        for half in split_cubic(curve):
            line = line_between(half[0], half[3])
            flat = np.abs(half - line).max() < 4 * tolerance
            segments.append(line if flat else half)
            flags.append(flat)
    return Contour(np.array(segments), np.array(flags))
