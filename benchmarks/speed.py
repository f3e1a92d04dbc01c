"""Time whole processes in turn, from cold, and print their ratios and peak memory. Linux only.

    python benchmarks/speed.py [--rounds 5] [--only PATTERN] [--peer COMMAND]...
                               [--font FILE --logo FILE]

Each run has an empty folder. Times are medians. Memory is from a further run: the highest sum of
proportional set sizes over the process tree, or the largest process's resident set if greater.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

PYTHON = [sys.executable]
DICEGEN = [str(Path(sys.executable).with_name("dicegen"))]
# Without compiled byte code, imports take twice as long as they do for users.
ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
NUMPY, CADQUERY = "import numpy", "import cadquery"


@dataclass(frozen=True)
class Job:
    """The target is at most `ratio` times the job named `against`, and under `megabytes`."""

    name: str
    command: list[str]
    against: str | None = None
    ratio: float | None = None
    megabytes: int | None = None


def dicegen(words: str, *target: object) -> Job:
    return Job(words, DICEGEN + words.split(), *target)  # type: ignore[arg-type]


def different_dice(count: int) -> list[str]:
    """Twenty-sided dice of two-digit labels, no two alike."""
    return DICEGEN + ["make"] + [f"--faces={10 + n}..{29 + n}" for n in range(count)]


JOBS = [
    Job(NUMPY, [*PYTHON, "-c", NUMPY]),
    Job(CADQUERY, [*PYTHON, "-c", CADQUERY]),
    dicegen("odds tatham", NUMPY, 2),
    dicegen("make 2d6 --without 7 --format stl", NUMPY, 5, 100),
    dicegen("make 2d6 --without 7", CADQUERY, 1.5),
    dicegen("make rpg --format stl", NUMPY, 5, 100),
    dicegen("make rpg", NUMPY, 14, 700),
    dicegen("make d20 --profile resin --fins --bumpers", NUMPY, 18),
    dicegen("make d12"),
    # 252 digits against 15.
    dicegen("make d120", "make d12", 252 / 15, 1000),
    Job("make 7 different d20s", different_dice(7)),
    Job("make 70 different d20s", different_dice(70), "make 7 different d20s", 10),
]


@contextmanager
def started(job: Job) -> Iterator[subprocess.Popen[bytes]]:
    with tempfile.TemporaryDirectory() as folder:
        process = subprocess.Popen(
            job.command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL
        )
        yield process
        if process.returncode:
            sys.exit(f"{job.name} failed with status {process.returncode}")


def seconds(job: Job) -> float:
    start = time.perf_counter()
    with started(job) as process:
        process.wait()
        return time.perf_counter() - start


def megabytes(job: Job) -> float:
    peak = 0
    with started(job) as process:
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peak = max(peak, tree_kilobytes(process.pid))
            time.sleep(0.01)
        process.returncode = os.waitstatus_to_exitcode(ended[1])
    return max(peak, ended[2].ru_maxrss) * 1024 / 1e6


def tree_kilobytes(pid: int) -> int:
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
        children = (path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
        return own + sum(tree_kilobytes(int(child)) for child in " ".join(children).split())
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", default="", help="the jobs whose name matches this pattern")
    parser.add_argument("--peer", action="append", default=[], metavar="COMMAND")
    parser.add_argument("--font", type=Path, help="with --logo, also time a maker's own sets")
    parser.add_argument("--logo", type=Path)
    arguments = parser.parse_args()
    peers = [Job(command, shlex.split(command), NUMPY) for command in arguments.peer]
    if arguments.font and arguments.logo:
        font, logo = (str(path.resolve()) for path in (arguments.font, arguments.logo))
        plain = "make rpg --format stl"
        resin = f"{plain} --profile resin --edge sharp --fins --bumpers"
        peers.append(Job(f"{plain} --font", [*DICEGEN, *plain.split(), "--font", font], NUMPY, 6.5))
        command = [*DICEGEN, *resin.split(), "--font", font, "--logo", logo]
        peers.append(Job(f"{resin} --font --logo", command, NUMPY, 10))
    chosen = [job for job in JOBS if re.search(arguments.only, job.name)] + peers
    baselines = {job.against for job in chosen}
    jobs = [job for job in JOBS + peers if job in chosen or job.name in baselines]

    # First, so that it also warms the disk's cache and compiles the byte code.
    memory = {job.name: megabytes(job) for job in jobs}
    samples: dict[str, list[float]] = {job.name: [] for job in jobs}
    for job in jobs * arguments.rounds:
        # The short import of numpy varies the most, so it is timed again before each of its jobs.
        for each in [JOBS[0], job] if job.against == NUMPY else [job]:
            samples[each.name].append(seconds(each))
    times = {name: median(timed) for name, timed in samples.items()}
    print("| Job | Seconds | MB | Ratio | Target |\n|---|--:|--:|---|---|")
    missed = False
    for job in jobs:
        ratio = times[job.name] / times[job.against] if job.against in times else None
        verdict = ""
        if ratio and job.ratio:
            met = ratio <= job.ratio and memory[job.name] < (job.megabytes or float("inf"))
            limit = f", {job.megabytes} MB" if job.megabytes else ""
            verdict = f"{job.ratio:.3g}{limit}: {'met' if met else 'MISSED'}"
            missed |= not met
        against = f"{ratio:.3g} × {job.against}" if ratio else ""
        cells = [job.name, f"{times[job.name]:.2f}", f"{memory[job.name]:.0f}", against, verdict]
        print(f"| {' | '.join(cells)} |")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
