"""Polyhedra with faces of more than one kind."""

import numpy as np

from dicegen.shapes.forms import Polyhedron
from dicegen.shapes.solid import Solid, solid_of
from dicegen.shapes.symmetry import orbit

CUBOID_SIDES = (13, 20, 23)
_AXES = np.vstack([np.eye(3), -np.eye(3)])


def cuboctahedron(_: int) -> Solid:
    """Its size is measured across its squares."""
    normals = np.vstack([_AXES, orbit((1, 1, 1), 24)])
    form = Polyhedron.from_planes(normals, [0.5] * 6 + [3**-0.5] * 8)
    return solid_of("cuboctahedron", form, 20, 0.04)


def flattened_octahedron(_: int, cut: float = 0.408) -> Solid:
    """Two opposite corners are cut off, each by the share `cut` of the way to the centre.

    At the default, a square comes up about as often as a side in simulated rolls.
    """
    normals = np.vstack([orbit((1, 1, 1), 24), _AXES[2::3]])
    form = Polyhedron.from_planes(normals, [0.5] * 8 + [(1 - cut) * 3**0.5 / 2] * 2)
    return solid_of("flattened-octahedron", form, 16, 0.05, proportions={"cut": cut})


def cuboid(_: int, sides: tuple[float, ...] = CUBOID_SIDES) -> Solid:
    """Its size is its shortest side."""
    lengths = np.array(sides)
    form = Polyhedron.from_planes(_AXES, np.tile((lengths / lengths.min() / 2).round(10), 2))
    return solid_of("cuboid", form, 13, 0.08)
