"""Building and measuring one STEP file. The result can be sent between processes."""

from functools import cache
from typing import NamedTuple

from dicegen.cad.blueprint import BODY, MARKS, Blueprint, Part
from dicegen.cad.mesh_measures import PocketMeasures, SolidMeasures
from dicegen.solids.forms import Ball


class StepResult(NamedTuple):
    """The file, what its solid measures, and each part's pockets in its body's coordinates."""

    data: bytes
    solid: SolidMeasures
    pockets: list[list[PocketMeasures]]
    inlay: SolidMeasures | None = None


def _needs_booleans(part: Part) -> bool:
    """Return whether OpenCASCADE has to cut or join solids to build the part."""
    is_ball = part.body and isinstance(part.body.form, Ball)
    return bool(part.added or part.voids or is_ball or any(p.domes for p in part.pockets))


def build_step(blueprint: Blueprint, name: str) -> StepResult:
    """Return the blueprint's STEP file, with the measures that the gate compares with the mesh.

    It is a job for the `StepWorker`, which has loaded OpenCASCADE.
    """
    from dicegen.cad.brep import kernel
    from dicegen.cad.brep.measures import measure_solid, measure_solid_pockets
    from dicegen.cad.brep.step_files import step_bytes

    built = [kernel.built_part(part, blueprint.to_file(part)) for part in blueprint.parts]
    pockets = [
        measure_solid_pockets(each.bare, part.body.form) if part.body else []
        for each, part in zip(built, blueprint.parts, strict=True)
    ]
    shape = kernel.whole_shape([each.placed for each in built])
    written = cache(lambda: step_bytes(shape, name))
    if any(map(_needs_booleans, blueprint.parts)):
        from dicegen.cad.brep.step_files import import_step

        # A boolean can leave a face that an importer takes for another part of its surface.
        solid = measure_solid(import_step(written()))
    else:
        solid = measure_solid(shape)
    if blueprint.inlay:
        from dicegen.cad.brep.step_files import Component, assembly_bytes

        inlays = kernel.inlay_shapes(blueprint)
        components = [Component(f"{name} body", shape, blueprint.inlay[BODY])]
        for material, inlay in inlays.items():
            colour = blueprint.inlay[material]
            title = f"{name} inlay" if material == MARKS else f"{name} inlay {colour}"
            components.append(Component(title, inlay, colour))
        filling = measure_solid(kernel.whole_shape(list(inlays.values())))
        return StepResult(assembly_bytes(components, name), solid, pockets, filling)
    if colours := blueprint.colours:
        from dicegen.cad.brep.step_files import coloured

        materials = [material for each in built for material in each.face_materials()]
        faces = [None if material == BODY else colours[material] for material in materials]
        text = coloured(written().decode("ascii"), [colours[BODY]] * solid.solids, faces)
        return StepResult(text.encode("ascii"), solid, pockets)
    return StepResult(written(), solid, pockets)
