"""The second stage of the pipeline: from a set of dice to the plans of its printed parts."""

from functools import partial

from dicegen.core.dice import DiceSet
from dicegen.core.faces import Kind
from dicegen.core.record import record
from dicegen.core.settings import Settings, resolve
from dicegen.parallel.mapping import in_processes
from dicegen.parallel.policy import SERIAL
from dicegen.plan.advice import MOST_COMPACT_SIDES
from dicegen.plan.die import Plan, plan_die
from dicegen.plan.die_parts import plan_parts
from dicegen.plan.face_options import palette_of, with_face_options
from dicegen.plan.growth import Growth, growth_of
from dicegen.plan.parts import GroupPlan
from dicegen.plan.solid_choice import check_shape_fits, choose_solid

_LOAD_OPTIONS = {"loaded", "strength", "insert"}
_FEW_MARKS = 150


@record
class SetPlan:
    """What is decided for the whole set. `plan_group` decides the rest, one group at a time.

    `source` is the set that was asked for, and `engraved` has its logo and its symbols' colours.
    """

    source: DiceSet
    engraved: DiceSet
    settings: Settings
    die_settings: tuple[Settings, ...]

    @property
    def group_names(self) -> list[str]:
        if self.settings.on_axle:
            return [self.source.name]
        return [die.name for die in self.source.dice]


def plan_set(dice: DiceSet) -> SetPlan:
    engraved = with_face_options(dice)
    if not dice.style.on_axle:
        check_shape_fits(dice)
    palette = palette_of(engraved)
    own = (resolve(die.style.over(dice.style), at, palette) for at, die in enumerate(dice.dice))
    return SetPlan(dice, engraved, resolve(dice.style, 0, palette), tuple(own))


def plan_in_proportion(whole: SetPlan, cores: int = SERIAL) -> list[Plan | None]:
    """For each group, its bare die if that depends on the others: when one grows, they all do.

    A die is planned a second time only if it must follow another. One with a size of its own, or
    with so many faces that it is no match for the rest, is left to `plan_group`.
    """
    plans: list[Plan | None] = [None] * len(whole.group_names)
    free = [
        index
        for index, die in enumerate(whole.source.dice)
        if whole.die_settings[index].size is None and len(die.faces) <= MOST_COMPACT_SIDES
    ]
    if whole.settings.on_axle or len(free) < 2:
        return plans
    if _is_quick_to_plan(whole):
        cores = SERIAL
    alone = list(in_processes(partial(_bare_die, whole), free, cores))
    for index, plan in zip(free, alone, strict=True):
        plans[index] = plan
    needs = [(at, need) for at, need in zip(free, growth_of(alone), strict=True) if need]
    grown = in_processes(partial(_grown_die, whole), needs, cores)
    for (index, _), plan in zip(needs, grown, strict=True):
        plans[index] = plan
    return plans


def _is_quick_to_plan(whole: SetPlan) -> bool:
    """A few dice whose marks need no repair are planned in less time than a fork costs."""
    marks = [mark for faces in whole.engraved.faces for face in faces for mark in face.marks]
    return (
        len(marks) <= _FEW_MARKS
        and all(mark.kind in (Kind.NUMERAL, Kind.PIPS) for mark in marks)
        and not any(own.font or own.process != "general" for own in whole.die_settings)
    )


def plan_group(whole: SetPlan, index: int, bare: Plan | None = None) -> GroupPlan:
    """Groups can be planned in any order. `bare` is from `plan_in_proportion`.

    Each optional step is imported only when it is used.
    """
    dice = whole.engraved
    if whole.settings.on_axle:
        from dicegen.plan.roller import plan_roller

        return plan_roller(dice, whole.settings, whole.die_settings)
    plan = bare or _bare_die(whole, index)
    if _LOAD_OPTIONS & plan.style.given().keys():
        from dicegen.plan.loaded_dice import loaded

        plan = loaded(plan, dice)
    if not plan.facts["fair_by_symmetry"]:
        from dicegen.plan.estimate import with_estimate

        plan = with_estimate(plan)
    return plan_parts(plan)


def _bare_die(whole: SetPlan, index: int, least_size: float | None = None) -> Plan:
    dice, settings = whole.engraved, whole.die_settings[index]
    choice = choose_solid(whole.source.dice[index], whole.source)
    return plan_die(dice.dice[index], dice, settings, choice, least_size)


def _grown_die(whole: SetPlan, job: tuple[int, Growth]) -> Plan:
    index, growth = job
    return _bare_die(whole, index, growth.size).with_notes([growth.note])
