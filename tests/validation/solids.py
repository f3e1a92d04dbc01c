"""Solids for `dicegen check` to judge, made without dicegen."""

from pathlib import Path

import numpy as np
import trimesh
from manifold3d import Manifold

CASES = Path(__file__).with_name("cases")
CUBE = Manifold.cube([16, 16, 16], center=True)


def as_trimesh(solid):
    mesh = solid.to_mesh()
    return trimesh.Trimesh(mesh.vert_properties, mesh.tri_verts, process=False)


def slot(width, x=0.0):
    return Manifold.cube([width, 8, 1.6], center=True).translate([x, 0, 8])


def with_faces(change):
    mesh = as_trimesh(CUBE.refine(2))
    return trimesh.Trimesh(mesh.vertices, change(np.array(mesh.faces)), process=False)
