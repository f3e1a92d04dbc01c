"""Triangles that a boolean leaves too thin for single precision, taken out of a closed mesh.

An edge that is next to nothing is collapsed. A triangle with a corner on its longest side has
that side flipped, which splits its neighbour at the corner. Neither opens the mesh.
"""

import numpy as np

from dicegen.cad.mesh import Mesh
from dicegen.shapes.arrays import Floats, Indices, cross

# In mm, and as a share of the mesh's size: both are well above single precision's rounding.
_LEAST_HEIGHT, _LEAST_SHARE = 3e-5, 5e-7
# In least heights: how far a collapse may move a point, by choice and as a last resort.
_SHORT, _LONGEST_COLLAPSE = 4, 100
_ROUNDS = 12


def without_slivers(mesh: Mesh) -> Mesh:
    points = mesh.vertices
    least = max(_LEAST_HEIGHT, _LEAST_SHARE * float(np.ptp(points, axis=0).max()))
    for _ in range(_ROUNDS):
        slivers = np.flatnonzero(_heights(mesh.corners) < least)
        if not len(slivers):
            break
        # Longest first, so that a row of slivers is undone from its sound side.
        longest = _sides(points[mesh.triangles[slivers]]).max(axis=1)
        editor = _Editor(mesh, least)
        mended = [editor.mend(at) for at in slivers[np.argsort(-longest, kind="stable")].tolist()]
        mesh = Mesh(points, editor.triangles, editor.materials).without_collapsed()
        if not any(mended):
            break
    return mesh


def _sides(corners: Floats) -> Floats:
    """The length of the side that leaves each corner."""
    return np.sqrt(((corners[..., [1, 2, 0], :] - corners) ** 2).sum(axis=-1))


def _heights(corners: Floats) -> Floats:
    doubled = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return np.sqrt((doubled**2).sum(axis=1)) / (_sides(corners).max(axis=1) + 1e-300)


class _Editor:
    """A removed triangle keeps its row, which is filled with -1."""

    def __init__(self, mesh: Mesh, least: float) -> None:
        self.triangles, self.materials = mesh.triangles.copy(), mesh.materials.copy()
        self._points, self._least = mesh.vertices, least

    def mend(self, sliver: int) -> bool:
        corners = self.triangles[sliver]
        if corners[0] < 0 or self._lowest(corners[None]) >= self._least:
            return False
        sides = _sides(self._points[corners])
        start, end, _ = np.roll(corners, -sides.argmin()).tolist()
        length = sides.min() / self._least
        return (
            (length < _SHORT and self._collapse(start, end))
            or self._flip(sliver, int(sides.argmax()))
            or (length < _LONGEST_COLLAPSE and self._collapse(start, end))
        )

    def _lowest(self, triangles: Indices) -> float:
        return float(_heights(self._points[triangles]).min())

    def _around(self, vertex: int) -> Indices:
        return np.flatnonzero(self.triangles.ravel() == vertex) // 3

    def _neighbours(self, vertex: int) -> set[int]:
        return set(self.triangles[self._around(vertex)].ravel().tolist()) - {vertex}

    def _collapse(self, start: int, end: int) -> bool:
        # With a third neighbour in common, the collapse would pinch the surface.
        if len(self._neighbours(start) & self._neighbours(end)) != 2:
            return False
        rows = self._around(start)
        fan = self.triangles[rows]
        fan[(fan == end).any(axis=1)] = -1
        self.triangles[rows] = np.where(fan == start, end, fan)
        return True

    def _flip(self, sliver: int, side: int) -> bool:
        a, b, c = np.roll(self.triangles[sliver], -side).tolist()
        other = next(row for row in self._around(a) if row != sliver and b in self.triangles[row])
        d = int(self.triangles[other].sum()) - a - b
        if d == c or d in self._neighbours(c):
            # A corner of only three triangles is the tip of a flap with no thickness.
            tips = (tip for tip in (a, b) if len(self._around(tip)) == 3)
            return any(self._collapse(tip, c) for tip in tips)
        pair, flipped = [sliver, other], np.array([[a, d, c], [d, b, c]])
        old, new = np.linalg.norm(self._points[[a, c]] - self._points[[b, d]], axis=1)
        # Two slivers stay slivers, but with a shorter side they come nearer to being undone.
        shortens = new < old and self._lowest(self.triangles[[other]]) < self._least
        if not shortens and self._lowest(flipped) < self._lowest(self.triangles[pair]):
            return False
        self.triangles[pair] = flipped
        self.materials[sliver] = self.materials[other]
        return True
