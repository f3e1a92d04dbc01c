"""The flats of a mesh: those that it can rest on, and those that are engraved."""

from dataclasses import dataclass

import numpy as np
from manifold3d import CrossSection, Manifold

from dicegen.cad.mesh import Mesh
from dicegen.marks.measure import Widths, widths
from dicegen.shapes import polygons
from dicegen.shapes.arrays import Floats, Indices, cross, frames

_MOST_PATCHES = 4000
# Smaller than this share of the largest, or this much easier to tip off, a flat is an edge.
_LEAST_AREA, _LEAST_STEADINESS = 0.2, 0.3
# Below this angle of tipping, in radians, a flat is only a facet of a curved surface.
_LEAST_TIP = 0.001
_MOST_CORNERS = 20_000


@dataclass(frozen=True, eq=False)
class Patch:
    """All the triangles in one plane."""

    normal: Floats
    offset: float
    area: float
    triangles: Indices


def convex_hull(mesh: Mesh) -> Mesh | None:
    """None if the mesh is flat."""
    hull = Manifold.hull_points(np.ascontiguousarray(mesh.vertices))
    if hull.is_empty() or hull.volume() <= 1e-9 * float(np.ptp(mesh.vertices)) ** 3:
        return None
    found = hull.to_mesh64()
    return Mesh.plain(np.array(found.vert_properties), np.array(found.tri_verts, dtype=np.intp))


def patches(mesh: Mesh) -> list[Patch]:
    """The planes of the larger triangles, each with everything that lies in it."""
    corners = mesh.corners
    doubled = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(doubled, axis=1) / 2
    normals = doubled / np.maximum(2 * areas, 1e-300)[:, None]
    slack = 2e-5 * float(np.ptp(mesh.vertices, axis=0).max()) + 3e-7 * float(np.abs(corners).max())
    free, found = np.ones(len(areas), dtype=bool), list[Patch]()
    for seed in np.argsort(-areas)[: int((areas > 0.005 * areas.max()).sum())]:
        if not free[seed]:
            continue
        offset = float(corners[seed, 0] @ normals[seed])
        near = np.flatnonzero(normals @ normals[seed] > 0.95)
        near = near[np.abs(corners[near] @ normals[seed] - offset).max(axis=1) < slack]
        free[near] = False
        found.append(Patch(normals[seed], offset, float(areas[near].sum()), mesh.triangles[near]))
        if len(found) == _MOST_PATCHES:
            break
    return found


def resting_flats(hull: Mesh, centre_of_mass: Floats) -> list[Patch]:
    """The flats of a convex hull that hold the die steady. Chamfers and rims are left out."""
    steady = []
    for patch in _larger(patches(hull)):
        axes = frames(patch.normal)[:2]
        points = (hull.vertices[np.unique(patch.triangles)] - centre_of_mass) @ axes.T
        for outline in CrossSection.hull_points(np.ascontiguousarray(points)).to_polygons():
            margin = polygons.half_planes(np.array(outline))[:, 2].min()
            steady.append((np.arctan2(margin, patch.offset - centre_of_mass @ patch.normal), patch))
    least = max(_LEAST_TIP, _LEAST_STEADINESS * max((tip for tip, _ in steady), default=0))
    return [patch for tip, patch in steady if tip > least]


def engraving_widths(mesh: Mesh) -> Widths:
    """The narrowest stroke and gap at the surface of the large flats."""
    found = _larger(patches(mesh))
    normals, offsets = np.array([p.normal for p in found]), np.array([p.offset for p in found])
    measured = [Widths()]
    for patch in found:
        is_floor = ((normals @ patch.normal > 0.99999) & (offsets > patch.offset + 1e-3)).any()
        axes = frames(patch.normal)[:2]
        loops = [mesh.vertices[loop[::-1]] @ axes.T for loop in _borders(patch.triangles)]
        marks = sorted(loops, key=polygons.area)[1:]
        if not is_floor and sum(map(len, marks)) <= _MOST_CORNERS:
            measured.append(widths(marks))
    return Widths(min(w.stroke for w in measured), min(w.gap for w in measured))


def _larger(found: list[Patch]) -> list[Patch]:
    largest = max((patch.area for patch in found), default=0)
    return [patch for patch in found if patch.area >= _LEAST_AREA * largest]


def _borders(triangles: Indices) -> list[list[int]]:
    sides = {
        (a, b) for row in triangles.tolist() for a, b in zip(row, [*row[1:], row[0]], strict=True)
    }
    onward: dict[int, list[int]] = {}
    for start, end in sorted(sides):
        if (end, start) not in sides:
            onward.setdefault(start, []).append(end)
    loops = []
    for start in onward:
        loop, here = [], start
        while onward.get(here):
            loop.append(here)
            here = onward[here].pop()
        if here == start and len(loop) >= 3:
            loops.append(loop)
    return loops
