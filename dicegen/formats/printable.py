"""What the writers of mesh files are given."""

from typing import NamedTuple

from dicegen.cad.mesh import Mesh


class Printable:
    """One object for a slicer. `meshes` are the body and any inlay, and `colours` theirs."""

    def __init__(self, name: str, meshes: tuple[Mesh, ...], colours: tuple[str, ...]) -> None:
        self.name, self.meshes, self.colours = name, meshes, colours

    @property
    def part_names(self) -> list[str]:
        return [self.name, f"{self.name} inlay"][: len(self.meshes)]


class Placed(NamedTuple):
    """An object on the bed, shifted by `x` and `y`."""

    printable: Printable
    x: float = 0.0
    y: float = 0.0
