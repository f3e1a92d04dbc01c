"""Where a print would start in mid-air."""

import numpy as np

from dicegen.cad.mesh import Mesh
from dicegen.cad.survey import components
from dicegen.shapes.arrays import Floats, cross

# In mm. An edge that rises less than this is level.
_LEVEL = 1e-4


def island_tips(mesh: Mesh) -> Floats:
    """The points above z = 0 from which material only rises. Each begins an island, however
    thin the layers are, and there are no other islands."""
    heights, count = mesh.vertices[:, 2], len(mesh.vertices)
    edges = np.column_stack([mesh.triangles.ravel(), mesh.triangles[:, [1, 2, 0]].ravel()])
    rise = heights[edges[:, 1]] - heights[edges[:, 0]]
    terrace = components(count, edges[np.abs(rise) < _LEVEL])
    drained = np.zeros(count, dtype=bool)
    drained[terrace[edges[rise <= -_LEVEL, 0]]] = True
    candidates = np.unique(edges[~drained[terrace[edges[:, 0]]], 0])
    candidates = candidates[np.argsort(heights[candidates], kind="stable")]
    lowest = candidates[np.unique(terrace[candidates], return_index=True)[1]]
    tips = [at for at in lowest[heights[lowest] > _LEVEL] if _hangs(mesh, int(at))]
    return mesh.vertices[np.array(tips, dtype=np.intp)]


def _hangs(mesh: Mesh, vertex: int) -> bool:
    """Whether a lowest point is a tip, and not the bottom of a hollow."""
    rows, columns = np.nonzero(mesh.triangles == vertex)
    ahead, behind = (
        mesh.vertices[mesh.triangles[rows, columns - back]] - mesh.vertices[vertex]
        for back in (2, 1)
    )
    normals = cross(ahead, behind)
    sines = np.linalg.norm(normals, axis=1)
    angles = np.arctan2(sines, (ahead * behind).sum(axis=1))
    return bool(angles @ (normals[:, 2] / (sines + 1e-300)) < 0)
