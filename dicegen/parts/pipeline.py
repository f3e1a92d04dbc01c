"""The third stage of the pipeline: from plans to printed parts."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import partial

from dicegen.cad.blueprint import MARKS, Blueprint
from dicegen.core.clock import Progress
from dicegen.core.dice import DiceSet
from dicegen.core.errors import DiceError
from dicegen.parallel.mapping import in_processes, result_or_refusal
from dicegen.parallel.policy import SERIAL, may_fork
from dicegen.parts.built import BuiltDie, BuiltGroup, BuiltSet, PrintedPart, gathered
from dicegen.parts.model import build_model
from dicegen.plan.die import Plan
from dicegen.plan.parts import GroupPlan, PartPlan, Role
from dicegen.plan.stages import SetPlan, bare_die, grown_dice, matching_dice, plan_group, plan_set

_FEW_DICE = 16


def build_groups(whole: SetPlan, cores: int = SERIAL) -> Generator[BuiltGroup, None, None]:
    """One group at a time, so that a large set need not be held in memory."""
    matching, indices = matching_dice(whole), range(len(whole.group_names))
    if matching and len(indices) <= _FEW_DICE and cores > SERIAL and may_fork():
        yield from _built_in_one_pass(whole, matching, cores)
        return
    plans = dict(
        zip(matching, in_processes(partial(bare_die, whole), matching, cores), strict=True)
    )
    plans |= grown_dice(whole, plans, cores)
    jobs = [(index, plans.get(index)) for index in indices]
    yield from in_processes(partial(_planned_and_built, whole), jobs, cores)


def _built_in_one_pass(whole: SetPlan, matching: list[int], cores: int) -> Iterator[BuiltGroup]:
    """A second fork costs more than it saves, so build at once, and again if a die must grow."""
    tried = list(in_processes(partial(_tried, whole), range(len(whole.group_names)), cores))
    grown = grown_dice(whole, {index: tried[index][0] for index in matching}, cores)
    again = in_processes(partial(_planned_and_built, whole), list(grown.items()), cores)
    rebuilt = dict(zip(grown, again, strict=True))
    for index, (_, first) in enumerate(tried):
        if isinstance(group := rebuilt.get(index, first), DiceError):
            raise group
        yield group


def _tried(whole: SetPlan, index: int) -> tuple[Plan, BuiltGroup | DiceError]:
    """A refusal is held back, as it may not apply to the die once that has grown."""
    bare = bare_die(whole, index)
    return bare, result_or_refusal(partial(_planned_and_built, whole, (index, bare)))


def build_set(dice: DiceSet, progress: Progress = str) -> BuiltSet:
    """The whole set, in memory."""
    whole, groups = plan_set(dice), []
    building, names = build_groups(whole), whole.group_names
    for number, name in enumerate(names, start=1):
        count = f" ({number} of {len(names)})" if len(names) > 1 else ""
        progress(f"building {name}{count}")
        groups.append(next(building))
    return gathered(dice, groups)


def _planned_and_built(whole: SetPlan, job: tuple[int, Plan | None]) -> BuiltGroup:
    return build_group(plan_group(whole, *job))


def build_group(group: GroupPlan) -> BuiltGroup:
    main = group.parts[0]
    parts = tuple(
        PrintedPart(part, build_model(part.name, _in_colour(part))) for part in group.parts
    )
    blank = next((part.model for part in parts if part.plan.role is Role.BLANK), None)
    if main.blueprint is group.dice[0].blueprint:
        return BuiltGroup((BuiltDie(group.dice[0], parts[0].model, blank),), parts)
    dice = [BuiltDie(die, build_model(die.die.name, die.blueprint), blank) for die in group.dice]
    _validate_moving_parts(main, dice)
    return BuiltGroup(tuple(dice), parts)


def _in_colour(part: PartPlan) -> Blueprint:
    """Only marks with colours of their own make a part coloured."""
    blueprint, colours = part.blueprint, part.settings.colours
    if all(pocket.material == MARKS for piece in blueprint.parts for pocket in piece.pockets):
        return blueprint
    finished = blueprint.finished and replace(blueprint.finished, colours=colours)
    return replace(blueprint, colours=colours, finished=finished)


def _validate_moving_parts(part: PartPlan, rings: list[BuiltDie]) -> None:
    if part.clearance is None:
        return
    from dicegen.validation.clearance import validate_clearance

    axle = build_model(part.name, Blueprint(part.blueprint.parts[-1:]))
    validate_clearance(part.name, [ring.model.mesh for ring in rings], axle.mesh, part.clearance)
