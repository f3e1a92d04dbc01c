"""Triangulation of polygons with holes, without slivers."""

from collections.abc import Callable, Sequence
from math import dist
from typing import TypeAlias

import numpy as np

from dicegen.native import manifold
from dicegen.solids.vectors import Floats, Indices, as_complex, rotation_2d

# In mm: well above the rounding of single precision, which could turn a sliver over.
_SLIVER_HEIGHT = 2e-4
# In degrees. Holes that end on one line can mislead the triangulator, but not from every side.
_TURNS = (0, 37, 101)

# A function from loops to the triangles that fill them.
Fill: TypeAlias = Callable[[Sequence[Floats]], Indices]


def triangulate(loops: Sequence[Floats]) -> Indices:
    """Return triangles that fill the loops, as indices into the loops laid end to end.

    Outer loops run counter-clockwise.
    """
    points = np.vstack(loops)
    for degrees in _TURNS:
        turned = [loop @ rotation_2d(degrees) for loop in loops] if degrees else loops
        found = manifold.triangulate([np.ascontiguousarray(loop) for loop in turned], -1, False)
        triangles = np.array(found, dtype=np.intp).reshape(-1, 3)
        if _mend_slivers(triangles, points) > 0:
            break
    return triangles


def signed_fan(loops: Sequence[Floats]) -> Indices:
    """Return a triangle from the first point to every side of the loops.

    They overlap, but those that face down cancel the excess. So they give the same volume and
    centre of mass as `triangulate` in far less time, and are of no use in a file.
    """
    counts = np.array([len(loop) for loop in loops])
    ends = counts.cumsum()
    following = np.arange(1, ends[-1] + 1)
    following[ends - 1] = ends - counts
    return np.column_stack([np.zeros_like(following), np.arange(ends[-1]), following])


def _mend_slivers(triangles: Indices, points: Floats) -> float:
    """Flip the sides of slivers in place, and return the least height of any triangle.

    That is negative if a triangle faces down. Slivers come from glyphs on one baseline, whose
    corners lie in a row.
    """
    for _ in range(20):
        heights = _heights(points.take(triangles, axis=0))
        slivers = np.flatnonzero(heights < _SLIVER_HEIGHT)
        if not sum(_flip(triangles, points, int(sliver)) for sliver in slivers):
            break
    return float(heights.min(initial=np.inf))


class Triangulator:
    """A cache for `triangulate`, which saves work because a die repeats the same few glyphs."""

    def __init__(self) -> None:
        self._earlier: dict[tuple[int, ...], list[Indices]] = {}

    def __call__(self, loops: Sequence[Floats]) -> Indices:
        points = np.vstack(loops)
        earlier = self._earlier.setdefault(tuple(map(len, loops)), [])
        # Triangles that have the loops as their border, and all face upward, cannot overlap.
        for triangles in earlier[-3:]:
            if _heights(points.take(triangles, axis=0)).min() >= _SLIVER_HEIGHT:
                return triangles
        earlier.append(triangulate(loops))
        return earlier[-1]


def _heights(corners: Floats) -> Floats:
    """Return each triangle's signed height over its longest side."""
    a, b, c = as_complex(corners).T
    first, second = b - a, c - b
    longest = np.maximum(np.maximum(np.abs(first), np.abs(second)), np.abs(a - c))
    return (first.conj() * second).imag / (longest + 1e-150)


def _flip(triangles: Indices, points: Floats, sliver: int) -> bool:
    """Swap a side of the sliver for a better diagonal, and return whether there was one."""
    first, second, third = triangles[sliver].tolist()
    sides = [(first, second, third), (second, third, first), (third, first, second)]
    for a, b, c in sorted(sides, key=lambda side: -dist(points[side[0]], points[side[1]])):
        for place in np.flatnonzero(triangles.ravel() == b).tolist():
            row, column = divmod(place, 3)
            if triangles[row, (column + 1) % 3] == a:
                d = int(triangles[row, column - 1])
                old_and_new = np.array([[a, b, c], [b, a, d], [a, d, c], [d, b, c]])
                heights = _heights(points[old_and_new]).tolist()
                if min(heights[2:]) > min(heights[:2]) + 1e-12:
                    triangles[[sliver, row]] = old_and_new[2:]
                    return True
    return False
