"""Solids with one main axis, which exist for any number of sides."""

import numpy as np

from dicegen.core.errors import CannotBeMet
from dicegen.shapes.arrays import Floats, ring
from dicegen.shapes.forms import Disc, Polyhedron
from dicegen.shapes.solid import Solid, solid_of

# A cap taller than apothem² / (its base's distance from the centre) tips the die onto its side.
_CAP_MARGIN = 1.2
# By a flat prism's faces: the length at which, simulated, an end is about as likely as a side.
_EVEN_LENGTHS = {5: 1.11, 6: 1.0, 7: 0.945, 8: 0.93, 9: 0.93, 12: 0.955, 20: 1.065, 30: 1.18}
_THICKEST_COIN = 0.3


def prism(sides: int) -> Solid:
    """The crystal: a long die with pointed caps."""
    apothem = 0.5
    half_length = max(0.6, 1.2 * apothem * np.tan(np.pi / sides))
    around = ring(sides)
    caps, distance = _cap(around, apothem, half_length)
    normals = np.vstack([_sloped(around, 0), caps, caps * [1, 1, -1]])
    form = Polyhedron.from_planes(normals, np.repeat([apothem, distance, distance], sides))
    usual = {3: 12, 4: 12, 5: 15, 6: 14}.get(sides, 16)
    return solid_of("prism", form, usual, 0.05, range(sides))


def antiprism(sides: int) -> Solid:
    """The barrel: a band of long triangles that point up and down in turn, with pointed caps."""
    around = ring(sides)
    # At the two ends, whose corners are at radius 1.
    apothem, half_length = np.cos(2 * np.pi / sides), 1.0
    lean = (1 - apothem) / (2 * half_length) * (-1) ** np.arange(sides)
    caps, distance = _cap(around, apothem, half_length)
    caps[1::2, 2] *= -1
    normals = np.vstack([np.column_stack([around, lean]), caps])
    middle = (1 + apothem) / 2
    size = 2 * middle / np.hypot(1, lean[0])
    form = Polyhedron.from_planes(normals, np.repeat([middle, distance], sides) / size)
    return solid_of("antiprism", form, max(14, min(30, round(1.5 * sides))), 0.04, range(sides))


def shard(sides: int) -> Solid:
    """A long pyramid on a short one. Lengths are in apothems of their common base."""
    short = 1.3
    # The centre of mass is a quarter of the difference in their heights from that base.
    centre = _CAP_MARGIN / short
    long = short + 4 * centre
    around = ring(sides)
    normals = np.vstack([_sloped(around, -1 / long), _sloped(around, 1 / short)])
    offsets = np.repeat([1 - centre / long, 1 + centre / short], sides)
    size = 2 * offsets[0] / np.hypot(1, 1 / long)
    form = Polyhedron.from_planes(normals, offsets / size)
    return solid_of("shard", form, 10 if sides == 4 else 12, 0.05, range(sides))


def flat_prism(faces: int, length: float | None = None) -> Solid:
    """A prism that lands on its ends too."""
    sides = faces - 2
    if length is None:
        length = float(np.interp(faces, list(_EVEN_LENGTHS), list(_EVEN_LENGTHS.values())))
    normals = np.vstack([_sloped(ring(sides), 0), [[0, 0, 1], [0, 0, -1]]])
    form = Polyhedron.from_planes(normals, [0.5] * sides + [length / 2] * 2)
    return solid_of("flat-prism", form, 12 if sides == 3 else 16, 0.05)


def coin(_: int, length: float = 0.16) -> Solid:
    if length > _THICKEST_COIN:
        raise CannotBeMet(
            f"a coin {length:g} times as thick as it is wide would often stop on its rim",
            f"Use --length {_THICKEST_COIN:g} or less",
            "length",
            code="unsuitable-shape",
        )
    return solid_of("coin", Disc.of(1.0, length), 24, min(0.03, length / 4))


def trapezohedron(faces: int) -> Solid:
    """Two staggered cones of kites."""
    half = faces // 2
    stagger = np.pi / half
    # A corner of the zigzag at radius 1 lies this far off the equator when the tip is at 1.
    zigzag = (1 - np.cos(stagger)) / (1 + np.cos(stagger))
    slope = 1 / np.sqrt(2) if faces == 6 else 1 / (1 + zigzag)
    return _double_cone("trapezohedron", ring(half), ring(half, 0.5), slope)


def bipyramid(faces: int) -> Solid:
    """Two pyramids base to base."""
    half = faces // 2
    return _double_cone("bipyramid", ring(half), ring(half), np.cos(np.pi / half))


def skewed_cube(_: int) -> Solid:
    """A cube whose halves are twisted against each other about a diagonal."""
    return _double_cone("skewed-cube", ring(3), ring(3, 0.36), 0.62)


def _double_cone(shape: str, upper: Floats, lower: Floats, slope: float) -> Solid:
    faces = 2 * len(upper)
    # Only its girth gives a die of many faces room for marks, so it sheds a fifth of its height.
    slope *= np.interp(faces, [16, 28], [1, 1.25])
    form = Polyhedron.from_planes(
        np.vstack([_sloped(upper, slope), _sloped(lower, -slope)]), 0.5 * np.hypot(1, slope)
    )
    usual = round(float(np.interp(faces, [10, 14, 22, 50], [16, 18, 22, 44])))
    return solid_of(shape, form, usual, min(0.05, 0.9 / usual))


def _cap(around: Floats, apothem: float, half_length: float) -> tuple[Floats, float]:
    """The planes of a pyramid, on the upper end, that the die cannot rest on."""
    slope = half_length / (_CAP_MARGIN * apothem)
    return _sloped(around, slope), apothem + half_length * slope


def _sloped(around: Floats, slope: float) -> Floats:
    return np.column_stack([around, np.full(len(around), slope)])
