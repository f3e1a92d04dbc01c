"""Meshes from a blueprint: the unmarked body, and its faces with their pockets.

Pockets are sewn into their flats rather than cut by booleans, which is quicker and leaves no
stray vertices. Nothing here notices pockets that meet: the gate does.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from dicegen.cad.blueprint import BODY, CHORD_TOLERANCE, Part, Pocket, cap_radius
from dicegen.cad.mesh import Mesh
from dicegen.cad.triangulation import Fill, Triangulator, triangulate
from dicegen.native.manifold import Manifold
from dicegen.outlines.contours import Circle
from dicegen.solids.body import Body, Edge
from dicegen.solids.forms import Ball, Form, Polyhedron
from dicegen.solids.vectors import Booleans, Floats, Indices, circle_points, fibonacci_sphere, unit


@lru_cache(maxsize=2)
def body_mesh(body: Body) -> Mesh:
    """Return the mesh of the unmarked body.

    Every tangent point is a vertex, so the flats lie exactly in their planes.
    """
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
    """Return the angle of the widest arc whose chord stays within the tolerance."""
    return min(2 * float(np.arccos(max(1 - tolerance / radius, 0))), 0.4)


def _sphere_directions(step: float) -> Floats:
    """Return directions so dense that no triangle between them sags more than an arc of `step`."""
    return fibonacci_sphere(int(30 / step**2))


def _rounded_points(body: Body, tolerance: float) -> Floats:
    """Return points on the surface of a polyhedron with round edges."""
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
    """Return points on the surface of a ball or a coin."""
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
        around = circle_points(4 * int(np.ceil(np.pi / 2 / chord_angle(side[0], tolerance / 2))))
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


def engraved_mesh(part: Part) -> Mesh:
    """Return the engraved die, without added solids or voids, in the body's coordinates."""
    assert part.body is not None
    return _engraved(part.body, part.pockets)


# Cached, because supports are planned on the same mesh that is built afterwards. Bodies and pockets
# compare by identity.
@lru_cache(maxsize=2)
def _engraved(body: Body, every: tuple[Pocket, ...]) -> Mesh:
    """Return the mesh of the body with these pockets sunk into it."""
    form, shell = body.form, body_mesh(body)
    kept = np.ones(len(shell.triangles), dtype=bool)
    vertices, flats, sunk = [shell.vertices], [], []
    count, fill, materials = len(shell.vertices), Triangulator(), []
    for flat, pockets in Part(body, every).pockets_by_flat().items():
        on_flat = shell.vertices @ form.normals[flat] > form.offsets[flat] - 1e-9 * form.reach
        kept &= ~on_flat[shell.triangles.T].all(axis=0)
        border = np.flatnonzero(on_flat)
        outline = shell.vertices[border] @ form.frames[flat, :2].T
        order = np.argsort(np.arctan2(*(outline - outline.mean(axis=0)).T[::-1]))
        loops, numbers = [outline[order]], [border[order]]
        for pocket in pockets:
            rims, points, triangles = pocket_surface(form, pocket, fill)
            vertices.append(points)
            sunk.append(triangles + count)
            materials.append(np.full(len(triangles), pocket.material, dtype=np.uint8))
            if pocket.domes:
                # Domes have the body's colour, like all else that stands above the floor.
                past_walls = (triangles >= 2 * sum(map(len, rims))).all(axis=1)
                materials[-1][past_walls & _rises(points, triangles, form.normals[flat])] = BODY
            start = count
            for rim in rims:
                loops.append(rim[::-1])
                numbers.append(np.arange(start, start + len(rim))[::-1])
                start += len(rim)
            count += len(points)
        flats.append(np.concatenate(numbers)[triangulate(loops)])
    triangles = np.vstack([shell.triangles[kept], *flats, *sunk])
    plain = np.full(len(triangles) - sum(map(len, sunk)), BODY, dtype=np.uint8)
    return Mesh(np.vstack(vertices), triangles, np.concatenate([plain, *materials]))


def _rises(points: Floats, triangles: Indices, normal: Floats) -> Booleans:
    """Return which triangles are not level."""
    return np.asarray(np.ptp((points @ normal)[triangles], axis=1) > 1e-9)


def filling_mesh(form: Form, pocket: Pocket, fill: Fill = triangulate) -> Mesh:
    """Return the solid that exactly fills a pocket, in the body's coordinates."""
    rims, points, triangles = pocket_surface(form, pocket, fill)
    closed = np.vstack([triangles[:, ::-1], fill(rims)])
    return Mesh(points, closed, np.full(len(closed), pocket.material, dtype=np.uint8))


def pocket_outlines(pocket: Pocket) -> tuple[list[Floats], list[Floats]]:
    """Return the polygons of the rim and of the floor, point for point, as the mesh has them."""
    tolerance, loops = CHORD_TOLERANCE / (1 + pocket.bowl), pocket.opening.loops
    if pocket.floor is None:
        rims = pocket.opening.polygons(tolerance)
        return rims, rims
    rims, floors = [], []
    for rim, floor in zip(loops, pocket.floor.loops, strict=True):
        steps = np.maximum(rim.steps(tolerance), floor.steps(tolerance))
        rims.append(rim.sample(steps))
        floors.append(floor.sample(steps))
    return rims, floors


def pocket_corners(form: Form, pocket: Pocket) -> tuple[Floats, Floats]:
    """Return the points of the rim and of the floor, in the body's coordinates."""
    rims, floors = pocket_outlines(pocket)
    top = form.lift(pocket.flat, np.vstack(rims))
    if pocket.bowl:
        return top, _bowl(form, pocket, rims[0])[0][len(top) :]
    return top, pocket.floor_points(form, np.vstack(floors))


def pocket_surface(
    form: Form, pocket: Pocket, fill: Fill = triangulate
) -> tuple[list[Floats], Floats, Indices]:
    """Return a pocket's rims on the flat, and the points and triangles of its walls and floor.

    The points of the rims come first.
    """
    rims, floors = pocket_outlines(pocket)
    if pocket.bowl:
        return rims, *_bowl(form, pocket, rims[0])
    top = form.lift(pocket.flat, np.vstack(rims))
    bottom = pocket.floor_points(form, np.vstack(floors))
    walls = _band([len(rim) for rim in rims])
    if not pocket.domes:
        return rims, np.vstack([top, bottom]), np.vstack([walls, fill(floors) + len(top)])
    points, triangles, count = [top, bottom], [walls], 2 * len(top)
    loops, numbers = list(floors), [np.arange(len(top), count)]
    for dome in pocket.domes:
        base = dome.sample(dome.steps(CHORD_TOLERANCE / 2))
        cap, faces = _spherical_cap(
            form, pocket.flat, dome, base, pocket.depth, -pocket.dome_height
        )
        points.append(cap)
        triangles.append(faces + count)
        loops.append(base[::-1])
        numbers.append(np.arange(count, count + len(base))[::-1])
        count += len(cap)
    return rims, np.vstack(points), np.vstack([*triangles, np.concatenate(numbers)[fill(loops)]])


def _band(lengths: Sequence[int]) -> Indices:
    """Return triangles between loops of these lengths and a copy of them that is numbered next."""
    count, ends = sum(lengths), np.cumsum(lengths)
    here = np.arange(count)
    ahead = here + 1
    ahead[ends - 1] = ends - lengths
    corners = [here, ahead, ahead + count, here, ahead + count, here + count]
    return np.stack(corners, axis=1).reshape(-1, 3)


def _bowl(form: Form, pocket: Pocket, rim: Floats) -> tuple[Floats, Indices]:
    circle = pocket.outline.outer
    assert isinstance(circle, Circle)
    return _spherical_cap(form, pocket.flat, circle, rim, 0.0, pocket.depth)


def _spherical_cap(
    form: Form, flat: int, circle: Circle, rim: Floats, level: float, sag: float
) -> tuple[Floats, Indices]:
    """Return the points, rim first, and the triangles of a cap whose rim is `level` under a flat.

    Its middle is `sag` deeper than its rim, so a negative `sag` makes a dome.
    """
    radius = cap_radius(circle.radius, abs(sag))
    opening = np.arctan2(circle.radius, radius - abs(sag))
    levels = max(2, int(np.ceil(opening / chord_angle(radius, CHORD_TOLERANCE / 2))))
    points = [
        form.lift(
            flat,
            circle.centre + (rim - circle.centre) * radius * np.sin(angle) / circle.radius,
            level + sag - np.sign(sag) * radius * (1 - np.cos(angle)),
        )
        for angle in np.linspace(opening, 0, levels + 1)
    ]
    count, band = len(rim), _band([len(rim)])
    fan = np.minimum(band[::2], count) + (levels - 1) * count
    bands = [band + level * count for level in range(levels - 1)]
    return np.vstack(points)[: levels * count + 1], np.vstack([*bands, fan])
