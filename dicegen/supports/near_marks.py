"""How near the marks come to a die's edges, and whether supports have kept out of them."""

import numpy as np

from dicegen.cad.blueprint import Part
from dicegen.cad.mesh import Mesh
from dicegen.cad.mesh_booleans import whole_mesh
from dicegen.cad.mesh_kernel import engraved_mesh, pocket_corners
from dicegen.core.errors import CannotBeMet, quoted
from dicegen.shapes.arrays import Floats
from dicegen.shapes.forms import Form

# In mm2 of the marks' walls: what rounding may lose.
_ROUNDING = 0.002


def midway_planes(form: Form, flat: int) -> tuple[Floats, Floats]:
    """The planes as far from this flat as from each other one, facing away from it."""
    apart = np.delete(form.normals - form.normals[flat], flat, axis=0)
    lengths = np.linalg.norm(apart, axis=1)
    return apart / lengths[:, None], np.delete(form.offsets - form.offsets[flat], flat) / lengths


def clearance(form: Form, flat: int, points: Floats) -> float:
    """The least distance from these points to a plane midway between their flat and another."""
    normals, offsets = midway_planes(form, flat)
    return float((offsets - points @ normals.T).min())


def mark_corners(part: Part) -> dict[int, tuple[Floats, Floats]]:
    """For each marked flat, the points of its pockets' rims and of their floors."""
    assert part.body is not None
    found = {}
    for flat, pockets in part.pockets_by_flat().items():
        rims, floors = zip(*(pocket_corners(part.body.form, p) for p in pockets), strict=True)
        found[flat] = np.vstack(rims), np.vstack(floors)
    return found


def check_marks_are_clear(name: str, what: str, part: Part, allowance: float = 0.0) -> None:
    """Supports may cover no more than `allowance` mm2 of the marks' walls and floors."""
    if _marked_area(engraved_mesh(part)) - _marked_area(whole_mesh(part)) > allowance + _ROUNDING:
        raise CannotBeMet(
            f"the {what} of {quoted(name)} would touch a mark",
            f"Use a larger --size or smaller marks, or leave out --{what}",
            what,
            code="does-not-fit",
        )


def _marked_area(mesh: Mesh) -> float:
    return float(mesh.areas[mesh.marked].sum())
