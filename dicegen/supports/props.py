"""The solids that supports are made of, in the file's coordinates and in millimetres.

A prop is a wall or a post that rises from the raft to a knee, and a thinner head from there to
the die. Heads rise at 45 degrees or more, so no prop has an island of its own.
"""

import numpy as np

from dicegen.cad.hulls import enclosed
from dicegen.shapes.arrays import Floats, cross, frames, ring, unit

RAFT_THICKNESS = 1.0
# A pin only has to meet the face. This is less than a mesh's chords already cut away.
PIN_DEPTH = 0.005
_REACH = 1.6
_UP = np.array([0.0, 0.0, 1.0])
_SQUARE = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])


def knee(outward: Floats) -> Floats:
    """The vector from where a prop meets the die to its knee."""
    return _REACH * unit(outward - _UP)


def fin(start: Floats, end: Floats, outward: Floats, width: float, depth: float) -> list[Floats]:
    """The corners of the two convex pieces of a fin whose tip is `depth` inside an edge."""
    ends, along = np.array([start, end]), unit(end - start)
    across = cross(along, outward)
    level = unit(across * [1, 1, 0])
    axes = np.array([level, cross(_UP, level)])
    knees = ends + knee(outward)
    tip = [ends - depth * outward + side * width / 2 * across for side in (1, -1)]
    neck = _around(knees - 0.15 * _UP, 0.33 * _SQUARE @ axes)
    top, base = _around(knees, 0.4 * _SQUARE @ axes), _around(_feet(knees), 0.6 * _SQUARE @ axes)
    return [np.vstack([*tip, neck]), np.vstack([top, base])]


def pin(contact: Floats, outward: Floats, radius: float, depth: float) -> list[Floats]:
    """The same for a post whose tip covers a point of a surface."""
    hexagon = np.column_stack([ring(6, 0.2), np.zeros(6)])
    bend = (contact + knee(outward))[None]
    # Few sides, as each one that meets a mark's curved wall is slow to make exact.
    diamond = ring(4) @ frames(outward)[:2]
    tip = contact - depth * outward + radius * diamond
    neck = _around(bend - 0.45 * _UP, (radius + 0.15) * diamond)
    top = _around(bend, (radius + 0.25) * hexagon)
    base = _around(_feet(bend), (radius + 0.5) * hexagon)
    return [np.vstack([tip, neck]), np.vstack([top, base])]


def raft(pieces: list[Floats]) -> Floats:
    """A slab under all the props. Its edge is undercut, so that a scraper can lift it."""
    points = np.vstack(pieces)[:, :2]
    directions = ring(12)
    reaches = (directions @ points.T).max(axis=1) + 1.5
    slope = np.column_stack([directions, np.full(12, -0.7)])
    limits = np.concatenate([reaches, [0, RAFT_THICKNESS]])
    middle = np.array([*points.mean(axis=0), RAFT_THICKNESS / 2])
    return enclosed(np.vstack([slope, -_UP, _UP]), limits, middle).vertices


def _around(centres: Floats, outline: Floats) -> Floats:
    return (centres[:, None] + outline).reshape(-1, 3)


def _feet(points: Floats) -> Floats:
    return points * [1, 1, 0] + RAFT_THICKNESS / 2 * _UP
