"""When a request needs the solver, and what its answer is called."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from dicegen.core.clock import Clock
from dicegen.core.dice import DiceSet
from dicegen.core.errors import BadInput
from dicegen.core.face_syntax import parse_item, split_list
from dicegen.core.faces import Kind
from dicegen.core.limits import MAX_SIDES
from dicegen.core.rules import Rule
from dicegen.core.target import DiceConstraints, Target
from dicegen.core.tatham import tatham_labelling

_LONGEST_NAME = 60


def solve_request(
    source: DiceSet | Target,
    without: object,
    constraints: DiceConstraints,
    clock: Clock,
    allow_reroll: bool,
    rule: Rule | None,
) -> DiceSet:
    """The best dice for a source's odds, less any results."""
    removed = [] if without is None else _removed(without)
    pair_of = 0
    if isinstance(source, Target):
        name = source.name or _name([face.outcome for face in source.faces], "weights")
        target = source.without(removed)
    else:
        sides = list(map(len, source.faces))
        if not removed and constraints.allows(sides) and rule in (None, source.rule):
            return source
        name = source.name
        odds = source.one_result("without" if removed else "sides" if constraints.sides else "dice")
        target = Target.like(source, odds.without(removed))
        pair_of = sides[0] if sides == 2 * sides[:1] else 0
    if removed:
        name = _name([name, "without", *removed], f"{name}-reduced")
    dice = _solved(target, name, constraints, clock, allow_reroll, pair_of)
    # --rule sum may have said how to read the source; any other must suit the answer.
    return dice if rule is Rule.SUM and isinstance(source, DiceSet) else _with_rule(dice, rule)


def _removed(without: object) -> list[object]:
    """From `7`, `2,12`, `6..8` or a list."""
    if isinstance(without, str):
        results: list[object] = []
        for item in split_list(without):
            is_run = re.search(r"[0-9]\.\.", item)
            results += [face.outcome for face in parse_item(item)] if is_run else [item]
        return results
    return list(without) if isinstance(without, Iterable) else [without]


def _solved(
    target: Target,
    name: str,
    constraints: DiceConstraints,
    clock: Clock,
    allow_reroll: bool,
    pair_of: int,
) -> DiceSet:
    """The best dice. `pair_of` is n if the source is two dice of n sides."""
    sides = len(target.weights) // 2 + 1
    peak = (*range(1, sides), *range(sides - 1, 0, -1))
    is_tatham = target.weights == peak and (sides > 2 or pair_of == 2) and sides <= MAX_SIDES
    is_tatham &= all(face.kind is not Kind.BLANK for face in target.faces)
    # With a third die to spare, something smaller may exist.
    if is_tatham and constraints.counts[-1] == 2 and constraints.allows((sides - 1, sides)):
        dice = tatham_labelling(target.faces)
        return replace(dice, name=name, notes=target.notes + dice.notes)
    from dicegen.core.solver.solve import solve

    dice = solve(target, constraints, clock, allow_reroll=allow_reroll)
    if constraints.sides or constraints.is_exact or dice.reroll_chance:
        name = _name([name, "on", *(f"d{len(faces)}" for faces in dice.faces)], name)
    return replace(dice, name=name)


def _name(words: Sequence[object], otherwise: str) -> str:
    """The words joined into a name that suits a folder, if they make a short one."""
    name = "-".join(re.sub(r"^-", "minus", str(word)).replace("/", "over") for word in words)
    name = re.sub(r"\s+", "-", name.lower())
    return name if re.fullmatch(rf"\w[\w+.-]{{0,{_LONGEST_NAME}}}", name) else otherwise


def _with_rule(dice: DiceSet, rule: Rule | None) -> DiceSet:
    """A rule that was asked for must not change the odds of solved dice."""
    if rule is None or rule is dice.rule:
        return dice
    if len(dice.dice) == 1:
        return replace(dice, rule=rule)
    raise BadInput(
        f"the solver's dice are read by the rule most-dots, not {rule}",
        "Leave out --rule, or use --dice 1",
        "rule",
        code="conflict",
    )
