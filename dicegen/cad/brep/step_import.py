"""A STEP file as an exact shape, and that as triangles."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from OCP.BRepCheck import BRepCheck_Analyzer
from OCP.BRepMesh import BRepMesh_IncrementalMesh
from OCP.IFSelect import IFSelect_RetDone
from OCP.IMeshTools import IMeshTools_Parameters
from OCP.STEPControl import STEPControl_Reader
from OCP.StlAPI import StlAPI_Writer

from dicegen.cad.brep import topology
from dicegen.cad.brep.topology import Shape
from dicegen.shapes.arrays import Floats

# Outlines are measured, so they get finer chords than the surfaces between them.
_SAG_MM, _INTERIOR_SAG_MM, _CHORD_RADIANS = 0.008, 0.04, 1.0


def import_step(data: bytes) -> Shape:
    """In millimetres, whatever the file's unit."""
    reader = STEPControl_Reader()
    if (
        reader.ReadStream("step", io.BytesIO(data)) != IFSelect_RetDone
        or not reader.TransferRoots()
    ):
        raise ValueError("no shape could be read")
    return reader.OneShape()


def is_sound(shape: Shape) -> bool:
    return bool(topology.solids(shape)) and BRepCheck_Analyzer(shape).IsValid()


def tessellated(shape: Shape) -> Floats:
    """The corners of triangles, three by three."""
    limits = IMeshTools_Parameters()
    limits.Deflection, limits.DeflectionInterior = _SAG_MM, _INTERIOR_SAG_MM
    limits.Angle = limits.AngleInterior = _CHORD_RADIANS
    limits.ControlSurfaceDeflection = False
    BRepMesh_IncrementalMesh(shape, limits)
    writer = StlAPI_Writer()
    writer.ASCIIMode = False
    # Through a file, as fetching the points one by one takes as long as making them.
    with TemporaryDirectory() as folder:
        path = Path(folder, "shape.stl")
        writer.Write(shape, str(path))
        facets = np.fromfile(path, np.uint8, offset=84).reshape(-1, 50)
    corners = facets[:, 12:48].copy().view("<f4").reshape(-1, 3, 3).astype(float)
    # At the pole of a sphere, a side of the surface shrinks to a point.
    sides = np.abs(corners - corners[:, [1, 2, 0]]).max(axis=2)
    return corners[sides.min(axis=1) > 1e-7]
