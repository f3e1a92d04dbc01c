"""Thin wrappers round OpenCASCADE: building, listing and combining its shapes."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from OCP.BOPAlgo import BOPAlgo_BOP, BOPAlgo_CUT, BOPAlgo_FUSE
from OCP.BRep import BRep_Builder, BRep_Tool
from OCP.BRepAdaptor import BRepAdaptor_Surface
from OCP.BRepBuilderAPI import BRepBuilderAPI_Sewing, BRepBuilderAPI_Transform
from OCP.BRepLib import BRepLib
from OCP.Geom import Geom_Plane
from OCP.GeomAbs import GeomAbs_Plane
from OCP.gp import gp_Ax2, gp_Dir, gp_Pnt, gp_Trsf
from OCP.TopAbs import (
    TopAbs_EDGE,
    TopAbs_FACE,
    TopAbs_REVERSED,
    TopAbs_SHELL,
    TopAbs_SOLID,
    TopAbs_VERTEX,
    TopAbs_WIRE,
)
from OCP.TopExp import TopExp_Explorer
from OCP.TopLoc import TopLoc_Location
from OCP.TopoDS import TopoDS, TopoDS_Compound, TopoDS_Face, TopoDS_Shell, TopoDS_Solid, TopoDS_Wire

from dicegen.solids.vectors import Floats, normal_frames

Shape: TypeAlias = Any
TOLERANCE = 1e-7


def point(coordinates: Floats) -> Any:
    """Return a point as OpenCASCADE's type."""
    return gp_Pnt(*coordinates.tolist())


def axes(origin: Floats, normal: Floats) -> Any:
    """Return a coordinate system at the origin whose z axis is the normal."""
    return gp_Ax2(
        point(origin), gp_Dir(*normal.tolist()), gp_Dir(*normal_frames(normal)[0].tolist())
    )


def faces(shape: Shape) -> list[Shape]:
    """Return the shape's faces."""
    return [TopoDS.Face(found) for found in _explore(shape, TopAbs_FACE)]


def wires(shape: Shape) -> list[Shape]:
    """Return the shape's wires."""
    return [TopoDS.Wire(found) for found in _explore(shape, TopAbs_WIRE)]


def edges(shape: Shape) -> list[Shape]:
    """Return the shape's edges, once for each face that they bound."""
    return [TopoDS.Edge(found) for found in _explore(shape, TopAbs_EDGE)]


def corners(shape: Shape, most: int) -> Floats:
    """Return the first `most` ends of the shape's edges."""
    explorer, found = TopExp_Explorer(shape, TopAbs_VERTEX), list[tuple[float, ...]]()
    while explorer.More() and len(found) < most:
        found.append(BRep_Tool.Pnt_s(TopoDS.Vertex(explorer.Current())).Coord())
        explorer.Next()
    return np.array(found)


def shells(shape: Shape) -> list[Shape]:
    """Return the shape's shells."""
    return _explore(shape, TopAbs_SHELL)


def solids(shape: Shape) -> list[Shape]:
    """Return the shape's solids."""
    return _explore(shape, TopAbs_SOLID)


def plane_of(face: Shape) -> tuple[Floats, float] | None:
    """Return a flat face's outward normal and offset, or None for a curved face."""
    surface = BRepAdaptor_Surface(face, False)
    if surface.GetType() != GeomAbs_Plane:
        return None
    position = surface.Plane().Position()
    backward = position.Direct() == (face.Orientation() == TopAbs_REVERSED)
    normal = np.array(position.Direction().Coord()) * (-1 if backward else 1)
    return normal, float(normal @ position.Location().Coord())


def surface_of(face: Shape) -> Any:
    """Return the face's surface, which all pieces of a face that was split still share."""
    return BRep_Tool.Surface_s(face, TopLoc_Location())


def wire(border: Iterable[Shape]) -> Shape:
    """Return a closed wire from edges that already share their vertices."""
    builder, closed = BRep_Builder(), TopoDS_Wire()
    builder.MakeWire(closed)
    for edge in border:
        builder.Add(closed, edge)
    closed.Closed(True)
    return closed


def flat_face(origin: Floats, normal: Floats, borders: Iterable[Shape]) -> Shape:
    """Return a plane face. Its outer wire runs counter-clockwise about the normal."""
    builder, face = BRep_Builder(), TopoDS_Face()
    builder.MakeFace(face, Geom_Plane(point(origin), gp_Dir(*normal.tolist())), TOLERANCE)
    for border in borders:
        builder.Add(face, border)
    return face


def solid_of(boundary: Iterable[Shape]) -> Shape:
    """Return a solid from outward faces that already share their edges."""
    builder, shell, solid = BRep_Builder(), TopoDS_Shell(), TopoDS_Solid()
    builder.MakeShell(shell)
    for face in boundary:
        builder.Add(shell, face)
    shell.Closed(True)
    builder.MakeSolid(solid)
    builder.Add(solid, shell)
    return solid


def sewn(boundary: Iterable[Shape]) -> Shape:
    """Return a solid from faces that meet but do not share their edges."""
    sewing = BRepBuilderAPI_Sewing(1e-5)
    for face in boundary:
        sewing.Add(face)
    sewing.Perform()
    solid = solid_of(faces(sewing.SewedShape()))
    BRepLib.OrientClosedSolid_s(solid)
    return solid


def compound(shapes: Iterable[Shape]) -> Shape:
    """Return the shapes as one compound."""
    builder, whole = BRep_Builder(), TopoDS_Compound()
    builder.MakeCompound(whole)
    for shape in shapes:
        builder.Add(whole, shape)
    return whole


def fused(shape: Shape, others: list[Shape]) -> Shape:
    """Return the union of the shapes."""
    return _boolean(BOPAlgo_FUSE, shape, others)


def cut(shape: Shape, tools: list[Shape]) -> Shape:
    """Return the shape with the tools subtracted."""
    return _boolean(BOPAlgo_CUT, shape, tools)


def placed(shape: Shape, placement: Floats) -> Shape:
    """Return a moved copy, whose geometry itself is in the new coordinates."""
    move = gp_Trsf()
    move.SetValues(*placement[:3].ravel().tolist())
    return BRepBuilderAPI_Transform(shape, move, True).Shape()


def _boolean(operation: Any, shape: Shape, tools: list[Shape]) -> Shape:
    """Return the result of a boolean operation between the shape and the tools."""
    if not tools:
        return shape
    boolean = BOPAlgo_BOP()
    boolean.SetOperation(operation)
    # Boxes that turn with the faces keep most pocket walls out of the work: 15 times as fast.
    boolean.SetUseOBB(True)
    boolean.SetCheckInverted(False)
    boolean.SetToFillHistory(False)
    boolean.AddArgument(shape)
    for tool in tools:
        boolean.AddTool(tool)
    boolean.Perform()
    return boolean.Shape()


def _explore(shape: Shape, kind: Any) -> list[Shape]:
    """Return the shape's sub-shapes of one kind, such as its faces."""
    explorer, found = TopExp_Explorer(shape, kind), []
    while explorer.More():
        found.append(explorer.Current())
        explorer.Next()
    return found
