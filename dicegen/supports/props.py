"""The solids that supports are made of, in the file's coordinates and in millimetres.

A prop is a wall or a post that rises from the raft to a knee, and a thinner head from there to
the die. Heads rise at 45 degrees or more, so no prop has an island of its own.
"""

import numpy as np
from manifold3d import Manifold

from dicegen.shapes.arrays import Floats, cross, frames, ring, unit
from dicegen.shapes.forms import Polyhedron

RAFT_THICKNESS = 1.0
# A pin only has to meet the face. This is less than a mesh's chords already cut away.
PIN_DEPTH = 0.005
_REACH = 1.6
_UP = np.array([0.0, 0.0, 1.0])
_SQUARE = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])


def knee(outward: Floats) -> Floats:
    """The way from where a prop meets the die to its knee."""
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
    return Polyhedron.from_planes(np.vstack([slope, -_UP, _UP]), limits).vertices


def swollen(points: Floats, margin: float) -> Floats:
    return _around(points, margin * np.vstack([np.eye(3), -np.eye(3)]))


def convex(points: Floats) -> Polyhedron:
    """The convex hull, with triangles that share a plane as one flat."""
    hull = Manifold.hull_points(np.ascontiguousarray(points)).to_mesh64()
    vertices, triangles = np.array(hull.vert_properties), np.array(hull.tri_verts, dtype=np.intp)
    a, b, c = vertices[triangles].transpose(1, 0, 2)
    doubled = cross(b - a, c - a)
    largest = np.argsort(-(doubled**2).sum(axis=1), kind="stable")
    normals, offsets, faces = [], [], list[set[int]]()
    for triangle in largest.tolist():
        if not any(face >= set(triangles[triangle].tolist()) for face in faces):
            normals.append(unit(doubled[triangle]))
            offsets.append(a[triangle] @ normals[-1])
            within = np.abs(vertices @ normals[-1] - offsets[-1]) < 1e-9
            faces.append(set(np.flatnonzero(within).tolist()))
    loops = []
    for face, frame in zip(faces, frames(np.array(normals)), strict=True):
        corners = np.array(sorted(face))
        x, y = frame[:2] @ (vertices[corners] - vertices[corners].mean(axis=0)).T
        loops.append(corners[np.argsort(np.arctan2(y, x))])
    return Polyhedron(np.array(normals), np.array(offsets), vertices, tuple(loops))


def _around(centres: Floats, outline: Floats) -> Floats:
    return (centres[:, None] + outline).reshape(-1, 3)


def _feet(points: Floats) -> Floats:
    return points * [1, 1, 0] + RAFT_THICKNESS / 2 * _UP
