"""The exact solid that fills a pocket."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeEdge, BRepBuilderAPI_MakeVertex
from OCP.BRepFill import BRepFill
from OCP.BRepPrimAPI import BRepPrimAPI_MakeCone, BRepPrimAPI_MakePrism, BRepPrimAPI_MakeSphere
from OCP.Geom import Geom_BSplineCurve
from OCP.gp import gp_Pnt, gp_Vec
from OCP.TColgp import TColgp_Array1OfPnt
from OCP.TColStd import TColStd_Array1OfInteger, TColStd_Array1OfReal

from dicegen.cad.blueprint import Pocket
from dicegen.cad.brep import topology
from dicegen.cad.brep.bodies import circle_wire
from dicegen.cad.brep.topology import Shape, axes, point
from dicegen.marks.outline import Circle, Contour, Region
from dicegen.shapes.arrays import Floats, unit
from dicegen.shapes.forms import Form

# Fonts round their points to a grid, so a join meant to be smooth may bend a little.
_SMOOTH = np.cos(np.radians(12))


def filling_solid(form: Form, pocket: Pocket) -> Shape:
    normal, outer = form.normals[pocket.flat], pocket.outline.outer
    if isinstance(outer, Circle):
        bottom = form.lift(pocket.flat, outer.centre, pocket.depth)
        if pocket.bowl:
            radius = (outer.radius**2 + pocket.depth**2) / (2 * pocket.depth)
            latitude = np.arcsin(pocket.depth / radius - 1)
            centre = axes(bottom + radius * normal, normal)
            return BRepPrimAPI_MakeSphere(centre, radius, -np.pi / 2, latitude).Solid()
        floor = pocket.floor.outer if pocket.floor and not pocket.floor.holes else None
        if isinstance(floor, Circle) and not pocket.lean:
            base = axes(bottom, normal)
            return BRepPrimAPI_MakeCone(base, floor.radius, outer.radius, pocket.depth).Solid()
    on_floor, on_flat = partial(pocket.floor_points, form), partial(form.lift, pocket.flat)
    floor_face = _face(pocket.floor or pocket.outline, pocket.outline, on_floor, normal)
    if pocket.floor is None:
        rise = (
            on_flat(np.zeros(2)) - on_floor(np.zeros(2)) if pocket.lean else normal * pocket.depth
        )
        return BRepPrimAPI_MakePrism(floor_face, gp_Vec(*rise.tolist())).Shape()
    lid = _face(pocket.outline, pocket.outline, on_flat, normal)
    pairs = zip(topology.wires(lid), topology.wires(floor_face), strict=True)
    return topology.sewn([lid, floor_face, *(BRepFill.Shell_s(*pair) for pair in pairs)])


def _face(region: Region, rim: Region, lift: Callable[[Floats], Floats], normal: Floats) -> Shape:
    """Its edges begin and end where those of the rim do."""
    borders = []
    for loop, pattern in zip(region.loops, rim.loops, strict=True):
        if isinstance(loop, Circle):
            borders.append(circle_wire(lift(loop.centre), normal, loop.radius))
        else:
            assert isinstance(pattern, Contour)
            borders.append(_wire(lift(loop.segments), pattern))
    return topology.flat_face(lift(np.zeros(2)), normal, borders)


def _wire(segments: Floats, pattern: Contour) -> Shape:
    """One edge for each smooth run in the pattern: a line, or else a B-spline."""
    count, breaks = len(segments), _breaks(pattern)
    border = []
    corners = {at: BRepBuilderAPI_MakeVertex(point(segments[at, 0])).Vertex() for at in breaks}
    for start, end in pairwise([*breaks, breaks[0] + count]):
        ends = (corners[start], corners[end % count])
        if end == start + 1 and pattern.straight[start]:
            edge = BRepBuilderAPI_MakeEdge(*ends)
        else:
            run = np.arange(start, end) % count
            curve = _spline(segments[run], pattern.segments[run])
            edge = BRepBuilderAPI_MakeEdge(curve, *ends, 0.0, curve.LastParameter())
        border.append(edge.Edge())
    return topology.wire(border)


def _breaks(contour: Contour) -> list[int]:
    """The segments that start an edge. There are at least two: closed edges trouble importers."""
    points, straight = contour.segments, contour.straight
    chord = 1e-6 * (points[:, 3] - points[:, 0]) + 1e-30
    leaving = unit(points[:, 1] - points[:, 0] + chord)
    arriving = np.roll(unit(points[:, 3] - points[:, 2] + chord), 1, axis=0)
    sharp = (leaving * arriving).sum(axis=1) < _SMOOTH
    breaks: list[int] = np.flatnonzero(sharp | (straight & np.roll(straight, 1))).tolist()
    if len(breaks) < 2:
        first = breaks[0] if breaks else 0
        breaks = sorted({first, (first + len(points) // 2) % len(points)})
    return breaks


def _spline(run: Floats, pattern: Floats) -> Any:
    """The Béziers joined exactly, with knots spaced by length."""
    third = run[:, 3] - 3 * run[:, 2] + 3 * run[:, 1] - run[:, 0]
    if np.abs(third).max() < 1e-9:
        degree, run = 2, np.stack([run[:, 0], 1.5 * run[:, 1] - 0.5 * run[:, 0], run[:, 3]], axis=1)
    else:
        degree = 3
    lengths = np.linalg.norm(np.diff(pattern, axis=1), axis=2).sum(axis=1)
    values = [0.0, *np.cumsum(lengths).tolist()]
    points = [run[0, 0].tolist(), *run[:, 1:].reshape(-1, 3).tolist()]
    poles = TColgp_Array1OfPnt(1, len(points))
    for index, coordinates in enumerate(points, start=1):
        poles.SetValue(index, gp_Pnt(*coordinates))
    knots, repeats = TColStd_Array1OfReal(1, len(values)), TColStd_Array1OfInteger(1, len(values))
    for index, value in enumerate(values, start=1):
        knots.SetValue(index, value)
        repeats.SetValue(index, degree + (index in (1, len(values))))
    return Geom_BSplineCurve(poles, knots, repeats, degree)
