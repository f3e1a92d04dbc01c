"""Solids whose faces are the images of one face under a group: Platonic, Catalan and skewed."""

from dicegen.core.record import record
from dicegen.shapes.arrays import Floats
from dicegen.shapes.forms import Polyhedron
from dicegen.shapes.solid import Solid, solid_of
from dicegen.shapes.symmetry import PHI, orbit


@record
class Isohedron:
    """`seed` is one face's normal, and `group` the number of rotations that repeat it."""

    faces: int
    group: int
    seed: tuple[float, float, float]
    usual_size: float
    rounding: float = 0.05


def _root(linear: float, square: float, constant: float) -> float:
    """The real x with x³ = square x² + linear x + constant."""
    x = 2.0
    for _ in range(8):
        x -= (x**3 - square * x * x - linear * x - constant) / (3 * x * x - 2 * square * x - linear)
    return x


_SILVER = 1 + 2**0.5
_TRIBONACCI = _root(1, 1, 1)
_XI = _root(2, 0, PHI)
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
    row = ISOHEDRA[name]
    return orbit(row.seed, row.group, mirrored=row.faces > row.group)


def isohedron(name: str) -> Solid:
    row, form = ISOHEDRA[name], Polyhedron.from_planes(normals_of(name), 0.5)
    return solid_of(name, form, row.usual_size, row.rounding)
