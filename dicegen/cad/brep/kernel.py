"""Building a blueprint's parts and pockets as exact solids.

Pockets are joined to their flats by shared edges: booleans would take about 60 times as long.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeEdge, BRepBuilderAPI_MakeVertex
from OCP.BRepFill import BRepFill
from OCP.BRepPrimAPI import BRepPrimAPI_MakeCone, BRepPrimAPI_MakePrism, BRepPrimAPI_MakeSphere
from OCP.BRepTools import BRepTools
from OCP.Geom import Geom_BSplineCurve
from OCP.gp import gp_Pnt, gp_Vec
from OCP.TColgp import TColgp_Array1OfPnt
from OCP.TColStd import TColStd_Array1OfInteger, TColStd_Array1OfReal

from dicegen.cad.blueprint import (
    BODY,
    CHORD_TOLERANCE,
    Blueprint,
    Carved,
    Part,
    Pocket,
    Sphere,
    cap_radius,
)
from dicegen.cad.brep import topology
from dicegen.cad.brep.bodies import body_solid, circle_wire, primitive_solid
from dicegen.cad.brep.topology import Shape, axes, point
from dicegen.outlines.contours import Circle, Contour, Region
from dicegen.solids import polygons
from dicegen.solids.forms import Form
from dicegen.solids.vectors import Floats

# Fonts round their points to a grid, so a join meant to be smooth may bend a little.
_SMOOTH = np.cos(np.radians(12))


def filling_solid(form: Form, pocket: Pocket) -> Shape:
    """Return the solid that exactly fills a pocket, in the body's coordinates."""
    if pocket.domes:
        recess = filling_solid(form, replace(pocket, outline=pocket.opening, domes=()))
        return topology.cut(recess, [_dome_sphere(form, pocket, dome) for dome in pocket.domes])
    normal, outer = form.normals[pocket.flat], pocket.outline.outer
    if isinstance(outer, Circle):
        bottom = form.lift(pocket.flat, outer.centre, pocket.depth)
        if pocket.bowl:
            radius = cap_radius(outer.radius, pocket.depth)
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


def _dome_sphere(form: Form, pocket: Pocket, base: Circle) -> Shape:
    radius = cap_radius(base.radius, pocket.dome_height)
    centre = form.lift(pocket.flat, base.centre, pocket.depth - pocket.dome_height + radius)
    return primitive_solid(Sphere(centre, radius, form.normals[pocket.flat]))


def _face(region: Region, rim: Region, lift: Callable[[Floats], Floats], normal: Floats) -> Shape:
    """Return a region as a flat face, whose edges begin and end where those of `rim` do."""
    borders = []
    for loop, model in zip(region.loops, rim.loops, strict=True):
        if isinstance(loop, Circle):
            borders.append(circle_wire(lift(loop.centre), normal, loop.radius))
        else:
            assert isinstance(model, Contour)
            borders.append(_wire(lift(loop.segments), model))
    return topology.flat_face(lift(np.zeros(2)), normal, borders)


def _wire(segments: Floats, model: Contour) -> Shape:
    """Return a closed wire with one line or B-spline for each smooth run of the `model`."""
    count, breaks = len(segments), _breaks(model)
    border = []
    corners = {at: BRepBuilderAPI_MakeVertex(point(segments[at, 0])).Vertex() for at in breaks}
    for start, end in pairwise([*breaks, breaks[0] + count]):
        ends = (corners[start], corners[end % count])
        if end == start + 1 and model.straight[start]:
            edge = BRepBuilderAPI_MakeEdge(*ends)
        else:
            run = np.arange(start, end) % count
            curve = _spline(segments[run], model.segments[run])
            edge = BRepBuilderAPI_MakeEdge(curve, *ends, 0.0, curve.LastParameter())
        border.append(edge.Edge())
    return topology.wire(border)


def _breaks(contour: Contour) -> list[int]:
    """Return the segments that start an edge: at least two, as closed edges trouble importers."""
    points, straight = contour.control_points, contour.straight
    previous = np.arange(len(points)) - 1
    chord = 1e-6 * (points[:, 3] - points[:, 0]) + 1e-30
    leaving, arriving = points[:, 1] - points[:, 0] + chord, points[:, 3] - points[:, 2] + chord
    turns = leaving / arriving[previous]
    sharp = turns.real < _SMOOTH * np.abs(turns)
    breaks: list[int] = np.flatnonzero(sharp | (straight & straight[previous])).tolist()
    if len(breaks) < 2:
        first = breaks[0] if breaks else 0
        breaks = sorted({first, (first + len(points) // 2) % len(points)})
    return breaks


def _spline(run: Floats, model: Floats) -> Any:
    """Return the Béziers joined exactly into a B-spline, with knots spaced by length."""
    third = run[:, 3] - 3 * run[:, 2] + 3 * run[:, 1] - run[:, 0]
    if np.abs(third).max() < 1e-9:
        degree, run = 2, np.stack([run[:, 0], 1.5 * run[:, 1] - 0.5 * run[:, 0], run[:, 3]], axis=1)
    else:
        degree = 3
    lengths = np.linalg.norm(np.diff(model, axis=1), axis=2).sum(axis=1)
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


@dataclass(frozen=True, eq=False)
class BuiltPart:
    """A part as exact solids.

    `bare` is the engraved body and `whole` the complete part, both in the body's coordinates;
    `placed` is the part in the file's. `sunk` has the material of each surface of a pocket.
    """

    bare: Shape | None
    whole: Shape
    placed: Shape
    sunk: dict[Any, int]

    def face_materials(self) -> list[int]:
        """Return the material of each face, in the order of the solid's faces."""
        surfaces = map(topology.surface_of, topology.faces(self.whole))
        return [self.sunk.get(surface, BODY) for surface in surfaces]


def blueprint_shape(blueprint: Blueprint) -> Shape:
    """Return the blueprint's solids, without fins or bumpers, in the file's coordinates."""
    blueprint = blueprint.without_supports
    return whole_shape([built_part(p, blueprint.to_file(p)).placed for p in blueprint.parts])


def built_part(part: Part, to_file: Floats) -> BuiltPart:
    """Return a part as exact solids. The matrix `to_file` places it."""
    sunk: dict[Any, int] = {}
    bare = _engraved_solid(part, sunk) if part.body else None
    whole = _with_additions(bare, part)
    return BuiltPart(bare, whole, topology.placed(whole, to_file), sunk)


def inlay_shapes(blueprint: Blueprint) -> dict[int, Shape]:
    """Return, for each material, the solids that fill its pockets, in the file's coordinates."""
    fillings: dict[int, list[Shape]] = {}
    for part in blueprint.parts:
        for pocket in part.pockets:
            assert part.body is not None
            solid = topology.placed(filling_solid(part.body.form, pocket), blueprint.to_file(part))
            fillings.setdefault(pocket.material, []).append(solid)
    return {material: whole_shape(fillings[material]) for material in sorted(fillings)}


def whole_shape(parts: list[Shape]) -> Shape:
    """Return the parts as one solid, or as a compound if there are several."""
    found = [solid for part in parts for solid in topology.solids(part)]
    return found[0] if len(found) == 1 else topology.compound(found)


def _with_additions(bare: Shape | None, part: Part) -> Shape:
    solids = [] if bare is None else [bare]
    for added in part.added:
        assert not isinstance(added, Carved), "STEP files have no bumpers"
        solids.append(primitive_solid(added))
    whole = topology.fused(solids[0], solids[1:])
    return topology.cut(whole, list(map(primitive_solid, part.voids)))


def _engraved_solid(part: Part, sunk: dict[Any, int]) -> Shape:
    """Return the bare die in the body's coordinates, and add its pockets' surfaces to `sunk`."""
    assert part.body is not None
    form, pockets, boundary = part.body.form, part.pockets_by_flat(), []
    for face in topology.faces(body_solid(part.body)):
        flat = _flat_of(face, form)
        boundary += _engraved(face, form, flat, pockets[flat], sunk) if flat in pockets else [face]
    return topology.solid_of(boundary)


def _flat_of(face: Shape, form: Form) -> int:
    """Return the flat that the face lies in, or -1."""
    if (plane := topology.plane_of(face)) is None:
        return -1
    flat = int((form.normals @ plane[0]).argmax())
    same = form.normals[flat] @ plane[0] > 1 - 1e-10 and abs(form.offsets[flat] - plane[1]) < 1e-6
    return flat if same else -1


def _engraved(
    face: Shape, form: Form, flat: int, pockets: list[Pocket], sunk: dict[Any, int]
) -> list[Shape]:
    """Return the faces of one flat: its surface, its islands, and its pockets' walls and floors."""
    boundary: list[Shape] = []
    lands = [[topology.wires(face)[0]]]
    islands: list[Floats] = []
    openings: list[tuple[Shape, Floats]] = []
    for pocket in pockets:
        outlines = pocket.opening.polygons(CHORD_TOLERANCE)
        for piece in topology.faces(filling_solid(form, pocket)):
            if _flat_of(piece, form) != flat:
                boundary.append(piece.Reversed())
                sunk[topology.surface_of(piece)] = pocket.material
                continue
            outer = BRepTools.OuterWire_s(piece) if len(outlines) > 1 else None
            for wire in topology.wires(piece):
                if outer is None or wire.IsSame(outer):
                    openings.append((wire.Reversed(), outlines[0][:1]))
                else:
                    lands.append([wire.Reversed()])
        islands += outlines[1:]
    for wire, probe in openings:
        # A pocket may lie on an island of another, as in a copyright sign.
        around = [i for i, island in enumerate(islands) if polygons.encloses(island, probe)[0]]
        innermost = max(around, key=lambda index: polygons.area(islands[index]), default=-1)
        lands[innermost + 1].append(wire)
    origin = form.lift(flat, np.zeros(2))
    return [topology.flat_face(origin, form.normals[flat], borders) for borders in lands] + boundary
