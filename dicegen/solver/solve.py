"""The solver's entry point, which picks the search that suits a problem and adds advice."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from dicegen.model.errors import BadInput, CannotBeMet
from dicegen.model.findings import Fix, info, warning
from dicegen.model.limits import MAX_SIDES
from dicegen.model.numbers import join_with_and
from dicegen.model.time_limit import Clock, OutOfTime
from dicegen.probability.dice import DiceSet, Die
from dicegen.probability.rules import Rule
from dicegen.solver.alternatives import practical_choice, simpler_choice, with_practical_choice
from dicegen.solver.exact_numbering import exact_numbered_dice, idle_dice
from dicegen.solver.nearest_odds import nearest_dice
from dicegen.solver.problem import NUMERIC_RULES, DiceConstraints, Problem
from dicegen.solver.rank_dots.exact_dice import exact_ranked_dice
from dicegen.solver.roll_methods import rerolling_method
from dicegen.solver.target import Target
from dicegen.solver.tatham import tatham_labelling
from dicegen.solver.usual_sides import dice_names, is_awkward, usual_dice

# A solver returns None if the problem is not of its kind, and raises `CannotBeMet` if it is but
# has no answer. The first finding of its dice is the verdict, which says what was proved.
Solver = Callable[[Problem, Clock], DiceSet | None]

# The share of the time limit that each search after the first may take.
_SECOND_SEARCH_SHARE = 0.2


def solve(problem: Problem, clock: Clock) -> DiceSet:
    """Return unnamed dice for the problem, with notes on what was proved and what else would do.

    Raises `CannotBeMet` if there are none, and `OutOfTime` if none were found within the limit.
    """
    problem, remarks = with_readable_blank(problem)
    try:
        dice = _without_idle_dice(_solve_under_any_rule(problem, clock), problem, clock)
    except CannotBeMet as refusal:
        if refusal.code == "internal-fault":
            raise
        raise with_practical_choice(refusal, problem, clock) from None
    verdict, *findings = dice.findings
    constraints = problem.constraints
    if not (problem.nearest or constraints.sides):
        if simpler := simpler_choice(dice, problem, clock):
            message = f"{verdict.message} {simpler.message}"
            verdict = replace(verdict, message=message, fixes=simpler.fixes)
        one_by_choice = constraints.is_exact and constraints.counts[-1] == 1
        if not one_by_choice and is_awkward(list(map(len, dice.faces))):
            findings.append(practical_choice(problem, clock))
    notes = [info("target", note) for note in (*problem.target.notes, *remarks) if note]
    return replace(
        dice,
        rule=problem.rule or dice.rule,
        findings=(verdict, *notes, *findings),
        target=problem.target.distribution,
    )


def with_readable_blank(problem: Problem) -> tuple[Problem, list[str]]:
    """Return the problem adjusted so that a blank result can be rolled, and any note on that.

    A blank loses to any other face under `most-dots`, so a blank result needs a single die.
    """
    if problem.constraints.counts[-1] == 1:
        return problem, []
    one_die = Fix.of(dice=1, sides=None, rule=None)
    if problem.rule in NUMERIC_RULES and not problem.target.is_numeric:
        raise BadInput(
            f"some results are not numbers, so the rule {problem.rule} cannot give them",
            f"Use `rule={Rule.MOST_DOTS}`, or `dice=1`",
            "rule",
            code="conflict",
            fixes=[one_die] if problem.has_blank else [Fix.of(rule=Rule.MOST_DOTS.value), one_die],
        )
    if problem.rule in NUMERIC_RULES or not problem.has_blank:
        return problem, []
    if problem.constraints.counts[0] == 1:
        alone = problem._replace(constraints=problem.constraints._replace(counts=range(1, 2)))
        return alone, ["A blank would lose to any other die, so these odds are on one die."]
    if problem.rule is None and problem.target.is_numeric:
        return problem._replace(rule=Rule.SUM), []
    raise BadInput(
        "blank is among the results, but a blank face loses to any other die",
        "Use `dice=1`, or give that result a label, such as miss",
        "weights",
        code="conflict",
        fixes=[one_die],
    )


def is_tatham(problem: Problem) -> bool:
    """Return whether the answer is Simon Tatham's pair, for which no search is needed."""
    weights, constraints = problem.target.weights, problem.constraints
    sides = len(weights) // 2 + 1
    if problem.nearest or problem.rule in NUMERIC_RULES or problem.has_blank or sides > MAX_SIDES:
        return False
    is_peak = weights == (*range(1, sides), *range(sides - 1, 0, -1))
    if not is_peak or (sides <= 2 and problem.source_sides != (2, 2)):
        return False
    # With a third die to spare, something smaller may exist.
    return constraints.counts[-1] == 2 and constraints.allows((sides - 1, sides))


def _solve_under_any_rule(problem: Problem, clock: Clock) -> DiceSet:
    """Return dice under the problem's rule or, if it names none, under whichever rule has some.

    Rank dots can do all that `highest` and `lowest` can, so only `sum` is left to try after them.
    """
    several = problem.constraints.counts[-1] > 1
    if problem.rule or problem.nearest or not (several and problem.target.is_numeric):
        return _run_solver(problem, clock)
    added = problem._replace(rule=Rule.SUM)
    try:
        ranked = _run_solver(problem, clock)
    except CannotBeMet as refusal:
        if refusal.code == "internal-fault":
            raise
        try:
            return _run_solver(added, clock.part(0.5))
        except CannotBeMet as second:
            raise _refusal_under_every_rule(refusal, second) from None
    needless_rerolls = ranked.reroll_chance and problem.constraints.sides
    if needless_rerolls or idle_dice(ranked):
        with suppress(CannotBeMet):
            added = added._replace(allow_reroll=False, needs_every_die=True)
            return _run_solver(added, clock.part(_SECOND_SEARCH_SHARE))
    return ranked


def _refusal_under_every_rule(ranked: CannotBeMet, added: CannotBeMet) -> CannotBeMet:
    """Return one refusal that gives the outcome of both searches."""
    if isinstance(ranked, OutOfTime):
        return ranked
    if added.code == "no-solution":
        problem = f"{ranked.problem}; no other rule helps"
        return CannotBeMet(problem, ranked.remedy, ranked.field, ranked.code)
    problem = f"{ranked.problem}; as for dice that are added, {added.problem}"
    return type(added)(problem, ranked.remedy, ranked.field, added.code)


def _without_idle_dice(dice: DiceSet, problem: Problem, clock: Clock) -> DiceSet:
    """Return dice of which each can change the result, or else these dice with a warning.

    A die is idle only when more dice are asked for than the odds need.
    """
    idle = idle_dice(dice)
    if not idle:
        return dice
    needed = [len(die.faces) for die in dice.dice if die not in idle] or [len(dice.faces[0])]
    changes = {"dice": len(needed), "sides": ",".join(map(str, needed))}
    fewer = Fix(f"Use {dice_names(needed)} alone", changes)
    verdict, *others = dice.findings
    if not problem.nearest:
        verdict, others = info("verdict", "Exact."), []
    with suppress(CannotBeMet):
        again = _as_exact_problem(dice, problem)._replace(needs_every_die=True)
        used = _run_solver(again, clock.part(_SECOND_SEARCH_SHARE))
        if not idle_dice(used):
            message = f"Fewer dice can roll these odds: {dice_names(needed)} would do."
            return replace(used, findings=(verdict, *others, info("spare-die", message, fewer)))
    message = (
        f"Every face of {_listed(idle)} is the same, because these odds need only "
        f"{dice_names(needed)}."
    )
    return replace(dice, findings=(verdict, *others, warning("idle-die", message, fewer)))


def _as_exact_problem(dice: DiceSet, problem: Problem) -> Problem:
    """Return the problem of rolling the odds of these dice, with no more rerolls than they have."""
    if problem.nearest or dice.reroll_chance:
        sides = tuple(map(len, dice.faces))
        target = Target.like(dice, dice.one_result("nearest"))
        problem = problem._replace(target=target, constraints=DiceConstraints.exactly(sides))
    return problem._replace(rule=dice.rule, nearest=False, allow_reroll=bool(dice.reroll_chance))


def _listed(dice: list[Die]) -> str:
    return join_with_and(die.name for die in dice)


def _nearest(problem: Problem, clock: Clock) -> DiceSet | None:
    """Return the nearest dice, or exact ones with allowed rerolls, if the problem asks for that."""
    if not problem.nearest:
        return None
    if not problem.allow_reroll:
        return nearest_dice(problem, clock)
    # Nothing is nearer than exact odds, which rerolls may give.
    choices = problem.constraints.choices or usual_dice(problem.constraints.counts)
    if method := rerolling_method(problem, choices, clock):
        given = DiceConstraints.exactly(method.sides)
        return _solve_under_any_rule(problem._replace(constraints=given, nearest=False), clock)
    note = info("no-rerolls", "Rerolls were not found to help, so there are none.")
    return nearest_dice(problem, clock).with_findings([note])


def _numbered(problem: Problem, clock: Clock) -> DiceSet | None:
    """Return exact dice without rank dots, if the problem's rule asks for several such dice."""
    if problem.rule not in NUMERIC_RULES or problem.constraints.counts[-1] == 1:
        return None
    return exact_numbered_dice(problem, clock)


def _tatham(problem: Problem, _: Clock) -> DiceSet | None:
    """Return Tatham's pair, if it is known to be the best answer."""
    if not is_tatham(problem):
        return None
    return tatham_labelling(problem.target.faces, sides_given=bool(problem.constraints.sides))


SOLVERS: list[Solver] = [_nearest, _numbered, _tatham, exact_ranked_dice]


def _run_solver(problem: Problem, clock: Clock) -> DiceSet:
    """Return the dice from the first solver that takes the problem."""
    return next(filter(None, (solver(problem, clock) for solver in SOLVERS)))
