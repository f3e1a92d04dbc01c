"""Suggests other dice: simpler ones than an answer, and practical ones where there is none."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from dicegen.model.errors import CannotBeMet
from dicegen.model.face_syntax import write_face
from dicegen.model.findings import Finding, Fix, info
from dicegen.model.time_limit import Clock
from dicegen.probability.dice import DiceSet
from dicegen.probability.rules import Rule
from dicegen.solver.largest_remainder import apportion
from dicegen.solver.problem import Problem
from dicegen.solver.roll_methods import (
    RollMethod,
    exact_numbered_methods,
    nearest_method,
    one_die_rerolling_method,
    one_die_rule,
    practical_dice,
    rerolling_method,
)
from dicegen.solver.usual_sides import (
    LARGE_SIDES,
    USUAL_SIDES,
    is_awkward,
    practical_exact_die,
    usual_dice,
)

_NEAR_ENOUGH = Fraction(2, 100)
_LARGEST_ROUNDING = Fraction(1, 100)
_MOST_REROLLS = Fraction(1, 2)
_MOST_WEIGHTS_TO_SPELL = 6


def simpler_choice(dice: DiceSet, problem: Problem, clock: Clock) -> Finding | None:
    """Return a note on exact dice that are fewer or easier to read, if a short search finds any."""
    sides, counts = list(map(len, dice.faces)), problem.constraints.counts
    if len(sides) == 1 and not is_awkward(sides):
        return None
    if 1 in counts and (faces := practical_exact_die(problem.target.total)):
        message = f"One d{faces} is simpler, and as exact: add `simplest`."
        return info("simpler-choice", message, Fix(f"Use one d{faces}", {"simplest": True}))
    is_simple = dice.rule is not Rule.MOST_DOTS and not is_awkward(sides)
    if problem.rule or is_simple or 2 not in counts or not problem.target.is_numeric:
        return None
    method = next(exact_numbered_methods(problem, practical_dice(2), clock.part(0.5)), None)
    return method and method.suggestion(problem, "simpler-choice", "A simpler choice")


def with_practical_choice(refusal: CannotBeMet, problem: Problem, clock: Clock) -> CannotBeMet:
    """Return the refusal with a practical choice added to its remedy and its fixes."""
    choice = practical_choice(problem, clock)
    remedy = f"{refusal.remedy}. {choice.message}".rstrip(". ")
    fixes = (*refusal.fixes, *choice.fixes)
    return type(refusal)(refusal.problem, remedy, refusal.field, refusal.code, fixes)


def practical_choice(problem: Problem, clock: Clock) -> Finding:
    """Return a note on dice that fit the hand: exact, with rerolls if need be, or else near."""
    methods = []
    for method in _practical_methods(problem, clock.part(0.5)):
        if method and method.reroll_chance <= _MOST_REROLLS:
            methods.append(method)
            if method.distance <= _NEAR_ENOUGH or method.sides in problem.constraints.choices:
                break
    if not methods:
        method = nearest_method(problem._replace(drop_rare=True), LARGE_SIDES[-1:], Rule.SUM, clock)
        methods = [method] if method else []
    best = min(methods, key=lambda method: method.distance)
    note = best.suggestion(problem, "practical-choice", "The nearest practical choice")
    return replace(note, message=note.message + _whole_weights_hint(best, problem))


def _practical_methods(problem: Problem, clock: Clock) -> Iterator[RollMethod | None]:
    """Yield methods on dice that are easy to hold, from the most to the least attractive."""
    constraints, rule = problem.constraints, problem.rule or Rule.MOST_DOTS
    if constraints.sides and not problem.nearest:
        yield nearest_method(problem, constraints.choices[-1], rule, clock)
    if faces := practical_exact_die(problem.target.total):
        yield RollMethod((faces,), one_die_rule(problem))
    for count in (2, 3):
        yield from exact_numbered_methods(problem, practical_dice(count), clock)
    yield rerolling_method(problem, usual_dice(range(1, max(2, constraints.counts[-1]) + 1)), clock)
    yield one_die_rerolling_method(problem, LARGE_SIDES)
    for sides in USUAL_SIDES:
        yield nearest_method(problem, (sides,), rule, clock)
    if rule is Rule.MOST_DOTS:
        yield nearest_method(problem, (12, 12), rule, clock)
    yield nearest_method(problem, (20, 20), rule, clock)
    yield nearest_method(problem, (120,), rule, clock)
    yield nearest_method(problem, (60, 60), Rule.MOST_DOTS, clock)


def _whole_weights_hint(method: RollMethod, problem: Problem) -> str:
    """Return a sentence that gives one die's face counts as weights, if they are very near.

    Percentages such as 17 and 33 are mostly the faces of one die, rounded.
    """
    target = problem.target
    is_short = len(target.faces) <= _MOST_WEIGHTS_TO_SPELL and not problem.source_sides
    if len(method.sides) > 1 or not is_short or not 0 < method.distance <= _LARGEST_ROUNDING:
        return ""
    counts = apportion(target.weights, method.sides[0], 0 if method.drops_rare else 1) or ()
    labels = (write_face(face).replace(",", "\\,") for face in target.faces)
    weights = ",".join(f"{label}={n}" for label, n in zip(labels, counts, strict=True))
    return f" That die is `weights={weights}` `sides={method.sides[0]}` `dice=1`."
