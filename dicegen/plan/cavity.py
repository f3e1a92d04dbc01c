"""The hollow that moves a die's centre of mass away from one side."""

from collections.abc import Callable, Sequence

import numpy as np
from manifold3d import Manifold, OpType

from dicegen.cad.blueprint import Part, Primitive
from dicegen.cad.mesh_booleans import primitive_manifold, with_additions
from dicegen.plan.interior import Interior, enclosed
from dicegen.plan.mass import PLASTIC, Mass
from dicegen.shapes.arrays import Floats
from dicegen.shapes.forms import Planes, Polyhedron

# In mm. A printer would close a thinner hollow.
_THINNEST = 0.8


def removed(voids: Sequence[Primitive]) -> Mass:
    """The plastic that the voids take away, as a negative mass."""
    if not voids:
        return Mass(0.0, np.zeros(3), np.zeros((3, 3)))
    return Mass.of(with_additions(None, Part(None, added=tuple(voids))), -PLASTIC)


def cavity(
    room: Interior, solid: Mass, up: Floats, strength: float = 1.0, lowest: float = -np.inf
) -> list[Polyhedron]:
    """Convex pieces of one hollow on the side `up`, above the height `lowest`; maybe none.

    It lowers the centre of mass of `solid` by `strength` times the most that it could.
    """
    if room.core is None or not strength:
        return []
    core, grooves = room.core, room.grooves

    def above(floor: float) -> list[Polyhedron]:
        pieces = [_above(piece, up, floor) for piece in (core, *grooves)]
        return _without_tunnels([piece for piece in pieces if piece]) if pieces[0] else []

    def height(voids: Sequence[Polyhedron]) -> float:
        return float((solid + removed(voids)).centre @ up)

    # Taking away what lies above the centre of mass lowers it, and taking any more raises it.
    floor = max(lowest, 0.0)
    for _ in range(2):
        floor = max(lowest, round(height(above(floor)), 1))
    strongest = above(floor)
    if strength == 1 or not strongest:
        return strongest
    goal = height([]) + strength * (height(strongest) - height([]))
    main, heights = strongest[0], strongest[0].vertices @ up
    if height([main]) > goal:
        return above(_bisect(lambda cut: height(above(cut)) < goal, floor, heights.max()))
    summit = main.vertices[heights > heights.max() - 1e-6].mean(axis=0)
    scale = _bisect(lambda scale: height([_scaled(main, summit, scale)]) > goal, 0, 1)
    return [_scaled(main, summit, scale)] if scale * np.ptp(heights) >= _THINNEST else []


def _without_tunnels(pieces: list[Polyhedron]) -> list[Polyhedron]:
    """The first piece, and those others that leave one plain hollow.

    Round a deep pocket two grooves can meet outside the core, and leave a bar of plastic.
    """

    def is_plain(solids: list[Manifold]) -> bool:
        union = Manifold.batch_boolean(solids, OpType.Add)
        return union.genus() == 0 and len(union.decompose()) == 1

    solids = list(map(primitive_manifold, pieces))
    if is_plain(solids):
        return pieces
    kept = [0]
    for index in range(1, len(pieces)):
        if is_plain([solids[at] for at in (*kept, index)]):
            kept.append(index)
    return [pieces[at] for at in kept]


def _above(piece: Planes, up: Floats, floor: float) -> Polyhedron | None:
    # A plane that the floor hides must go, or the two could coincide.
    kept = (piece.normals @ up > 1e-9 - 1) | (piece.offsets < -floor)
    normals, offsets = piece.normals[kept], piece.offsets[kept]
    cut = enclosed(np.vstack([normals, -up]), np.append(offsets, -floor))
    return cut if cut and np.ptp(cut.vertices @ up) >= _THINNEST else None


def _scaled(solid: Polyhedron, about: Floats, factor: float) -> Polyhedron:
    shift = (1 - factor) * about
    offsets = factor * solid.offsets + solid.normals @ shift
    return Polyhedron(solid.normals, offsets, factor * solid.vertices + shift, solid.faces)


def _bisect(holds: Callable[[float], bool], low: float, high: float) -> float:
    """Where a condition that holds at `low` stops holding."""
    for _ in range(10):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return (low + high) / 2
