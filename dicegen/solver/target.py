"""The odds that the solver is to roll, read from weights or taken from other dice."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import isclose, lcm
from typing import Any

from dicegen.model.errors import BadInput, quoted
from dicegen.model.face_list_mistakes import NUMBER_RANGE
from dicegen.model.face_syntax import parse_face, parse_item, split_list
from dicegen.model.faces import Face, Kind
from dicegen.model.findings import Fix
from dicegen.model.limits import MAX_DICE, MAX_SIDES
from dicegen.model.notebook_display import abbreviate
from dicegen.model.numbers import Outcome, whole_number
from dicegen.probability.dice import DiceSet
from dicegen.probability.distribution import Distribution, as_outcome
from dicegen.solver.rounded_chances import unrounded_chances

MAX_RESULTS = 5000
_MOST_BITS = 4096
# However many rows a table has, a greater shortfall than this means that some are missing.
_MOST_ROUNDING = 5
_SCIENTIFIC = re.compile(r"\+?(?:[0-9]{1,20}\.?[0-9]{0,20}|\.[0-9]{1,20})[eE][-+]?[0-9]{1,3}")


@dataclass(frozen=True)
class Target:
    """A face for each result, with whole-number weights in lowest terms.

    `notes` say how the weights were read, and `name` is that of the file that they came from.
    """

    faces: tuple[Face, ...]
    weights: tuple[int, ...]
    notes: tuple[str, ...] = ()
    name: str = ""

    @property
    def total(self) -> int:
        """The sum of the weights, which is the fewest equally likely rolls that can give them."""
        return sum(self.weights)

    @property
    def is_numeric(self) -> bool:
        """Whether every result is a number."""
        return all(face.value is not None for face in self.faces)

    @property
    def distribution(self) -> Distribution:
        """The chance of each result."""
        outcomes = (face.outcome for face in self.faces)
        return Distribution.of_outcomes(dict(zip(outcomes, self.weights, strict=True)))

    def without(self, results: Iterable[object]) -> Target:
        """Return the target without these results, and the others in their old proportions."""
        odds = self.distribution.without(results)
        faces = {face.outcome: face for face in self.faces}
        return replace(self, faces=tuple(faces[o] for o in odds), weights=(*odds.counts.values(),))

    @classmethod
    def like(cls, source: DiceSet, odds: Distribution) -> Target:
        """Return a target with these odds, and the source's labels unless its dice are added."""
        if len(odds) > MAX_RESULTS:
            raise _too_many_results()
        labels: dict[Outcome, Face] = {}
        if len(source.dice) == 1 or source.reading.result_is_a_face:
            for die in reversed(source.dice):
                labels |= {f.outcome: f.with_rank(0) if f.rank_dots else f for f in die.faces}
        faces = (labels.get(outcome) or Face.numeral(Fraction(outcome)) for outcome in odds)
        return cls(tuple(faces), tuple(odds.counts.values()))

    @classmethod
    def of(cls, weights: str | Mapping[Any, Any]) -> Target:
        """Return the target for `miss=5,hit=3,crit=1`, or for a mapping of outcomes to weights.

        In `1..12=1`, each result of the run has the weight.
        """
        if isinstance(weights, str):
            listed = _listed_weights(weights)
        elif hasattr(weights, "items"):
            listed = ((_faces_of_key(outcome), weight) for outcome, weight in weights.items())
        else:
            problem = f"the weights {quoted(weights)} do not say which result each is for"
            raise BadInput(problem, "Give them like {1: 3, 2: 5}", "weights", code="bad-value")
        return cls.of_pairs((face, weight) for faces, weight in listed for face in faces)

    @classmethod
    def of_pairs(cls, pairs: Iterable[tuple[Face, object]]) -> Target:
        """Return the target for faces with their weights, each as a number or as it was written."""
        faces: dict[Outcome, Face] = {}
        written: list[object] = []
        for face, weight in pairs:
            _check_result(face, faces)
            faces[face.outcome] = face
            written.append(weight)
            if len(faces) > MAX_RESULTS:
                raise _too_many_results()
        weights = list(map(read_weight, written, faces))
        scale = _common_denominator(weights)
        if not any(weights):
            raise BadInput(
                "no result has a weight above 0", "Give at least one", "weights", code="bad-value"
            )
        if fractions := unrounded_chances(written, weights):
            notes: tuple[str, ...] = (_rounding_note(written, weights, fractions),)
            weights, scale = fractions, _common_denominator(fractions)
        else:
            notes = _check_percentages(written, weights) or _proportions_note(weights)
        counts = {
            o: int(weight * scale) for o, weight in zip(faces, weights, strict=True) if weight
        }
        odds = Distribution.of_outcomes(counts)
        return cls(tuple(map(faces.__getitem__, odds)), tuple(odds.counts.values()), notes)


def _listed_weights(weights: str) -> Iterator[tuple[Sequence[Face], object]]:
    """Yield the faces and the weight of each item of a list such as `miss=5,1..3=1`."""
    items = [item.rpartition("=")[::2] for item in split_list(weights)]
    ranges = [found for outcome, _ in items if (found := NUMBER_RANGE.fullmatch(outcome.strip()))]
    # Several labels such as 1-2, 3-4 and 5-6 are the rows of a table, but one alone may be a run.
    if len(ranges) == 1:
        label, run = ranges[0][0], f"{ranges[0][1]}..{ranges[0][2]}"
        item = re.compile(rf"(^|,)\s*{re.escape(label)}(?=\s*=)")
        raise BadInput(
            f"in the weights {quoted(weights)}, {label} may be several results or one label",
            f"Write {run} for a weight on each number, or text:{label} for the label",
            "weights",
            code="ambiguous",
            fixes=[
                Fix.of(weights=item.sub(rf"\g<1>{new}", weights)) for new in (run, f"text:{label}")
            ],
        )
    for outcome, weight in items:
        if not outcome.strip():
            raise BadInput(
                f"in the weights {quoted(weights)}, {quoted(weight)} is not RESULT=WEIGHT",
                "Write them like miss=5,hit=3,crit=1",
                "weights",
                code="bad-value",
            )
        yield parse_item(outcome), weight


def _common_denominator(weights: Iterable[Fraction]) -> int:
    """Return the weights' least common denominator, or refuse one that is too long."""
    scale = 1
    for weight in weights:
        scale = lcm(scale, weight.denominator)
        if scale.bit_length() > _MOST_BITS:
            raise BadInput(
                "the weights' common denominator has over 1,000 digits",
                "Round them",
                "weights",
                code="over-limit",
            )
    return scale


def _rounding_note(
    written: Sequence[object], weights: Sequence[Fraction], fractions: Sequence[Fraction]
) -> str:
    """Return a note that says which chances were read as which fractions."""
    changed = {
        f"{str(text).strip()} as {fraction}": None
        for text, weight, fraction in zip(written, weights, fractions, strict=True)
        if weight not in (fraction, 100 * fraction)
    }
    return (
        f"The chances look rounded, and were read as fractions: {abbreviate(list(changed))}. "
        "To keep a chance as it is, write it like 333/1000."
    )


def read_weight(weight: object, outcome: object) -> Fraction:
    """Return the value of a weight written as `3`, `0.25`, `1/6`, `½`, `1e-3` or `25%`."""
    if _is_percentage(weight):
        number = _number(str(weight).strip()[:-1])
        number = number and number / 100
    else:
        number = _number(weight)
    if number is None or number < 0:
        raise BadInput(
            f"the weight {quoted(weight)} of {quoted(outcome)} is not a number from 0 up",
            "Write it like 3, 0.25, 1/6 or 25%",
            "weights",
            code="bad-value",
        )
    return number


def _number(written: object) -> Fraction | None:
    """Return a weight as a fraction, or None if it is no number."""
    value = as_outcome(written)
    if isinstance(value, str):
        return Fraction(value) if _SCIENTIFIC.fullmatch(value.strip()) else None
    return value


def _rounding(weight: object) -> Fraction:
    """Return by how many points a percentage may be off. One with decimals may be truncated."""
    decimals = re.search(r"\.([0-9]{1,20})", weight) if isinstance(weight, str) else None
    return Fraction(1, 10 ** len(decimals[1]) if decimals else 2)


def _is_percentage(weight: object) -> bool:
    return isinstance(weight, str) and weight.rstrip().endswith(("%", "％"))


def _check_percentages(written: Sequence[object], weights: Sequence[Fraction]) -> tuple[str, ...]:
    """Refuse percentages that do not sum to about 100, and return a note if they are not exact."""
    total, rounding = 100 * sum(weights, Fraction()), sum(map(_rounding, written))
    has_sign = [
        _is_percentage(text) for text, weight in zip(written, weights, strict=True) if weight
    ]
    if total == 100 or not any(has_sign):
        return ()
    if not all(has_sign):
        raise BadInput(
            f"the weights mix percentages with other numbers, and come to {float(total):g}%",
            "Write all of them as percentages, or none",
            "weights",
            code="bad-value",
        )
    if abs(total - 100) > rounding or not -_MOST_ROUNDING < total - 100 <= _MOST_ROUNDING:
        raise BadInput(
            f"the percentages come to {float(total):g}%, not 100%",
            "Add any missing results, or drop the % signs to use them as proportions",
            "weights",
            code="bad-value",
        )
    return (f"The percentages come to {float(total):g}%, so they were taken as proportions.",)


def _proportions_note(weights: Sequence[Fraction]) -> tuple[str, ...]:
    """Return a note if the weights are all under 1, as chances are, but do not sum to 1."""
    if max(weights) >= 1 or isclose(total := float(sum(weights)), 1):
        return ()
    return (f"The weights come to {total:g}, not 1, so they were taken as proportions.",)


def _faces_of_key(outcome: object) -> Sequence[Face]:
    """Return the faces for a mapping's key: a result as it stands, an icon, or a run of numbers."""
    if isinstance(outcome, Face):
        return [outcome]
    if isinstance(outcome, range):
        return [Face.numeral(number) for number in outcome[: MAX_RESULTS + 1]]
    value = as_outcome(outcome)
    if not isinstance(value, str):
        return [parse_face(outcome) if isinstance(outcome, str) else Face.numeral(value)]
    is_syntax = re.match(r"icon:|-?[0-9]+\.\.-?[0-9]", value)
    return parse_item(value) if is_syntax else [Face(Kind.TEXT, value)]


def _check_result(face: Face, earlier: Mapping[Outcome, Face]) -> None:
    """Refuse a face that cannot be a result, or that is listed twice."""
    if face.outcome in earlier:
        problem, remedy = "is listed twice", "List it once, with the sum of its weights"
    elif face.kind is Kind.REROLL:
        problem, remedy = "cannot have a weight", "Use `allow_reroll`, or write text:reroll"
    elif face.rank_dots:
        problem, remedy = "has rank dots", "Leave the dots to the solver, or put text: before it"
    else:
        return
    raise BadInput(
        f"the result {quoted(face.outcome)} {problem}", remedy, "weights", code="bad-value"
    )


def _too_many_results() -> BadInput:
    return BadInput(
        f"there are over {MAX_RESULTS:,} results", "Ask for fewer", "weights", code="over-limit"
    )


def read_sides(sides: object) -> tuple[int, ...]:
    """Return the numbers of sides in `6`, `5,6`, `d5,d6` or a list. None gives an empty tuple."""
    if sides is None:
        return ()
    if isinstance(sides, str):
        sides = [item.lower().removeprefix("d") for item in split_list(sides)]
    listed = list(sides) if isinstance(sides, Iterable) else [sides]
    if not 1 <= len(listed) <= MAX_DICE:
        raise BadInput(
            f"`sides` names {len(listed)} dice", f"Name 1 to {MAX_DICE}", "sides", code="over-limit"
        )
    return tuple(whole_number(item, "sides", 1, MAX_SIDES) for item in listed)
