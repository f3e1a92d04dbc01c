"""The second stage of the pipeline: from a set of dice to the plans of its printed parts."""

from dataclasses import dataclass

from dicegen.core.dice import DiceSet
from dicegen.core.settings import Settings, resolve
from dicegen.plan.die import plan_die
from dicegen.plan.face_options import palette_of, with_face_options
from dicegen.plan.parts import GroupPlan, PartPlan, Role
from dicegen.plan.solid_choice import check_shape_fits

_LOAD_OPTIONS = {"loaded", "strength", "insert"}
_SETUP_OPTIONS = ("inlay", "fins", "bumpers", "shrinkage", "order")


@dataclass(frozen=True, eq=False)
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
        if self.settings.roller:
            return [self.source.name]
        return [die.name for die in self.source.dice]


def plan_set(dice: DiceSet) -> SetPlan:
    engraved = with_face_options(dice)
    if not dice.style.roller:
        check_shape_fits(engraved)
    palette = palette_of(engraved)
    own = (resolve(die.style.over(dice.style), at, palette) for at, die in enumerate(dice.dice))
    return SetPlan(dice, engraved, resolve(dice.style, 0, palette), tuple(own))


def plan_group(whole: SetPlan, index: int) -> GroupPlan:
    """Groups can be planned in any order. Each optional step is imported only when it is used."""
    dice = whole.engraved
    if whole.settings.roller:
        from dicegen.plan.roller import plan_roller

        return plan_roller(dice, whole.settings, whole.die_settings)
    settings = whole.die_settings[index]
    plan = plan_die(dice.dice[index], dice, settings)
    if _LOAD_OPTIONS & settings.style.given().keys():
        from dicegen.plan.loaded_dice import loaded

        plan = loaded(plan, dice)
    if settings.process == "fdm" or any(getattr(settings, option) for option in _SETUP_OPTIONS):
        from dicegen.plan.print_setup import prepared

        plan = prepared(plan)
    parts = [PartPlan(Role.DIE, plan.die.name, plan.blueprint, settings)]
    if settings.blanks:
        from dicegen.plan.print_setup import blank_part

        parts.append(blank_part(plan))
    return GroupPlan((plan,), tuple(parts))
