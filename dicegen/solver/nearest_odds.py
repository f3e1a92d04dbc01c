"""Finds the dice whose odds are nearest to a target, among given or usual sides and all rules."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import prod
from typing import NamedTuple

from dicegen.model.errors import BadInput, CannotBeMet
from dicegen.model.findings import Fix, info
from dicegen.model.time_limit import DEFAULT_SECONDS, Clock, OutOfTime
from dicegen.probability.dice import DiceSet
from dicegen.probability.rules import Rule
from dicegen.solver.exact_numbering import (
    ExactNumberingSearch,
    faces_of_one_die,
    refuse_wide_span,
    unnamed_set,
)
from dicegen.solver.exactness_claims import changed_results, verdict_opening
from dicegen.solver.explanations import dice_count_in_words
from dicegen.solver.highest_lowest import nearest_highest_or_lowest
from dicegen.solver.largest_remainder import apportion, least_distance
from dicegen.solver.nearest_sum import nearest_sum
from dicegen.solver.problem import NUMERIC_RULES, Problem
from dicegen.solver.rank_dots.labelling import Labelling, most_winning_faces
from dicegen.solver.rank_dots.nearest_labelling import nearest_labelling, with_fewer_dots
from dicegen.solver.rank_dots.ranked_dice import dice_from_labelling
from dicegen.solver.sum_factoring import MAX_SPAN, ResultGrid
from dicegen.solver.target import Target
from dicegen.solver.usual_sides import MOST_USUAL_DICE, dice_names, usual_dice

Sides = tuple[int, ...]

_EXACT_STEPS = 100_000
_MOST_SHORT_SEARCHES = 8
_SHORT_SEARCH_EFFORT = 0.12
_NOT_PROVED = "These dice are the best that were found, but not proved the nearest."


class NearestDice(NamedTuple):
    """Some dice, their distance from the target, and their labelling if they have rank dots."""

    dice: DiceSet
    distance: Fraction
    labelling: Labelling | None = None


class NearestSearch:
    """Tries choices of sides and rule, and keeps the nearest dice so far as `best`."""

    def __init__(self, problem: Problem, clock: Clock) -> None:
        self.best: NearestDice | None = None
        self._target = problem.target
        self._odds = problem.target.distribution
        self._least = 0 if problem.drop_rare else 1
        self._clock = clock
        # A longer time limit buys more work. A shorter one only cuts the same work short.
        self.effort = max(1, clock.seconds / DEFAULT_SECONDS)
        self._bounds: dict[int, Fraction | None] = {}
        self._proved: set[tuple[Sides, Rule]] = set()

    def bound(self, sides: Sides) -> Fraction | None:
        """Return a lower bound on these dice's distance, or None if they have too few rolls."""
        rolls = prod(sides)
        if rolls not in self._bounds:
            self._bounds[rolls] = least_distance(self._target.weights, rolls, self._least)
        return self._bounds[rolls]

    def could_improve(self, sides: Sides, rule: Rule) -> bool:
        """Return whether a further search of these sides could find nearer dice."""
        bound = self.bound(sides)
        if bound is None or (sides, rule) in self._proved:
            return False
        if rule is not Rule.SUM and self._least * len(self._odds) > most_winning_faces(sides):
            return False
        return self.best is None or bound < self.best.distance

    def try_exact(self, choices: Sequence[Sides], rule: Rule) -> None:
        """Search briefly for exact numbered dice among the choices."""
        if (self.best is None or self.best.distance) and choices:
            with suppress(CannotBeMet):
                search = ExactNumberingSearch(self._target, rule)
                self._keep_if_nearer(
                    search.first(choices, self._clock.within(_EXACT_STEPS * self.effort))
                )

    def try_all(self, choices: Sequence[Sides], rule: Rule) -> None:
        """Search the likeliest choices and the largest briefly, and then the best at length."""
        promising = [sides for sides in choices if self.could_improve(sides, rule)]
        promising.sort(key=lambda sides: self.bound(sides) or 0)
        likeliest = promising[:1]
        if len(promising) > 1:
            for sides in dict.fromkeys(
                [*promising[:_MOST_SHORT_SEARCHES], max(promising, key=prod)]
            ):
                if self.try_one(sides, rule, _SHORT_SEARCH_EFFORT):
                    likeliest = [sides]
        for sides in likeliest:
            if not self.try_one(sides, rule) and len(promising) > 1:
                self.try_one(promising[0], rule)

    def try_one(self, sides: Sides, rule: Rule, share: float = 1) -> bool:
        """Search these sides with a share of the effort, and return whether `best` improved."""
        if not self.could_improve(sides, rule):
            return False
        target, least, clock, effort = self._target, self._least, self._clock, share * self.effort
        clock.doing = f"bringing {dice_names(sides)} near under the rule {rule}"
        dice = labelling = None
        if len(sides) == 1:
            counts = apportion(target.weights, sides[0], least) or ()
            own_rule = Rule.SUM if target.is_numeric else Rule.MOST_DOTS
            dice, proved = (
                unnamed_set([faces_of_one_die(_with_weights(target, counts), sides[0])], own_rule),
                True,
            )
        elif rule is Rule.MOST_DOTS:
            labelling, proved = nearest_labelling(target.weights, sides, least, clock, effort)
            dice = _ranked_dice(labelling, target) if labelling else None
        elif rule is Rule.SUM:
            if (grid := ResultGrid.of(target)).span > MAX_SPAN:
                refuse_wide_span()
            faces, proved = nearest_sum(grid, sides, least, clock, effort)
            dice = unnamed_set(faces, rule) if faces else None
        else:
            faces, proved = nearest_highest_or_lowest(target, rule, sides, least, clock, effort)
            dice = unnamed_set(faces, rule) if faces else None
        if proved:
            self._proved.add((sides, rule))
        return self._keep_if_nearer(dice, labelling)

    def _keep_if_nearer(self, dice: DiceSet | None, labelling: Labelling | None = None) -> bool:
        """Keep the dice if their distance, counted from their faces, is the least so far."""
        if dice is None:
            return False
        odds = dice.one_result("nearest")
        if self._least and any(result not in odds.counts for result in self._odds):
            raise CannotBeMet(
                "the dice that the solver found have lost a result",
                "This is a fault in dicegen: please report it",
                code="internal-fault",
            )
        distance = odds.distance(self._odds)
        if is_nearer := self.best is None or distance < self.best.distance:
            self.best = NearestDice(dice, distance, labelling)
        return is_nearer

    def run(self, choices: Sequence[Sides], rules: Sequence[Rule]) -> None:
        """Search all the choices under all the rules.

        Of equally near dice the first found stay: one die, then exact numbered dice, then the rest.
        """
        several = [sides for sides in choices if len(sides) > 1]
        for sides in choices:
            if len(sides) == 1:
                self.try_one(sides, Rule.SUM)
        for rule in rules:
            if rule in NUMERIC_RULES:
                self.try_exact(several, rule)
        for rule in _rules_to_search(rules):
            is_optional = rule is Rule.SUM and len(rules) > 1
            if not (is_optional and ResultGrid.of(self._target).span > MAX_SPAN):
                self.try_all(several, rule)


def _rules_to_search(rules: Sequence[Rule]) -> Sequence[Rule]:
    """Return the rules without `highest` and `lowest` if rank dots, which do as well, are there."""
    if Rule.MOST_DOTS not in rules:
        return rules
    return [rule for rule in (Rule.MOST_DOTS, Rule.SUM) if rule in rules]


def _ranked_dice(labelling: Labelling, target: Target) -> DiceSet:
    """Return the dice of a labelling that may give some of the target's results no rolls."""
    kept = labelling._replace(shares=tuple(filter(None, labelling.shares)))
    return dice_from_labelling(kept, _with_weights(target, list(map(sum, labelling.shares))))


def _with_weights(target: Target, counts: Sequence[int]) -> Target:
    """Return the target's results with other weights, leaving out those of weight 0."""
    faces = (face for face, count in zip(target.faces, counts, strict=True) if count)
    return Target(tuple(faces), tuple(filter(None, counts)))


def nearest_dice(problem: Problem, clock: Clock) -> DiceSet:
    """Return the nearest dice that are found, with a verdict on whether that is proved."""
    constraints = problem.constraints
    choices = constraints.choices or usual_dice(constraints.counts)
    if not choices:
        raise BadInput(
            f"`nearest` chooses at most {MOST_USUAL_DICE} dice by itself",
            "Name the dice with `sides`",
            "sides",
            code="over-limit",
            fixes=[Fix.of(dice=MOST_USUAL_DICE)],
        )
    choices.sort(key=lambda sides: (len(sides), max(sides), sum(sides)))
    search = NearestSearch(problem, clock)
    search.run(choices, problem.rules)
    rules = _rules_to_search(problem.rules) or [Rule.SUM]
    proved = not any(
        search.could_improve(sides, rule) for sides in choices for rule in rules if len(sides) > 1
    )
    if search.best is None:
        raise _no_dice_refusal(problem, choices[-1], proved=proved)
    dice, distance, labelling = search.best
    if labelling:
        clock.doing = "looking for fewer dots"
        dice = _ranked_dice(with_fewer_dots(labelling, clock, search.effort), problem.target)
    verdict = "Exact: these dice need no rounding."
    if distance:
        at_bound = distance == min(b for b in map(search.bound, choices) if b is not None)
        claim = _proof_in_words(problem, at_bound=at_bound) if proved else _NOT_PROVED
        verdict = f"{verdict_opening(distance)} {claim}"
    changed = changed_results(dice.one_result("nearest"), problem.target.distribution)
    return replace(dice, findings=(info("verdict", verdict), *changed))


def _proof_in_words(problem: Problem, *, at_bound: bool) -> str:
    """Return a sentence that says among which dice the answer is proved nearest."""
    count = dice_count_in_words(problem.constraints)
    rivals = "no labelling of these dice"
    if not problem.constraints.sides:
        rivals = f"with {count} among d4, d6, d8, d10, d12 and d20, nothing"
    elif len(problem.constraints.choices) > 1:
        rivals = f"with {count} of these sides, nothing"
    limits = []
    if not problem.drop_rare:
        limits.append("with every result possible")
    if not at_bound:
        limits.append(_rules_in_words(problem))
        if Rule.SUM in problem.rules:
            limits.append("with no summed die's numbers more spread out than the results")
    return f"Proved nearest: {rivals} is nearer {', '.join(limits)}".strip() + "."


def _rules_in_words(problem: Problem) -> str:
    return f"under the rule {problem.rules[0]}" if len(problem.rules) == 1 else "under any rule"


def _no_dice_refusal(problem: Problem, sides: Sides, *, proved: bool) -> CannotBeMet:
    """Return the refusal for when no dice were found that keep every result possible."""
    results = len(problem.target.weights)
    remedy = "Use more or larger dice, or add `drop_rare`"
    if proved:
        under = f" {_rules_in_words(problem)}" if len(sides) > 1 else ""
        cause = f"{dice_names(sides)} cannot keep all {results:,} results possible{under}"
        return CannotBeMet(cause, remedy, "sides", code="no-solution")
    if problem.drop_rare:
        cause, remedy = "the search stopped with no answer yet", "Raise `time_limit`"
    else:
        cause = (
            f"no numbering of {dice_names(sides)} was found that keeps all {results:,} results "
            "possible, though one may exist"
        )
    return OutOfTime(cause, remedy, "sides", code="out-of-time")
