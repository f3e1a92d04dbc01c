"""Solids with one main axis, which exist for any number of sides.

A `length` is along that axis, without any caps, and a `cap` is one cap's height. Both are shares
of the size.
"""

from dataclasses import replace
from itertools import pairwise
from math import ceil

import numpy as np

from dicegen.model.errors import CannotBeMet
from dicegen.model.findings import Fix
from dicegen.solids.forms import Disc, Polyhedron
from dicegen.solids.solid import Solid, Spot, solid_of
from dicegen.solids.vectors import Floats, circle_points

# A cap taller than apothem² / (its base's distance from the centre) tips the die onto its side.
# The least margin over that allows for the engraving, which moves the centre of mass.
_CAP_MARGIN, LEAST_CAP_MARGIN = 1.2, 1.05
# By a flat prism's faces: the length at which, simulated, an end is about as likely as a side.
_EVEN_LENGTHS = {5: 1.13, 6: 1.0, 7: 1.015, 8: 1.04, 9: 1.05, 12: 1.065, 20: 1.105, 30: 1.165}
_THICKEST_COIN = 0.3
_FLATTEST_CONES = 1.1

# In mm: a prism of the usual size is no longer than this, if lower caps can make it so.
LONGEST_CRYSTAL = 45.0
_MOST_SIDES_WITH_HIGH_CAPS = 12
# The least width of a face whose numerals can be printed, as a multiple of their strokes.
_FACE_WIDTH_IN_STROKES = 10
# The least length from tip to tip over the size, and the part of it that is between the caps.
_SHORTEST_PRISM, _SIDES_SHARE = 1.6, 0.5625
# In degrees: how far a die that lies on a cap may have to tilt before it falls off. At this angle
# it stays there in well under 1% of simulated rolls.
_MOST_CAP_TILT = 1.0


def prism(sides: int, length: float | None = None, cap: float | None = None) -> Solid:
    """Return the crystal: a long die with pointed caps.

    A cap that is too low to be one pyramid has two tiers of facets.
    """
    apothem, around = 0.5, circle_points(sides)
    usual = _crystal_size(sides)
    if length is None and cap is None and sides > _MOST_SIDES_WITH_HIGH_CAPS:
        total = crystal_length(sides) / usual
        length, cap = round(_SIDES_SHARE * total, 3), round((1 - _SIDES_SHARE) / 2 * total, 3)
    length, exact_length = _written_and_exact(length, _crystal_sides_length(sides))
    # A prism of many sides is long, so its caps are kept lower.
    margin = _CAP_MARGIN if sides <= 16 else 1.12
    if cap is not None and cap * exact_length / 2 < LEAST_CAP_MARGIN * apothem**2:
        caps, distances = _two_tier_cap(around, apothem, exact_length, cap)
    else:
        cap, caps, distance = _pyramid_cap("prism", around, apothem, exact_length, cap, margin)
        distances = [distance]
    normals = np.vstack([sloped_normals(around, 0), caps, caps * [1, 1, -1]])
    form = Polyhedron.from_planes(normals, np.repeat([apothem, *distances, *distances], sides))
    solid = solid_of("prism", form, usual, 0.05, range(sides), {"length": length, "cap": cap})
    return replace(_with_marks_one_way(solid, sides), low_caps=len(distances) > 1)


def crystal_length(sides: int, stroke: float = 0.0) -> float:
    """Return the usual length of a prism in mm, from tip to tip.

    One of many sides is made large enough for numerals whose strokes are `stroke` mm wide.
    """
    size = _crystal_size(sides)
    if sides > _MOST_SIDES_WITH_HIGH_CAPS:
        size = max(size, ceil(_FACE_WIDTH_IN_STROKES * stroke / np.tan(np.pi / sides)))
        # With room for the rounding of its proportions.
        return max(LONGEST_CRYSTAL - 0.2, _SHORTEST_PRISM * size)
    length = _crystal_sides_length(sides)
    return size * (length + _CAP_MARGIN / length)


def _crystal_size(sides: int) -> int:
    return {3: 12, 4: 12, 5: 15, 6: 14}.get(sides, _prism_size(sides))


def _crystal_sides_length(sides: int) -> float:
    return 1.2 * max(1, float(np.tan(np.pi / sides)))


def _two_tier_cap(
    around: Floats, apothem: float, length: float, cap: float
) -> tuple[Floats, list[float]]:
    """Return the normals of an upper cap's facets, and the plane offset of each tier.

    Seen from the centre, both tiers are similar triangles, so both are as easy to fall off.
    """
    rim, tip = np.hypot(apothem, length / 2), length / 2 + cap
    angle = np.arctan2(apothem, length / 2) / 2
    lowest_tip = rim / (np.cos(angle) + np.tan(np.radians(_MOST_CAP_TILT)) * np.sin(angle)) ** 2
    if tip < lowest_tip:
        raise _low_cap("prism", length, cap, lowest_tip - length / 2)
    knee = np.sqrt(rim * tip) * np.array([np.sin(angle), np.cos(angle)])
    corners = [(apothem, length / 2), tuple(knee), (0.0, tip)]
    slopes = [(r0 - r1) / (z1 - z0) for (r0, z0), (r1, z1) in pairwise(corners)]
    normals = np.vstack([sloped_normals(around, slope) for slope in slopes])
    return normals, [float(knee[0] + knee[1] * slope) for slope in slopes]


def antiprism(sides: int, length: float | None = None, cap: float | None = None) -> Solid:
    """Return the barrel: a band of triangles that point up and down in turn, with two caps."""
    around, inward = circle_points(sides), np.cos(2 * np.pi / sides)
    # By default it is as long as its ends are wide from corner to corner.
    length, exact_length = _written_and_exact(length, np.hypot(2, 1 - inward) / (1 + inward))
    if length < (shortest := 0.5):
        raise _too_short("barrel", length, shortest)
    radius = 1 / np.sqrt((1 + inward) ** 2 - ((1 - inward) / exact_length) ** 2)
    lean = radius * (1 - inward) / exact_length * (-1) ** np.arange(sides)
    cap, caps, distance = _pyramid_cap(
        "barrel", around, radius * inward, exact_length, cap, _CAP_MARGIN
    )
    caps[1::2, 2] *= -1
    normals = np.vstack([np.column_stack([around, lean]), caps])
    form = Polyhedron.from_planes(normals, np.repeat([radius * (1 + inward) / 2, distance], sides))
    usual = size_for_faces(sides, 1.15, 14)
    return solid_of("antiprism", form, usual, 0.04, range(sides), {"length": length, "cap": cap})


def flat_prism(faces: int, length: float | None = None) -> Solid:
    """Return a prism with flat ends, on which it lands too."""
    sides = faces - 2
    if length is None:
        even = np.interp(faces, list(_EVEN_LENGTHS), list(_EVEN_LENGTHS.values()))
        length = round(float(even), 3)
    normals = np.vstack([sloped_normals(circle_points(sides), 0), [[0, 0, 1], [0, 0, -1]]])
    form = Polyhedron.from_planes(normals, [0.5] * sides + [length / 2] * 2)
    usual = 12 if sides == 3 else _prism_size(sides)
    solid = solid_of("flat-prism", form, usual, 0.05, proportions={"length": length})
    return _with_marks_one_way(solid, sides)


def _with_marks_one_way(solid: Solid, sides: int) -> Solid:
    """Return a prism whose marks are all the same way up as it rolls about its axis."""
    # With an odd number of sides, each mark already points at the edge where it is read.
    if sides % 2:
        return solid
    # Any side would do, but this one leaves saved designs lying the same way in their files.
    upward = [way for way in solid.landings if way.rest < sides][-1].spots[0].upward
    landings = (
        way._replace(spots=(Spot(way.spots[0].flat, upward),)) if way.rest < sides else way
        for way in solid.landings
    )
    return replace(solid, landings=tuple(landings))


def coin(_: int, length: float = 0.16) -> Solid:
    """Return a disc whose thickness is `length` times its diameter."""
    if length > _THICKEST_COIN:
        raise CannotBeMet(
            f"a coin {length:g} times as thick as it is wide would often stop on its rim",
            f"Use `length={_THICKEST_COIN:g}` or less",
            "length",
            code="unsuitable-shape",
            fixes=[Fix.of(length=_THICKEST_COIN)],
        )
    rounding = min(0.03, length / 4)
    return solid_of("coin", Disc.of(1.0, length), 24, rounding, proportions={"length": length})


def trapezohedron(faces: int, length: float | None = None) -> Solid:
    """Return the solid of a d10: two staggered cones of kites."""
    half = faces // 2
    stagger = np.pi / half
    # A corner of the zigzag at radius 1 lies this far off the equator when the tip is at 1.
    zigzag = (1 - np.cos(stagger)) / (1 + np.cos(stagger))
    slope = 1 / np.sqrt(2) if faces == 6 else 1 / (1 + zigzag)
    return _double_cone_of_length(
        "trapezohedron", circle_points(half), circle_points(half, 0.5), slope, length
    )


def bipyramid(faces: int, length: float | None = None) -> Solid:
    """Return two pyramids that are joined base to base."""
    half = faces // 2
    return _double_cone_of_length(
        "bipyramid", circle_points(half), circle_points(half), np.cos(np.pi / half), length
    )


def skewed_cube(_: int) -> Solid:
    """Return a cube whose halves are twisted against each other about a diagonal."""
    return _double_cone("skewed-cube", circle_points(3), circle_points(3, 0.36), 0.62, {})


def sloped_normals(around: Floats, slope: float) -> Floats:
    """Return plane normals that have the directions `around` in x and y, and `slope` in z."""
    return np.column_stack([around, np.full(len(around), slope)])


def size_for_faces(faces: int, each: float, least: int) -> int:
    """Return a usual size in mm: `each` for each of up to 120 faces, and at least `least`."""
    return max(least, round(each * min(faces, 120)))


def _prism_size(sides: int) -> int:
    """Return a size whose numerals meet the general profile or, if that is unhandy, are legible."""
    # With an odd number of sides, each has two marks.
    each = 1.7 if sides % 2 else 1.57
    return min(size_for_faces(sides, each, 16), size_for_faces(sides, 0.9 * each, 28))


def _double_cone_of_length(
    shape: str, upper: Floats, lower: Floats, slope: float, length: float | None
) -> Solid:
    """Return the double cone with the usual `slope`, or with the given length from tip to tip."""
    # A die of many faces needs width, not height, for its marks, so its height is cut by a fifth.
    slope *= np.interp(2 * len(upper), [16, 28], [1, 1.25])
    length, exact_length = _written_and_exact(length, np.hypot(1, slope) / slope)
    if length < _FLATTEST_CONES:
        raise _too_short(shape, length, _FLATTEST_CONES)
    return _double_cone(shape, upper, lower, 1 / np.sqrt(exact_length**2 - 1), {"length": length})


def _double_cone(
    shape: str, upper: Floats, lower: Floats, slope: float, proportions: dict[str, float]
) -> Solid:
    faces = 2 * len(upper)
    form = Polyhedron.from_planes(
        np.vstack([sloped_normals(upper, slope), sloped_normals(lower, -slope)]),
        0.5 * np.hypot(1, slope),
    )
    usual = size_for_faces(faces, 0.69, round(float(np.interp(faces, [10, 14, 22], [16, 18, 22]))))
    return solid_of(shape, form, usual, min(0.05, 0.9 / usual), proportions=proportions)


def _pyramid_cap(
    name: str, around: Floats, apothem: float, length: float, given: float | None, margin: float
) -> tuple[float, Floats, float]:
    """Return the height, normals and offset of an upper cap that the die cannot rest on."""
    balancing = apothem**2 / (length / 2)
    cap, exact_cap = _written_and_exact(given, margin * balancing)
    if exact_cap < LEAST_CAP_MARGIN * balancing:
        raise _low_cap(name, length, cap, LEAST_CAP_MARGIN * balancing)
    slope = apothem / exact_cap
    return cap, sloped_normals(around, slope), apothem + length / 2 * slope


def _low_cap(name: str, length: float, cap: float, lowest: float) -> CannotBeMet:
    enough = ceil(100 * lowest) / 100
    return CannotBeMet(
        f"a {name} with a length of {length:.3g} could rest on caps as low as {cap:g}, "
        "which give no result",
        f"Use `cap={enough:g}` or more, or a greater `length`",
        "cap",
        code="unsuitable-shape",
        fixes=[Fix.of(cap=enough)],
    )


def _written_and_exact(given: float | None, usual: float) -> tuple[float, float]:
    """Return a proportion as it is written, and as it is built.

    The usual one is written to three places, and is built exactly when it is given back so.
    """
    written = round(float(usual), 3)
    return (written, float(usual)) if given is None or given == written else (given, given)


def _too_short(name: str, length: float, shortest: float) -> CannotBeMet:
    return CannotBeMet(
        f"a {name} only {length:g} times as long as its size would be too flat to make",
        f"Use `length={shortest:g}` or more",
        "length",
        code="unsuitable-shape",
        fixes=[Fix.of(length=shortest)],
    )
