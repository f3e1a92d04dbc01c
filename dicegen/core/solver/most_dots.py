"""The best exact dice under the rule `most-dots`, or on one die."""

from dataclasses import replace
from math import prod

from dicegen.core.clock import Clock, OutOfTime
from dicegen.core.dice import DiceSet
from dicegen.core.faces import Kind
from dicegen.core.limits import MAX_SIDES
from dicegen.core.solver import reasons
from dicegen.core.solver.best import Answer, best_design
from dicegen.core.solver.labels import labelled
from dicegen.core.solver.problem import Problem
from dicegen.core.solver.rerolls import fewest_rerolls, reroll_chance
from dicegen.core.solver.sizes import candidate_sides
from dicegen.core.solver.strips import one_die
from dicegen.core.solver.usual import is_awkward, usual_dice
from dicegen.core.target import DiceConstraints, Target


def most_dots_dice(problem: Problem, clock: Clock) -> DiceSet:
    target, constraints = problem.target, problem.constraints
    search = _on_given_dice if constraints.sides else _on_any_dice
    answer = search(target, constraints, clock, problem.allow_reroll)
    chance = reroll_chance(answer.design, len(target.weights))
    notes = [reasons.verdict(answer, constraints, rerolls=bool(chance))]
    chosen_by_user = constraints.sides or (constraints.is_exact and constraints.counts[-1] == 1)
    if not chosen_by_user and is_awkward(answer.design.sides):
        notes.append(reasons.why_awkward(answer, target, constraints))
    dice = labelled(answer.design, target)
    idle = [die.name for die in dice.dice if all(face.kind is Kind.BLANK for face in die.faces)]
    if len(dice.dice) > 1:
        notes += [f"The {name} is all blank: the odds need fewer dice." for name in idle]
    return replace(dice, notes=tuple(notes))


def _on_given_dice(
    target: Target, constraints: DiceConstraints, clock: Clock, allow_reroll: bool
) -> Answer:
    if allow_reroll:
        answer = fewest_rerolls(target.weights, constraints.choices, clock)
    else:
        fitting = (sides for sides in constraints.choices if prod(sides) % target.total == 0)
        answer = best_design(target.weights, fitting, clock)
    if answer is None:
        raise reasons.not_these_dice(target, constraints.choices[-1], rerolls=allow_reroll)
    return answer


def _on_any_dice(
    target: Target, constraints: DiceConstraints, clock: Clock, allow_reroll: bool
) -> Answer:
    """With `allow_reroll`, usual dice that reroll take the place of exact but awkward ones."""
    answer = late = None
    try:
        first = clock.part(0.5) if allow_reroll else clock
        answer = best_design(
            target.weights, candidate_sides(target.total, constraints.counts, first), first
        )
    except OutOfTime as refusal:
        late = refusal
        if 1 in constraints.counts and target.total <= MAX_SIDES:
            answer = Answer(one_die(target.weights), sides_proved=False, proved=False)
    if allow_reroll and (answer is None or is_awkward(answer.design.sides)):
        try:
            answer = fewest_rerolls(target.weights, usual_dice(constraints.counts), clock) or answer
        except OutOfTime as refusal:
            late = refusal
    if answer is None:
        raise late or reasons.no_dice(target, constraints)
    return answer
