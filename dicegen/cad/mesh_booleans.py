"""Added solids and voids, joined to and cut from a mesh by manifold3d."""

from functools import lru_cache

import numpy as np
from manifold3d import CrossSection, Manifold, Mesh64, OpType

from dicegen.cad.blueprint import (
    BODY,
    CHORD_TOLERANCE,
    MARKS,
    Addition,
    Carved,
    Part,
    Revolved,
    Sphere,
)
from dicegen.cad.body_mesh import chord_angle
from dicegen.cad.mesh import Mesh
from dicegen.cad.mesh_kernel import engraved_mesh
from dicegen.cad.slivers import without_slivers
from dicegen.shapes.arrays import frames, rigid

# In mm. Booleans leave edges shorter than single precision can tell apart.
_SHORTEST_EDGE = 2e-4
# A polygon of so many sides has 0.04% less area than its circle.
_FEWEST_SEGMENTS = 128


# Supports are tried on the mesh that is then built: that of a die, and of its blank.
@lru_cache(maxsize=2)
def whole_mesh(part: Part) -> Mesh:
    """The part with its added solids and voids, in the body's coordinates."""
    return with_additions(engraved_mesh(part) if part.body else None, part)


def with_additions(bare: Mesh | None, part: Part) -> Mesh:
    """The whole part in the body's coordinates, given its engraved body if it has one."""
    if bare is not None and not part.added and not part.voids:
        return bare
    solids = [primitive_manifold(primitive) for primitive in part.added]
    materials = _material_count(bare) if bare else 1
    first_id = Manifold.reserve_ids(materials)
    if bare is not None:
        solids.insert(0, to_manifold(bare, first_id))
    whole = Manifold.batch_boolean(solids, OpType.Add)
    whole = Manifold.batch_boolean([whole, *map(primitive_manifold, part.voids)], OpType.Subtract)
    result = whole.simplify(_SHORTEST_EDGE).to_mesh64()
    runs = np.diff(result.run_index).astype(np.intp) // 3
    found = np.array(result.run_original_id, dtype=np.intp) - first_id
    found[(found < 0) | (found >= materials)] = BODY
    vertices, triangles = np.array(result.vert_properties), np.array(result.tri_verts, np.intp)
    return without_slivers(Mesh(vertices, triangles, np.repeat(found.astype(np.uint8), runs)))


def to_manifold(mesh: Mesh, first_id: int | None = None) -> Manifold:
    """Each material's triangles are one run, whose id through booleans counts from `first_id`."""
    count = _material_count(mesh)
    first_id = Manifold.reserve_ids(count) if first_id is None else first_id
    starts = np.cumsum([0, *np.bincount(mesh.materials, minlength=count)])
    return Manifold(
        Mesh64(
            np.ascontiguousarray(mesh.vertices),
            mesh.triangles[np.argsort(mesh.materials, kind="stable")].astype(np.uint64),
            run_index=(3 * starts).astype(np.uint64),
            run_original_id=np.arange(first_id, first_id + count, dtype=np.uint32),
        )
    )


def _material_count(mesh: Mesh) -> int:
    return int(mesh.materials.max(initial=MARKS)) + 1


def primitive_manifold(primitive: Addition) -> Manifold:
    if isinstance(primitive, Carved):
        pieces = map(primitive_manifold, [primitive.solid, *primitive.voids])
        return Manifold.batch_boolean(list(pieces), OpType.Subtract)
    if isinstance(primitive, Sphere):
        ball = Manifold.sphere(primitive.radius, _segments(primitive.radius, CHORD_TOLERANCE / 2))
        # Flat triangles inside a small ball would lose more volume than STEP may differ by.
        swell = (4 / 3 * np.pi / ball.volume()) ** (1 / 3) * primitive.radius
        return ball.scale([swell] * 3).translate(primitive.centre.tolist())
    if isinstance(primitive, Revolved):
        widest = float(primitive.profile[:, 0].max())
        segments = max(_segments(widest, CHORD_TOLERANCE / 4), _FEWEST_SEGMENTS)
        spun = CrossSection([np.ascontiguousarray(primitive.profile)]).revolve(segments)
        return spun.transform(rigid(frames(primitive.axis).T, primitive.origin)[:3])
    return Manifold.hull_points(np.ascontiguousarray(primitive.vertices))


def _segments(radius: float, tolerance: float) -> int:
    return 4 * int(np.ceil(np.pi / 2 / chord_angle(radius, tolerance)))
