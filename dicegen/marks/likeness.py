"""Whether a repair has made two different marks look the same."""

from collections.abc import Sequence

import numpy as np

from dicegen.marks.figure import Figure
from dicegen.marks.outline import flattened

# Shares of two marks' ink that only one of them has.
_ALIKE = 0.07
_DISTINCT = 0.25


def made_alike(drawn: Sequence[Figure], repaired: Sequence[Figure]) -> set[int]:
    """The indices of figures that were distinct as drawn, such as a thin and a thick ring."""
    if len(repaired) < 2:
        return set()
    sketches = np.array([[np.log(each.ink) / 2, *each.low, *each.high] for each in repaired])
    near = np.abs(sketches[:, None] - sketches).max(axis=2) < _ALIKE / 2
    near &= np.array([[len(each.parts)] for each in repaired]) == [len(f.parts) for f in repaired]
    return {
        index
        for one, other in np.argwhere(np.triu(near, 1)).tolist()
        if _difference(repaired[one], repaired[other]) < _ALIKE
        and _difference(drawn[one], drawn[other]) > _DISTINCT
        for index in (one, other)
    }


def _difference(one: Figure, other: Figure) -> float:
    from dicegen.marks import areas

    first, second = (areas.filled(flattened(each.drawing)) for each in (one, other))
    return float(1 - (first ^ second).area() / (first + second).area())
