"""Thickening a drawing's thin strokes and widening its narrow gaps, so that it can be printed."""

from contextlib import suppress
from functools import lru_cache
from math import ceil, log
from typing import NamedTuple

import numpy as np

from dicegen.engraving.repair.outline_sampling import Sampled
from dicegen.engraving.repair.point_relaxation import relax, relax_within_limits
from dicegen.native.manifold import CrossSection
from dicegen.outlines import booleans
from dicegen.outlines.contours import DRAFTING_TOLERANCE, Drawing, Region, flatten
from dicegen.outlines.figure import Figure
from dicegen.outlines.narrowest_widths import Widths, least_widths, narrow_places, narrowest_widths
from dicegen.outlines.polygon_proximity import crossing_sides
from dicegen.solids import polygons

# The repair aims at this multiple of the needed width, because the springs and the fitted curves
# both fall a little short.
_MARGIN = 1.07
_TOUCH_UP_MARGIN = 1.09
_TOUCH_UPS = 2
# These are multiples of the wanted width.
_SPACING = 0.6
_TOUCH_UP_SPACING = 0.42
_SAMPLING_TOLERANCE = 1 / 35
_CURVE_TOLERANCE = 1 / 70
_FARTHEST_TOUCH_UP = 0.25
_BLUNT = 0.3
_MEASURED = 1.2
# A little stricter than the measure, whose verdict on a tip varies with the chords of the mesh.
_DETAIL = 2.88
# In the drawing's units: a loop with less area than a square of this side is a speck.
_SPECK = 0.011

# Widths go up by this ratio, so that dice of nearly the same size share their repaired glyphs.
_STEP = 1.06
# For a drawing 1 unit tall. A repair toward more would leave little of the drawing.
_WIDEST = 0.22
_FINE_TOLERANCE = 0.0008
_TOUCHING = 1e-5


def repaired(drawing: Drawing, stroke: float, gap: float) -> tuple[Drawing, Widths]:
    """Return the drawing widened toward a least stroke and gap, and the widths that it reached.

    Every part and every hole is kept. The widths are exact where they are small, and else a lower
    bound.
    """
    least = min(stroke, gap)
    drawing = _without_specks(drawing, least)
    result, found = _widened(drawing, stroke, gap)
    if _keeps_topology(result, _CURVE_TOLERANCE * least):
        return result, found
    return drawing, narrowest_widths(flatten(drawing, _CURVE_TOLERANCE * least), least).at_most(
        least
    )


def _keeps_topology(drawing: Drawing, tolerance: float) -> bool:
    """Return whether each loop still bounds what it did. A small one can jump across a wall."""
    loops = flatten(drawing, tolerance)
    filled = CrossSection(loops)
    missing = abs(filled.area() - sum(map(polygons.area, loops)))
    counts = len(filled.decompose()), filled.num_contour()
    return counts == (len(drawing), len(loops)) and bool(missing < 1e-6)


def _widened(drawing: Drawing, stroke: float, gap: float) -> tuple[Drawing, Widths]:
    """Return the drawing after one relaxation and a few local touch-ups, and its widths."""
    wanted, wanted_of = np.array([stroke, gap]), {"stroke": stroke, "gap": gap}
    least, most = min(stroke, gap), max(stroke, gap)
    sampled = _sampled(drawing, least)
    points, in_full = relax_within_limits(sampled.rings, wanted * _MARGIN, _SPACING * least)
    if not in_full:
        drawing = sampled.through(points, _CURVE_TOLERANCE * least)
        got = narrowest_widths(flatten(drawing, _CURVE_TOLERANCE * least), _MEASURED * most)
        return drawing, got.at_most(_MEASURED * most)
    for touch_ups_left in range(_TOUCH_UPS, -1, -1):
        drawing = sampled.through(points, _CURVE_TOLERANCE * least)
        places = narrow_places(
            flatten(drawing, _CURVE_TOLERANCE * least), _MEASURED * most, _DETAIL
        )
        flaws = [
            middle
            for found in places
            for middle in found.middles[found.widths < 0.99 * wanted_of[found.kind]]
        ]
        if not flaws or not touch_ups_left:
            break
        if least_widths(places).narrowest < least / 2:
            drawing = _without_sharp_tips(drawing, _BLUNT * least)
        spacing = _TOUCH_UP_SPACING * least
        sampled = Sampled.of(drawing, spacing, _CURVE_TOLERANCE * least)
        near = np.abs(sampled.rings.points[:, None] - np.array(flaws)).min(axis=1) < most
        aims = np.outer(np.where(near, _TOUCH_UP_MARGIN, 1.04), wanted)
        points = relax(sampled.rings, aims, spacing, _FARTHEST_TOUCH_UP * most, near).points
    return drawing, least_widths(places).at_most(_MEASURED * most)


def _sampled(drawing: Drawing, width: float) -> Sampled:
    """Return the drawing as points, more finely if their chords would cross a hairline."""
    sampled = Sampled.of(drawing, _SPACING * width, _SAMPLING_TOLERANCE * width)
    if len(crossing_sides(sampled.rings)):
        return Sampled.of(drawing, _SPACING * width, _SAMPLING_TOLERANCE * width / 6)
    return sampled


def _without_sharp_tips(drawing: Drawing, width: float) -> Drawing:
    """Return the drawing with slits and spikes blunted, unless that joins or parts anything."""
    area = booleans.area_of(drawing)
    blunt = booleans.grown(booleans.grown(booleans.closed(area, width), -width / 2), width / 2)
    with suppress(booleans.TooIntricate):
        if booleans.topology(blunt) == booleans.topology(area):
            return booleans.drawing_of(blunt)
    return drawing


def _without_specks(drawing: Drawing, width: float) -> Drawing:
    """Return the drawing without the specks and pinholes that tracing and rough fonts leave."""
    side = min(_SPECK, width / 4)
    large = iter([abs(polygons.area(loop)) > side**2 for loop in flatten(drawing, side / 10)])
    regions = []
    for region in drawing:
        kept = next(large)
        holes = tuple(hole for hole in region.holes if next(large))
        if kept:
            regions.append(Region(region.outer, holes))
    return tuple(regions) or drawing


class MinWidths(NamedTuple):
    """The least stroke and gap that a repair aims at, in the drawing's own units."""

    stroke: float = 0.0
    gap: float = 0.0

    def at(self, scale: float) -> "MinWidths":
        """Return the widths for a drawing that will afterwards be scaled by this much."""
        return MinWidths(self.stroke / scale, self.gap / scale)

    def rounded_up(self) -> "MinWidths":
        """Return the next widths of a geometric series, so that like sizes share their repairs."""
        return MinWidths(*(each and _STEP ** ceil(log(each, _STEP) - 1e-6) for each in self))

    def is_near(self, found: Widths) -> bool:
        """Return whether a repair came close to these widths."""
        return found.stroke > 0.9 * self.stroke and found.gap > 0.9 * self.gap

    def times(self, share: float) -> "MinWidths":
        """Return both widths multiplied by `share`."""
        return MinWidths(self.stroke * share, self.gap * share)


AS_DRAWN = MinWidths()


def repaired_figure(drawing: Drawing, min_widths: MinWidths) -> Figure:
    """Return the drawing as a figure, repaired as far toward the widths as it can be."""
    if min_widths == AS_DRAWN or _is_wide_enough(drawing, min_widths):
        return _as_drawn(drawing)
    return _repaired(drawing, MinWidths(*(min(each, _WIDEST) for each in min_widths)).rounded_up())


def _is_wide_enough(drawing: Drawing, min_widths: MinWidths) -> bool:
    """Return whether the drawing needs no repair. Only a close case is measured again, finely."""
    rough, slack = _as_drawn(drawing).widths, 2 * DRAFTING_TOLERANCE
    if rough.stroke + slack < min_widths.stroke or rough.gap + slack < min_widths.gap:
        return False
    fine = _narrowest(drawing)
    return fine.stroke >= min_widths.stroke and fine.gap >= min_widths.gap


@lru_cache(maxsize=1024)
def _as_drawn(drawing: Drawing) -> Figure:
    return Figure.of(drawing)


@lru_cache(maxsize=1024)
def _narrowest(drawing: Drawing) -> MinWidths:
    """Return the drawing's narrowest widths, on chords as short as those of a large die's mesh."""
    found = narrowest_widths(flatten(drawing, _FINE_TOLERANCE), 1.2 * _WIDEST)
    return MinWidths(found.stroke, found.gap)


@lru_cache(maxsize=1024)
def _repaired(drawing: Drawing, min_widths: MinWidths) -> Figure:
    return Figure.of(*repaired(_with_contacts_joined(drawing), *min_widths))


@lru_cache(maxsize=256)
def _with_contacts_joined(drawing: Drawing) -> Drawing:
    """Return the drawing with a neck wherever outlines meet at a point, as pixels do.

    Without one there is no direction in which to push them apart.
    """
    is_near = _as_drawn(drawing).widths.stroke < 2 * DRAFTING_TOLERANCE
    if not is_near or _narrowest(drawing).stroke > _TOUCHING:
        return drawing
    try:
        return booleans.drawing_of(booleans.grown(booleans.area_of(drawing), booleans.HAIRLINE / 3))
    except booleans.TooIntricate:
        return drawing
