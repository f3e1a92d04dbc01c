"""Options that choose the solid and arrange the faces on it."""

from dataclasses import dataclass
from typing import Any

from dicegen.core.limits import MAX_SIZE_MM
from dicegen.core.options.declare import Unreadable, choice, lengths, name, number, option, switch


def _size(value: Any) -> float | tuple[float, ...]:
    sizes = lengths(value, 1, MAX_SIZE_MM)
    if len(sizes) not in (1, 3):
        raise Unreadable("it is neither one length nor three", "Write it like 16 or 13x20x23")
    return sizes[0] if len(sizes) == 1 else sizes


@dataclass(frozen=True, kw_only=True, repr=False)
class SolidOptions:
    """shape"""

    shape: str | None = option(
        name, "NAME", "a solid from 'dicegen list shapes' (default: by the number of faces)"
    )
    size: float | tuple[float, ...] | None = option(
        _size,
        "MM",
        "twice the distance from the centre to a face; a tetrahedron's height, a coin's "
        "diameter, or 13x20x23 for a cuboid (default: by shape)",
    )
    cut: float | None = option(
        number(0.2, 0.6),
        "SHARE",
        "how much of the way to the centre a flattened-octahedron is cut (default: 0.423)",
    )
    length: float | None = option(
        number(0.05, 10), "SHARE", "a flat-prism's length or a coin's thickness, over its size"
    )
    edge: str | None = choice(("round", "chamfer", "sharp"), "edge style (default: round)")
    radius: float | None = option(
        number(0.05, MAX_SIZE_MM, "mm"), "MM", "how much edges are rounded or chamfered"
    )
    layout: str | None = choice(
        ("standard", "balanced", "spindown", "as-given"),
        "which result goes on which face (default: standard)",
    )
    balance: bool | None = switch("vary the marks' depths to put the centre of mass at the centre")


@dataclass(frozen=True, kw_only=True, repr=False)
class SolidDefaults(SolidOptions):
    """The options above that have a fixed default."""

    edge: str = "round"
    layout: str = "standard"
    balance: bool = False
