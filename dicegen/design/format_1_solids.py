"""The proportions that shapes had by default in design format 1, where they have changed since."""

from bisect import bisect
from collections.abc import Sequence
from math import hypot

from dicegen.core.faces import Face
from dicegen.core.style import Style

_FLAT_PRISM_LENGTHS = {5: 1.11, 6: 1.0, 7: 0.945, 8: 0.93, 9: 0.93, 12: 0.955, 20: 1.065, 30: 1.18}
_OCTAHEDRON_CUT = 0.423


def format_1_proportions(faces: Sequence[Face], style: Style) -> Style:
    """Options for one die, to go over its own. `style` is the die's options over the set's."""
    if style.shape == "shard":
        return _shard()
    if style.shape == "prism" and len(faces) > 16:
        return Style(length=1.2, cap=0.5)
    if style.shape == "flat-prism" and len(faces) > 4 and style.length is None:
        return Style(length=_flat_prism_length(len(faces)))
    if style.shape == "flattened-octahedron" and 10 % len(faces) == 0 and style.cut is None:
        return Style(cut=_OCTAHEDRON_CUT)
    return Style()


def _shard() -> Style:
    """A long pyramid on a short one, measured in apothems of their common base."""
    short = 1.3
    centre = 1.2 / short
    long = short + 4 * centre
    size = 2 * (1 - centre / long) / hypot(1, 1 / long)
    return Style(length=round(long / size, 9), cap=round(short / size, 9), taper=1)


def _flat_prism_length(faces: int) -> float:
    counts = list(_FLAT_PRISM_LENGTHS)
    if faces >= counts[-1]:
        return _FLAT_PRISM_LENGTHS[counts[-1]]
    at = bisect(counts, faces)
    low, high = counts[at - 1], counts[at]
    share = (faces - low) / (high - low)
    return round((1 - share) * _FLAT_PRISM_LENGTHS[low] + share * _FLAT_PRISM_LENGTHS[high], 9)
