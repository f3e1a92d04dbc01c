"""The reading rules, by name. Each is a `Reading` in a module of this package."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import chain

from dicegen.core.errors import BadInput, quoted, suggest
from dicegen.core.rules.each import Each
from dicegen.core.rules.most_dots import MostDots
from dicegen.core.rules.reading import Faces, Reading, is_numeric
from dicegen.core.rules.summed import Summed


class Rule(StrEnum):
    """How a roll of several dice is read."""

    SUM = "sum"
    MOST_DOTS = "most-dots"
    EACH = "each"


READINGS: dict[Rule, Reading] = {Rule.SUM: Summed(), Rule.MOST_DOTS: MostDots(), Rule.EACH: Each()}


def read_rule(written: object) -> Rule:
    word = "-".join(str(written).lower().replace("_", " ").split())
    if word not in list(Rule):
        raise BadInput(
            f"there is no rule {quoted(written)}",
            suggest(word[:100], map(str, Rule)),
            "rule",
            code="unknown-name",
        )
    return Rule(word)


def default_rule(dice: Sequence[Faces]) -> Rule:
    if any(face.rank_dots for face in chain(*dice)):
        return Rule.MOST_DOTS
    return Rule.SUM if all(map(is_numeric, dice)) else Rule.EACH
