"""Running OpenCASCADE's jobs in a separate process, so that a crash cannot end the caller.

It loads while the meshes are built, and its crashes and its messages stay out of the caller.
"""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from dicegen.model.errors import CannotBeMet, DiceError, quoted
from dicegen.parallel import SERIAL, IsolatedProcess, JobFailed, cores, run_job

_MOST_PROCESSES = 4

Answer = TypeVar("Answer")


class KernelFailure(CannotBeMet):
    """OpenCASCADE raised an error, or crashed."""


@dataclass(frozen=True)
class StepJob(Generic[Answer]):
    """A job that was given to the kernel. `name` is for messages."""

    name: str
    future: Future[Answer | DiceError | JobFailed]

    def result(self, timeout: float | None = None) -> Answer:
        """Wait for the job, and return its answer or raise its refusal."""
        answer = self.future.result(timeout)
        if isinstance(answer, JobFailed):
            raise kernel_failure(self.name, str(answer))
        if isinstance(answer, DiceError):
            raise answer
        return answer


class StepWorker:
    """Runs up to `files` jobs at once, or all in this process if `jobs` is 1. Close it after."""

    def __init__(self, files: int = 1, jobs: int | str | None = None) -> None:
        self._process = None
        # The kernel may crash, so it gets its own process even on one core, unless the user forbids
        # that.
        if jobs is None or cores(jobs) > SERIAL:
            self._process = IsolatedProcess(load_kernel, min(files, cores(jobs), _MOST_PROCESSES))

    def run(
        self, name: str, function: Callable[..., Answer], *arguments: Any, size: int = 0
    ) -> StepJob[Answer]:
        """Start a call of a module-level function, with the kernel loaded. Large ones go first."""
        job = partial(_with_kernel, function, *arguments)
        if self._process:
            return StepJob(name, self._process.submit(job, size))
        future: Future[Answer | DiceError | JobFailed] = Future()
        future.set_result(run_job(job))
        return StepJob(name, future)

    def close(self) -> None:
        """End the worker's process, if it has one."""
        if self._process:
            self._process.close()


def load_kernel() -> None:
    """Import OpenCASCADE, or say what it lacks."""
    try:
        import dicegen.cad.brep.kernel  # noqa: F401
    except ImportError as error:
        raise CannotBeMet(
            f"the STEP kernel cannot be loaded: {error}",
            "On Linux it needs libGL and libX11 (apt install libgl1 libx11-6, or dnf install "
            "mesa-libGL libX11); or do without STEP by `format=stl,png`",
            "format",
            code="missing-dependency",
        ) from None


def _with_kernel(function: Callable[..., Answer], *arguments: Any) -> Answer:
    load_kernel()
    return function(*arguments)


def kernel_failure(name: str, cause: str) -> KernelFailure:
    """Return the refusal for a die on which OpenCASCADE failed."""
    return KernelFailure(
        f"the STEP kernel failed on {quoted(name)}: {cause}",
        "Change the size or the edge style a little, or leave step out of `format`",
        "format",
        code="kernel-failed",
    )
