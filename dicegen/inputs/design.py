"""The `Design`: everything that the user said, as plain data that any client can build."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os import PathLike, fspath
from typing import Any

from dicegen.inputs.design_files.writer import design_document
from dicegen.inputs.request import REQUEST_OPTIONS, Request, What
from dicegen.model.errors import BadInput, quoted, suggest
from dicegen.model.face_syntax import write_face
from dicegen.model.faces import Face
from dicegen.model.options.declaration import read_option
from dicegen.model.options.style_groups import STYLE_OPTIONS
from dicegen.model.style import Style
from dicegen.model.time_limit import Progress
from dicegen.probability.dice import DiceSet
from dicegen.version import DESIGN_FORMAT

OPTIONS = REQUEST_OPTIONS | STYLE_OPTIONS
DIE_OPTIONS = {key: OPTIONS[key] for key in ("faces", "pips", "name")} | {
    key: option for key, option in STYLE_OPTIONS.items() if not option.whole_set
}


@dataclass(frozen=True)
class Design:
    """The source of some dice, the options of the set, and the options of single dice.

    Each item of `what` is notation, a named set, a file, or the tables of a design file, which
    list dice face by face with any options of their own. Values are kept as they were given, and
    are checked when the design is made.

    >>> design = Design.of("2d6", without=7).changed({"set": "d5.size=20"})
    >>> design.die_options
    {'d5': {'size': '20'}}
    >>> Design.from_json(design.as_json()) == design
    True
    """

    what: tuple[What, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    die_options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for key, value in self.options.items():
            _check_known(key)
            read_option(key, OPTIONS[key], value)
        for options in self.die_options.values():
            for key, value in options.items():
                _check_die_option(key)
                read_option(key, OPTIONS[key], value)

    @classmethod
    def of(cls, *what: What | Design, **options: Any) -> Design:
        """Return the design for the arguments of `dicegen.dice`. Options override a Design's."""
        sources = tuple(each for each in what if not isinstance(each, Design))
        if len(sources) == len(what):
            return cls(sources).changed(options)
        if len(what) > 1 or not isinstance(what[0], Design):
            problem = "a Design cannot be joined with other dice"
            raise BadInput(problem, "Pass it alone", "what", code="conflict")
        return what[0].changed(options)

    def changed(self, changes: Mapping[str, Any]) -> Design:
        """Return the design with some options changed, such as by the `changes` of a fix.

        None leaves an option out. `what` replaces the source, and `set` adds options of single
        dice, as "d20.size=30", a list of those, or a mapping like {"d20": {"size": 30}}.
        """
        what, options = self.what, dict(self.options)
        die_options = {name: dict(own) for name, own in self.die_options.items()}
        for key, value in changes.items():
            if key == "what":
                what = (
                    tuple(value) if isinstance(value, list | tuple) else (value,) if value else ()
                )
            elif key == "set" and value is None:
                die_options = {}
            elif key == "set":
                for (name, option), own_value in _die_settings(value).items():
                    die_options.setdefault(name, {})[option] = own_value
            else:
                _check_known(key)
                # A numpy array or number has no plain truth value, and is not JSON.
                options[key] = value.tolist() if hasattr(value, "tolist") else value
        given = {name: _given(own) for name, own in die_options.items() if _given(own)}
        return Design(what, _given(options), given)

    @property
    def style(self) -> Style:
        """The options of the whole set for shape, marks and printing."""
        return Style(**{key: value for key, value in self.options.items() if key in STYLE_OPTIONS})

    def request(self, progress: Progress | None = None) -> Request:
        """Return the part of the design that decides the faces."""
        options = {
            key: read_option(key, option, self.options[key])
            for key, option in REQUEST_OPTIONS.items()
            if key in self.options
        }
        return Request(what=self.what, progress=progress, **options)

    def as_json(self) -> dict[str, Any]:
        """Return the design as JSON values. Fonts and artwork are named by their paths."""
        return {
            "format": DESIGN_FORMAT,
            "what": _json_value(self.what),
            "options": _json_value(self.options),
            "die_options": _json_value(self.die_options),
        }

    @classmethod
    def from_json(cls, value: Any) -> Design:
        """Return the design that `as_json` wrote."""
        shapes = {"format": int, "what": list, "options": dict, "die_options": dict}
        if (
            not isinstance(value, dict)
            or not all(isinstance(item, shapes.get(key, ())) for key, item in value.items())
            or not all(isinstance(own, dict) for own in value.get("die_options", {}).values())
        ):
            remedy = "Give a table of what, options and die_options"
            raise BadInput(f"{quoted(value)} is not a design", remedy, code="bad-value")
        if value.get("format", DESIGN_FORMAT) > DESIGN_FORMAT:
            problem = f"the design has format {value['format']}, from a later dicegen"
            raise BadInput(problem, "Upgrade dicegen to read it", code="newer-format")
        changes = {"what": value.get("what"), "set": value.get("die_options")}
        return cls().changed(value.get("options", {})).changed(changes)


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def _check_known(key: str) -> None:
    if key not in OPTIONS:
        remedy = suggest(key, OPTIONS, "See 'dicegen make --help-all'")
        raise BadInput(f"there is no option {quoted(key)}", remedy, key, code="unknown-name")


def _check_die_option(key: str) -> None:
    _check_known(key)
    if key not in DIE_OPTIONS:
        raise BadInput(
            f"`{key}` applies to the whole set, so `set` cannot give it to one die",
            f"Give it as `{key}`",
            "set",
            code="conflict",
        )


def _die_settings(value: Any) -> dict[tuple[str, str], Any]:
    """Return the values in the option `set`, by die and option. Repeated fonts make a list."""
    pairs: list[tuple[str, Any]] = []
    if isinstance(value, Mapping):
        for key, item in value.items():
            is_table = isinstance(item, Mapping) and not str(key).endswith(".profile")
            pairs += (
                [(f"{key}.{k}", v) for k, v in item.items()] if is_table else [(str(key), item)]
            )
    else:
        for written in map(str, value if isinstance(value, list | tuple) else [value]):
            key, equals, text = written.partition("=")
            # `d20.fins` turns a switch on, as its flag does, and `d20.size=` leaves the size out.
            pairs.append((key, (text or None) if equals else True))
    settings: dict[tuple[str, str], Any] = {}
    for key, item in pairs:
        name, _, option = key.rpartition(".")
        option = option.strip().lower().replace("-", "_")
        lacks_value = item is True and option in OPTIONS and not OPTIONS[option].is_switch
        if not name.strip() or lacks_value:
            raise BadInput(
                f"cannot use {quoted(key)} as `set`: it does not name a die, an option and a value",
                "Write it like d20.size=30",
                "set",
                code="bad-value",
            )
        _check_die_option(option)
        earlier = settings.get((name.strip(), option))
        if earlier is not None and OPTIONS[option].repeatable and option in STYLE_OPTIONS:
            item = [*(earlier if isinstance(earlier, list) else [earlier]), item]
        elif earlier not in (None, item) and option in ("faces", "logo", "logo_on"):
            problem = f"`set` gives {key} twice, as {quoted(earlier)} and {quoted(item)}"
            raise BadInput(problem, "Give it once", "set", code="conflict")
        settings[name.strip(), option] = item
    return settings


def _json_value(value: Any) -> Any:
    if isinstance(value, DiceSet):
        return design_document(value)
    if isinstance(value, Face):
        return write_face(value)
    if isinstance(value, PathLike):
        return fspath(value)
    if isinstance(value, Mapping):
        return {str(key): _json_value(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_json_value(item) for item in value]
    return value if value is None or isinstance(value, int | float) else str(value)
