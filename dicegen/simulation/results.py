"""Dice rolled in a physics engine, and what came up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from dicegen.core.clock import Progress
from dicegen.core.dice import DiceSet
from dicegen.core.errors import BadInput, quoted
from dicegen.shapes.arrays import Floats, Indices
from dicegen.simulation import statistics
from dicegen.simulation.rig import Rig
from dicegen.simulation.rigs import REROLL, Thrown, result_of, rigs_of
from dicegen.simulation.rolling import roll
from dicegen.simulation.tally import Tally
from dicegen.version import FORMAT

CAVEAT = (
    "The table and the throw change real results, and this model has not been calibrated "
    "against printed dice."
)
USUAL_ROLLS, MAX_ROLLS = 2000, 1_000_000


@dataclass(frozen=True, eq=False)
class RolledDie:
    """`landings` has, for each way to land, its result, what then points up, and its rolls."""

    tally: Tally
    landings: tuple[tuple[str, Floats, int], ...]
    notes: tuple[str, ...]

    def described(self) -> dict[str, Any]:
        return self.tally.described() | {
            "notes": list(self.notes),
            "landings": [
                {"result": result, "up": (up.round(6) + 0.0).tolist(), "count": count}
                for result, up, count in self.landings
            ],
        }


@dataclass(frozen=True, eq=False)
class Simulation:
    """`result` counts the set's results under its rule. It is None for dice that are read apart."""

    name: str
    rolls: int
    seed: int
    result: Tally | None
    dice: tuple[RolledDie, ...]

    @property
    def tallies(self) -> list[Tally]:
        """The set's first, unless it is that of its only die."""
        whole = [self.result] if self.result and len(self.dice) > 1 else []
        return whole + [die.tally for die in self.dice]

    def described(self) -> dict[str, Any]:
        """What `dicegen simulate --json` prints."""
        return {
            "format": FORMAT,
            **(self.result.described() if self.result else {"counts": None}),
            "name": self.name,
            "rolls": self.rolls,
            "seed": self.seed,
            "confidence": statistics.CONFIDENCE,
            "significance": statistics.SIGNIFICANCE,
            "power": statistics.POWER,
            "caveat": CAVEAT,
            "dice": [die.described() for die in self.dice],
        }

    def plot(self, path: str | PathLike[str]) -> None:
        """Write a PNG of each share, its interval and its intended chance."""
        from dicegen.formats.whole_file import write_whole
        from dicegen.pictures.rolls import Bar, rolls_png

        target = plot_path(path)
        panels = [
            (
                tally.name,
                [
                    Bar(r, tally.share(r), *tally.interval(r), float(p))
                    for r, p in tally.intended.items()
                ],
            )
            for tally in self.tallies
        ]
        title = f"{self.name}: {self.rolls:,} simulated rolls"
        write_whole(target, rolls_png(title, panels, CAVEAT), "plot")


def plot_path(path: str | PathLike[str]) -> Path:
    if Path(path).suffix.lower() != ".png":
        raise BadInput(
            f"cannot draw the plot as {quoted(path)}",
            "End its name in .png",
            "plot",
            code="bad-value",
        )
    return Path(path)


def simulate_set(
    dice: DiceSet, rolls: int, seed: int, progress: Progress | None, jobs: int | str | None
) -> Simulation:
    thrown, landings, rolled = _roll_all(rigs_of(dice), rolls, seed, progress, jobs)
    result = rolled[0].tally if len(rolled) == 1 else _set_tally(dice, thrown, landings)
    return Simulation(dice.name, rolls, seed, result, rolled)


def simulate_file(
    path: Path, rolls: int, seed: int, progress: Progress | None, jobs: int | str | None
) -> Simulation:
    from dicegen.simulation.file_rigs import rig_of_file

    _, _, rolled = _roll_all([rig_of_file(path)], rolls, seed, progress, jobs)
    return Simulation(rolled[0].tally.name, rolls, seed, rolled[0].tally, rolled)


def _roll_all(
    rigs: Iterable[tuple[Rig, list[Thrown]]],
    rolls: int,
    seed: int,
    progress: Progress | None,
    jobs: int | str | None,
) -> tuple[list[Thrown], Indices, tuple[RolledDie, ...]]:
    """The dice, a column of landings for each, and each one's counts."""
    dice, columns, rolled = [], [], list[RolledDie]()
    # All are built first, so that a die that cannot be made is refused before any waiting.
    for position, (rig, thrown) in enumerate(list(rigs)):
        name = ", ".join(die.name for die in thrown)

        def advance(done: int, name: str = name) -> None:
            if progress:
                progress(f"rolled {done:,} of {rolls:,}: {name}")

        landings = roll(rig, rolls, (seed, position), advance, jobs)
        dice += thrown
        columns.append(landings)
        rolled += map(_counted, thrown, (piece.ups for piece in rig.dice), landings.T)
    return dice, np.hstack(columns), tuple(rolled)


def _counted(die: Thrown, ups: Floats, landings: Indices) -> RolledDie:
    tally = Tally.of(die.name, landings[:, None], lambda row: die.results[row[0]], die.intended)
    counts = np.bincount(landings[landings >= 0], minlength=len(ups)).tolist()
    return RolledDie(tally, tuple(zip(die.results, ups, counts, strict=True)), tuple(die.notes))


def _set_tally(dice: DiceSet, thrown: Sequence[Thrown], landings: Indices) -> Tally | None:
    if dice.distribution is None:
        return None

    def read(row: Sequence[int]) -> str:
        return result_of(dice.reading, [die.faces[at] for die, at in zip(thrown, row, strict=True)])

    again = dice.reroll_chance
    intended = {str(result): chance * (1 - again) for result, chance in dice.distribution.items()}
    if again:
        intended[REROLL] = intended.get(REROLL, 0) + again
    return Tally.of(dice.name, landings, read, intended)
