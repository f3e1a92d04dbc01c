"""Every shape, and the one that a die gets by default."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from dicegen.model.errors import BadInput, quoted, suggest
from dicegen.solids import axial, polyhedra
from dicegen.solids.polyhedra import ISOHEDRA, isohedron
from dicegen.solids.shard import shard
from dicegen.solids.solid import Solid
from dicegen.solids.sphere import sphere
from dicegen.solids.stability import check_landings


class Shape(NamedTuple):
    """A family of solids. `landings` gives its number of landings for so many labels, or None.

    `build` takes that number, and as keywords those of its `proportions` that are given.
    `examples` are numbers of labels that between them show each way in which it is read.
    """

    sides: str
    landings: Callable[[int], int | None]
    build: Callable[..., Solid]
    examples: tuple[int, ...]
    proportions: tuple[str, ...] = ()


def _fixed_shape(sides: int, build: Callable[..., Solid], *proportions: str) -> Shape:
    return Shape(str(sides), lambda n: None if sides % n else sides, build, (sides,), proportions)


def _isohedron(name: str) -> Shape:
    return _fixed_shape(ISOHEDRA[name].faces, lambda _: isohedron(name))


def _even_multiple(least: int) -> Callable[[int], int]:
    """Return a function that gives the smallest even multiple of the labels, from `least` up."""
    return lambda labels: next(
        n for n in range(labels, 2 * labels + least, labels) if n >= least and n % 2 == 0
    )


def _trapezohedron_faces(labels: int) -> int | None:
    return None if labels % 4 == 0 else max(6, labels * (1 + labels % 2))


def _bipyramid_faces(labels: int) -> int | None:
    if labels in (1, 2, 4):
        return 8
    return 4 * labels if labels % 2 else None if labels % 4 else labels


SHAPES = {
    "tetrahedron": _fixed_shape(4, polyhedra.corner_read_tetrahedron),
    "tetrahedron-edge": _fixed_shape(4, polyhedra.edge_read_tetrahedron),
    "tetrahedron-face": _fixed_shape(4, polyhedra.bottom_read_tetrahedron),
    "truncated-tetrahedron": Shape(
        "4", lambda n: None if 4 % n else 8, polyhedra.truncated_tetrahedron, (4,)
    ),
    **{name: _isohedron(name) for name in ISOHEDRA},
    "skewed-cube": _fixed_shape(6, axial.skewed_cube),
    "trapezohedron": Shape(
        "6, 10, 14, ...", _trapezohedron_faces, axial.trapezohedron, (10,), ("length",)
    ),
    "bipyramid": Shape("8, 12, 16, ...", _bipyramid_faces, axial.bipyramid, (16,), ("length",)),
    "prism": Shape(
        "3 or more", lambda n: n if n > 2 else 4, axial.prism, (6, 5), ("length", "cap")
    ),
    "antiprism": Shape(
        "6, 8, 10, ...", _even_multiple(6), axial.antiprism, (10, 8), ("length", "cap")
    ),
    "shard": Shape("4, 6, 8, ...", _even_multiple(4), shard, (4, 12), ("length", "cap", "taper")),
    "coin": _fixed_shape(2, axial.coin, "length"),
    "sphere": Shape("6, 8, 10, ...", _even_multiple(6), sphere, (50,)),
    "cuboctahedron": _fixed_shape(14, polyhedra.cuboctahedron),
    "flattened-octahedron": _fixed_shape(10, polyhedra.flattened_octahedron, "cut"),
    "flat-prism": Shape(
        "5 or more", lambda n: n if n > 4 else None, axial.flat_prism, (7,), ("length",)
    ),
    "cuboid": _fixed_shape(6, polyhedra.cuboid, "sides"),
}
OTHER_NAMES = {"crystal": "prism", "barrel": "antiprism"}
_DEFAULTS = {
    2: "cube",
    6: "cube",
    8: "octahedron",
    12: "dodecahedron",
    20: "icosahedron",
    24: "deltoidal-icositetrahedron",
    30: "rhombic-triacontahedron",
    48: "disdyakis-dodecahedron",
    60: "deltoidal-hexecontahedron",
    100: "sphere",
    120: "disdyakis-triacontahedron",
}


def default_shape(labels: int, plain_numerals: bool) -> str:
    """Return the name of the shape that a die with so many labels gets by default."""
    if labels == 4:
        return "tetrahedron" if plain_numerals else "octahedron"
    faces = labels * (1 + labels % 2)
    return _DEFAULTS.get(faces, "trapezohedron" if faces % 4 else "bipyramid")


def shape_named(name: str) -> Shape:
    """Return the shape with this name or alias, or raise `BadInput`."""
    if name not in SHAPES and name not in OTHER_NAMES:
        remedy = suggest(name, [*SHAPES, *OTHER_NAMES])
        raise BadInput(f"there is no shape {quoted(name)}", remedy, "shape", code="unknown-name")
    return SHAPES[OTHER_NAMES.get(name, name)]


def solid_for(shape: str, labels: int, **proportions: float | tuple[float, ...]) -> Solid | None:
    """Return the solid of that shape that carries so many labels, or None if there is none."""
    landings = shape_named(shape).landings(labels)
    return None if landings is None else _checked_solid(shape, landings, **proportions)


@lru_cache(maxsize=16)
def _checked_solid(shape: str, landings: int, **proportions: float | tuple[float, ...]) -> Solid:
    solid = shape_named(shape).build(landings, **proportions)
    check_landings(solid)
    return solid
