"""Measuring a mesh from its triangles alone: its defects, its volume and its pockets."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dicegen.cad.mesh import Mesh
from dicegen.solids.forms import Planes
from dicegen.solids.vectors import Floats, Indices, cross

_DEGENERATE_HEIGHT = 1e-7
_PAIRS_AT_ONCE = 500_000
_NEXT_CORNER = np.array([1, 2, 0])


class MeshMeasures(NamedTuple):
    """The defects, topology and mass of a mesh.

    `genus`, `volume` and `centre` mean something only when no edge is open or miswound.
    """

    open_edges: int
    overused_edges: int
    miswound_edges: int
    degenerate_triangles: int
    shells: int
    genus: int
    volume: float
    centre: Floats


class SolidMeasures(NamedTuple):
    """What the B-rep kernel measures on an exact solid."""

    valid: bool
    solids: int
    shells: int
    volume: float


@dataclass(frozen=True, eq=False)
class PocketMeasures:
    """A pocket's floor, or the opening of a bowl. `length` is that of its outline."""

    flat: int
    area: float
    centroid: Floats
    length: float = 0.0


class EngravingSurvey(NamedTuple):
    """The pockets found in a mesh.

    `strays` are flats whose engraving leaves the face, folds over or reaches another's.
    """

    pockets: list[PocketMeasures]
    strays: list[int]


def measure_mesh(mesh: Mesh) -> MeshMeasures:
    """Return the measures of a mesh whose equal points have been merged."""
    count, triangles = len(mesh.vertices), mesh.triangles
    # A triangle with a repeated corner is degenerate, but neither opens nor closes an edge.
    proper = triangles[mesh.uncollapsed]
    # In a browser the indices have 32 bits, too few for a key that combines two of them.
    starts, ends = proper.astype(np.int64).ravel(), proper[:, [1, 2, 0]].ravel()
    keys = np.sort(
        2 * (np.minimum(starts, ends) * count + np.maximum(starts, ends)) + (starts < ends)
    )
    firsts = np.flatnonzero(np.diff(keys >> 1, prepend=-1))
    uses = np.diff(firsts, append=len(keys))
    paired = firsts[uses == 2]
    used = np.bincount(proper.ravel(), minlength=count) > 0
    shells = int((connected_components(count, triangles) == np.arange(count))[used].sum())

    a, b, c = mesh.vertices.take(triangles.T, axis=0)
    doubled = cross(b - a, c - a)
    longest = np.maximum.reduce([_squared(b - a), _squared(c - b), _squared(a - c)])
    volume, centre = volume_and_centre(mesh)
    return MeshMeasures(
        open_edges=int((uses == 1).sum()),
        overused_edges=int((uses > 2).sum()),
        miswound_edges=int((keys[paired] == keys[paired + 1]).sum()),
        degenerate_triangles=int((_squared(doubled) <= _DEGENERATE_HEIGHT**2 * longest).sum()),
        shells=shells,
        genus=shells - (int(used.sum()) - len(firsts) + len(proper)) // 2,
        volume=volume,
        centre=centre,
    )


def volume_and_centre(mesh: Mesh) -> tuple[float, Floats]:
    """Return the volume and the centre of mass of a closed mesh."""
    middle = mesh.vertices.mean(axis=0)
    a, b, c = (mesh.vertices - middle).take(mesh.triangles.T, axis=0)
    volumes = np.einsum("ij,ij->i", a, cross(b, c)) / 6
    volume = float(volumes.sum())
    return volume, middle + volumes @ (a + b + c) / (4 * volume or 1)


def connected_components(count: int, groups: Indices) -> Indices:
    """Return, for each of `count` items, the lowest item that rows of `groups` link it to."""
    labels = np.arange(count)
    first = np.repeat(groups[:, 0], groups.shape[1] - 1)
    second = groups[:, 1:].ravel()
    while len(first):
        labels[np.maximum(first, second)] = np.minimum(first, second)
        while not np.array_equal(jumped := labels[labels], labels):
            labels = jumped
        first, second = labels[first], labels[second]
        apart = first != second
        first, second = first[apart], second[apart]
    return labels


def measure_pockets(mesh: Mesh, planes: Planes, leaning: Collection[int] = ()) -> EngravingSurvey:
    """Return the pockets of a bare die whose flats lie in these planes.

    Without the flats, the mesh falls into pockets, which each hang from one flat, and the
    edges, which touch several. Only the pockets of `leaning` flats may come nearer to another.
    """
    vertices, triangles = mesh.vertices, mesh.triangles
    slack = 1e-6 * float(np.abs(vertices).max()) + 1e-9
    nearest, depth = _nearest_planes(vertices, planes)
    a, b, c = vertices.take(triangles.T, axis=0)
    doubled, middles = cross(b - a, c - a), (a + b + c) / 3
    flat, middle_depth = _nearest_planes(middles, planes)
    rise = np.einsum("ij,ij->i", doubled, planes.normals.take(flat, axis=0)) / 2
    level = middle_depth < slack
    strays = {*nearest[depth < -slack].tolist(), *flat[level & (rise < -slack * 1e-3)].tolist()}

    labels = connected_components(len(vertices), triangles[~level])
    sunk = np.flatnonzero(~level)
    sunk = sunk[np.argsort(labels[triangles[sunk, 0]], kind="stable")]
    groups = np.split(sunk, np.flatnonzero(np.diff(labels[triangles[sunk, 0]])) + 1)
    pockets = []
    for group in groups if len(sunk) else []:
        # Each row is one corner of all the triangles, as numpy is slow to reduce short rows.
        corners = np.ascontiguousarray(triangles[group].T)
        rim, owners = depth[corners] < slack, nearest[corners]
        on_rim = owners[rim]
        home = int(on_rim[0]) if len(on_rim) else int(owners[0, 0])
        if (on_rim != home).any():
            continue
        normal = planes.normals[home]
        heights = vertices.take(corners, axis=0) @ normal
        on_floor = ((heights < heights.min() + 2 * slack) & ~rim).all(axis=0)
        # A bowl has no level triangle at its bottom.
        flat_floor = rim.all() or on_floor.any()
        floor = group[on_floor] if flat_floor else group
        areas = doubled[floor] @ normal / 2
        area, crosses = float(areas.sum()), home not in leaning and (owners != home).any()
        if crosses or area <= 0 or areas.min() < -slack * 1e-3:
            strays.add(home)
            continue
        centroid = areas @ middles[floor] / area
        if not flat_floor:
            centroid += (planes.offsets[home] - centroid @ normal) * normal
        along_rim = rim & rim[_NEXT_CORNER]
        sides = vertices[corners[_NEXT_CORNER][along_rim]] - vertices[corners[along_rim]]
        length = float(np.sqrt(_squared(sides)).sum())
        pockets.append(PocketMeasures(home, area, centroid, length))
    return EngravingSurvey(pockets, sorted(strays))


def _nearest_planes(points: Floats, planes: Planes) -> tuple[Indices, Floats]:
    """Return each point's nearest plane, and how far under it the point is."""
    nearest = np.empty(len(points), dtype=np.intp)
    batch = max(1, _PAIRS_AT_ONCE // len(planes.offsets))
    for first in range(0, len(points), batch):
        heights = points[first : first + batch] @ planes.normals.T
        heights -= planes.offsets
        nearest[first : first + batch] = heights.argmax(axis=1)
    return nearest, planes.offsets[nearest] - np.einsum(
        "ij,ij->i", points, planes.normals.take(nearest, axis=0)
    )


def _squared(vectors: Floats) -> Floats:
    return np.einsum("ij,ij->i", vectors, vectors)
