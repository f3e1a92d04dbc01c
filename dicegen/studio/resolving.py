"""From a request's design to its dice. The latest results are reused while the user edits."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from time import monotonic
from typing import Any, TypeVar

import dicegen
from dicegen import BadInput, BuiltSet, Design, DiceSet
from dicegen.inputs.design_files.allowed_files import named_paths
from dicegen.inputs.request import REQUEST_OPTIONS
from dicegen.inputs.sources import names_a_file
from dicegen.model.display_fonts import bundled_font_named
from dicegen.model.errors import quoted
from dicegen.model.time_limit import Clock
from dicegen.studio.request import StudioRequest

Result = TypeVar("Result")

# Some searches get only half of the time limit, and another computer may be slower.
_SAFE_SHARE_OF_TIME = 0.4
_latest: dict[str, tuple[str, Any]] = {}


@dataclass(frozen=True)
class Solved:
    """The dice of a design before any style. `slow` says that another search might find others."""

    dice: DiceSet
    slow: bool


def cached(slot: str, request: StudioRequest, design: Design, work: Callable[[], Result]) -> Result:
    """Return `work()`, or the latest result in `slot` if that had the same design and uploads."""
    key = json.dumps([design.as_json(), request.files])
    if slot not in _latest or _latest[slot][0] != key:
        _latest[slot] = key, work()
    return _latest[slot][1]


def unstyled(design: Design) -> Design:
    """Return the part of a design that decides the faces."""
    options = {key: value for key, value in design.options.items() if key in REQUEST_OPTIONS}
    return Design(design.what, options)


def solved(request: StudioRequest, design: Design, slot: str = "solved") -> Solved:
    """Return the dice of a design without its style, searching for them if need be."""

    def solve() -> Solved:
        check_source(request, design)
        started = monotonic()
        dice = dicegen.dice(unstyled(design), progress=request.progress)
        limit = Clock(design.options.get("time_limit")).seconds
        return Solved(dice, monotonic() - started > _SAFE_SHARE_OF_TIME * limit)

    return cached(slot, request, unstyled(design), solve)


def styled_dice(request: StudioRequest, design: Design) -> DiceSet:
    """Return the dice of a design with all their options. They name no file but the uploads."""
    style = {key: value for key, value in design.options.items() if key not in REQUEST_OPTIONS}
    dice = dicegen.dice(Design((solved(request, design).dice,), style, design.die_options))
    if strangers := files_not_uploaded(request, dice):
        raise _not_uploaded(strangers[0])
    return dice


def built_dice(request: StudioRequest, design: Design) -> BuiltSet:
    """Return the dice of a design as meshes."""

    def build() -> BuiltSet:
        return dicegen.build(styled_dice(request, design), progress=request.progress)

    return cached("built", request, design, build)


def check_source(request: StudioRequest, design: Design) -> None:
    """Refuse a design whose dice would be read from a file that is not an upload."""
    for what in design.what:
        if isinstance(what, str) and names_a_file(what) and what not in request.files:
            raise _not_uploaded(what)
    if folder := design.options.get("allow_files_in"):
        raise _not_uploaded(folder)


def files_not_uploaded(request: StudioRequest, dice: DiceSet) -> list[str]:
    """Return the fonts and artwork that the dice name, other than uploads and bundled fonts."""
    names = dict.fromkeys(path.as_posix() for path in named_paths(dice))
    return [name for name in names if name not in request.files and not bundled_font_named(name)]


def without_absent_dice(design: Design, names: Iterable[str]) -> Design:
    """Return the design without the options of dice that are not among `names`."""
    known = {form.lower() for name in names for form in (name, re.sub(r"-[0-9]+$", "", name))}
    own = {name: options for name, options in design.die_options.items() if name.lower() in known}
    return replace(design, die_options=own)


def _not_uploaded(name: object) -> BadInput:
    return BadInput(
        f"the studio does not read files by name, such as {quoted(name)}",
        "Open or upload the file instead",
        code="names-other-files",
    )
