"""A body's edges and corners as places to hold it."""

from itertools import pairwise

import numpy as np

from dicegen.core.record import record
from dicegen.shapes.arrays import Floats, ring, unit
from dicegen.shapes.body import Body, Edge
from dicegen.shapes.forms import Ball, Disc, Form, Polyhedron

# In mm: how far a straight ridge may cut under a curved edge.
_SAG = 0.15


@record
class Ridge:
    """A straight stretch of an edge's crest. `sides` are the normals of what it divides."""

    start: Floats
    end: Floats
    outward: Floats
    sides: Floats


def ridges(body: Body, on_bumpers: bool) -> list[Ridge]:
    form = body.form
    if isinstance(form, Disc):
        return _rims(body, form, on_bumpers)
    if isinstance(form, Ball):
        return _seams(form)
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
    """The middle of a coin's edge, as its distance from the axis and its height."""
    inner, side, centre = coin.rim(0)
    return centre + coin.radius / np.sqrt(2) if coin.edge is Edge.ROUND else (inner + side) / 2


def sharpest_direction(form: Form) -> Floats:
    """Outward at the sharpest corner. For a ball that is between flats; for a coin, its rim."""
    if isinstance(form, Disc):
        return np.array([0.0, -1.0, 0.0])
    if isinstance(form, Ball):
        corners = unit(_cells(form).vertices)
        return corners[(corners @ form.normals.T).max(axis=1).round(9).argmin()]
    angles, normals = corner_angles(form)
    return normals[angles.round(6).argmin()]


def corner_angles(form: Polyhedron) -> tuple[Floats, Floats]:
    """At each corner, the sum of its faces' angles and their mean normal."""
    sums, normals = np.zeros(len(form.vertices)), np.zeros_like(form.vertices)
    for face, normal in zip(form.faces, form.normals, strict=True):
        leaving = unit(form.vertices[np.roll(face, -1)] - form.vertices[face])
        angles = np.arccos(np.clip(-(leaving * np.roll(leaving, 1, axis=0)).sum(axis=1), -1, 1))
        sums[face] += angles
        normals[face] += angles[:, None] * normal
    return sums, unit(normals)


def _cells(form: Ball) -> Polyhedron:
    """Its edges run midway between the ball's flats."""
    return Polyhedron.from_planes(form.normals, form.offsets)


def _seams(form: Ball) -> list[Ridge]:
    cells, found = _cells(form), []
    for start, end, left, right in cells.edges.tolist():
        first, last = unit(cells.vertices[[start, end]])
        length = form.radius * np.arccos(np.clip(first @ last, -1, 1))
        shares = np.linspace(0, 1, 1 + int(np.ceil(length / _longest_chord(form.radius))))[:, None]
        for a, b in pairwise(form.radius * unit(first * (1 - shares) + last * shares)):
            found.append(Ridge(a, b, unit(a + b), cells.normals[[left, right]]))
    return found


def _rims(body: Body, form: Disc, on_bumpers: bool) -> list[Ridge]:
    """A thin coin is held along the middle of its side, as its rims are close together."""
    count = 4 * int(np.ceil(np.pi / 2 * form.radius / _longest_chord(form.radius)))
    around = np.column_stack([ring(count), np.zeros(count)])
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
