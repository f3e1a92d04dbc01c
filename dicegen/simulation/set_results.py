"""The landings of a set's dice, read together by its rule."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from dicegen.core.dice import DiceSet
from dicegen.core.distribution import Distribution
from dicegen.core.faces import Face, Kind
from dicegen.core.rules.reading import Faces, has_kind
from dicegen.core.rules.symbols import Symbols
from dicegen.shapes.arrays import Indices
from dicegen.simulation.rigs import REROLL, Thrown, result_of
from dicegen.simulation.tally import Tally


def set_tally(
    dice: DiceSet, thrown: Sequence[Thrown], landings: Indices, further: Sequence[Iterator[int]]
) -> Tally | None:
    """None if the set has no one result. `further` gives more landings of each die, as needed."""
    if dice.distribution is None:
        return None
    # A rule names the die that it wants thrown again by its faces, so no two may share theirs.
    apart = replace(dice, dice=tuple(replace(die, faces=(*die.faces,)) for die in dice.dice))
    positions = {id(faces): position for position, faces in enumerate(apart.faces)}

    def read(row: Sequence[int]) -> str:
        unread = dict(enumerate(row))

        def pick(faces: Faces) -> Face:
            at = positions[id(faces)]
            return thrown[at].faces[unread.pop(at) if at in unread else next(further[at])]

        return result_of(apart.reading, apart.reading.throw(apart.faces, pick))

    return Tally.of(dice.name, landings, read, _intended(dice, dice.distribution))


def symbol_tallies(dice: DiceSet, thrown: Sequence[Thrown], landings: Indices) -> tuple[Tally, ...]:
    """For each symbol, its count after cancelling. Empty under any other rule."""
    reading = dice.reading
    if not isinstance(reading, Symbols):
        return ()

    def tally(symbol: str, odds: Distribution) -> Tally:
        def read(row: Sequence[int]) -> str:
            faces = [die.faces[at] for die, at in zip(thrown, row, strict=True)]
            if has_kind(faces, Kind.REROLL):
                return REROLL
            return str(reading.tally(faces).get(symbol, 0))

        return Tally.of(symbol, landings, read, _intended(dice, odds))

    return tuple(tally(symbol, odds) for symbol, odds in dice.symbols.items())


def _intended(dice: DiceSet, odds: Distribution) -> dict[str, Fraction]:
    again = dice.reroll_chance
    intended = {str(result): chance * (1 - again) for result, chance in odds.items()}
    if again:
        intended[REROLL] = intended.get(REROLL, 0) + again
    return intended
