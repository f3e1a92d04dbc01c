"""Times the solver, the searches and the odds against their targets.

Run `python benchmarks/solver.py`. It exits with 1 if a target is missed. Times are CPU seconds,
so that a busy machine changes them little.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from statistics import median
from time import perf_counter, process_time

import dicegen

Row = tuple[str, str, str, bool]
_REPEATS = 5
_DICE = [
    *(([n], "most-dots") for n in (20, 60, 120)),
    ([12, 12], "most-dots"),
    ([20, 20], "most-dots"),
    ([12, 12], "sum"),
]
# The distance for each of those dice. The last is an earlier search's, and not a bound.
_NEAREST = {
    ("3d6", None): ("0.2148", "0.0444", "0.0204", "0.0093", "0.0046", "0.0093"),
    ("4d6dl1", None): ("0.2372", "0.0486", "0.0211", "0.0185", "0.0060", "0.0208"),
    ("2d20kh1", None): ("0.2500", "0.0500", "0.0233", "0.0181", "0", "0.0361"),
    ("5d10>=8", None): ("0.0692", "0.0203", "0.0069", "0.0055", "0.0016", "0.0075"),
    ("2d6", "6"): ("0.0694", "0.0215", "0.0129", "0.0096", "0.0039", "0.0598"),
    ("5d6", "17,18"): (None, "0.1261", "0.0494", None, "0.0100", "0.0674"),
}
_ROUNDING = Fraction("0.00005")


def removals() -> Iterator[Row]:
    """Every removal of one or two results from 2d4 to 2d12, through the public function."""
    times, proved = [], 0
    for sides in range(4, 13):
        for count in (1, 2):
            for removed in combinations(range(2, 2 * sides + 1), count):
                began = process_time()
                dice = dicegen.dice(f"2d{sides}", without=removed, time_limit=60)
                times.append((process_time() - began, dice.name))
                proved += dice.notes[0].startswith("Exact, and proved best")
    slowest, name = max(times)
    yield f"slowest of {len(times):,} removals", f"{slowest:.2f} s ({name})", "1 s", slowest < 1
    yield "median removal", f"{median(time for time, _ in times):.3f} s", "", True
    yield "proved best, dots included", f"{proved:,}", "99%", proved >= 0.99 * len(times)


def nearest() -> Iterator[Row]:
    """Each figure of the table, and the table of choices for each of its targets."""
    for (what, without), figures in _NEAREST.items():
        name = what + (f" --without {without}" if without else "")
        for (sides, rule), figure in zip(_DICE, figures, strict=True):
            began = process_time()
            try:
                dice = dicegen.dice(
                    what,
                    without=without,
                    sides=sides,
                    dice=len(sides),
                    rule=rule,
                    nearest=True,
                    drop_rare=rule == "sum",
                )
                distance = dice.distance
            except dicegen.CannotBeMet:
                distance = None
            time = process_time() - began
            met, measured = distance is figure, "none"
            if distance is not None and figure is not None:
                met, measured = distance <= Fraction(figure) + _ROUNDING, f"{float(distance):.5f}"
            task = f"{name}: {len(sides)}d{sides[0]} {rule if len(sides) > 1 else ''}"
            yield task, f"{time:.2f} s, {measured}", f"3 s, {figure or 'none'}", met and time < 3
        began = process_time()
        rows = dicegen.choices(what, without=without)
        time = process_time() - began
        yield f"{name} --choices", f"{time:.2f} s, {len(rows)} rows", "5 s", time < 5


def symbols() -> Iterator[Row]:
    """Twelve dice with six symbols: every symbol's odds, and one joint table."""
    faces = [
        "blank,icon:sword,icon:sword*2,icon:sword+icon:flash,icon:skull,icon:star+icon:sword",
        "blank,icon:shield,icon:shield*2,icon:heart,icon:heart+icon:shield,icon:star",
        "icon:flash*2,icon:skull+icon:sword,icon:heart,icon:star*2,icon:shield+icon:flash,blank",
    ]
    cancels = {
        "": "",
        ", 3 pairs": "sword=shield,skull=heart,flash=star",
        ", a chain of 3": "sword=shield,skull=shield,flash=star",
    }
    for name, cancel in cancels.items():
        began = process_time()
        odds = dicegen.Odds(dicegen.dice(faces=faces, pool="4,4,4", cancel=cancel or ()))
        counted = len(odds.symbols) == 6 and sum(odds.joint("sword", "flash").values()) == 1
        time = process_time() - began
        yield f"12 dice, 6 symbols{name}", f"{time:.3f} s", "1 s", counted and time < 1


def process(*arguments: str) -> tuple[float, subprocess.CompletedProcess[bytes]]:
    """The least time of several whole runs, and the last run."""
    times = []
    for _ in range(_REPEATS):
        began = _children_time()
        run = subprocess.run([sys.executable, *arguments], capture_output=True, env=_environment())
        times.append(_children_time() - began)
    return min(times), run


def _children_time() -> float:
    if sys.platform == "win32":
        return perf_counter()
    import resource

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _environment() -> dict[str, str]:
    """Without byte code imports take twice as long, and BLAS threads would pad numpy's time."""
    kept = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    return kept | {"OPENBLAS_NUM_THREADS": "1"}


def commands() -> Iterator[Row]:
    time, run = process("-m", "dicegen", "find", "sicherman", "2d60", "--json")
    pairs = len(json.loads(run.stdout))
    yield (
        "find sicherman 2d60",
        f"{time:.2f} s, {pairs} pairs",
        "2 s, 124",
        time < 2 and pairs == 124,
    )
    for words, limit, status in (
        ("odds 100d20", 1, 0),
        ("odds 200d1000", 3, 1),
        ("odds 999999d999999", 1, 2),
        ("odds 200d20kh100", 2, 1),
        ("odds d1000*d1000", 2, 1),
        ("find nontransitive", 2, 0),
    ):
        time, run = process("-m", "dicegen", *words.split())
        measured = f"{time:.2f} s, exit {run.returncode}"
        yield (
            words,
            measured,
            f"{limit} s, exit {status}",
            time < limit and run.returncode == status,
        )
    floor, _ = process("-c", "import numpy")
    for what, ratio in (("tatham", 1.5), ("4d6dl1", 2)):
        time, run = process("-m", "dicegen", "odds", what)
        measured = f"{time:.3f} s, {time / floor:.2f} x import numpy"
        yield f"odds {what}", measured, f"{ratio} x", time <= ratio * floor and run.returncode == 0


def main() -> int:
    missed = 0
    for rows in (commands(), symbols(), nearest(), removals()):
        for task, measured, target, met in rows:
            print(
                f"{task:38}{measured:40}{target:16}{'' if met else 'MISSED'}".rstrip(), flush=True
            )
            missed += not met
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
