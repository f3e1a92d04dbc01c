"""`test`: real rolls, tested against the odds of their dice."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from dicegen.api.dice import DiceLike, as_dice
from dicegen.api.keywords import Options
from dicegen.inputs.design import Design
from dicegen.inputs.recorded_rolls.reader import FileOptions, Rolls, count_rolls, rolls_file
from dicegen.inputs.recorded_rolls.table import ResultNames
from dicegen.inputs.tables.workbooks import WORKBOOK_ENDINGS
from dicegen.model.errors import BadInput, quoted, suggest
from dicegen.model.faces import Kind
from dicegen.model.findings import Finding, Fix, info, merge_findings, messages
from dicegen.model.numbers import parse_number
from dicegen.model.time_limit import Progress
from dicegen.output.pictures.charts import Chart
from dicegen.output.pictures.roll_chart import roll_chart
from dicegen.output.text.roll_counts import bias_in_words, verdict_sentences
from dicegen.probability.dice import DiceSet, Die
from dicegen.probability.face_names import face_name
from dicegen.probability.goodness_of_fit import rolls_to_detect
from dicegen.probability.random_rolls import Roll
from dicegen.probability.roll_counts import (
    REROLL,
    TEST_LEVELS,
    RollCounts,
    odds_of_faces,
    odds_with_rerolls,
)
from dicegen.probability.rules import Rule
from dicegen.probability.rules.reading import is_numeric, value_of
from dicegen.version import FORMAT

# The biases that a result says how to detect, as shares of the chance that they change.
_RELATIVE_BIASES = (0.5, 0.25, 0.1)
_LEAST_BIAS = 0.0001
_MOST_FIXES = 12


class RollsNeeded(NamedTuple):
    """How many `rolls` in all would show a `bias`, and how many `more` that is."""

    bias: float
    rolls: int
    more: int


@dataclass(frozen=True, repr=False)
class RollTest(RollCounts):
    """Real rolls beside the intended odds, and what they say about the dice."""

    findings: tuple[Finding, ...] = ()
    detect: float | None = None

    @property
    def passed(self) -> bool | None:
        """Whether the rolls are consistent with the odds. None if there are too few to test."""
        return self.test.passed if self.test else None

    @property
    def notes(self) -> tuple[str, ...]:
        """The text of each finding."""
        return messages(self.findings)

    @cached_property
    def rolls_needed(self) -> tuple[RollsNeeded, ...]:
        """The rolls that would show the bias `detect`, or else some usual biases."""
        chances = list(map(float, self.intended.values()))
        if len(chances) < 2:
            return ()
        room = min(max(chances), 1 - max(chances))
        biases = [self.detect] if self.detect else [share * room for share in _RELATIVE_BIASES]
        needed = ((bias, rolls_to_detect(bias, chances)) for bias in biases)
        return tuple(RollsNeeded(bias, n, max(n - self.counted, 0)) for bias, n in needed)

    @property
    def verdict(self) -> list[str]:
        """Sentences that say whether the rolls fit the odds, and what more rolls could show."""
        sentences, chance = verdict_sentences(self), float(max(self.intended.values()))
        for bias, rolls, more in (
            self.rolls_needed if self.passed is not False or self.detect else ()
        ):
            if more or self.detect:
                sentences.append(
                    f"To catch a result that comes up {bias_in_words(chance, bias)} takes about "
                    f"{rolls:,} rolls: {f'{more:,} more' if more else 'you have enough'}."
                )
        return sentences

    def as_json(self) -> dict[str, Any]:
        """Return what `dicegen test --json` prints."""
        return {
            "format": FORMAT,
            **super().as_json(),
            "rolls": self.counted,
            **TEST_LEVELS,
            "verdict": self.verdict,
            "rolls_needed": [
                row._asdict() | {"bias": round(row.bias, 6)} for row in self.rolls_needed
            ],
            "notes": list(self.notes),
            "findings": [finding.as_json() for finding in self.findings],
        }

    def svg(self) -> str:
        """Return a chart of each share, its interval and its intended chance."""
        return self._chart().svg()

    def plot(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Write the chart as a .png or .svg. A different file is replaced only with `force`."""
        self._chart().save(path, force)

    def _chart(self) -> Chart:
        title = f"{self.name}: {self.counted:,} recorded rolls"
        return roll_chart(title, [self], " ".join(verdict_sentences(self)))

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        outcome = {True: "passed", False: "failed", None: "not tested"}[self.passed]
        return f"<RollTest {self.name!r}: {self.counted:,} rolls, {outcome}>"


def test(
    dice: DiceLike | None,
    /,
    rolls: Rolls,
    *,
    die: str | None = None,
    rolls_as: str | None = None,
    column: str | int | None = None,
    detect: float | str | None = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> RollTest:
    """Return the test of recorded rolls against the odds of some dice.

    Args:
        dice: A `DiceSet`, a `Design`, notation such as "d6", a named set or a design file.
        rolls: A file or its text, a list of results, or a mapping from results to counts.
        die: The one die of the set that was rolled.
        rolls_as: "list" or "counts", for a file that could be either.
        column: The heading or the number of the one column, or row of counts, to read.
        detect: A bias such as "2%" or 0.02. The result says how many rolls would show it.
        progress: Called with a line of text during a long search for the dice.
        options: Those of `dicegen.dice`. `sheet` and `encoding` are for the file of rolls,
            unless the dice are in a file that could use them.

    >>> test("d6", {1: 9, 2: 11, 3: 8, 4: 10, 5: 7, 6: 35})
    <RollTest 'd6': 80 rolls, failed>
    """
    design = Design.of(*([] if dice is None else [dice]), **options)
    for_rolls = _options_for_rolls(design, rolls)
    whole_set = as_dice(design.changed(dict.fromkeys(for_rolls)), progress)
    rolled = _rolled_dice(whole_set, die)
    findings = [finding for finding in whole_set.findings if finding.level == "warning"]
    if rolled:
        name = die or (rolled[0].name if len(rolled) == 1 < len(whole_set.dice) else whole_set.name)
        intended, spellings = _face_odds(rolled[0], whole_set.rule)
        if len(rolled) > 1:
            findings.append(info("rolls-of-one-die", "Each result is the face of one die."))
    else:
        name, spellings = whole_set.name, {}
        intended = odds_with_rerolls(whole_set.one_result("rolls"), whole_set.reroll_chance)
    faces = [] if rolled else [set(map(face_name, each.faces)) for each in whole_set.dice]
    counts, how_read = count_rolls(
        _written_down(rolls, whole_set, rolled),
        ResultNames(name, intended, spellings, faces),
        FileOptions(rolls_as, column, **for_rolls),
    )
    if REROLL in intended and REROLL not in counts:
        again = intended.pop(REROLL)
        intended = {result: chance / (1 - again) for result, chance in intended.items()}
        message = "No reroll was written down, so the odds are those after any rerolls."
        findings.append(info("rerolls-not-recorded", message))
    return RollTest(
        name,
        {result: counts[result] for result in intended},
        intended,
        merge_findings([*findings, *how_read]),
        None if detect is None else _read_bias(detect, max(intended.values())),
    )


# Or else pytest would take it for a test, in any file that imports it.
test.__test__ = False  # type: ignore[attr-defined]


def _options_for_rolls(design: Design, rolls: Rolls) -> dict[str, Any]:
    """Return `sheet` or `encoding`, if the file of rolls can use it and the dice cannot."""
    file = rolls_file(rolls)
    paths = [Path(each) for each in design.what if isinstance(each, str | PathLike)]
    if file and file.suffix.lower() in WORKBOOK_ENDINGS:
        key, is_taken = "sheet", any(path.suffix.lower() in WORKBOOK_ENDINGS for path in paths)
    else:
        key, is_taken = "encoding", not file or any(path.suffix[1:].isalpha() for path in paths)
    return {key: design.options[key]} if key in design.options and not is_taken else {}


def _rolled_dice(dice: DiceSet, name: str | None) -> list[Die]:
    """Return the like dice whose faces were written down; none if it was the set's result."""
    names = [die.name for die in dice.dice]
    if name is not None:
        chosen = [die for die in dice.dice if die.name == name]
        chosen = chosen or [die for die in dice.dice if die.name.rpartition("-")[0] == name]
        if not chosen:
            problem = f"{quoted(dice.name)} has no die {quoted(name)}"
            raise BadInput(problem, suggest(name[:100], names), "die", code="unknown-name")
    elif dice.distribution is not None and (len(names) > 1 or dice.formula):
        return []
    else:
        chosen = list(dice.dice)
    if len({die.faces for die in chosen}) > 1:
        offered = [die.name for die in chosen[:_MOST_FIXES]]
        raise BadInput(
            f"the dice of {quoted(dice.name)} differ, and give no single result to test",
            f"Name the one that was rolled with `die`: {', '.join(offered)}",
            "die",
            code="ambiguous",
            fixes=[Fix.of(die=each) for each in offered],
        )
    return chosen


def _face_odds(die: Die, rule: Rule) -> tuple[dict[str, Fraction], dict[str, str]]:
    """Return the odds of one die's results, and the result for the name of each face."""
    by_value = is_numeric(die.faces) and rule not in (Rule.SYMBOLS, Rule.MOST_DOTS)
    results = [
        str(value_of(face)) if by_value and face.kind is not Kind.REROLL else face_name(face)
        for face in die.faces
    ]
    return odds_of_faces(results), dict(zip(map(face_name, die.faces), results, strict=True))


def _written_down(rolls: Rolls, dice: DiceSet, rolled: list[Die]) -> Rolls:
    """Return the rolls with each `Roll` of `dicegen.roll` replaced by what a person would write."""
    if isinstance(rolls, str | bytes | Mapping) or not isinstance(rolls, Iterable):
        return rolls
    positions = [dice.dice.index(die) for die in rolled]
    results = []
    for item in rolls:
        if not isinstance(item, Roll):
            results.append(item)
        else:
            results += [face_name(item.faces[at]) for at in positions] or [item.result]
    return results


def _read_bias(written: float | str, chance: Fraction) -> float:
    text, most = str(written).strip(), float(max(chance, 1 - chance))
    number = parse_number(text.removesuffix("%"))
    bias = float(number or 0) / (100 if text.endswith("%") else 1)
    if not _LEAST_BIAS <= bias <= most:
        raise BadInput(
            f"cannot use {quoted(written)} as `detect`",
            f"Give a change in one result's chance, from {_LEAST_BIAS:.2%} to {most:.0%}, like 2%",
            "detect",
            code="bad-value",
        )
    return bias
