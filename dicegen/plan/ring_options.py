"""The options that a roller or a spinner cannot honour. Each is refused, so that none is idle."""

from collections.abc import Sequence

from dicegen.core.dice import DiceSet
from dicegen.core.errors import BadInput, CannotBeMet, quoted
from dicegen.core.settings import Settings
from dicegen.plan.parts import Role

MAX_WHEELS = 3
# What the dice are called.
RING_NAMES = {Role.ROLLER: "ring", Role.SPINNER: "wheel"}
_NO_LOAD, _PRISMS = "its {ring}s have no room for a load", "its {ring}s are plain prisms"
_FREE, _NOT_CAST = "its {ring}s must not be joined to anything", "it cannot be cast"
REFUSED = {
    "shape": _PRISMS,
    "cut": _PRISMS,
    "cap": _PRISMS,
    "taper": _PRISMS,
    "d4_artwork": _PRISMS,
    "length": "the width of its {ring}s follows from their --size, so that it falls on its side",
    "loaded": _NO_LOAD,
    "strength": _NO_LOAD,
    "insert": _NO_LOAD,
    "fins": _FREE,
    "bumpers": _FREE,
    "halves": "its {ring}s are printed in place",
    "blanks": _NOT_CAST,
    "platform": _NOT_CAST,
    "platform_face": _NOT_CAST,
    "order": "a print service takes one shell in each file, and a {role} has several",
}
_FOR_THE_SET = ("inlay", "shrinkage", "copies")
_ALIKE = ("size", "profile")


def checked_role(dice: DiceSet, rings: Sequence[Settings]) -> Role:
    """Which of the two is asked for, once its options have been checked."""
    if dice.style.roller and dice.style.spinner:
        raise BadInput(
            "a set cannot be both a roller and a spinner",
            "Leave out --roller or --spinner",
            "spinner",
            code="conflict",
        )
    role = Role.SPINNER if dice.style.spinner else Role.ROLLER
    if role is Role.SPINNER and len(rings) > MAX_WHEELS:
        raise CannotBeMet(
            f"a spinner has at most {MAX_WHEELS} wheels, and {quoted(dice.name)} has "
            f"{len(rings)} dice",
            "Use fewer dice, or --roller",
            "spinner",
            code="over-limit",
        )
    for ring in rings:
        _check_refused(role, ring)
    for key in (*_FOR_THE_SET, *_ALIKE):
        shared = getattr(dice.style if key in _FOR_THE_SET else rings[0].style, key)
        if any(getattr(ring.style, key) != shared for ring in rings):
            raise BadInput(
                f"one {RING_NAMES[role]} of a {role} cannot have its own {key}",
                "Give it for the whole set",
                key,
                code="conflict",
            )
    if isinstance(rings[0].style.size, tuple):
        raise BadInput(
            f"a {role} has one size, not three", "Write it like 16", "size", code="bad-value"
        )
    return role


def _check_refused(role: Role, ring: Settings) -> None:
    for key, value in ring.style.given().items():
        if key in REFUSED and value is not False:
            flag = f"--{key.replace('_', '-')}"
            reason = REFUSED[key].format(ring=RING_NAMES[role], role=role)
            raise BadInput(
                f"a {role} cannot have {flag}: {reason}", f"Leave out {flag}", key, code="conflict"
            )
    if ring.square_walls and ring.process != "fdm":
        raise BadInput(
            f"--square-walls changes nothing: only --profile fdm levels the marks of a {role}",
            "Leave it out",
            "square_walls",
            code="idle-option",
        )
