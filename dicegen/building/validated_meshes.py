"""Building a blueprint's mesh, and validating it before it is written."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from dicegen.cad.blueprint import Blueprint
from dicegen.cad.mesh import Mesh
from dicegen.cad.mesh_booleans import whole_mesh
from dicegen.cad.mesh_kernel import engraved_mesh
from dicegen.cad.mesh_measures import MeshMeasures, PocketMeasures
from dicegen.printing.parts import PartPlan
from dicegen.validation.checks_before_writing import validate_engraving, validate_mesh
from dicegen.validation.inlay import inlay_mesh


class Model(NamedTuple):
    """A blueprint's mesh as it is written, and what the gate measured on it.

    `inlay` fills its pockets, and `finished` is the model of `blueprint.finished`.
    """

    name: str
    blueprint: Blueprint
    mesh: Mesh
    measures: MeshMeasures
    pockets: Sequence[Sequence[PocketMeasures]]
    inlay: Model | None = None
    finished: Model | None = None

    @property
    def without_supports(self) -> Model:
        """The model that a STEP file holds: the same, but with no fins or bumpers."""
        blueprint = self.blueprint.without_supports
        if self.finished is None or blueprint is self.blueprint:
            return self
        bare, scale = self.finished, blueprint.scale
        mesh = replace(bare.mesh, vertices=bare.mesh.vertices * scale)
        volume, centre = bare.measures.volume * scale**3, bare.measures.centre * scale
        measures = bare.measures._replace(volume=volume, centre=centre)
        return self._replace(blueprint=blueprint, mesh=mesh, measures=measures)


class PrintedPart(NamedTuple):
    """One object for the printer: its plan, and its validated mesh."""

    plan: PartPlan
    model: Model


def build_model(name: str, blueprint: Blueprint) -> Model:
    """Return a blueprint's mesh and measures, after validating each bare die and the whole."""
    finished = build_model(name, blueprint.finished) if blueprint.finished else None
    pieces, pockets = [], []
    for index, part in enumerate(blueprint.parts):
        mesh = engraved_mesh(part) if part.body else None
        has_booleans = bool(part.added or part.voids)
        if finished:
            # This model has the same engraving, which has just been validated.
            pockets.append(finished.pockets[index])
        else:
            pockets.append(validate_engraving(name, mesh, part) if mesh else [])
            if mesh and has_booleans:
                validate_mesh(name, mesh.as_written())
        if mesh is None or has_booleans:
            mesh = whole_mesh(part)
        pieces.append(mesh.placed(blueprint.to_file(part)))
    written = Mesh.joined(pieces).as_written()
    if any(part.added or part.voids for part in blueprint.parts):
        # A boolean can leave an edge that is too short for single precision.
        written = written.without_collapsed()
    found = validate_mesh(name, written, blueprint.shells, blueprint.genus)
    inlay = _build_inlay(name, blueprint) if blueprint.inlay else None
    return Model(name, blueprint, written, found, pockets, inlay, finished)


def _build_inlay(name: str, blueprint: Blueprint) -> Model:
    return Model(f"{name}-inlay", blueprint, *inlay_mesh(name, blueprint), ())
