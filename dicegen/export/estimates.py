"""How loaded or uneven dice will really land, for the text card."""

from collections.abc import Mapping, Sequence
from typing import Any

from dicegen.core.dice import DiceSet
from dicegen.core.tables import table
from dicegen.plan.estimate import CAVEAT, percent


def estimate_lines(
    dice: DiceSet, entries: Sequence[Mapping[str, Any]], together: Mapping[str, float] | None
) -> list[str]:
    """For the set if it has one result, and else for each die that has an estimate."""
    own = {entry["name"]: entry["estimated"] for entry in entries if "estimated" in entry}
    lines = ["These dice are not fair. This is an estimate of how they will really land."]
    for name, chances in ({dice.name: together} if together else own).items():
        rows = [(result, f"about {percent(chance)}") for result, chance in chances.items()]
        lines += table([(name, "Estimate"), *rows])
    return [*lines, CAVEAT]
