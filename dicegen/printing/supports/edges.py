"""A body's edges and corners as places for supports, and their distance from the marks."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dicegen.cad.blueprint import Part, Pocket
from dicegen.cad.mesh import Mesh
from dicegen.cad.mesh_booleans import whole_mesh
from dicegen.cad.mesh_kernel import engraved_mesh, pocket_corners
from dicegen.model.errors import CannotBeMet, quoted
from dicegen.model.findings import Fix
from dicegen.solids.body import Body, Edge
from dicegen.solids.forms import Ball, Disc, Form, Polyhedron
from dicegen.solids.vectors import Floats, circle_points, unit

# In mm: how far a straight ridge may cut under a curved edge.
_SAG = 0.15

# In mm2 of the marks' walls: what rounding may lose.
_ROUNDING = 0.002


class Ridge(NamedTuple):
    """A straight stretch along the top of an edge. `sides` are the normals on its two sides."""

    start: Floats
    end: Floats
    outward: Floats
    sides: Floats


def edge_ridges(body: Body, on_bumpers: bool) -> list[Ridge]:
    """Return the lines along a body's edges at which fins can hold it."""
    form = body.form
    if isinstance(form, Disc):
        return _coin_ridges(body, form, on_bumpers)
    if isinstance(form, Ball):
        return _ball_ridges(form)
    frame, found = form if body.edge is Edge.SHARP else body.core, []
    for start, end, left, right in frame.edges.tolist():
        sides = frame.normals[[left, right]]
        outward = unit(sides.sum(axis=0))
        lift = outward * body.radius * (outward @ sides[0] if body.edge is Edge.CHAMFER else 1)
        found.append(
            Ridge(frame.vertices[start] + lift, frame.vertices[end] + lift, outward, sides)
        )
    return found


def rim_crest(coin: Body) -> Floats:
    """Return the middle of a coin's edge, as its distance from the axis and its height."""
    inner, side, centre = coin.rim(0)
    return centre + coin.radius / np.sqrt(2) if coin.edge is Edge.ROUND else (inner + side) / 2


def sharpest_direction(form: Form) -> Floats:
    """Return the direction of the sharpest corner: between a ball's flats, or at a coin's rim."""
    if isinstance(form, Disc):
        return np.array([0.0, -1.0, 0.0])
    if isinstance(form, Ball):
        corners = unit(_voronoi_polyhedron(form).vertices)
        return corners[(corners @ form.normals.T).max(axis=1).round(9).argmin()]
    angles, normals = corner_angles(form)
    return normals[angles.round(6).argmin()]


def corner_angles(form: Polyhedron) -> tuple[Floats, Floats]:
    """Return, for each corner, the sum of its faces' angles and their mean normal."""
    sums, normals = np.zeros(len(form.vertices)), np.zeros_like(form.vertices)
    for face, normal in zip(form.faces, form.normals, strict=True):
        leaving = unit(form.vertices[np.roll(face, -1)] - form.vertices[face])
        angles = np.arccos(np.clip(-(leaving * np.roll(leaving, 1, axis=0)).sum(axis=1), -1, 1))
        sums[face] += angles
        normals[face] += angles[:, None] * normal
    return sums, unit(normals)


def _voronoi_polyhedron(form: Ball) -> Polyhedron:
    """Return the polyhedron whose edges run midway between a ball's flats."""
    return Polyhedron.from_planes(form.normals, form.offsets)


def _ball_ridges(form: Ball) -> list[Ridge]:
    """Return the ridges that run midway between a ball's flats."""
    cells, found = _voronoi_polyhedron(form), []
    for start, end, left, right in cells.edges.tolist():
        first, last = unit(cells.vertices[[start, end]])
        length = form.radius * np.arccos(np.clip(first @ last, -1, 1))
        shares = np.linspace(0, 1, 1 + int(np.ceil(length / _longest_chord(form.radius))))[:, None]
        for a, b in pairwise(form.radius * unit(first * (1 - shares) + last * shares)):
            found.append(Ridge(a, b, unit(a + b), cells.normals[[left, right]]))
    return found


def _coin_ridges(body: Body, form: Disc, on_bumpers: bool) -> list[Ridge]:
    """Return the ridges round a coin. A thin coin has one ring of them, along its side."""
    count = 4 * int(np.ceil(np.pi / 2 * form.radius / _longest_chord(form.radius)))
    around = np.column_stack([circle_points(count), np.zeros(count)])
    radius, height = rim_crest(body)
    circles = [(radius, height * normal, normal) for normal in form.normals]
    if height < 2 and not on_bumpers:
        circles = [(form.radius, np.zeros(3), np.zeros(3))]
    return [
        Ridge(reach * a + centre, reach * b + centre, unit(unit(a + b) + lean), np.array([a, b]))
        for reach, centre, lean in circles
        for a, b in zip(around, np.roll(around, -1, axis=0), strict=True)
    ]


def _longest_chord(radius: float) -> float:
    return float(np.sqrt(8 * radius * _SAG))


def midway_planes(form: Form, flat: int) -> tuple[Floats, Floats]:
    """Return the planes that lie midway between this flat and each other, facing away from it."""
    apart = np.delete(form.normals - form.normals[flat], flat, axis=0)
    lengths = np.linalg.norm(apart, axis=1)
    return apart / lengths[:, None], np.delete(form.offsets - form.offsets[flat], flat) / lengths


def distance_to_edges(form: Form, flat: int, points: Floats) -> float:
    """Return the least distance from these points to one of their flat's midway planes."""
    normals, offsets = midway_planes(form, flat)
    return float((offsets - points @ normals.T).min())


def mark_corners(part: Part) -> dict[int, tuple[Floats, Floats]]:
    """Return, for each marked flat, the points of its pockets' rims and of their floors."""
    assert part.body is not None
    return _mark_corners(part.body, part.pockets)


# Cached, because bumpers and fins both ask about the same die. Bodies and pockets compare by
# identity.
@lru_cache(maxsize=1)
def _mark_corners(body: Body, every: tuple[Pocket, ...]) -> dict[int, tuple[Floats, Floats]]:
    found = {}
    for flat, pockets in Part(body, every).pockets_by_flat().items():
        rims, floors = zip(*(pocket_corners(body.form, p) for p in pockets), strict=True)
        found[flat] = np.vstack(rims), np.vstack(floors)
    return found


def check_marks_are_clear(name: str, what: str, part: Part, allowance: float = 0.0) -> None:
    """Refuse supports that cover more than `allowance` mm2 of the marks' walls and floors."""
    if _marked_area(engraved_mesh(part)) - _marked_area(whole_mesh(part)) > allowance + _ROUNDING:
        raise CannotBeMet(
            f"the {what} of {quoted(name)} would touch a mark",
            f"Use a larger `size` or smaller marks, or leave out `{what}`",
            what,
            code="does-not-fit",
            fixes=[Fix.of(**{what: None})],
        )


def _marked_area(mesh: Mesh) -> float:
    return float(mesh.areas[mesh.marked].sum())
