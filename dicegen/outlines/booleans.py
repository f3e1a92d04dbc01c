"""Unions and offsets of outlines that may overlap, cross or touch.

They are done on fine polygons, which cannot fail as curves can, and traced back to curves.
"""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from dicegen.native.manifold import CrossSection, JoinType
from dicegen.outlines.contours import Contour, Drawing, Region, flatten, nest_contours
from dicegen.outlines.curve_fitting import as_circle, traced
from dicegen.outlines.narrowest_widths import narrowest_widths
from dicegen.solids import polygons
from dicegen.solids.vectors import Booleans, Floats

Area: TypeAlias = Any

# These lengths are for drawings about 1 unit tall.
FINE = 0.0001
# A seam or a speck narrower than this is an accident of the drawing, and not part of it.
HAIRLINE = 0.006
MAX_POINTS = 60_000
MAX_LOOPS = 300
MAX_CORNERS = 4000
_MAX_CROSSINGS = 30_000
_MAX_LEVEL_PAIRS = 8_000_000
_PAIRS_AT_ONCE = 200_000


class TooIntricate(Exception):
    """An outline is too complex. The argument is the cause."""


def fine_polygons(contours: Sequence[Contour]) -> list[Floats]:
    """Return polygons within `FINE` of the contours, or raise `TooIntricate` if too complex."""
    steps = [contour.steps(FINE) for contour in contours]
    if sum(int(count.sum()) for count in steps) > MAX_POINTS:
        raise TooIntricate(f"its curves need more than {MAX_POINTS:,} points")
    return [contour.sample(count) for contour, count in zip(contours, steps, strict=True)]


def check_crossings(loops: Sequence[Floats]) -> None:
    """Raise `TooIntricate` if the loops cross very often, as each crossing costs memory."""
    starts = np.vstack(loops)
    ends = np.vstack([polygons.next_corners(loop) for loop in loops])
    order = np.argsort(np.minimum(starts, ends)[:, 1])
    starts, ends = starts[order], ends[order]
    (left, bottom), (right, top) = (
        np.minimum(starts, ends).T.copy(),
        np.maximum(starts, ends).T.copy(),
    )
    # How many of the later sides start below the top of each.
    level = np.searchsorted(bottom, top, side="right") - np.arange(len(top)) - 1
    if level.sum() > _MAX_LEVEL_PAIRS:
        raise TooIntricate("its lines are too many and too tangled")
    meetings = 0
    batches = np.flatnonzero(np.diff(np.cumsum(level) // _PAIRS_AT_ONCE)) + 1
    for sides in np.split(np.arange(len(level)), batches):
        counts = level[sides]
        one = np.repeat(sides, counts)
        other = one + 1 + np.arange(len(one)) - np.repeat(np.cumsum(counts) - counts, counts)
        near = (left[one] <= right[other]) & (left[other] <= right[one])
        a, b, c, d = starts[one[near]], ends[one[near]], starts[other[near]], ends[other[near]]
        meetings += int((_straddles(a, b, c, d) & _straddles(c, d, a, b)).sum())
        if meetings > _MAX_CROSSINGS:
            raise TooIntricate(f"its lines cross more than {_MAX_CROSSINGS:,} times")


def _straddles(start: Floats, end: Floats, first: Floats, second: Floats) -> Booleans:
    """Return which pairs of points lie on opposite sides of the line from start to end."""
    across = (end - start)[:, ::-1] * [1, -1]
    return ((first - start) * across).sum(axis=1) * ((second - start) * across).sum(axis=1) < 0


def filled(loops: Sequence[Floats], even_odd: bool = False) -> Area:
    """Return the area that the loops fill, by the non-zero rule unless `even_odd` is set."""
    rule = CrossSection.even_odd if even_odd else CrossSection.non_zero
    return rule([np.ascontiguousarray(loop) for loop in loops if len(loop) > 2])


def area_of(drawing: Drawing) -> Area:
    """Return the area that a drawing fills."""
    return filled(flatten(drawing, FINE))


def grown(area: Area, by: float) -> Area:
    """Return the area moved outward, or inward if `by` is negative, with round corners."""
    return area.offset(by, JoinType.Round, 2.0, 72).simplify(FINE / 10)


def closed(area: Area, width: float) -> Area:
    """Return the area with every gap narrower than the width filled in."""
    return grown(grown(area, width / 2), -width / 2)


def topology(area: Area) -> tuple[int, int]:
    """Return the number of separate parts, and the number of holes."""
    sizes = [polygons.area(loop) for loop in area.to_polygons()]
    holes = sum(size < -(HAIRLINE**2) for size in sizes)
    return sum(size > HAIRLINE**2 for size in sizes), holes


def is_simple(loops: Sequence[Floats]) -> bool:
    """Return whether the polygons are already the outline of what they fill."""
    outline = filled(loops).to_polygons()
    return len(outline) == len(loops) and abs(_length(outline) - _length(loops)) < 1e-5


def without_overlaps(contours: Sequence[Contour]) -> Drawing:
    """Return what the contours fill. They keep their own curves unless they overlap or touch."""
    loops = fine_polygons(contours)
    if not loops:
        return ()
    check_crossings(loops)
    area = filled(loops)
    if is_simple(loops) and topology(with_seams_closed(area)) == topology(area):
        _check_detail(area)
        if sum(topology(area)) == len(loops):
            return nest_contours(contours)
    return drawing_of(with_seams_closed(area))


def with_seams_closed(area: Area) -> Area:
    """Return the area with hairline seams closed, and a neck where two parts touch at a point."""
    _check_detail(area, 10)
    enlarged = area.offset(HAIRLINE / 2, JoinType.Miter, 4.0)
    restored = enlarged.offset(-HAIRLINE / 2, JoinType.Miter, 4.0).simplify(FINE / 10)
    _check_detail(restored)
    outline = restored.simplify(FINE * 5).to_polygons()
    touching = narrowest_widths(outline, HAIRLINE / 3).stroke < HAIRLINE / 3
    return enlarged if touching or topology(enlarged) != topology(restored) else restored


def drawing_of(area: Area) -> Drawing:
    """Return the area as regions, with curves fitted to its polygons."""
    regions = []
    _check_detail(area)
    for part in area.simplify(FINE / 2).decompose():
        loops = [loop for loop in part.to_polygons() if abs(polygons.area(loop)) > HAIRLINE**2]
        if loops:
            outer, *holes = sorted(loops, key=polygons.area, reverse=True)
            circle = None if holes else as_circle(outer)
            regions.append(Region(circle or traced(outer), tuple(map(traced, holes))))
    return tuple(regions)


def _check_detail(area: Area, allowance: int = 1) -> None:
    if area.num_contour() > MAX_LOOPS * allowance:
        raise TooIntricate(f"it has more than {MAX_LOOPS} separate outlines")
    if area.simplify(FINE * 10).num_vert() > MAX_CORNERS * min(allowance, 2):
        raise TooIntricate(f"its outline has more than {MAX_CORNERS:,} corners")


def _length(loops: Sequence[Floats]) -> float:
    return sum(float(np.hypot(*(polygons.next_corners(loop) - loop).T).sum()) for loop in loops)
