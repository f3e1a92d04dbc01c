"""Turns a request into a problem for the solver, and names the dice that it finds."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from math import ceil

from dicegen.inputs.notation import constant_result_warning, with_numeric_rule
from dicegen.inputs.request import Request
from dicegen.inputs.sources import Source
from dicegen.model.errors import BadInput
from dicegen.model.face_list_mistakes import NUMBER_RANGE
from dicegen.model.face_syntax import parse_item, split_list
from dicegen.model.findings import Finding, Fix, info
from dicegen.model.limits import MAX_DICE, SPHERE_SIDES
from dicegen.model.time_limit import Clock
from dicegen.probability.dice import DiceSet
from dicegen.probability.rules import Rule
from dicegen.solver.alternatives import practical_choice
from dicegen.solver.choice_table import choice_table
from dicegen.solver.exactness_claims import with_current_claims, without_claims
from dicegen.solver.problem import SOLVER_RULES, DiceConstraints, Problem
from dicegen.solver.roll_methods import RollMethod
from dicegen.solver.solve import is_tatham, solve, with_readable_blank
from dicegen.solver.target import Target
from dicegen.solver.usual_sides import USUAL_SIDES, is_awkward

_LONGEST_NAME = 60


def answer_request(source: Source, request: Request) -> DiceSet:
    """Return the source's own dice, or dice from the solver if the request needs others."""
    if isinstance(source, Target) or request.asks_to_solve:
        return _solve_request(source, request)
    dice: DiceSet | None = source
    if request.chosen_rule not in (None, source.rule):
        dice = with_numeric_rule(source, request.chosen_rule)
    if dice is None:
        # An expression such as `4d6dl1` keeps its own rule, so another rule needs other dice.
        return _solve_request(source, request)
    for key, needs in (("allow_reroll", "`without` or `sides`"), ("drop_rare", "`nearest`")):
        if getattr(request, key):
            raise BadInput(
                f"`{key}` is for the solver, but these dice need no solving",
                f"Add {needs}, or leave it out",
                key,
                code="idle-option",
            )
    return dice


def with_checked_claims(dice: DiceSet, *, faces_changed: bool) -> DiceSet:
    """Return the set with claims that hold for its faces, and for its shapes and any load."""
    if faces_changed:
        dice = replace(without_claims(dice), stands_for=None)
    styles = [die.style.over(dice.style) for die in dice.dice] if dice.target else []
    has_sphere = bool(dice.target) and SPHERE_SIDES in map(len, dice.faces)
    if not (has_sphere or any(style.shape or style.loaded is not None for style in styles)):
        return with_current_claims(dice)
    # Odds alone need no geometry, which is slow to import.
    from dicegen.inputs.unfair_dice import unfair_dice

    return with_current_claims(dice, unfair_dice(dice))


def _solve_request(source: Source, request: Request) -> DiceSet:
    """Return the best dice for a source's odds, without any results that are to be removed."""
    _check_options(request)
    clock = Clock(request.time_limit, request.progress, paced=True)
    constraints = constraints_of(source, request)
    if (
        isinstance(source, DiceSet)
        and not request.simplest
        and _meets_request(source, request, constraints)
    ):
        return _source_as_answer(source, request)
    problem = problem_of(source, request, constraints)
    notes: list[Finding] = []
    if request.simplest:
        own = source_method(source, request, constraints)
        rows = choice_table(with_readable_blank(problem)[0], own, clock, exact=True)
        if rows and rows[0] is own and isinstance(source, DiceSet):
            return _source_as_answer(source, request)
        if rows and is_awkward(rows[0].sides) and not constraints.sides:
            message = "No practical exact dice were found. Leave out `simplest` for others."
            notes = [info("solver-advice", message), practical_choice(problem, clock)]
        problem = _restricted_to(problem, rows[0]) if rows else problem
    elif request.nearest and len(problem.constraints.choices) > 1 and not constraints.has_most:
        problem = _with_fewest_dice(problem)
        message = "With one value for `sides`, as few dice are used as will do; see `dice`."
        notes = [info("solver-advice", message)]
    dice = solve(problem, clock)
    dice = replace(
        dice,
        name=_answer_name(dice, source, request, problem),
        rule=request.chosen_rule or dice.rule,
        findings=(*dice.findings, *notes),
        style=source.style if isinstance(source, DiceSet) else dice.style,
    )
    asks_for_one_result = isinstance(source, Target) and len(source.faces) == 1
    return dice if asks_for_one_result else dice.with_findings(constant_result_warning(dice))


def constraints_of(source: Source, request: Request) -> DiceConstraints:
    """Return the limits on the answer's dice. By default there are no more than the source has."""
    most = len(source.dice) if isinstance(source, DiceSet) else 2
    if request.simplest or request.nearest or (isinstance(source, DiceSet) and source.formula):
        most = max(2, most)
    constraints = DiceConstraints.of(request.dice, request.max_dice, request.sides, usual_most=most)
    rule = request.chosen_rule
    if rule is None or rule in SOLVER_RULES:
        return constraints
    if constraints.counts[0] > 1 or rule is Rule.EXPRESSION:
        raise BadInput(
            f"the solver cannot find several dice that are read by the rule {rule}",
            f"Use `dice=1`, or one of the rules {', '.join(SOLVER_RULES)}",
            "rule",
            code="conflict",
            fixes=[Fix.of(rule=None)],
        )
    return constraints._replace(counts=range(1, 2))


def problem_of(source: Source, request: Request, constraints: DiceConstraints) -> Problem:
    """Return the solver's problem for a source and a request."""
    removed = _results_to_remove(source, request.without)
    sides: tuple[int, ...] = ()
    if isinstance(source, Target):
        target = source.without(removed)
    else:
        flags = (key for key in ("without", "sides", "dice", "nearest") if getattr(request, key))
        target = Target.like(source, source.one_result(next(flags, "simplest")).without(removed))
        sides = tuple(map(len, source.faces))
    if request.nearest and not request.names_dice:
        # More dice always come nearer, so without a limit the answer would be a handful of d20s.
        constraints = constraints._replace(counts=constraints.counts[:2])
    rule = request.chosen_rule if request.chosen_rule in SOLVER_RULES else None
    return Problem(
        target, constraints, rule, request.allow_reroll, request.nearest, request.drop_rare, sides
    )


def source_method(
    source: Source, request: Request, constraints: DiceConstraints
) -> RollMethod | None:
    """Return the named dice as a way to roll their odds, or None if the request needs others."""
    if isinstance(source, Target) or not _meets_request(source, request, constraints):
        return None
    return RollMethod(
        tuple(map(len, source.faces)), source.rule, reroll_chance=source.reroll_chance
    )


def _meets_request(source: DiceSet, request: Request, constraints: DiceConstraints) -> bool:
    """Return whether the source's own dice are already what the request asks for."""
    sides = list(map(len, source.faces))
    if _results_to_remove(source, request.without) or request.chosen_rule not in (
        None,
        source.rule,
    ):
        return False
    if source.reading.throws_again and request.names_dice:
        return False
    if request.nearest and not constraints.sides and not set(sides) <= set(USUAL_SIDES):
        return False
    return constraints.allows(sides)


def _source_as_answer(source: DiceSet, request: Request) -> DiceSet:
    """Return the source's dice with their odds as the target, and a verdict if one was sought."""
    findings = source.findings
    if request.nearest or request.simplest:
        source.one_result("nearest" if request.nearest else "simplest")
        verdict = "Exact: the dice that were named will do. For others, give `dice` or `sides`."
        findings = (info("verdict", verdict), *findings)
    return replace(source, findings=findings, target=source.target or source.distribution)


def _check_options(request: Request) -> None:
    """Refuse options for the solver that contradict each other, or would do nothing."""
    if request.nearest and request.simplest:
        raise BadInput(
            "`simplest` asks for exact odds, and `nearest` for any that are near",
            "Leave out one of them, or see both with 'dicegen odds --choices'",
            "simplest",
            code="conflict",
            fixes=[Fix.of(simplest=None), Fix.of(nearest=None, drop_rare=None)],
        )
    if request.drop_rare and not request.nearest:
        raise BadInput(
            "`drop_rare` has nothing to drop from exact odds",
            "Add `nearest`, or leave it out",
            "drop_rare",
            code="idle-option",
        )


def _restricted_to(problem: Problem, method: RollMethod) -> Problem:
    """Return the problem with only this method's dice and rule allowed."""
    return problem._replace(
        constraints=DiceConstraints.exactly(method.sides),
        rule=method.rule if len(method.sides) > 1 else problem.rule,
        allow_reroll=bool(method.reroll_chance),
    )


def _with_fewest_dice(problem: Problem) -> Problem:
    """Return the problem with as few dice of its one size as can show every result.

    `sides=60` with `nearest` means one d60. If a rule is named, it means at least two dice.
    """
    (sides,), results = problem.constraints.sides, len(problem.target.weights)
    count = 1 if problem.drop_rare else ceil((results - 1) / max(1, sides - 1))
    count = min(max(count, 2 if problem.rule else 1), MAX_DICE, problem.constraints.counts[-1])
    return problem._replace(
        constraints=problem.constraints._replace(counts=range(count, count + 1))
    )


def _results_to_remove(source: Source, without: object) -> list[object]:
    """Return the results that `without` names: `7`, `2,12`, `6..8`, `6-8`, or a list of those."""
    if without is None:
        return []
    if isinstance(without, str):
        without = split_list(without)
    faces = source.faces if isinstance(source, Target) else chain(*source.faces)
    labels = {face.text for face in faces}
    results: list[object] = []
    for item in without if isinstance(without, Iterable) else [without]:
        if not isinstance(item, str) or item in labels:
            results.append(item)
            continue
        if span := NUMBER_RANGE.fullmatch(item):
            item = f"{span[1]}..{span[2]}"
        is_syntax = re.search(r"\w\s*\.\.|^(?:icon|text):", item)
        results += [face.outcome for face in parse_item(item)] if is_syntax else [item]
    return results


def _answer_name(dice: DiceSet, source: Source, request: Request, problem: Problem) -> str:
    """Return a name such as `2d6-without-7` or `3d6-on-d12-d18`."""
    name = source.name
    if isinstance(source, Target):
        name = name or _joined_name([face.outcome for face in source.faces], "weights")
    if removed := _results_to_remove(source, request.without):
        name = _joined_name([name, "without", *removed], f"{name}-reduced")
    constraints = problem.constraints
    is_chosen = constraints.sides or constraints.is_exact or dice.reroll_chance or request.nearest
    if is_chosen and not is_tatham(problem):
        name = _joined_name([name, "on", *(f"d{len(faces)}" for faces in dice.faces)], name)
    return name


def _joined_name(words: Sequence[object], otherwise: str) -> str:
    """Return the words joined by hyphens, or `otherwise` if that is too long or odd for a name."""
    name = "-".join(re.sub(r"^-", "minus", str(word)).replace("/", "over") for word in words)
    name = re.sub(r"\s+", "-", name.lower())
    is_short = re.fullmatch(rf"[\w({{][\w+.,*<>=!(){{}}-]{{0,{_LONGEST_NAME}}}", name)
    return name if is_short else otherwise
