"""Keeping the dice of a set in proportion when one of them must grow."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from dicegen.core.limits import MAX_SIZE_MM
from dicegen.plan.die import Plan


class Growth(NamedTuple):
    """A die is to start from `size`, for the reason that `note` gives."""

    size: float
    note: str


def growth_of(plans: Sequence[Plan]) -> list[Growth | None]:
    """For dice that were planned apart: what each needs to match the one that grew the most."""
    leader = max(plans, key=_factor)
    factor, needs = _factor(leader), list[Growth | None]()
    for plan in plans:
        usual = plan.solid.usual_size
        size = min(ceil(2 * usual * factor - 1e-9) / 2, MAX_SIZE_MM)
        note = (
            f"grown from {usual:g} to {size:g} mm, to stay in proportion with {leader.die.name}; "
            "a size of its own in a design file keeps it apart"
        )
        needs.append(Growth(size, note) if size > plan.engraving.size else None)
    return needs


def _factor(plan: Plan) -> float:
    return plan.engraving.size / plan.solid.usual_size
