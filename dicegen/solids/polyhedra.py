"""Platonic, Catalan and other polyhedra that have a fixed number of faces."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dicegen.solids.forms import Polyhedron
from dicegen.solids.solid import Solid, Spot, solid_of, upright_direction
from dicegen.solids.symmetry import PHI, orbit
from dicegen.solids.vectors import Floats

# The share of each edge that the truncated d4 loses at each end.
_TRUNCATION = 0.36

CUBOID_SIDES = (13, 20, 23)
_AXES = np.vstack([np.eye(3), -np.eye(3)])


class Isohedron(NamedTuple):
    """A solid whose faces are all alike.

    `seed` is one face's normal, and `group` the number of rotations that repeat it.
    """

    faces: int
    group: int
    seed: tuple[float, float, float]
    usual_size: float
    rounding: float = 0.05


def _cubic_root(linear: float, square: float, constant: float) -> float:
    """Return the real x with x³ = square x² + linear x + constant."""
    x = 2.0
    for _ in range(8):
        x -= (x**3 - square * x * x - linear * x - constant) / (3 * x * x - 2 * square * x - linear)
    return x


_SILVER = 1 + 2**0.5
_TRIBONACCI = _cubic_root(1, 1, 1)
_XI = _cubic_root(2, 0, PHI)
_SNUB = (1, _XI - 1 / _XI, PHI * (_XI + PHI + 1 / _XI))

# A Catalan solid's normals are the corners of its Archimedean dual.
ISOHEDRA = {
    "cube": Isohedron(6, 24, (1, 0, 0), 16, 0.08),
    "octahedron": Isohedron(8, 24, (1, 1, 1), 15),
    "dodecahedron": Isohedron(12, 60, (0, 1, PHI), 18, 0.06),
    "icosahedron": Isohedron(20, 60, (1, 1, 1), 20),
    "triakis-tetrahedron": Isohedron(12, 12, (3, 1, 1), 20, 0.04),
    "rhombic-dodecahedron": Isohedron(12, 24, (1, 1, 0), 18),
    "triakis-octahedron": Isohedron(24, 24, (1, _SILVER, _SILVER), 24, 0.04),
    "tetrakis-hexahedron": Isohedron(24, 24, (0, 1, 2), 24, 0.04),
    "deltoidal-icositetrahedron": Isohedron(24, 24, (1, 1, _SILVER), 24),
    "pentagonal-icositetrahedron": Isohedron(24, 24, (1, 1 / _TRIBONACCI, _TRIBONACCI), 24, 0.04),
    "rhombic-triacontahedron": Isohedron(30, 60, (0, 0, 1), 26),
    "disdyakis-dodecahedron": Isohedron(48, 24, (1, _SILVER, 2 * _SILVER - 1), 34, 0.03),
    "triakis-icosahedron": Isohedron(60, 60, (1 / PHI, 0, 2 + PHI), 40, 0.03),
    "pentakis-dodecahedron": Isohedron(60, 60, (0, 1, 3 * PHI), 36, 0.03),
    "deltoidal-hexecontahedron": Isohedron(60, 60, (1, 1, PHI**3), 36, 0.03),
    "pentagonal-hexecontahedron": Isohedron(60, 60, _SNUB, 36, 0.03),
    "disdyakis-triacontahedron": Isohedron(120, 60, (1, 1, PHI * (3 + PHI)), 50, 0.02),
    "skewed-dodecahedron": Isohedron(12, 12, (0.2, 1, 1.8), 18),
}


def normals_of(name: str) -> Floats:
    """Return the face normals of the isohedron with this name."""
    row = ISOHEDRA[name]
    return orbit(row.seed, row.group, mirrored=row.faces > row.group)


def isohedron(name: str) -> Solid:
    """Return the Platonic, Catalan or skewed solid with this name."""
    row, form = ISOHEDRA[name], Polyhedron.from_planes(normals_of(name), 0.5)
    return solid_of(name, form, row.usual_size, row.rounding)


def corner_read_tetrahedron(_: int = 4) -> Solid:
    """Return the tetrahedron that is read at its top corner."""
    return solid_of("tetrahedron", Polyhedron.from_planes(orbit((1, 1, 1), 12), 0.25), 18, 0.03)


def edge_read_tetrahedron(_: int = 4) -> Solid:
    """Return the tetrahedron that is read along its bottom edges."""
    solid = corner_read_tetrahedron()
    # Each mark stays upright, and moves to the sector across the middle of its face.
    landings = tuple(
        landing._replace(spots=tuple(replace(spot, cuts=-spot.cuts) for spot in landing.spots))
        for landing in solid.landings
    )
    reading = "the number along the bottom edge"
    return replace(solid, shape="tetrahedron-edge", landings=landings, reading=reading)


def bottom_read_tetrahedron(_: int = 4) -> Solid:
    """Return the tetrahedron that is read on the face underneath."""
    solid = corner_read_tetrahedron()
    landings = tuple(
        landing._replace(spots=(Spot(landing.rest, upright_direction(solid.form, landing.rest)),))
        for landing in solid.landings
    )
    reading = "the face underneath"
    return replace(solid, shape="tetrahedron-face", landings=landings, reading=reading)


def truncated_tetrahedron(_: int = 8) -> Solid:
    """Return the truncated tetrahedron. Each result is on a cut corner and the face opposite."""
    normals = orbit((1, 1, 1), 12)
    hexagon = 0.25 / (1 - _TRUNCATION)
    offsets = np.repeat([hexagon, 1 - hexagon], 4)
    form = Polyhedron.from_planes(np.vstack([normals, -normals]), offsets)
    return solid_of("truncated-tetrahedron", form, 16, 0.04)


def cuboctahedron(_: int) -> Solid:
    """Return the cuboctahedron, whose size is measured across its squares."""
    normals = np.vstack([_AXES, orbit((1, 1, 1), 24)])
    form = Polyhedron.from_planes(normals, [0.5] * 6 + [3**-0.5] * 8)
    return solid_of("cuboctahedron", form, 20, 0.04)


def flattened_octahedron(_: int, cut: float = 0.408) -> Solid:
    """Return an octahedron with two corners cut off, by `cut` of the way to the centre.

    At the default, a square comes up about as often as a side in simulated rolls.
    """
    normals = np.vstack([orbit((1, 1, 1), 24), _AXES[2::3]])
    form = Polyhedron.from_planes(normals, [0.5] * 8 + [(1 - cut) * 3**0.5 / 2] * 2)
    return solid_of("flattened-octahedron", form, 16, 0.05, proportions={"cut": cut})


def cuboid(_: int, sides: tuple[float, ...] = CUBOID_SIDES) -> Solid:
    """Return a box with sides in these proportions. Its size is its shortest side."""
    lengths = np.array(sides)
    form = Polyhedron.from_planes(_AXES, np.tile((lengths / lengths.min() / 2).round(10), 2))
    return solid_of("cuboid", form, 13, 0.08)
