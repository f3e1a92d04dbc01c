"""Dice and sets of dice: faces and a rule, with no geometry."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from dicegen.core.distribution import Distribution
from dicegen.core.errors import BadInput, quoted
from dicegen.core.faces import Face
from dicegen.core.limits import MAX_DICE, MAX_SIDES
from dicegen.core.rules import READINGS, Rule, default_rule, most_dots
from dicegen.core.rules.reading import Reading, die_distribution
from dicegen.core.style import Style

MAX_LISTED_FACES = 30_000


@dataclass(frozen=True)
class Die:
    """Equally likely faces. A solid may carry each of them more than once."""

    name: str
    faces: tuple[Face, ...]
    style: Style = field(default_factory=Style)

    def __post_init__(self) -> None:
        if not 1 <= len(self.faces) <= MAX_SIDES:
            raise BadInput(
                f"the die {quoted(self.name)} has {len(self.faces)} faces",
                f"Give it 1 to {MAX_SIDES}",
                "faces",
                code="over-limit",
            )

    @classmethod
    def of(cls, faces: Iterable[Face]) -> Die:
        """A die named after its number of faces."""
        faces = tuple(faces)
        return cls(f"d{len(faces)}", faces)

    @property
    def distribution(self) -> Distribution:
        """The odds of this die alone."""
        return die_distribution(self.faces)


@dataclass(frozen=True)
class DiceSet:
    """Dice and the rule that reads them. `notes` say how they were found, or their story."""

    name: str
    dice: tuple[Die, ...]
    rule: Rule
    style: Style = field(default_factory=Style)
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 1 <= len(self.dice) <= MAX_DICE:
            raise BadInput(
                f"the set has {len(self.dice)} dice", f"Give it 1 to {MAX_DICE}", code="over-limit"
            )
        name, uses = Counter(die.name for die in self.dice).most_common(1)[0]
        if uses > 1:
            raise BadInput(
                f"{uses} dice are named {quoted(name)}", "Give each its own name", code="bad-value"
            )
        self.reading.check(self.faces)

    @classmethod
    def of(cls, name: str, dice: Sequence[Die], rule: Rule | None = None) -> DiceSet:
        """A set whose rule follows from its faces, and whose like-named dice are numbered."""
        uses = Counter(die.name for die in dice)
        taken = set(uses)
        named = []
        for die in dice:
            if uses[die.name] > 1:
                candidates = (f"{die.name}-{n}" for n in range(1, len(taken) + 2))
                die = replace(die, name=next(c for c in candidates if c not in taken))
                taken.add(die.name)
            named.append(die)
        return cls(name, tuple(named), rule or default_rule([die.faces for die in dice]))

    @property
    def reading(self) -> Reading:
        """The rule, as an object that reads a roll, counts the odds and explains itself."""
        return READINGS[self.rule]

    @cached_property
    def faces(self) -> tuple[tuple[Face, ...], ...]:
        return tuple(die.faces for die in self.dice)

    @cached_property
    def distribution(self) -> Distribution | None:
        """The exact odds, after any rerolls. None under the rule `each`."""
        return self.reading.distribution(self.faces)

    def one_result(self, field: str) -> Distribution:
        """The odds of the whole set, or a refusal that says that `--field` needs them."""
        if odds := self.distribution or (len(self.dice) == 1 and self.dice[0].distribution):
            return odds
        raise BadInput(
            f"--{field} needs one result from a set, but the dice of {self.name} are read apart",
            "Join them with +, as in d4+d6, or use --rule sum",
            field,
            code="conflict",
        )

    @cached_property
    def reroll_chance(self) -> Fraction:
        return self.reading.reroll_chance(self.faces)

    @property
    def ranks_are_numerals(self) -> bool:
        """Whether ranks are written as numerals, because some face has too many dots."""
        return most_dots.ranks_are_numerals(self.faces)

    def styled(self, style: Style) -> DiceSet:
        """The set with these options overriding its own and those of each die."""
        cleared = dict.fromkeys(style.given())
        dice = tuple(replace(die, style=replace(die.style, **cleared)) for die in self.dice)
        return replace(self, dice=dice, style=style.over(self.style))

    def with_pips(self) -> DiceSet:
        """The set with every numeral as pips."""
        dice = (replace(die, faces=tuple(f.as_pips() for f in die.faces)) for die in self.dice)
        return replace(self, dice=tuple(dice))


def within_limit(dice: Iterable[Die]) -> list[Die]:
    """Dice that are listed face by face, read only until they are too many to work with."""
    kept, faces = [], 0
    for die in dice:
        kept.append(die)
        if (faces := faces + len(die.faces)) > MAX_LISTED_FACES:
            raise BadInput(
                f"the dice have over {MAX_LISTED_FACES:,} faces in all",
                "Use fewer",
                "faces",
                code="over-limit",
            )
    return kept
