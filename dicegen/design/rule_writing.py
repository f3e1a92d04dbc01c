"""A set's rule as top-level keys of a design: `rule`, `expression`, `cancel` and `target`."""

from typing import Any

from dicegen.core.dice import DiceSet
from dicegen.core.distribution import Outcome, as_outcome
from dicegen.core.rules.symbols import write_cancel

LITERAL = "text:"


def rule_keys(dice: DiceSet) -> dict[str, Any]:
    keys: dict[str, Any] = {"rule": dice.rule.value}
    if dice.formula:
        from dicegen.core.expression.formula import explode_depth, write_formula

        keys["expression"] = write_formula(dice.formula)
        if depth := explode_depth(dice.formula):
            keys["explode_depth"] = depth
    if dice.cancel:
        keys["cancel"] = write_cancel(dice.cancel)
    if dice.target:
        keys["target"] = {_key(result): str(chance) for result, chance in dice.target.items()}
    return keys


def _key(result: Outcome) -> str:
    is_misread = isinstance(result, str) and (
        as_outcome(result) != result or result.startswith(LITERAL)
    )
    return f"{LITERAL}{result}" if is_misread else str(result)
