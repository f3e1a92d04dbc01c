"""Rolling dice with a seed."""

from random import Random
from typing import NamedTuple

from dicegen.core.dice import DiceSet
from dicegen.core.distribution import Outcome
from dicegen.core.errors import CannotBeMet
from dicegen.core.faces import Face
from dicegen.core.numbers import whole_number

MAX_ROLLS = 100_000
MAX_THROWS = 1_000_000


class Roll(NamedTuple):
    faces: tuple[Face, ...]
    result: Outcome


def roll(dice: DiceSet, times: int | str = 1, seed: int | str | None = None) -> list[Roll]:
    """Rolls that count: after a "roll again", all the dice are thrown anew.

    The same seed gives the same rolls on every machine.
    """
    count = whole_number(times, "roll", 1, MAX_ROLLS)
    if count * len(dice.dice) > MAX_THROWS * (1 - dice.reroll_chance):
        raise CannotBeMet(
            f"{count:,} rolls of this set would throw over {MAX_THROWS:,} dice",
            "Ask for fewer rolls",
            "roll",
            code="over-limit",
        )
    # Only `random()` is promised to give the same values in every version of Python.
    chance = Random(None if seed is None else whole_number(seed, "seed", 0, 10**18)).random
    rolls: list[Roll] = []
    sides = dice.faces
    while len(rolls) < count:
        shown = tuple(faces[int(chance() * len(faces))] for faces in sides)
        if (result := dice.reading.read(shown)) is not None:
            rolls.append(Roll(shown, result))
    return rolls
