"""How an uneven or loaded die, or a set that holds one, will really land."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dicegen.core.dice import DiceSet
from dicegen.core.distribution import Distribution
from dicegen.core.faces import Face
from dicegen.core.rules.reading import die_distribution
from dicegen.plan.die import Plan
from dicegen.plan.landing_odds import landing_chances
from dicegen.shapes.arrays import Floats

CAVEAT = (
    "The estimate is for a hard table, and comes from the shape and the centre of mass. "
    "The table and the throw change it."
)
# A rule counts equally likely faces, so each face is repeated for its share of so many parts.
_LEAST_PARTS, _PARTS_FOR_A_FACE = 2000, 50
_DIGITS = 4


def with_estimate(plan: Plan, centre: Floats | None = None) -> Plan:
    """The plan with a note and three facts, unless it has them already.

    `estimated` has the chance of each result, `estimated_faces` that of each of the plan's faces,
    and `estimated_as_listed` that of each of the die's own. `centre` is the centre of mass.
    """
    if "estimated" in plan.facts:
        return plan
    centre = np.zeros(3) if centre is None else centre
    chances = landing_chances(plan.solid, plan.engraving.body, centre).tolist()
    shares, copies = dict.fromkeys(plan.die.faces, 0.0), Counter(plan.die.faces)
    for face, chance in zip(plan.faces, chances, strict=True):
        shares[face] += chance / copies[face]
    listed = [shares[face] for face in plan.die.faces]
    estimated = _as_json(die_distribution(_repeated(plan.die.faces, listed)))
    return plan.with_notes(
        _notes(estimated, _as_json(plan.die.distribution)),
        estimated=estimated,
        estimated_faces=list(map(_rounded, chances)),
        estimated_as_listed=list(map(_rounded, listed)),
    )


def set_estimate(dice: DiceSet, facts: Sequence[Mapping[str, Any]]) -> dict[str, float] | None:
    """The chance of each of the set's results, from the facts or manifest entry of each die.

    None if every die is fair, or if the dice have no result together.
    """
    chances = [die.get("estimated_as_listed") for die in facts]
    if not any(chances):
        return None
    if dice.distribution is None:
        return facts[0]["estimated"] if len(facts) == 1 else None
    weighted = [
        _repeated(faces, listed) if listed else faces
        for faces, listed in zip(dice.faces, chances, strict=True)
    ]
    odds = dice.reading.distribution(weighted)
    return None if odds is None else _as_json(odds)


def _repeated(faces: Sequence[Face], chances: Sequence[float]) -> list[Face]:
    """Every face at least once, so that no result is lost."""
    parts = max(_LEAST_PARTS, _PARTS_FOR_A_FACE * len(faces))
    repeats = (max(1, round(chance * parts)) for chance in chances)
    return [face for face, count in zip(faces, repeats, strict=True) for _ in range(count)]


def _as_json(odds: Distribution) -> dict[str, float]:
    return {str(result): _rounded(count / odds.total) for result, count in odds.counts.items()}


def _rounded(chance: float) -> float:
    return float(f"{chance:.{_DIGITS}g}")


def _notes(estimated: Mapping[str, float], intended: Mapping[str, float]) -> list[str]:
    if len(estimated) < 2:
        return []
    ranked = sorted(estimated, key=lambda result: estimated[result] / intended[result])
    most, least = (
        f"{result} about {percent(estimated[result])} of the time "
        f"(by its faces, {percent(intended[result])})"
        for result in (ranked[-1], ranked[0])
    )
    return [f"estimated to roll {most}, and {least}"]


def percent(chance: float) -> str:
    """With no more digits than an estimate deserves."""
    if chance < 0.001:
        return "0.1%" if chance >= 0.0005 else "0%"
    return f"{chance:.0%}" if chance >= 0.095 else f"{chance:.1%}"
