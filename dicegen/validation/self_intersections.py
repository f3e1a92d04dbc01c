"""Finding the triangles of a mesh that pass through each other.

A bounding volume hierarchy gives the pairs whose boxes overlap. Each pair then gets Möller's test:
two triangles cross if each straddles the other's plane, and they cover a common stretch of the
line in which those planes meet.
"""

from collections.abc import Iterator

import numpy as np

from dicegen.cad.mesh import Mesh
from dicegen.solids.vectors import Floats, Indices, cross

# In mm. A shallower crossing comes from rounding, and changes no print.
CROSSING_TOLERANCE = 0.005
_PAIRS_AT_ONCE, _MOST_PAIRS, _ENOUGH_CROSSINGS = 40_000, 400_000_000, 20_000
_IN_PLANE = CROSSING_TOLERANCE / 20
# Only the planes of large triangles are worth trying as outer planes.
_MOST_PLANES, _LEAST_AREA_SHARE = 150, 0.0005
# Each byte with its bits three places apart, as a Morton code has them.
_SPREAD_BITS = np.array([int(f"{byte:b}", 8) for byte in range(256)], np.int64)


class TooManyPairs(Exception):
    """So many triangles lie across each other's bounding boxes that the search would not end."""


def crossing_triangles(mesh: Mesh) -> Indices:
    """Return a row for each pair of triangles that pass through each other, up to some thousands.

    Triangles that only touch, or that overlap within one plane, do not count.
    """
    points = mesh.vertices - mesh.vertices.mean(axis=0)
    corners = points.take(mesh.triangles, axis=0)
    normals = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    doubled_areas = np.linalg.norm(normals, axis=1)
    normals /= np.maximum(doubled_areas, 1e-300)[:, None]
    offsets = np.einsum("ij,ij->i", normals, corners[:, 0])
    inner = _off_outer_planes(points, mesh.triangles, normals, offsets, doubled_areas)

    def heights(pairs: Indices) -> Floats:
        """Return how far the corners of each first triangle are above the plane of the second."""
        first, second = pairs.T
        along = np.einsum("ikj,ij->ki", corners.take(first, axis=0), normals.take(second, axis=0))
        return along - offsets.take(second)

    found = [np.empty((0, 2), dtype=np.intp)]
    for among_inner in _overlapping_boxes(corners[inner]) if len(inner) else ():
        pairs = inner[among_inner]
        for _ in range(2):
            above = heights(pairs)
            straddling = np.minimum(above.max(axis=0), -above.min(axis=0)) > CROSSING_TOLERANCE
            pairs = pairs[straddling, ::-1]
        line = cross(normals[pairs[:, 0]], normals[pairs[:, 1]])
        line /= np.linalg.norm(line, axis=1, keepdims=True)
        starts, ends = zip(
            *(_interval(corners[p[:, 0]], heights(p), line) for p in (pairs, pairs[:, ::-1])),
            strict=True,
        )
        crossing = np.minimum(*ends) - np.maximum(*starts) > CROSSING_TOLERANCE
        if crossing.any():
            found.append(pairs[crossing])
            if sum(map(len, found)) > _ENOUGH_CROSSINGS:
                break
    return np.vstack(found)


def _off_outer_planes(
    points: Floats, triangles: Indices, normals: Floats, offsets: Floats, areas: Floats
) -> Indices:
    """Return the triangles that lie in none of those planes that have the whole mesh behind them.

    Nothing can pass through such a plane. On a die they hold the long triangles of the faces,
    whose boxes overlap a great many others.
    """
    is_inner, untried = np.ones(len(triangles), dtype=bool), areas.copy()
    first, second, third = np.ascontiguousarray(triangles.T)
    least_area = _LEAST_AREA_SHARE * areas.sum()
    for _ in range(_MOST_PLANES):
        if untried[largest := untried.argmax()] <= least_area:
            break
        heights = points @ normals[largest] - offsets[largest]
        near = np.abs(heights) < _IN_PLANE
        in_plane = near[first] & near[second] & near[third]
        untried[in_plane] = untried[largest] = 0
        if heights.max() < _IN_PLANE:
            is_inner &= ~in_plane
    return np.flatnonzero(is_inner)


def _interval(corners: Floats, heights: Floats, line: Floats) -> tuple[Floats, Floats]:
    """Return where along the line each triangle starts and stops cutting the other's plane."""
    places = np.einsum("ikj,ij->ki", corners, line)
    next_places, next_heights = np.roll(places, 1, axis=0), np.roll(heights, 1, axis=0)
    cuts = (heights > 0) != (next_heights > 0)
    at = places + (next_places - places) * heights / np.where(cuts, heights - next_heights, 1)
    return np.where(cuts, at, np.inf).min(axis=0), np.where(cuts, at, -np.inf).max(axis=0)


def _overlapping_boxes(corners: Floats) -> Iterator[Indices]:
    """Yield batches of the pairs of triangles whose bounding boxes overlap."""
    order, levels = _box_hierarchy(corners)
    # Each node with its sibling: every pair of leaves lies under exactly one such pair of nodes.
    stack = [(depth, np.arange(2**depth).reshape(-1, 2)) for depth in range(1, len(levels))]
    tested = 0
    while stack:
        depth, pairs = stack.pop()
        if len(pairs) > _PAIRS_AT_ONCE:
            stack += [(depth, half) for half in np.array_split(pairs, 2)]
            continue
        if (tested := tested + len(pairs)) > _MOST_PAIRS:
            raise TooManyPairs
        lows, highs = levels[depth]
        first, second = pairs.T
        for low, high in zip(lows, highs, strict=True):
            near = (low.take(first) <= high.take(second)) & (low.take(second) <= high.take(first))
            (kept,) = near.nonzero()
            first, second = first.take(kept), second.take(kept)
        pairs = np.column_stack([first, second])
        if depth == len(levels) - 1:
            yield order[pairs]
        elif len(pairs):
            children = 2 * pairs[:, None] + np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
            stack.append((depth + 1, children.reshape(-1, 2)))


def _box_hierarchy(corners: Floats) -> tuple[Indices, list[tuple[Floats, Floats]]]:
    """Return the triangles in Morton order, and the boxes of each level of a tree over them.

    The root's level comes first. The children of node i are 2i and 2i + 1.
    """
    a, b, c = corners.transpose(1, 0, 2)
    lows, highs = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    middles = lows + highs - (lows + highs).min(axis=0)
    cells = (middles * (2**16 - 1) / (middles.max() or 1)).astype(np.int64)
    codes = (_SPREAD_BITS[cells >> 8] << 24 | _SPREAD_BITS[cells & 255]) @ np.array([1, 2, 4])
    order = np.argsort(codes, kind="stable")
    padding = np.full((3, 2 ** len(order).bit_length() - len(order)), np.inf)
    levels = [(np.hstack([lows[order].T, padding]), np.hstack([highs[order].T, -padding]))]
    while levels[0][0].shape[1] > 1:
        low, high = levels[0]
        parents = np.minimum(low[:, ::2], low[:, 1::2]), np.maximum(high[:, ::2], high[:, 1::2])
        levels.insert(0, parents)
    return order, levels
