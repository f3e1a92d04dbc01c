"""How an option is declared, and the readers that check its value."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from math import isfinite
from pathlib import Path
from typing import Any, TypeVar, dataclass_transform

import webcolors

from dicegen.model.errors import BadInput, quoted, suggest

# webcolors has the names of CSS 3.
_NEWER_COLOURS = {"rebeccapurple": "#663399"}

Reader = Callable[[Any], Any]
Group = TypeVar("Group")
# The type of an option that has a default but was not given: None in `Style`, which holds what the
# user said, and Never in `Settings`, where every default is filled in.
Unset = TypeVar("Unset")


class InvalidValue(Exception):
    """A reader's refusal: its arguments are the cause and the remedy."""


@dataclass(frozen=True)
class Option:
    """The declaration of one option, from which its flag, keyword, key and control are derived.

    `read` accepts a flag's text, a design file's value, or its own result. `default` is None where
    there is none, or where it depends on the dice. An option for the `whole_set` cannot differ
    from die to die. A `repeatable` flag may be given several times, and its value is a list.
    """

    read: Reader
    help: str
    metavar: str | None = None
    choices: tuple[str, ...] = ()
    default: Any = None
    whole_set: bool = False
    repeatable: bool = False
    group: str = ""

    @property
    def is_switch(self) -> bool:
        """Whether the option is only on or off."""
        return self.read is read_switch

    @property
    def unit(self) -> str:
        """The unit of a numeric option, such as `mm`. It is empty for any other."""
        return self.read.unit if isinstance(self.read, NumberReader) else ""

    @property
    def help_with_default(self) -> str:
        """The help text, followed by the default value if there is one to show."""
        if self.default in (None, ()) or self.is_switch:
            return self.help
        values = self.default if isinstance(self.default, tuple) else (self.default,)
        separator = "x" if "x" in (self.metavar or "") else ","
        text = separator.join(f"{v:g}" if isinstance(v, float) else str(v) for v in values)
        return f"{self.help} (default: {text})"


def option(read: Reader, metavar: str, help: str, **details: Any) -> Any:
    """Declare an option that takes a value. `details` are further fields of `Option`."""
    return _field(Option(read, help, metavar, **details))


def switch(help: str, *, default: bool | None = False, whole_set: bool = False) -> Any:
    """Declare an option that is on or off."""
    return _field(Option(read_switch, help, default=default, whole_set=whole_set))


def choice(choices: tuple[str, ...], help: str, **details: Any) -> Any:
    """Declare an option whose value is one of some words."""

    def read(value: Any) -> str:
        if (word := name(value)) not in choices:
            raise InvalidValue("there is no such choice", suggest(word, choices))
        return word

    return _field(Option(read, help, "{" + ",".join(choices) + "}", choices, **details))


def as_typed(value: Any) -> Any:
    """Return the value unchanged, for an option that can only be read once the dice are known."""
    return value


def declared_options(groups: Iterable[type]) -> dict[str, Option]:
    """Return the options of some groups by name. A group's docstring is its title."""
    return {
        each.name: replace(each.metadata["option"], group=str(group.__doc__))
        for group in groups
        for each in fields(group)
    }


def read_option(key: str, declared: Option, value: Any) -> Any:
    """Return an option's value in its standard form, or raise `BadInput`."""
    try:
        return declared.read(value)
    except InvalidValue as refusal:
        cause, remedy = refusal.args
        problem = f"cannot use {quoted(value)} as {key.replace('_', '-')}: {cause}"
        raise BadInput(problem, remedy, key, code="bad-value") from None


@dataclass(frozen=True)
class NumberReader:
    """Reads a number from `low` to `high`, which may be followed by its unit.

    A length may be in centimetres or inches too.
    """

    low: float
    high: float
    unit: str = ""

    def __call__(self, value: Any) -> float:
        remedy = f"Give a number from {self.low:g} to {self.high:g} {self.unit}".strip()
        text, factor = str(value).strip().lower().removesuffix(self.unit), 1.0
        if self.unit == "mm" and (found := re.fullmatch(r'(.*?)\s*(cm|in|inch|inches|")', text)):
            text, factor = found[1], 10.0 if found[2] == "cm" else 25.4
        try:
            result = float(text) if factor == 1 else round(float(text) * factor, 6)
        except ValueError:
            if re.fullmatch(r"-?[0-9]+,[0-9]+\s*", text):
                remedy = "Write decimals with a point, like 16.5"
            raise InvalidValue("it is not a number", remedy) from None
        if not isfinite(result) or not self.low <= result <= self.high:
            raise InvalidValue("it is out of range", remedy)
        return result


def lengths(value: Any, low: float, high: float) -> tuple[float, ...]:
    """Return the lengths in mm that are written as `16`, `13x20x23` or a list."""
    if not isinstance(value, list | tuple):
        value = str(value).lower().replace("×", "x").split("x")
    return tuple(map(NumberReader(low, high, "mm"), value))


def name(value: Any) -> str:
    """Return a name in lower case, with hyphens for its spaces and underscores."""
    if not isinstance(value, str) or not value.strip():
        raise InvalidValue("it is not a name", "Give a name")
    return value.strip().lower().replace("_", "-").replace(" ", "-")


def colour_value(value: Any) -> str:
    """Return a CSS name or hexadecimal digits as `#rrggbb`."""
    word = "".join(str(value).lower().split())
    word = _NEWER_COLOURS.get(word, word)
    if not re.fullmatch(r"#?(?:[0-9a-f]{3}){1,2}", word):
        if word not in (known := webcolors.names()):
            spelled = "Give a CSS name like teal, or write it like #1f5fa8"
            raise InvalidValue("it is not a colour", suggest(word[:40], known, spelled))
        word = webcolors.name_to_hex(word)
    digits = word.removeprefix("#")
    return "#" + (digits if len(digits) == 6 else "".join(2 * digit for digit in digits))


def file_path(value: Any) -> Path:
    """Return the value as a path, or raise `InvalidValue`."""
    if not isinstance(value, str | Path) or not str(value).strip() or "\0" in str(value):
        raise InvalidValue("it is not a path", "Give the path of a file")
    return Path(value)


def read_switch(value: Any) -> bool:
    """Return the truth value of true, false, yes or no, or raise `InvalidValue`."""
    word = str(value).strip().lower()
    if word not in ("true", "false", "yes", "no"):
        raise InvalidValue("it is neither true nor false", "Write true or false")
    return word in ("true", "yes")


def _field(declared: Option) -> Any:
    return field(default=None, metadata={"option": declared})


@dataclass_transform(frozen_default=True, kw_only_default=True)
def option_group(group: type[Group]) -> type[Group]:
    """Mark a class as a group of options, which other dataclasses inherit as fields."""
    return dataclass(frozen=True, kw_only=True, init=False, repr=False, eq=False)(group)
