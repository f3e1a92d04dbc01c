"""`build`: dice as meshes and solids in memory, which can then be saved."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from dicegen.api.dice import DiceLike, as_dice
from dicegen.api.keywords import Options
from dicegen.api.make import Formats, Made, start_step_worker, write_folder
from dicegen.building import built_dice
from dicegen.building.pipeline import build_set
from dicegen.building.set_plan import SetPlan, plan_set
from dicegen.cad.step_worker import load_kernel
from dicegen.model.errors import BadInput, quoted
from dicegen.model.time_limit import Progress
from dicegen.output.atomic_write import refuse_to_overwrite, write_atomically
from dicegen.output.file_store import FileStore
from dicegen.output.format_writer import PartOutput, SetOutput
from dicegen.output.formats import FORMATS, ChosenFormats, choose_formats
from dicegen.output.html.scene import notebook_html
from dicegen.output.manifest import manifest_file
from dicegen.output.set_files import format_writers, write_set
from dicegen.probability.dice import DiceSet
from dicegen.probability.rules import Rule
from dicegen.validation.readers.manifest import MANIFEST


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BuiltDie(built_dice.BuiltDie):
    """One die in millimetres, standing on z = 0. `part` is the printed object that holds it."""

    part: built_dice.PrintedPart

    def save(self, path: str | PathLike[str], *, force: bool = False) -> Path:
        """Write the die as one STL, STEP, 3MF, OBJ or GLB file, by the ending of the path.

        A 3MF with an inlay is for the `slicer` that was given, or else for PrusaSlicer. A different
        file that is in the way is replaced only with `force`.
        """
        path = Path(path)
        kind = path.suffix.lower().removeprefix(".")
        if kind not in (kinds := [name for name, row in FORMATS.items() if row.per_part]):
            problem = f"cannot tell which format {quoted(path)} should have"
            remedy = f"End its name in one of: {', '.join(f'.{each}' for each in kinds)}"
            raise BadInput(problem, remedy, "format", code="bad-value")
        if kind == "stl" and self.part.model.inlay:
            problem = f"one STL file cannot hold both {quoted(self.name)} and its inlay"
            remedy = "Save it as .3mf, or save the set into a folder"
            raise BadInput(problem, remedy, "format", code="conflict")
        content = self._file_content(kind)
        if not force:
            refuse_to_overwrite(path, content, "output")
        write_atomically(path, content, "output")
        return path

    def to_trimesh(self) -> Any:
        """Return a `trimesh.Trimesh` with the triangles of the STL file."""
        import trimesh

        mesh = self.model.mesh
        return trimesh.Trimesh(mesh.vertices.copy(), mesh.triangles.copy(), process=False)

    def to_cadquery(self) -> Any:
        """Return a `cadquery.Solid` with the faces of the STEP file."""
        load_kernel()
        import cadquery

        from dicegen.cad.brep.kernel import blueprint_shape

        return cadquery.Shape.cast(blueprint_shape(self.plan.blueprint))

    def _file_content(self, kind: str) -> bytes:
        dice, settings, formats = self._alone, self.plan.settings, ChosenFormats(frozenset([kind]))
        with start_step_worker(dice, formats, None) as step_worker:
            plan = SetPlan(dice, dice, settings, (settings,))
            output = SetOutput(plan, formats, FileStore(), step_worker)
            part = PartOutput(self.part, (self,), output.extruders.printable(self.part), "die")
            (writer,) = format_writers(output)
            writer.add_part(part)
            writer.flush()
        return output.store.read(part.files[kind])

    @property
    def _alone(self) -> DiceSet:
        return DiceSet(self.name, (self.plan.die,), Rule.EACH)

    def _repr_html_(self) -> str:
        group = built_dice.BuiltGroup((self,), (self.part._replace(model=self.model),))
        return BuiltSet(self._alone, (group,))._repr_html_()


class BuiltSet(built_dice.BuiltSet):
    """Dice that have passed the mesh checks of the gate, with every part printed for them."""

    @cached_property
    def dice(self) -> tuple[BuiltDie, ...]:
        """The dice, each of which can be saved on its own."""
        return tuple(
            BuiltDie(die.plan, die.model, die.blank, part=group.parts[0])
            for group in self.groups
            for die in group.dice
        )

    def save(
        self,
        folder: str | PathLike[str] | None = None,
        formats: Formats = None,
        *,
        jobs: int | str | None = None,
    ) -> Made:
        """Write the files that `make` would, all of them or none. The arguments are its own."""
        wanted = choose_formats(self.source, formats)
        with start_step_worker(self.source, wanted, jobs) as step_worker:
            plan = plan_set(self.source)
            return write_folder(plan, self.groups, folder, wanted, step_worker, self.box)

    def files(self, formats: Formats = None, *, jobs: int | str | None = None) -> dict[str, bytes]:
        """Return the content of each file that `save` would write, by its name."""
        wanted, store = choose_formats(self.source, formats), FileStore()
        with start_step_worker(self.source, wanted, jobs) as step_worker:
            output = SetOutput(plan_set(self.source), wanted, store, step_worker)
            manifest = write_set(self.groups, output, self.box)
        store.add(MANIFEST, manifest_file(manifest.as_json())[1])
        return {name: store.read(name) for name in store.checksums}

    def _repr_html_(self) -> str:
        return notebook_html(self)


def build(
    what: DiceLike | None = None, /, *, progress: Progress | None = None, **options: Unpack[Options]
) -> BuiltSet:
    """Build dice in memory, and write no file.

    Args:
        what: Notation such as "2d6", a named set, a design file, a `Design` or a `DiceSet`.
        progress: Called with a line of text during a long job.
        options: The flags of `dicegen make`, with `_` for `-`. They override the set's own.

    >>> build("2d6", without=7)
    <BuiltSet '2d6-without-7': d5, d6>
    """
    built = build_set(as_dice(what, progress, **options), progress or str)
    return BuiltSet(built.source, built.groups, built.box)
