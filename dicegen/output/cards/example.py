"""The example roll on a card, which a player can follow to its result."""

from copy import copy
from dataclasses import replace
from typing import NamedTuple

from dicegen.building.set_plan import SetPlan
from dicegen.model.errors import CannotBeMet
from dicegen.model.faces import Kind
from dicegen.model.numbers import join_with_and
from dicegen.output.cards.picture_legend import face_words
from dicegen.probability.dice import DiceSet
from dicegen.probability.random_rolls import Roll, roll

# A card has no room for a longer example, and a part of one could not be followed.
MAX_THROWS = 40
_CANDIDATE_ROLLS = 30


class Throw(NamedTuple):
    """One throw in the example: the indices of a die and of the face that it shows.

    `is_repeat` says that the die has been thrown before in this roll.
    """

    die: int
    face: int
    is_repeat: bool


class Example(NamedTuple):
    """The throws of one roll, die by die, and a sentence that gives its result."""

    throws: tuple[Throw, ...]
    result: str


def choose_example(dice: DiceSet) -> Example | None:
    """Return the most instructive of some seeded rolls, or None if the roll is too long to show."""
    if len(dice.dice) > MAX_THROWS:
        return None
    # Equal faces become separate objects, so that each throw can be traced to its die.
    separate = tuple(replace(die, faces=tuple(map(copy, die.faces))) for die in dice.dice)
    places = {id(f): (i, j) for i, die in enumerate(separate) for j, f in enumerate(die.faces)}
    try:
        rolls = roll(replace(dice, dice=separate), _CANDIDATE_ROLLS, seed=1)
    except CannotBeMet:
        # Nearly every roll of these dice has to be rolled again.
        return None
    rolls = [each for each in rolls if len(each.faces) <= MAX_THROWS]
    if not rolls:
        return None
    best = max(rolls, key=lambda each: _instructiveness(each, dice))
    throws = (Throw(*places[id(face)], at >= len(separate)) for at, face in enumerate(best.faces))
    return Example(tuple(sorted(throws, key=lambda throw: throw.die)), _result_words(dice, best))


def example_lines(plan: SetPlan, example: Example) -> list[str]:
    """Return a line for what each die shows, and then the result."""
    shown: dict[str, list[str]] = {}
    for throw in example.throws:
        die = plan.engraved.dice[throw.die]
        shown.setdefault(die.name, []).append(face_words(die.faces[throw.face]))
    lines = [f"{name} shows {', and then '.join(faces)}." for name, faces in shown.items()]
    return [*lines, example.result]


def _instructiveness(candidate: Roll, dice: DiceSet) -> tuple[int, ...]:
    """Return a sort key that is highest for a roll that shows the most of the rule.

    That is a roll with one further throw, a score, symbols that cancel, and varied, marked faces.
    """
    marked = [face for face in candidate.faces if face.kind is not Kind.BLANK]
    further_throws = len(candidate.faces) - len(dice.dice)
    shown = {mark.name for face in marked for mark in face.marks}
    scores = candidate.result not in (0, "nothing") and shown.isdisjoint(dice.void)
    cancels = any(shown.issuperset(pair) for pair in dice.cancel)
    variety = len({face.outcome for face in marked})
    return -abs(further_throws - 1), scores, cancels, variety, len(marked)


def _result_words(dice: DiceSet, chosen: Roll) -> str:
    if len(dice.dice) > 1 and not dice.reading.has_one_result:
        return f"This roll shows {join_with_and(face.outcome for face in chosen.faces)}."
    return f"This roll gives {chosen.result}."
