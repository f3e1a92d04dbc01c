"""The volume, validity and pockets of an exact solid, measured from its faces alone.

On faces bounded by the splines of numerals, OpenCASCADE's default rule is 0.1% off and its
exact one is slow. Their flux has a closed form.
"""

from typing import Any

import numpy as np
from OCP.BRep import BRep_Tool
from OCP.BRepAdaptor import BRepAdaptor_Curve, BRepAdaptor_Surface
from OCP.BRepCheck import BRepCheck_Analyzer
from OCP.BRepGProp import BRepGProp, BRepGProp_Domain, BRepGProp_Face, BRepGProp_VinertGK
from OCP.GeomAbs import (
    GeomAbs_BSplineCurve,
    GeomAbs_Line,
    GeomAbs_Sphere,
    GeomAbs_SurfaceOfExtrusion,
)
from OCP.gp import gp_Pnt, gp_XYZ
from OCP.GProp import GProp_GProps
from OCP.Standard import Standard_ConstructionError
from OCP.TopAbs import TopAbs_REVERSED

from dicegen.cad.brep import topology
from dicegen.cad.brep.topology import Shape
from dicegen.cad.mesh_measures import PocketMeasures, SolidMeasures
from dicegen.solids.forms import Planes

# The integral of C x C' over a Bézier, as weights of the products of its control points.
_SWEEP = {
    2: np.array([[0, 2, 1], [0, 0, 2], [0, 0, 0]]) / 3,
    3: np.array([[0, 6, 3, 1], [0, 0, 3, 3], [0, 0, 0, 6], [0, 0, 0, 0]]) / 10,
}


def volume(shape: Shape) -> float:
    """Return the volume of a closed shape, by the divergence theorem."""
    return sum(map(_cone_volume, topology.faces(shape)))


def _cone_volume(face: Shape) -> float:
    """Return the signed volume between the face and the origin."""
    if (flux := _flux(face)) is not None:
        return flux / 3
    surface, domain = BRepGProp_Face(face, True), BRepGProp_Domain(face)
    return float(BRepGProp_VinertGK(surface, domain, gp_Pnt(), 1e-5).Mass())


def _flux(face: Shape) -> float | None:
    """Return the flux of the position vector through a face, or None if it has no closed form.

    It has one for a plane or a wall that is bounded by lines and chains of Béziers.
    """
    border = topology.edges(face)
    if plane := topology.plane_of(face):
        normal, doubled_area = gp_XYZ(*plane[0].tolist()), 0.0
        for edge in border:
            if (swept := _sweep(BRepAdaptor_Curve(edge), normal)) is None:
                return None
            doubled_area += swept * _sign(edge)
        return plane[1] * doubled_area / 2
    surface = BRepAdaptor_Surface(face)
    if surface.GetType() != GeomAbs_SurfaceOfExtrusion or len(border) != 4:
        return None
    basis = surface.BasisCurve().Trim(surface.FirstUParameter(), surface.LastUParameter(), 1e-9)
    swept = _sweep(basis, surface.Direction().XYZ())
    height = surface.LastVParameter() - surface.FirstVParameter()
    return None if swept is None else swept * height * _sign(face)


def _sweep(curve: Any, direction: Any) -> float | None:
    """Return twice the area that the curve sweeps about the origin, seen along the direction."""
    first, last = curve.FirstParameter(), curve.LastParameter()
    if curve.GetType() == GeomAbs_Line:
        return direction.DotCross(curve.Value(first).XYZ(), curve.Value(last).XYZ())
    if curve.GetType() != GeomAbs_BSplineCurve:
        return None
    spline = curve.BSpline()
    degree = spline.Degree()
    if spline.IsRational() or degree not in _SWEEP:
        return None
    if abs(last - first - spline.LastParameter() + spline.FirstParameter()) > 1e-9:
        spline = spline.Copy()
        try:
            spline.Segment(first, last)
        except Standard_ConstructionError:
            # An end lies within rounding of a knot. OpenCASCADE's own rule still applies.
            return None
    spans = spline.NbKnots() - 1
    if spline.NbPoles() != degree * spans + 1:
        return None
    poles = np.array([spline.Pole(index + 1).Coord() for index in range(spline.NbPoles())])
    x, y, z = direction.Coord()
    beziers = poles[np.arange(0, degree * spans, degree)[:, None] + np.arange(degree + 1)]
    turned = beziers @ np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return float(np.vdot(beziers, _SWEEP[degree] @ turned))


def _sign(shape: Shape) -> int:
    return -1 if shape.Orientation() == TopAbs_REVERSED else 1


def measure_solid(shape: Shape) -> SolidMeasures:
    """Return whether the shape is valid and closed, with its counts and its volume."""
    shells = topology.shells(shape)
    closed = all(BRep_Tool.IsClosed_s(shell) for shell in shells)
    valid = closed and BRepCheck_Analyzer(shape).IsValid()
    return SolidMeasures(valid, len(topology.solids(shape)), len(shells), volume(shape))


def measure_solid_pockets(bare: Shape, planes: Planes) -> list[PocketMeasures]:
    """Return the sunken floors and the bowls of a bare die whose flats lie in these planes."""
    found = (_floor(face, planes) or _bowl(face, planes) for face in topology.faces(bare))
    return [pocket for pocket in found if pocket]


def _floor(face: Shape, planes: Planes) -> PocketMeasures | None:
    """Return the face's measures if it is the floor of a pocket."""
    if (plane := topology.plane_of(face)) is None:
        return None
    normal, offset = plane
    flat = int((planes.normals @ normal).argmax())
    if planes.normals[flat] @ normal < 1 - 1e-10 or offset > planes.offsets[flat] - 1e-5:
        return None
    # A wall of another face's pocket may be parallel to this flat, but it reaches the surface.
    if (topology.corners(face, 8) @ planes.normals.T - planes.offsets).max() > -1e-5:
        return None
    properties = GProp_GProps()
    BRepGProp.SurfaceProperties_s(face, properties, 1e-6)
    centroid = np.array(properties.CentreOfMass().Coord())
    return PocketMeasures(flat, float(properties.Mass()), centroid)


def _bowl(face: Shape, planes: Planes) -> PocketMeasures | None:
    """Return the measures of the face's opening if it is a spherical pip."""
    surface = BRepAdaptor_Surface(face, False)
    if surface.GetType() != GeomAbs_Sphere:
        return None
    sphere = surface.Sphere()
    if sphere.Direct() != (face.Orientation() == TopAbs_REVERSED):
        return None
    properties = GProp_GProps()
    BRepGProp.SurfaceProperties_s(face, properties)
    flat = int((planes.normals @ properties.CentreOfMass().Coord() - planes.offsets).argmax())
    centre = np.array(sphere.Location().Coord())
    height = centre @ planes.normals[flat] - planes.offsets[flat]
    opening = np.pi * (sphere.Radius() ** 2 - height**2)
    return PocketMeasures(flat, float(opening), centre - height * planes.normals[flat])
