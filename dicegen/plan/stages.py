"""The second stage of the pipeline: from a set of dice to the plans of its printed parts."""

from collections.abc import Mapping
from functools import partial

from dicegen.core.dice import DiceSet
from dicegen.core.record import record
from dicegen.core.settings import Settings, resolve
from dicegen.parallel.mapping import in_processes
from dicegen.plan.advice import MOST_COMPACT_SIDES
from dicegen.plan.die import Plan, plan_die
from dicegen.plan.die_parts import plan_parts
from dicegen.plan.face_options import palette_of, with_face_options
from dicegen.plan.growth import Growth, growth_of
from dicegen.plan.parts import GroupPlan
from dicegen.plan.solid_choice import check_shape_fits, choose_solid

_LOAD_OPTIONS = {"loaded", "strength", "insert"}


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


def matching_dice(whole: SetPlan) -> list[int]:
    """The dice that stay in proportion: when one grows, they all do.

    One with a size of its own, or with so many faces that it is no match for the rest, is apart.
    """
    free = [
        index
        for index, die in enumerate(whole.source.dice)
        if whole.die_settings[index].size is None and len(die.faces) <= MOST_COMPACT_SIDES
    ]
    return [] if whole.settings.on_axle or len(free) < 2 else free


def grown_dice(whole: SetPlan, alone: Mapping[int, Plan], cores: int) -> dict[int, Plan]:
    """New plans for those of the matching dice, planned alone, that must follow another."""
    growths = growth_of(list(alone.values())) if alone else []
    needs = {index: need for index, need in zip(alone, growths, strict=True) if need}
    grown = in_processes(partial(_grown_die, whole), list(needs.items()), cores)
    return dict(zip(needs, grown, strict=True))


def plan_group(whole: SetPlan, index: int, bare: Plan | None = None) -> GroupPlan:
    """Groups can be planned in any order. `bare` is from `bare_die` or `grown_dice`.

    Each optional step is imported only when it is used.
    """
    dice = whole.engraved
    if whole.settings.on_axle:
        from dicegen.plan.roller import plan_roller

        return plan_roller(dice, whole.settings, whole.die_settings)
    plan = bare or bare_die(whole, index)
    if _LOAD_OPTIONS & plan.style.given().keys():
        from dicegen.plan.loaded_dice import loaded

        plan = loaded(plan, dice)
    if not plan.facts["fair_by_symmetry"]:
        from dicegen.plan.estimate import with_estimate

        plan = with_estimate(plan)
    return plan_parts(plan)


def bare_die(whole: SetPlan, index: int, least_size: float | None = None) -> Plan:
    """One die with its marks, before any load or support."""
    dice, settings = whole.engraved, whole.die_settings[index]
    choice = choose_solid(whole.source.dice[index], whole.source)
    return plan_die(dice.dice[index], dice, settings, choice, least_size)


def _grown_die(whole: SetPlan, job: tuple[int, Growth]) -> Plan:
    index, growth = job
    return bare_die(whole, index, growth.size).with_notes([growth.note])
