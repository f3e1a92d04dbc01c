"""Planning a set: each die's shape, size and marks, and the parts that are printed for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from dicegen.building.body_colours import body_colours
from dicegen.building.final_odds_checks import ready_to_build
from dicegen.building.set_growth import (
    Growth,
    growth_to_match,
    proportional_dice,
    with_scaling_offer,
)
from dicegen.engraving.die_plan import DiePlan, plan_die
from dicegen.engraving.layout.lettering import lettering_for
from dicegen.engraving.logo_findings import logo_findings
from dicegen.engraving.logos import palette_of, with_face_options
from dicegen.inputs.unused_mark_options import refuse_idle_mark_options
from dicegen.model.errors import DiceError
from dicegen.model.findings import Finding
from dicegen.model.settings import Settings, resolve_settings
from dicegen.printing.box.box_plan import check_box_options
from dicegen.printing.die_parts import plan_parts
from dicegen.printing.loaded.landing_estimate import with_estimate
from dicegen.printing.loaded.loaded_dice import add_load
from dicegen.printing.parts import GroupPlan
from dicegen.printing.rollers.roller import checked_role, plan_roller
from dicegen.probability.dice import DiceSet
from dicegen.solids.solid_choice import check_shape_fits, choose_solid

_LOAD_OPTIONS = {"loaded", "strength", "insert"}


@dataclass(frozen=True, eq=False)
class SetPlan:
    """What is decided for the whole set. `plan_group` decides the rest, one group at a time.

    `source` is the set that was asked for, and `engraved` has its logo and its symbols' colours.
    `findings` are by the name of the die that they concern. `proportional` lists the dice that
    could be scaled together, and `growths` are by the index of each die that must grow to match
    another.
    """

    source: DiceSet
    engraved: DiceSet
    settings: Settings
    die_settings: tuple[Settings, ...]
    findings: Mapping[str, list[Finding]] = field(default_factory=dict)
    proportional: list[int] = field(default_factory=list)
    growths: Mapping[int, Growth] = field(default_factory=dict)

    @property
    def group_names(self) -> list[str]:
        """The name of each group that is built on its own: every die, or one roller."""
        if self.settings.on_axle:
            return [self.source.name]
        return [die.name for die in self.source.dice]


def plan_set(dice: DiceSet) -> SetPlan:
    """Return the decisions for the whole set, or refuse options that do not suit it."""
    dice = ready_to_build(dice)
    engraved = with_face_options(dice)
    palette = palette_of(engraved)
    own = tuple(
        resolve_settings(die.style.over(dice.style), palette, body)
        for die, body in zip(dice.dice, body_colours(engraved), strict=True)
    )
    if dice.style.on_axle:
        checked_role(dice, own)
    else:
        check_shape_fits(dice)
    refuse_idle_mark_options(dice)
    settings = resolve_settings(dice.style, palette)
    check_box_options(dice, settings)
    whole = SetPlan(
        dice, engraved, settings, own, logo_findings(dice, engraved), proportional_dice(dice)
    )
    # Fonts are loaded once, and not again in each process that builds a die. Artwork is not:
    # tracing it can start manifold's threads, after which this process could not be forked.
    lettering_for(engraved, whole.die_settings[0])
    if settings.grow_together and whole.proportional:
        alone = {index: bare_die(whole, index) for index in whole.proportional}
        return replace(whole, growths=growth_to_match(alone))
    return whole


def plan_group(whole: SetPlan, index: int) -> GroupPlan:
    """Return the plan of one die with its parts, or of a whole roller.

    Groups can be planned in any order.
    """
    dice = whole.engraved
    if whole.settings.on_axle:
        return plan_roller(dice, whole.settings, whole.die_settings)
    try:
        plan = bare_die(whole, index)
        if _LOAD_OPTIONS & plan.style.given().keys():
            plan = add_load(plan, dice)
        if not plan.facts["fair_by_symmetry"]:
            plan = with_estimate(plan)
        return plan_parts(plan)
    except DiceError as refusal:
        _limit_fixes_to_die(refusal, whole.source, index)
        raise


def bare_die(whole: SetPlan, index: int) -> DiePlan:
    """Return the plan of one die with its marks, before any load or support."""
    dice, settings, growth = whole.engraved, whole.die_settings[index], whole.growths.get(index)
    choice = choose_solid(whole.source.dice[index], whole.source)
    plan = plan_die(dice.dice[index], dice, settings, choice, growth.size if growth else None)
    if not settings.grow_together and (length := plan.engraving.body.across) > choice.longest:
        choice = choose_solid(whole.source.dice[index], whole.source, grown_to=length)
        plan = plan_die(dice.dice[index], dice, settings, choice)
    if index in whole.proportional and not settings.grow_together:
        plan = with_scaling_offer(plan)
    findings = whole.findings.get(plan.die.name, [])
    return plan.with_findings([*findings, growth.finding] if growth else findings)


def _limit_fixes_to_die(refusal: DiceError, dice: DiceSet, index: int) -> None:
    """Make the fixes of a die's refusal change that die alone, where the set's options cannot.

    An option of the die's own would override the set's. A size in mm, in place of the set's
    percentage, would make all the dice the same size.
    """
    die = dice.dice[index]
    own = set(die.style.given())
    if isinstance(dice.style.size, str) and len(dice.dice) > 1:
        own.add("size")
    refusal.fixes = tuple(
        fix.for_die(die.name) if own & fix.changes.keys() else fix for fix in refusal.fixes
    )
