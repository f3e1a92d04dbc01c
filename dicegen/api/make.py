"""`make`: from a request to a folder of files."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from dicegen.api.dice import DiceLike, as_dice
from dicegen.api.keywords import Options
from dicegen.building.built_box import BuiltBox
from dicegen.building.built_dice import BuiltGroup
from dicegen.building.pipeline import build_groups
from dicegen.building.set_plan import SetPlan, plan_set
from dicegen.cad.step_worker import StepWorker
from dicegen.model.errors import BadInput, quoted
from dicegen.model.file_names import safe_stem
from dicegen.model.findings import Finding, messages
from dicegen.model.time_limit import Progress
from dicegen.output.folder import staged
from dicegen.output.format_writer import SetOutput
from dicegen.output.formats import FORMATS, ChosenFormats, choose_formats
from dicegen.output.set_files import write_set
from dicegen.parallel import cores
from dicegen.probability.dice import DiceSet

Formats = str | Iterable[str] | None


@dataclass(frozen=True, repr=False)
class Made:
    """A folder that was written. `manifest` is the content of its `manifest.json`.

    `findings` are about the set, its dice and its files, with warnings first.
    """

    folder: Path
    manifest: dict[str, Any]
    findings: tuple[Finding, ...]

    @property
    def notes(self) -> tuple[str, ...]:
        """The text of each finding."""
        return messages(self.findings)

    def __repr__(self) -> str:
        return f"<Made {str(self.folder)!r}: {len(self.manifest['sha256']) + 1} files>"


def make(
    what: DiceLike | None = None,
    /,
    folder: str | PathLike[str] | None = None,
    formats: Formats = None,
    *,
    jobs: int | str | None = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Made:
    """Build dice and write their files, all of them or none.

    Args:
        what: Notation such as "2d6", a named set, a design file, a `Design` or a `DiceSet`.
        folder: Where the files go; by default `output/<set name>`.
        formats: By default STL, STEP and PNG, and also 3MF if an option such as `inlay` needs it.
            If STEP is only a default and its kernel cannot load, it is left out with a warning.
        jobs: How many cores to use; by default all. With 1, no process or thread is started.
        progress: Called with a line of text during a long job.
        options: The flags of `dicegen make`, with `_` for `-`. They override the set's own.
    """
    dice = as_dice(what, progress, **options)
    wanted, usable = choose_formats(dice, formats), cores(jobs)
    # The STEP kernel starts first, so that it loads while the meshes are built.
    with start_step_worker(dice, wanted, jobs) as step_worker:
        plan = plan_set(dice)
        with closing(build_groups(plan, usable, progress)) as groups:
            return write_folder(plan, groups, folder, wanted, step_worker)


@contextmanager
def start_step_worker(
    dice: DiceSet, formats: ChosenFormats, jobs: int | str | None
) -> Iterator[StepWorker | None]:
    """Yield the worker that writes STEP files, or None if no STEP is wanted."""
    if "step" not in formats.names:
        yield None
        return
    with closing(StepWorker(len(dice.dice), jobs)) as step_worker:
        yield step_worker


def write_folder(
    plan: SetPlan,
    groups: Iterable[BuiltGroup],
    folder: str | PathLike[str] | None,
    formats: ChosenFormats,
    step_worker: StepWorker | None,
    box: BuiltBox | None = None,
) -> Made:
    """Write the files of built dice into a folder, all of them or none."""
    target = Path("output", safe_stem(plan.source.name)) if folder is None else Path(folder)
    if (ending := target.suffix.lower()[1:]) in FORMATS and folder and not os.path.lexists(target):
        problem = f"{quoted(target)} is named like a file, but `output` is a folder for several"
        remedy = f"Give `output={target.with_suffix('')}`, and `format={ending}` for that format"
        raise BadInput(problem, remedy, "output", code="ambiguous")
    with staged(target) as staging:
        manifest = write_set(groups, SetOutput(plan, formats, staging, step_worker), box)
        content, earlier = staging.publish(manifest.as_json())
    return Made(target, content, (*manifest.findings, *earlier))
