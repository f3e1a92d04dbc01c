"""What an exact solid is, measured from its faces alone."""

import numpy as np
from OCP.BRep import BRep_Tool
from OCP.BRepAdaptor import BRepAdaptor_Surface
from OCP.BRepCheck import BRepCheck_Analyzer
from OCP.BRepGProp import BRepGProp
from OCP.GeomAbs import GeomAbs_Sphere
from OCP.GProp import GProp_GProps
from OCP.TopAbs import TopAbs_REVERSED

from dicegen.cad.brep import topology
from dicegen.cad.brep.topology import Shape
from dicegen.cad.brep.volume import volume
from dicegen.cad.survey import PocketSurvey, SolidSurvey
from dicegen.shapes.forms import Planes


def survey_solid(shape: Shape) -> SolidSurvey:
    shells = topology.shells(shape)
    closed = all(BRep_Tool.IsClosed_s(shell) for shell in shells)
    valid = closed and BRepCheck_Analyzer(shape).IsValid()
    return SolidSurvey(valid, len(topology.solids(shape)), len(shells), volume(shape))


def survey_pockets(bare: Shape, planes: Planes) -> list[PocketSurvey]:
    """The sunken floors and the bowls of a bare die whose flats lie in these planes."""
    found = (_floor(face, planes) or _bowl(face, planes) for face in topology.faces(bare))
    return [pocket for pocket in found if pocket]


def _floor(face: Shape, planes: Planes) -> PocketSurvey | None:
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
    return PocketSurvey(flat, float(properties.Mass()), centroid)


def _bowl(face: Shape, planes: Planes) -> PocketSurvey | None:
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
    return PocketSurvey(flat, float(opening), centre - height * planes.normals[flat])
