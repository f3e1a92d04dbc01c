"""Work on other cores, and in a process whose crash cannot end the caller.

Results come back in order, and are the same on any number of cores.
"""

import concurrent.futures
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import closing, suppress
from typing import Any, NamedTuple, TypeVar

from dicegen.model.errors import DiceError
from dicegen.model.numbers import whole_number

Item = TypeVar("Item")
Result = TypeVar("Result")

SERIAL = 1
_MOST_JOBS = 256
# Enough to keep each process busy, and few enough that memory does not grow with the items.
_JOBS_AHEAD_PER_PROCESS = 4
_WATCHER = "dicegen parent watcher"
_WATCH_SECONDS = 0.1
_SERVE_CALLS = (
    "import sys; sys.path[:] = sys.argv[2:]; "
    "from dicegen.parallel import serve_calls; serve_calls(int(sys.argv[1]))"
)


class JobFailed(Exception):
    """A job raised something other than a refusal, or its process died. The argument says why."""


def cores(jobs: int | str | None = None) -> int:
    """Return the user's `jobs`, or else the number of cores. `SERIAL` starts no process."""
    if jobs is not None:
        return whole_number(jobs, "jobs", SERIAL, _MOST_JOBS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def may_fork() -> bool:
    """Return whether forking is safe. Another thread, even a library's, could be holding a lock."""
    watchers = sum(thread.name == _WATCHER for thread in threading.enumerate())
    return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1 + watchers  # noqa: PTH208


def in_processes(
    work: Callable[[Item], Result], items: Sequence[Item], cores: int
) -> Generator[Result, None, None]:
    """Yield `work(item)` for each item, shared between this process and forked copies of it.

    Close the generator to end the copies. Where forking is not safe, or a copy dies, this process
    does all that is left.
    """
    done, copies = 0, min(cores, len(items)) - 1
    if copies > 0 and may_fork():
        with closing(_ForkedProcesses(copies)) as pool, suppress(BrokenExecutor):
            for result in _shared_with(pool, copies, work, items):
                yield result
                done += 1
    yield from map(work, items[done:])


def _shared_with(
    pool: "_ForkedProcesses", copies: int, work: Callable[[Item], Result], items: Sequence[Item]
) -> Iterator[Result]:
    """Yield the results in order. While the next is not ready, work on a later item here."""
    waiting, started = deque(items), deque[Future[Result]]()
    while waiting or started:
        may_start = waiting and len(started) < _JOBS_AHEAD_PER_PROCESS * (copies + 1)
        # Each copy has a second item to go on with while this process is busy with its own.
        has_room = sum(not future.done() for future in started) < 2 * copies
        if may_start and has_room and len(waiting) > 1:
            started.append(pool.submit(work, waiting.popleft()))
        elif may_start and not (started and started[0].done()):
            started.append(Future())
            started[-1].set_result(work(waiting.popleft()))
        else:
            yield started.popleft().result()


def in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], cores: int
) -> Generator[Result, None, None]:
    """Yield `work(item)` for each item, for work that releases the interpreter's lock.

    Close the generator to drop what has not started.
    """
    if cores == SERIAL:
        yield from map(work, items)
        return
    pool, batch = concurrent.futures.ThreadPoolExecutor(cores), 500
    try:
        for start in range(0, len(items), batch):
            yield from pool.map(work, items[start : start + batch])
    finally:
        pool.shutdown(cancel_futures=True)


def result_or_refusal(work: Callable[[], Result]) -> Result | DiceError:
    """Return the result of the work, or the refusal that it raised, to be raised in its turn."""
    try:
        return work()
    except DiceError as refusal:
        return refusal


def run_job(job: Callable[[], Result]) -> Result | DiceError | JobFailed:
    """Return the result of a job, or its refusal, or a `JobFailed` for any other error."""
    try:
        return result_or_refusal(job)
    except Exception as error:
        return JobFailed(f"{type(error).__name__}: {error}")


class _WaitingJob(NamedTuple):
    job: Callable[[], Any]
    size: int
    future: Future[Any]


class IsolatedProcess:
    """A process that runs jobs in the background, with its output discarded. Close it after use.

    It calls `prepare` at once. Then it takes all the waiting jobs as one batch, and shares them
    among forked copies of itself, so that a large library is loaded only once.
    """

    def __init__(self, prepare: Callable[[], object], cores: int) -> None:
        self._prepare, self._cores = prepare, cores
        self._waiting: deque[_WaitingJob] = deque()
        self._is_closed, self._restarting = False, threading.Lock()
        self._start()
        self._sender = concurrent.futures.ThreadPoolExecutor(1)

    def submit(
        self, job: Callable[[], Result], size: int = 0
    ) -> Future[Result | DiceError | JobFailed]:
        """Start a job that can be pickled, and return the future of what `run_job` gives for it.

        The jobs of a batch start in order of `size`, so that no core waits long for the last.
        """
        future: Future[Result | DiceError | JobFailed] = Future()
        self._waiting.append(_WaitingJob(job, size, future))
        self._sender.submit(self._send_waiting)
        return future

    def close(self) -> None:
        """End the process, and cancel the jobs that are waiting."""
        with self._restarting:
            self._is_closed = True
            self._process.close()
        self._sender.shutdown(cancel_futures=True)

    def _start(self) -> None:
        self._process = _ForkedProcesses(1, quiet=True) if may_fork() else _FreshProcess()
        self._prepared = self._process.submit(run_job, self._prepare)

    def _send_waiting(self) -> None:
        concurrent.futures.wait([self._prepared])
        batch = [self._waiting.popleft() for _ in range(len(self._waiting))]
        batch.sort(key=lambda waiting: -waiting.size)
        results = self._results([waiting.job for waiting in batch]) if batch else []
        for waiting, result in zip(batch, results, strict=True):
            waiting.future.set_result(result)

    def _results(self, jobs: list[Callable[[], Any]]) -> list[Any]:
        """Return each job's result. After a crash, restart and run the jobs one at a time."""
        try:
            return self._process.submit(_run_batch, jobs, self._cores).result()
        except Exception as error:
            cause = "it crashed" if isinstance(error, BrokenExecutor) else str(error)
        with self._restarting:
            if self._is_closed:
                return [JobFailed("it was stopped")] * len(jobs)
            self._process.close()
            self._start()
        # One at a time, to find the job that is at fault.
        return [JobFailed(cause)] if len(jobs) == 1 else [self._results([job])[0] for job in jobs]


def _run_batch(jobs: list[Callable[[], Any]], cores: int) -> list[Any]:
    """Return each job's result, from forked copies of this process if several can run at once."""
    copies = min(cores, len(jobs))
    if copies == SERIAL or not may_fork():
        return list(map(run_job, jobs))
    # This process takes no job, as a library's long calls would keep it from reading the results.
    with closing(_ForkedProcesses(copies)) as pool:
        futures = [pool.submit(run_job, job) for job in jobs]
        return [future.result() for future in futures]


class _ForkedProcesses:
    """Forked processes that end when they are closed, or when this process dies."""

    def __init__(self, count: int, *, quiet: bool = False) -> None:
        others = set(multiprocessing.active_children())
        self._executor = concurrent.futures.ProcessPoolExecutor(
            count, multiprocessing.get_context("fork"), _set_up_child, (os.getpid(), quiet)
        )
        # An executor starts its processes with its first job.
        self._executor.submit(int)
        self._children = set(multiprocessing.active_children()) - others

    def submit(self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        return self._executor.submit(function, *arguments)

    def close(self) -> None:
        for child in self._children:
            child.kill()
        # The executor would wait for ever for the rest of a result that was half sent.
        if results := self._executor._result_queue:
            results._writer.close()  # type: ignore[attr-defined]
        self._executor.shutdown()


class _FreshProcess:
    """A new Python process that runs pickled calls in turn, for where forking is not safe.

    The executors of `concurrent.futures` would run the caller's script again in such a process.
    """

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", _SERVE_CALLS, str(os.getpid()), *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
        self._caller = concurrent.futures.ThreadPoolExecutor(1)

    def submit(self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        return self._caller.submit(self._call, pickle.dumps((function, arguments)))

    def close(self) -> None:
        self._process.kill()
        self._caller.shutdown()
        # Leaving the block closes the pipes, and waits for the process.
        with suppress(OSError), self._process:
            pass

    def _call(self, call: bytes) -> Any:
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(call)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise BrokenExecutor from None


def serve_calls(parent: int) -> None:
    """Answer the calls of a `_FreshProcess` on standard input and output, until there are none."""
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    _set_up_child(parent, quiet=True)
    while calls.peek():
        function, arguments = pickle.load(calls)
        answers.write(pickle.dumps(function(*arguments)))
        answers.flush()


def _set_up_child(parent: int, quiet: bool) -> None:
    # Ctrl-C is for the parent, which then ends its children.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if quiet:
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    # On Windows an orphan keeps its parent's id, so there it ends after its job.
    if sys.platform != "win32":
        threading.Thread(target=_exit_with, args=(parent,), name=_WATCHER, daemon=True).start()


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(_WATCH_SECONDS)
    os._exit(1)
