"""A printed part as a slicer sees it: one volume for each colour, and the extruder of each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dicegen.building.built_dice import PrintedPart
from dicegen.cad.blueprint import BODY, MARKS
from dicegen.cad.mesh import Mesh


class Volume(NamedTuple):
    """A body, or its inlay of one colour. Extruders count from 1."""

    name: str
    mesh: Mesh
    colour: str
    extruder: int


class Printable(NamedTuple):
    """One object for a slicer: the body, then any inlays. `colours` are those of the materials."""

    name: str
    volumes: tuple[Volume, ...]
    colours: tuple[str, ...]

    @property
    def meshes(self) -> list[Mesh]:
        """The mesh of each volume."""
        return [volume.mesh for volume in self.volumes]

    @property
    def has_inlay(self) -> bool:
        """Whether the object is printed in more than one colour."""
        return len(self.volumes) > 1


class Placed(NamedTuple):
    """An object on the bed, shifted by `x` and `y`."""

    printable: Printable
    x: float = 0.0
    y: float = 0.0


class Extruders:
    """Gives each material the next free extruder, and then the same one on every die.

    `uses` says in words what each extruder prints.
    """

    def __init__(self) -> None:
        self._numbers = {BODY: 1}
        self.uses = {1: "the bodies"}

    def printable(self, part: PrintedPart) -> Printable:
        """Return the part with a volume for its body and for each colour of its inlay."""
        model, colours = part.model, part.plan.settings.colours
        volumes = [Volume(model.name, model.mesh, colours[BODY], 1)]
        for material, mesh in split_by_material(model.inlay.mesh) if model.inlay else ():
            number = self._numbers.setdefault(material, len(self._numbers) + 1)
            own_colour = "" if material == MARKS else f" {colours[material]}"
            self.uses[number] = f"the{own_colour} marks"
            name = f"{model.name} inlay{own_colour}"
            volumes.append(Volume(name, mesh, colours[material], number))
        return Printable(model.name, tuple(volumes), colours)


def split_by_material(mesh: Mesh) -> Iterator[tuple[int, Mesh]]:
    """Yield each material of a mesh, with the triangles that have it."""
    for material in np.unique(mesh.materials).tolist():
        chosen = mesh.materials == material
        used, corners = np.unique(mesh.triangles[chosen], return_inverse=True)
        yield material, Mesh(mesh.vertices[used], corners.reshape(-1, 3), mesh.materials[chosen])
