"""The command that makes a set."""

from contextlib import suppress
from itertools import groupby
from typing import Any

from dicegen.core.dice import DiceSet, Die
from dicegen.core.errors import BadInput
from dicegen.core.face_syntax import parse_faces, write_faces
from dicegen.core.named_sets import NAMED_SETS, named_set
from dicegen.core.notation import standard_die
from dicegen.core.rules import default_rule
from dicegen.core.shell import shell_words
from dicegen.core.style import Style


def make_command(dice: DiceSet) -> str | None:
    """The `dicegen make ...` for these faces, this rule and this style, but not their names.

    None if only a design file can say it: options on one die, or a face's own scale.

    >>> from dicegen.api.dice import dice
    >>> make_command(dice(faces=["1,2,2,3", "1,3,3,5"]).styled(Style(size=20)))
    'dicegen make --faces 1,2,2,3 --faces 1,3,3,5 --size 20'
    """
    words = make_arguments(dice)
    return None if words is None else shell_words(["dicegen", "make", *words])


def make_arguments(dice: DiceSet) -> list[str] | None:
    """The words of `make_command` after `dicegen make`, unquoted."""
    style = dice.style
    if dice.name in NAMED_SETS and (named := named_set(dice.name)).styled(style).dice == dice.dice:
        words, rule = [dice.name], named.rule
    else:
        styles = {repr(merged): merged for die in dice.dice for merged in [die.style.over(style)]}
        listed = _face_words(dice.dice)
        if len(styles) > 1 or listed is None:
            return None
        (style,) = styles.values()
        words, rule = listed, default_rule(dice.faces)
    if rule is not dice.rule:
        words += ["--rule", dice.rule.value]
    for key, value in style.given().items():
        flag = _flag(key, value)
        if flag is None:
            return None
        words += flag
    return words


def _face_words(dice: tuple[Die, ...]) -> list[str] | None:
    if all(die.faces == standard_die(len(die.faces)).faces for die in dice):
        runs = ((sides, len(list(run))) for sides, run in groupby(len(die.faces) for die in dice))
        return ["+".join(f"{count if count > 1 else ''}d{sides}" for sides, count in runs)]
    words = []
    for die in dice:
        written = write_faces(die.faces)
        try:
            if parse_faces(written) != die.faces:
                return None
        except BadInput:
            return None
        words += _with_value("--faces", written)
    return words


def _flag(key: str, value: Any) -> list[str] | None:
    flag = key.replace("_", "-")
    if isinstance(value, bool):
        return [f"--{flag}" if value else f"--no-{flag}"]
    items = list(map(_plain, value if isinstance(value, tuple) else [value]))
    for joiner in "x,":
        # Only the option's own reader knows how a flag spells it.
        with suppress(BadInput):
            if getattr(Style.of({key: joiner.join(items)}), key) == value:
                return _with_value(f"--{flag}", joiner.join(items))
    return None


def _plain(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _with_value(flag: str, value: str) -> list[str]:
    return [f"{flag}={value}"] if value.startswith("-") else [flag, value]
