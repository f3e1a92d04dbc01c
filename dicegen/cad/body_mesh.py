"""The unmarked body as a mesh: the hull of points on its exact surface."""

from functools import lru_cache

import numpy as np
from manifold3d import Manifold

from dicegen.cad.blueprint import CHORD_TOLERANCE
from dicegen.cad.mesh import Mesh
from dicegen.shapes.arrays import Floats, ring, spiral, unit
from dicegen.shapes.body import Body, Edge
from dicegen.shapes.forms import Ball, Polyhedron


@lru_cache(maxsize=2)
def body_mesh(body: Body) -> Mesh:
    """Every tangent point is a vertex, so the flats lie exactly in their planes."""
    form = body.form
    # Chords cut volume away: a small die needs finer ones to keep within 0.1% of its STEP.
    width = 2 * float(form.offsets.min())
    if not isinstance(form, Polyhedron):
        points = _curved_points(body, min(CHORD_TOLERANCE, 1.3e-4 * form.radius * 2))
    elif body.edge is Edge.ROUND:
        points = _rounded_points(
            body, min(CHORD_TOLERANCE, 2e-4 * width, 1e-3 * width**2 / (12 * body.radius))
        )
    else:
        points = body.faceted.vertices
    hull = Manifold.hull_points(np.ascontiguousarray(points)).to_mesh64()
    return Mesh.plain(np.array(hull.vert_properties), np.array(hull.tri_verts, dtype=np.intp))


def chord_angle(radius: float, tolerance: float) -> float:
    """The widest arc whose chord stays within the tolerance."""
    return min(2 * float(np.arccos(max(1 - tolerance / radius, 0))), 0.4)


def _sphere_directions(step: float) -> Floats:
    """Dense enough that no triangle between them sags more than a chord of `step`."""
    return spiral(int(30 / step**2))


def _rounded_points(body: Body, tolerance: float) -> Floats:
    core, radius = body.core, body.radius
    start, end, left, right = core.edges.T
    first, last = core.normals[left], core.normals[right]
    angles = np.arccos((first * last).sum(axis=1))
    chords = np.ceil(angles / chord_angle(radius, tolerance) - 1e-6).astype(np.intp)
    edge = np.repeat(np.arange(len(chords)), chords - 1)
    step = np.arange(len(edge)) - (np.cumsum(chords - 1) - (chords - 1))[edge] + 1
    swept = (angles[edge] * step / chords[edge])[:, None]
    arcs = unit(first[edge] * np.sin(angles[edge, None] - swept) + last[edge] * np.sin(swept))
    points = [core.vertices[face] + radius * core.normals[i] for i, face in enumerate(core.faces)]
    points += [core.vertices[ends[edge]] + radius * arcs for ends in (start, end)]

    corner_step = chord_angle(radius, min(CHORD_TOLERANCE, 2.5 * tolerance))
    directions = _sphere_directions(corner_step)
    owner = (directions @ core.vertices.T).argmax(axis=1)
    # A point that is almost on an edge's arc would only make slivers.
    leaning = directions @ unit(core.vertices[end] - core.vertices[start]).T
    at_edge = (owner[:, None] == start) | (owner[:, None] == end)
    clear = ~(at_edge & (np.abs(leaning) < 0.15 * corner_step)).any(axis=1)
    return np.vstack([*points, core.vertices[owner[clear]] + radius * directions[clear]])


def _curved_points(body: Body, tolerance: float) -> Floats:
    form = body.form
    points, side_heights = [], []
    for flat in range(len(form.normals)):
        inner, side, centre = body.rim(flat)
        profile = [inner] if body.edge is Edge.SHARP else [inner, side]
        if body.edge is Edge.ROUND:
            sweep = np.arctan2(*(side - centre))
            chords = int(np.ceil(sweep / chord_angle(body.radius, tolerance / 2)))
            angles = np.linspace(0, sweep, chords + 1)
            profile = list(centre + body.radius * np.column_stack([np.sin(angles), np.cos(angles)]))
        # On a ball the rim is no longer than the chords of the surface beside it.
        around = ring(4 * int(np.ceil(np.pi / 2 / chord_angle(side[0], tolerance / 2))))
        points += [form.lift(flat, around * r, form.offsets[flat] - h) for r, h in profile]
        side_heights.append(side[1])
    if isinstance(form, Ball):
        step = chord_angle(form.radius, tolerance)
        directions = _sphere_directions(step)
        openings = np.arccos(np.array(side_heights) / form.radius) + 0.15 * step
        clear = np.ones(len(directions), dtype=bool)
        for normal, opening in zip(form.normals, openings, strict=True):
            clear &= directions @ normal < np.cos(opening)
        points.append(directions[clear] * form.radius)
    return np.vstack(points)
