"""Checks, on the meshes, that moving parts are free and that a hollow keeps its walls."""

from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np
from manifold3d import Manifold, OpType

from dicegen.cad.blueprint import Primitive
from dicegen.cad.mesh import Mesh
from dicegen.cad.mesh_booleans import primitive_manifold, to_manifold
from dicegen.core.errors import CannotBeMet, quoted


def validate_clearance(name: str, rings: Sequence[Mesh], axle: Mesh, clearance: float) -> None:
    """Measure from each ring to the next and to the axle, and from that to the table."""
    turning, spindle = [to_manifold(mesh) for mesh in rings], to_manifold(axle)
    pairs = [*pairwise(turning), *((ring, spindle) for ring in turning)]
    gaps = [one.min_gap(other, clearance) for one, other in pairs]
    _refuse(name, "gap", min(*gaps, float(axle.vertices[:, 2].min())), clearance)


def validate_walls(
    name: str, die: Mesh, hollows: Sequence[Sequence[Primitive]], wall: float
) -> None:
    """Measure from each hollow, which may be made of several pieces, to the air and the others."""
    air = Manifold.cube([4 * float(np.abs(die.vertices).max())] * 3, True) - to_manifold(die)
    joined = [Manifold.batch_boolean(list(map(primitive_manifold, h)), OpType.Add) for h in hollows]
    walls = [one.min_gap(other, wall) for one, other in combinations([air, *joined], 2)]
    _refuse(name, "wall", min(walls), wall)


def _refuse(name: str, what: str, least: float, needed: float) -> None:
    if least < needed - 1e-6:
        raise CannotBeMet(
            f"{quoted(name)} failed its checks: it has a {what} of {least:.3f} mm, "
            f"and needs {needed:g}",
            "Nothing was written. Try another size, and please report this",
            code="gate-failed",
        )
