"""The array types, and the little vector algebra that numpy lacks."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Booleans: TypeAlias = NDArray[np.bool_]
# Points of the plane as x + iy. numpy is much quicker on these than on rows of two numbers.
Points: TypeAlias = NDArray[np.complex128]


def as_complex(points: Floats) -> Points:
    """Return rows of x and y as complex numbers, which may share their memory."""
    return np.ascontiguousarray(points, float).view(complex)[..., 0]


def unit(vectors: ArrayLike) -> Floats:
    """Return the vectors scaled to length 1."""
    array = np.asarray(vectors, dtype=float)
    return array / np.sqrt((array * array).sum(axis=-1, keepdims=True))


def cross(a: Floats, b: Floats) -> Floats:
    """Return the cross product, without the overhead that `np.cross` has on small arrays."""
    ax, ay, az, bx, by, bz = a[..., 0], a[..., 1], a[..., 2], b[..., 0], b[..., 1], b[..., 2]
    x = ay * bz - az * by
    product = np.empty((*x.shape, 3), x.dtype)
    product[..., 0], product[..., 1], product[..., 2] = x, az * bx - ax * bz, ax * by - ay * bx
    return product


def greatest_distance(points: Floats) -> float:
    """Return the greatest distance between any two of the points."""
    points = points - (points.min(axis=0) + points.max(axis=0)) / 2
    reach = np.linalg.norm(points, axis=1)
    known = np.linalg.norm(points - points[reach.argmax()], axis=1).max()
    # Only points that are far enough from the middle can be in a pair that beats the known one.
    far = points[reach + reach.max() >= known * (1 - 1e-9)]
    squares = (far * far).sum(axis=1)
    blocks = np.array_split(np.arange(len(far)), 1 + len(far) // 500)
    apart = ((squares[rows, None] + squares - 2 * far[rows] @ far.T).max() for rows in blocks)
    return float(np.sqrt(max(apart)))


def normal_frames(normals: Floats) -> Floats:
    """Return, for each normal, the rows u, v and normal of a right-handed frame."""
    # The threshold is arbitrary on purpose: no symmetric solid has a normal exactly on it, so
    # rounding never flips a frame.
    helper = np.where(np.abs(normals[..., 2:]) < 0.9123, [0.0, 0.0, 1.0], [0.0, 1.0, 0.0])
    u = unit(cross(helper, normals))
    return np.stack([u, cross(normals, u), normals], axis=-2)


def rotation_2d(degrees: float) -> Floats:
    """Return the matrix of a counter-clockwise rotation in the plane."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cosine, -sine], [sine, cosine]])


def circle_points(count: int, phase: float = 0.0) -> Floats:
    """Return points on the unit circle, counter-clockwise from `phase` steps past the x axis."""
    angles = (np.arange(count) + phase) * (2 * np.pi / count)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def fibonacci_sphere(count: int) -> Floats:
    """Return points that are spread almost evenly over the unit sphere."""
    steps = np.arange(count)
    z = 1 - (2 * steps + 1) / count
    angles, radii = steps * np.pi * (3 - np.sqrt(5)), np.sqrt(1 - z * z)
    return np.stack([radii * np.cos(angles), radii * np.sin(angles), z], axis=1)


def rigid_transform(rotation: ArrayLike, shift: ArrayLike = (0.0, 0.0, 0.0)) -> Floats:
    """Return the 4 x 4 matrix that rotates and then shifts."""
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation, shift
    return matrix


def transform_points(points: Floats, placement: Floats) -> Floats:
    """Return the points moved by a 4 x 4 matrix."""
    return points @ placement[:3, :3].T + placement[:3, 3]
