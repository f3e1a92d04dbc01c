"""Time `dicegen check` on the `rpg` folder with its STEP files, and on a d1000. Not for Windows.

    python benchmarks/checking.py [--rounds 3] [--against FOLDER]

`--against` names a checkout of another version, which is timed in turn on the same `rpg` folder.
Times are medians. CPU time includes that of the STEP kernel's processes.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parents[1]
MOST_SHARE, MOST_D1000_SECONDS = 0.25, 30


def timed(source: Path, folder: str, words: str) -> tuple[float, float]:
    """Seconds on the clock and of CPU."""
    environment = os.environ | {"PYTHONPATH": str(source)}
    command = [sys.executable, "-m", "dicegen", *words.split()]
    cpu, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--against", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    jobs = {"rpg": (HERE, "check rpg"), "d1000": (HERE, "check d1000")}
    if arguments.against:
        jobs["rpg, other version"] = (arguments.against.resolve(), "check rpg")
    with tempfile.TemporaryDirectory() as folder:
        # An older version cannot read a newer manifest.
        timed(jobs.get("rpg, other version", jobs["rpg"])[0], folder, "make rpg -o rpg")
        timed(HERE, folder, "make d1000 --shape sphere --format stl -o d1000")
        rounds = [
            {name: timed(source, folder, words) for name, (source, words) in jobs.items()}
            for _ in range(arguments.rounds)
        ]
    seconds, cpu = ({name: median(r[name][at] for r in rounds) for name in jobs} for at in (0, 1))
    print("| Folder | Seconds | CPU seconds |\n|---|--:|--:|")
    for name in jobs:
        print(f"| {name} | {seconds[name]:.1f} | {cpu[name]:.1f} |")
    targets = {f"d1000 under {MOST_D1000_SECONDS} s": seconds["d1000"] < MOST_D1000_SECONDS}
    if arguments.against:
        share = seconds["rpg"] / seconds["rpg, other version"]
        targets[f"rpg at {share:.2f} of the other's time, under {MOST_SHARE}"] = share < MOST_SHARE
    for target, met in targets.items():
        print(f"{target}: {'met' if met else 'MISSED'}")
    return int(not all(targets.values()))


if __name__ == "__main__":
    sys.exit(main())
