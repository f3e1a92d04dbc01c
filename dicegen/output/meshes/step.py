"""The format `step`: exact solids, built by the STEP worker and checked against the meshes."""

from collections import deque
from typing import NamedTuple

from dicegen.building.validated_meshes import Model
from dicegen.cad.step_job import StepResult, build_step
from dicegen.cad.step_worker import StepJob
from dicegen.model.errors import CannotBeMet
from dicegen.model.findings import warning
from dicegen.output.format_writer import FormatWriter, PartOutput, SetOutput
from dicegen.validation.checks_before_writing import validate_step
from dicegen.validation.inlay import validate_exact_inlay

# Enough to keep the worker busy, and few enough that memory does not grow with the set.
_MOST_PENDING_JOBS = 8


class _Pending(NamedTuple):
    part: PartOutput
    model: Model
    job: StepJob[StepResult]


class StepWriter(FormatWriter):
    """Starts a job for each part, and stores its file once that has passed the gate."""

    def __init__(self, output: SetOutput) -> None:
        super().__init__(output)
        self._pending: deque[_Pending] = deque()
        self._kernel_loads = True

    def add_part(self, part: PartOutput) -> None:
        """Start the job for the part's STEP file."""
        assert self.output.step_worker is not None
        if self._kernel_loads:
            model = part.part.model.without_supports
            size = len(model.mesh.triangles)
            job = self.output.step_worker.run(
                model.name, build_step, model.blueprint, model.name, size=size
            )
            self._pending.append(_Pending(part, model, job))
            self._collect(leave=_MOST_PENDING_JOBS)

    def flush(self) -> None:
        """Wait for all the jobs, and store their files."""
        self._collect(leave=0)

    def _collect(self, leave: int) -> None:
        """Wait for the oldest jobs and store their files, until only `leave` are pending."""
        while len(self._pending) > leave:
            part, model, job = self._pending.popleft()
            try:
                result = job.result()
            except CannotBeMet as error:
                if error.code != "missing-dependency" or not self.output.formats.step_is_optional:
                    raise
                self._kernel_loads = False
                self._pending.clear()
                message = f"No STEP file was written, because {error}"
                self.output.findings.append(warning("step-unavailable", message))
                return
            validate_step(model.name, result, model.blueprint, model.measures, model.pockets)
            if inlay := model.inlay:
                validate_exact_inlay(model.name, result.inlay, inlay.mesh, inlay.measures)
            self.output.add_part_file(part, "step", "step", result.data)
            if model is not part.part.model:
                self.output.without_supports.add(part.files["step"])
