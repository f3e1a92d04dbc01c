"""A function over many items, with the results in order whatever the number of cores."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from typing import TypeVar, cast

from dicegen.parallel.policy import SERIAL, may_fork
from dicegen.parallel.worker import Worker, WorkerFailed, packed

Item = TypeVar("Item")
Result = TypeVar("Result")

# A job waits in the pipe while the copy works on the one before, unless it could fill the pipe:
# then each process might wait for the other to read.
_JOBS_AHEAD, _LARGEST_WAITING_JOB = 2, 30_000


def in_processes(
    work: Callable[[Item], Result], items: Sequence[Item], cores: int
) -> Generator[Result, None, None]:
    """A forked copy does every other item, where forking is safe. Close this to end the copy.

    What the copy fails to deliver is done here, where it can raise.
    """
    worker = None
    if len(items) > 1 and cores > SERIAL and may_fork():
        with suppress(OSError):
            worker = Worker.forked()
    if worker is None:
        yield from map(work, items)
        return
    with closing(worker):
        sent = 0
        for index, item in enumerate(items):
            while 2 * sent + 1 < len(items) and sent < index // 2 + _JOBS_AHEAD:
                job = packed(work, items[2 * sent + 1])
                if sent > index // 2 and len(job) > _LARGEST_WAITING_JOB:
                    break
                worker.send(job)
                sent += 1
            try:
                result = cast(Result, worker.receive()) if index % 2 else work(item)
            except WorkerFailed:
                result = work(item)
            yield result


def in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], cores: int
) -> Generator[Result, None, None]:
    """For work that releases the interpreter's lock. Close this to drop what has not started."""
    if cores == SERIAL:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    pool, batch = ThreadPoolExecutor(cores), 500
    try:
        for start in range(0, len(items), batch):
            yield from pool.map(work, items[start : start + batch])
    finally:
        pool.shutdown(cancel_futures=True)
