"""How far a repair can go in each part of a drawing before it becomes another drawing."""

import numpy as np

from dicegen.marks.rings import Neighbours, Points, Rings
from dicegen.marks.spreading import spread
from dicegen.shapes.arrays import Floats

# In widths: the radius in which crowding is measured, and the most that a point may move.
_NEIGHBOURHOOD = 2.5
_FARTHEST, _FARTHEST_EASED = 0.9, 0.55
# In widths: outlines that lie closer on average cannot be parted in full, or hardly at all.
_CROWDED, _HOPELESS = 0.5, 0.25
# Where a repair reaches less than this share of its aim, it aims lower and starts again.
_STUCK = 0.83
_EASING = 0.7
_ATTEMPTS = 3
# An eased repair aims at no more than so many times its own median, to keep the strokes even,
# and than so many times the diameter of a dot or a hole.
_MOST_UNEVEN = 1.25
_MOST_SWELLING = 1.3
# In the drawing's units: how far whole strokes may move, on average.
_MOST_DRIFT, _MOST_DRIFT_EASED = 0.045, 0.018
# A hairline inside a stem that gains this area becomes a counter, and makes a 1 read as a 0.
_NEW_COUNTER = 0.022


def spread_where_there_is_room(rings: Rings, wanted: Floats, spacing: float) -> tuple[Points, bool]:
    """The moved points, and whether they aim at the `wanted` stroke and gap everywhere.

    A drawing that cannot have them will be reported anyway, so its likeness comes first.
    """
    most, lengths = wanted.max(), np.abs(rings.sides)
    lengths = (lengths + lengths[rings.previous]) / 2
    around = Neighbours.of(rings.points, _NEIGHBOURHOOD * most)
    # How far apart the outlines round each point would be if they were evenly spread.
    room = np.pi * (_NEIGHBOURHOOD * most) ** 2 / 2 / around.sum(lengths) / wanted.mean()
    diameters = np.bincount(rings.owner, lengths)[rings.owner] / np.pi
    in_full, hopeless = bool(room.min() >= _CROWDED), room.min() < _HOPELESS
    eased = np.minimum(_EASING * room, _MOST_SWELLING * diameters / most)
    eased = np.minimum(eased, _HOPELESS if hopeless else min(_MOST_UNEVEN * np.median(eased), 1))
    shares = np.ones(len(room)) if in_full else eased
    for attempts_left in reversed(range(1 if hopeless else _ATTEMPTS)):
        farthest = (_FARTHEST if in_full else _FARTHEST_EASED * shares.max()) * most
        found = spread(rings, np.outer(shares, wanted), spacing, farthest)
        if not attempts_left:
            break
        stuck = found.reached.min(axis=1) < _STUCK
        drift = _drift(rings, found.points, lengths, most)
        limit = _MOST_DRIFT if in_full else _MOST_DRIFT_EASED
        distorted = drift > limit or (
            drift > _MOST_DRIFT_EASED and _opens_an_inline(rings, found.points)
        )
        if not (distorted or stuck.any()):
            break
        near = 1.0 if distorted else np.minimum(2 * around.sum(1.0 * stuck), 1)
        shares, in_full = np.minimum(shares * (1 - (1 - _EASING) * near), eased), False
    return found.points, in_full


def _drift(rings: Rings, points: Points, lengths: Floats, width: float) -> float:
    """How far strokes have moved on average. The two sides of a thickened one cancel out."""
    moves = (points - rings.points) * lengths
    if (bound := np.abs(moves).sum() / lengths.sum()) < _MOST_DRIFT_EASED:
        return float(bound)
    around = Neighbours.of(rings.points, width)
    drift = np.hypot(around.sum(moves.real), around.sum(moves.imag)) / around.sum(lengths)
    return float(drift @ lengths / lengths.sum())


def _opens_an_inline(rings: Rings, points: Points) -> bool:
    """A mouth opens into the ink round it, but an inline pushes the whole stem apart."""
    before, after = rings.areas, rings._replace(points=points).areas
    opened = (before < 0) & (after < np.minimum(2 * before, before - _NEW_COUNTER))
    return bool(0 < (before - after)[opened].sum() < 2 * (after - before)[before > 0].sum())
