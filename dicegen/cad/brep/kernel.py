"""A blueprint's parts as exact solids.

Pockets are joined to their flats by shared edges: booleans would take about 60 times as long.
"""

from typing import Any

import numpy as np
from OCP.BRepTools import BRepTools

from dicegen.cad.blueprint import (
    BODY,
    CHORD_TOLERANCE,
    Addition,
    Blueprint,
    Carved,
    Hull,
    Part,
    Pocket,
)
from dicegen.cad.brep import topology
from dicegen.cad.brep.bodies import body_solid, primitive_solid
from dicegen.cad.brep.pockets import filling_solid
from dicegen.cad.brep.topology import Shape
from dicegen.core.record import record
from dicegen.shapes import polygons
from dicegen.shapes.arrays import Floats
from dicegen.shapes.forms import Form


@record
class BuiltPart:
    """`bare` is the engraved body in its own coordinates, and `placed` the part in the file's.

    `sunk` has the material of each surface of a pocket, and `whole` is `placed` before it moved.
    """

    bare: Shape | None
    whole: Shape
    placed: Shape
    sunk: dict[Any, int]

    def face_materials(self) -> list[int]:
        surfaces = map(topology.surface_of, topology.faces(self.whole))
        return [self.sunk.get(surface, BODY) for surface in surfaces]


def blueprint_shape(blueprint: Blueprint) -> Shape:
    """Everything in the blueprint, in the file's coordinates."""
    return whole_shape([built_part(p, blueprint.to_file(p)).placed for p in blueprint.parts])


def built_part(part: Part, to_file: Floats) -> BuiltPart:
    sunk: dict[Any, int] = {}
    bare = _engraved_solid(part, sunk) if part.body else None
    whole = _with_additions(bare, part)
    return BuiltPart(bare, whole, topology.placed(whole, to_file), sunk)


def inlay_shapes(blueprint: Blueprint) -> dict[int, Shape]:
    """For each material, a solid for each of its pockets, in the file's coordinates."""
    fillings: dict[int, list[Shape]] = {}
    for part in blueprint.parts:
        for pocket in part.pockets:
            assert part.body is not None
            solid = topology.placed(filling_solid(part.body.form, pocket), blueprint.to_file(part))
            fillings.setdefault(pocket.material, []).append(solid)
    return {material: whole_shape(fillings[material]) for material in sorted(fillings)}


def whole_shape(parts: list[Shape]) -> Shape:
    found = [solid for part in parts for solid in topology.solids(part)]
    return found[0] if len(found) == 1 else topology.compound(found)


def _with_additions(bare: Shape | None, part: Part) -> Shape:
    resting, solids = [], []
    for added in part.added:
        if isinstance(added, Hull) and added.rests_on is not None and part.body:
            resting.append(_resting_solid(added.vertices, part.body.form, added.rests_on))
        else:
            solids.append(_added_solid(added))
    if resting:
        bare = topology.glued(bare, topology.fused(resting[0], resting[1:]))
    first, *others = solids if bare is None else [bare, *solids]
    return topology.cut(topology.fused(first, others), list(map(primitive_solid, part.voids)))


def _resting_solid(corners: Floats, form: Form, flat: int) -> Shape:
    depths = np.maximum(form.offsets[flat] - corners @ form.normals[flat], 0)
    return primitive_solid(Hull(corners + depths[:, None] * form.normals[flat]))


def _added_solid(added: Addition) -> Shape:
    if isinstance(added, Carved):
        return topology.cut(primitive_solid(added.solid), list(map(primitive_solid, added.voids)))
    return primitive_solid(added)


def _engraved_solid(part: Part, sunk: dict[Any, int]) -> Shape:
    """The bare die in the body's coordinates. Its pockets' surfaces are added to `sunk`."""
    assert part.body is not None
    form, pockets, skin = part.body.form, part.pockets_by_flat(), []
    for face in topology.faces(body_solid(part.body)):
        flat = _flat_of(face, form)
        skin += _engraved(face, form, flat, pockets[flat], sunk) if flat in pockets else [face]
    return topology.solid_of(skin)


def _flat_of(face: Shape, form: Form) -> int:
    """The flat that the face lies in, or -1."""
    if (plane := topology.plane_of(face)) is None:
        return -1
    flat = int((form.normals @ plane[0]).argmax())
    same = form.normals[flat] @ plane[0] > 1 - 1e-10 and abs(form.offsets[flat] - plane[1]) < 1e-6
    return flat if same else -1


def _engraved(
    face: Shape, form: Form, flat: int, pockets: list[Pocket], sunk: dict[Any, int]
) -> list[Shape]:
    """The flat with its holes, the islands inside them, and the pockets' walls and floors."""
    skin: list[Shape] = []
    lands = [[topology.wires(face)[0]]]
    islands: list[Floats] = []
    openings: list[tuple[Shape, Floats]] = []
    for pocket in pockets:
        outlines = pocket.outline.polygons(CHORD_TOLERANCE)
        for piece in topology.faces(filling_solid(form, pocket)):
            if _flat_of(piece, form) != flat:
                skin.append(piece.Reversed())
                sunk[topology.surface_of(piece)] = pocket.material
                continue
            outer = BRepTools.OuterWire_s(piece) if len(outlines) > 1 else None
            for wire in topology.wires(piece):
                if outer is None or wire.IsSame(outer):
                    openings.append((wire.Reversed(), outlines[0][:1]))
                else:
                    lands.append([wire.Reversed()])
        islands += outlines[1:]
    for wire, probe in openings:
        # A pocket may lie on an island of another, as in a copyright sign.
        around = [i for i, island in enumerate(islands) if polygons.encloses(island, probe)[0]]
        innermost = max(around, key=lambda index: polygons.area(islands[index]), default=-1)
        lands[innermost + 1].append(wire)
    origin = form.lift(flat, np.zeros(2))
    return [topology.flat_face(origin, form.normals[flat], borders) for borders in lands] + skin
