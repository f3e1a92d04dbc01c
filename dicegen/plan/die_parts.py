"""From one die's plan to the parts that are printed for it."""

from dicegen.plan.die import Plan
from dicegen.plan.parts import GroupPlan, PartPlan, Role

_SETUP_OPTIONS = ("inlay", "fins", "bumpers", "shrinkage", "order")


def plan_parts(plan: Plan) -> GroupPlan:
    """Each optional step is imported only when it is used."""
    settings = plan.settings
    if settings.process == "fdm" or any(getattr(settings, option) for option in _SETUP_OPTIONS):
        from dicegen.plan.print_setup import prepared

        plan = prepared(plan)
    parts = [PartPlan(Role.DIE, plan.die.name, plan.blueprint, settings)]
    if settings.blanks:
        from dicegen.plan.print_setup import blank_part

        parts.append(blank_part(plan))
    return GroupPlan((plan,), tuple(parts))
