"""Exact outlines in the plane: Bézier contours and circles, grouped into regions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from dicegen.solids import polygons
from dicegen.solids.vectors import Booleans, Floats, Indices, Points, as_complex, circle_points

# From a cubic's four control points to its polynomial's coefficients, and to its two bends.
_POWER_BASIS = np.array([[1, 0, 0, 0], [-3, 3, 0, 0], [3, -6, 3, 0], [-1, 3, -3, 1]], complex)
_SECOND_DIFFERENCES = np.array([[1, -2, 1, 0], [0, 1, -2, 1]], complex)


@dataclass(frozen=True, eq=False)
class Contour:
    """A closed chain of cubic Béziers, of shape (n, 4, 2). `straight` marks the lines."""

    segments: Floats
    straight: Booleans

    @classmethod
    def polygon(cls, corners: ArrayLike) -> Contour:
        """Return the contour of straight lines through these corners."""
        start = np.asarray(corners, dtype=float)
        shares = np.linspace(0, 1, 4)[:, None]
        segments = start[:, None] * (1 - shares) + polygons.next_corners(start)[:, None] * shares
        return cls(segments, np.ones(len(start), dtype=bool))

    @property
    def control_points(self) -> Points:
        """The four points of each segment, as complex numbers."""
        return as_complex(self.segments)

    def moved(self, matrix: Floats, shift: ArrayLike) -> Contour:
        """Return it turned and scaled by `matrix`, which must not mirror or shear, and shifted."""
        points = self.segments.reshape(-1, 2) @ matrix.T + np.asarray(shift, float)
        return Contour(points.reshape(-1, 4, 2), self.straight)

    def reversed(self) -> Contour:
        """Return the contour running the other way."""
        return Contour(self.segments[::-1, ::-1], self.straight[::-1])

    def steps(self, tolerance: float | Floats) -> Indices:
        """Return how many chords keep each segment within the tolerance."""
        first, second = np.abs(_SECOND_DIFFERENCES @ self.control_points.T)
        chords = np.ceil(np.sqrt(np.maximum(first, second) * (0.75 / tolerance))).astype(np.intp)
        chords[self.straight] = 1
        return np.maximum(chords, 1)

    def flattened(self, tolerance: float) -> Floats:
        """Return a polygon that stays within the tolerance of the contour."""
        return self.sample(self.steps(tolerance))

    def sample(self, steps: Indices) -> Floats:
        """Return the polygon that has so many chords for each segment."""
        ends = steps.cumsum()
        t = (np.arange(ends[-1]) - (ends - steps).repeat(steps)) / steps.repeat(steps)
        a, b, c, d = (_POWER_BASIS @ self.control_points.T).repeat(steps, axis=1)
        return (a + t * (b + t * (c + t * d))).view(float).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Circle:
    """A circle that runs counter-clockwise, so it can bound a region but not a hole."""

    centre: Floats
    radius: float

    def moved(self, matrix: Floats, shift: ArrayLike) -> Circle:
        """Return it turned and scaled by `matrix`, which must not mirror or shear, and shifted."""
        centre = matrix @ self.centre + np.asarray(shift)
        return Circle(centre, self.radius * float(np.hypot(*matrix[0])))

    def steps(self, tolerance: float) -> Indices:
        """Return how many chords keep each segment within the tolerance."""
        quarter = np.ceil(np.pi / 4 / np.arccos(max(1 - tolerance / self.radius, 0)))
        return np.array([4 * max(int(quarter), 5)])

    def sample(self, steps: Indices) -> Floats:
        """Return the polygon that has so many chords for each segment."""
        return self.centre + self.radius * circle_points(int(steps[0]))


@dataclass(frozen=True, eq=False)
class Region:
    """One connected area. `outer` runs counter-clockwise and the `holes` clockwise."""

    outer: Contour | Circle
    holes: tuple[Contour, ...] = ()

    @property
    def loops(self) -> tuple[Contour | Circle, ...]:
        """The outer loop, and then the holes."""
        return (self.outer, *self.holes)

    def moved(self, matrix: Floats, shift: ArrayLike) -> Region:
        """Return it turned and scaled by `matrix`, which must not mirror or shear, and shifted."""
        holes = tuple(hole.moved(matrix, shift) for hole in self.holes)
        return Region(self.outer.moved(matrix, shift), holes)

    def polygons(self, tolerance: float) -> list[Floats]:
        """Return each loop as a polygon that stays within the tolerance."""
        return [loop.sample(loop.steps(tolerance)) for loop in self.loops]


Drawing: TypeAlias = tuple[Region, ...]

# For drawings about 1 unit tall, as they are before they are fitted to a face.
DRAFTING_TOLERANCE = 0.002
_FIRST_HALF = np.array([[8, 0, 0, 0], [4, 4, 0, 0], [2, 4, 2, 0], [1, 3, 3, 1]]) / 8


def transform_drawing(drawing: Drawing, shift: ArrayLike, scale: float = 1.0) -> Drawing:
    """Return the drawing scaled about the origin, and then shifted."""
    return tuple(region.moved(np.eye(2) * scale, shift) for region in drawing)


def bernstein(shares: Floats) -> Floats:
    """Return the weights of a cubic's four points, at each share of the way along it."""
    rest = 1 - shares
    return np.column_stack([rest**3, 3 * rest**2 * shares, 3 * rest * shares**2, shares**3])


def split_cubic(cubic: Floats) -> tuple[Floats, Floats]:
    """Return the two halves of a cubic Bézier."""
    return _FIRST_HALF @ cubic, _FIRST_HALF[::-1, ::-1] @ cubic


def subdivided(line: Floats, spacing: float, least: int = 1) -> Floats:
    """Return an open line with further points along its sides, at most `spacing` apart."""
    sides = line[1:] - line[:-1]
    steps = np.maximum(np.ceil(np.hypot(*sides.T) / spacing).astype(np.intp), least)
    owner = np.repeat(np.arange(len(steps)), steps)
    shares = (np.arange(len(owner)) - (np.cumsum(steps) - steps)[owner]) / steps[owner]
    return np.concatenate([line[owner] + shares[:, None] * sides[owner], line[-1:]])


def flatten(drawing: Iterable[Region], tolerance: float = DRAFTING_TOLERANCE) -> list[Floats]:
    """Return every loop of the drawing as a polygon."""
    return [polygon for region in drawing for polygon in region.polygons(tolerance)]


def bounds(drawing: Drawing) -> tuple[Floats, Floats]:
    """Return the lower left and upper right corners of the drawing's box."""
    points = np.vstack(flatten(drawing))
    return points.min(axis=0), points.max(axis=0)


def nest_contours(contours: Sequence[Contour]) -> Drawing:
    """Return regions from contours that do not cross, whichever way each of them runs."""
    shapes = [contour.flattened(DRAFTING_TOLERANCE / 4) for contour in contours]
    areas = np.array([polygons.area(shape) for shape in shapes])
    # The middle of a side, as contours may touch at corners.
    probes = np.array([(shape[0] + shape[1 % len(shape)]) / 2 for shape in shapes])
    inside = np.array([polygons.encloses(shape, probes) for shape in shapes])
    inside &= np.abs(areas)[:, None] > np.abs(areas)
    depths = inside.sum(axis=0)
    wound = [
        contour if (size > 0) == (depth % 2 == 0) else contour.reversed()
        for contour, size, depth in zip(contours, areas, depths, strict=True)
    ]
    return tuple(
        Region(wound[i], tuple(wound[j] for j in np.flatnonzero(inside[i] & (depths == depth + 1))))
        for i, depth in enumerate(depths)
        if depth % 2 == 0
    )
