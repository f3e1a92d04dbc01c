"""The least stroke and gap that a drawing is to have, so that it can be printed at its size."""

from functools import lru_cache
from math import ceil, log
from typing import NamedTuple

import numpy as np

from dicegen.marks.figure import Figure
from dicegen.marks.measure import Widths, widths
from dicegen.marks.outline import Drawing, flattened

# Widths go up by this ratio, so that dice of nearly the same size share their repaired glyphs.
_STEP = 1.06
# For a drawing 1 unit tall. A repair toward more would leave little of the drawing.
_WIDEST = 0.22
_FINE_TOLERANCE = 0.0008
_TOUCHING = 1e-5


class Weight(NamedTuple):
    """In the drawing's own units."""

    stroke: float = 0.0
    gap: float = 0.0

    def at(self, scale: float) -> "Weight":
        """For a drawing that will then be scaled."""
        return Weight(self.stroke / scale, self.gap / scale)

    def stepped(self) -> "Weight":
        return Weight(*(each and _STEP ** ceil(log(each, _STEP) - 1e-6) for each in self))

    def is_near(self, found: Widths) -> bool:
        return found.stroke > 0.9 * self.stroke and found.gap > 0.9 * self.gap

    def times(self, share: float) -> "Weight":
        return Weight(self.stroke * share, self.gap * share)


AS_DRAWN = Weight()


def weighted(drawing: Drawing, weight: Weight) -> Figure:
    """Repaired as far toward the weight as it can be."""
    if weight == AS_DRAWN or min(np.subtract(_finest(drawing), weight)) >= 0:
        return _as_drawn(drawing)
    return _repaired(drawing, Weight(*(min(each, _WIDEST) for each in weight)).stepped())


@lru_cache(maxsize=1024)
def _as_drawn(drawing: Drawing) -> Figure:
    return Figure.of(drawing)


@lru_cache(maxsize=1024)
def _finest(drawing: Drawing) -> Weight:
    """On chords as short as a large die's mesh has, which show nicks that longer ones cut off."""
    found = widths(flattened(drawing, _FINE_TOLERANCE), 1.2 * _WIDEST)
    return Weight(found.stroke, found.gap)


@lru_cache(maxsize=1024)
def _repaired(drawing: Drawing, weight: Weight) -> Figure:
    from dicegen.marks.repair import repaired

    return Figure.of(*repaired(_with_necks(drawing), *weight))


@lru_cache(maxsize=256)
def _with_necks(drawing: Drawing) -> Drawing:
    """Outlines that meet at a point, as pixels do, have no direction in which to be parted."""
    if _finest(drawing).stroke > _TOUCHING:
        return drawing
    from dicegen.marks import areas

    try:
        return areas.drawing_of(areas.grown(areas.area_of(drawing), areas.HAIRLINE / 3))
    except areas.TooIntricate:
        return drawing
