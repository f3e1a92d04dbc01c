"""Areas in millimetres, cleared of detail that cannot be printed and turned into smooth regions."""

from collections.abc import Iterator

import numpy as np

from dicegen.native.manifold import JoinType
from dicegen.outlines import booleans
from dicegen.outlines.booleans import Area
from dicegen.outlines.contours import Contour, Region
from dicegen.outlines.curve_crossings import crossing_segments
from dicegen.outlines.narrowest_widths import Widths, narrow_places
from dicegen.solids import polygons
from dicegen.solids.vectors import Floats, circle_points

# In mm: what the chords of an arc, and the curves through them, may take from a width.
ALLOWANCE = 0.04
_SIDES_OF_A_CIRCLE = 16
# In mm.
_TOLERANCE, _MOST_BULGE, _SHORT_SIDE = 0.005, 0.015, 0.4
_SHARPEST_SMOOTH = np.radians(36)
# In squares of the least stroke. A smaller piece looks like a flaw.
_LEAST_AREA = 1.3
_MOST_REPAIRS = 3


def offset(area: Area, by: float) -> Area:
    """Return the area moved outward, or inward if `by` is negative, with round corners."""
    return area.offset(by, JoinType.Round, 2.0, _SIDES_OF_A_CIRCLE)


def opened(area: Area, width: float) -> Area:
    """Return the area without its parts that are narrower than `width`: a morphological opening.

    With a negative width, return the area with its narrower gaps filled.
    """
    return offset(offset(area, -width / 2).simplify(_TOLERANCE), width / 2).simplify(_TOLERANCE)


def printable_pieces(area: Area, least: Widths) -> list[list[Floats]]:
    """Return the area's pieces, each as its outer polygon and holes, with nothing too narrow.

    Narrow strokes and specks are removed. A narrow gap or neck is widened into a break.
    """
    for repairs_left in reversed(range(_MOST_REPAIRS + 1)):
        pieces = [
            sorted(piece.to_polygons(), key=polygons.area, reverse=True)
            for piece in opened(area, least.stroke).decompose()
            if piece.area() > _LEAST_AREA * least.stroke**2
        ]
        loops = [loop for piece in pieces for loop in piece]
        if not (places := _narrow_points(loops, least)):
            return pieces
        disc = circle_points(_SIDES_OF_A_CIRCLE) * 0.6 * least.gap
        breaks = booleans.filled([disc + place for place in places])
        if repairs_left:
            area = booleans.filled(loops) - breaks
    return [piece for piece in pieces if (booleans.filled(piece) ^ breaks).is_empty()]


def _narrow_points(loops: list[Floats], least: Widths) -> list[Floats]:
    limits = {"stroke": least.stroke - 0.75 * ALLOWANCE, "gap": least.gap - 0.75 * ALLOWANCE}
    return [
        np.array([middle.real, middle.imag])
        for found in narrow_places(loops, max(limits.values()))
        for middle in found.middles[found.widths < limits[found.kind]]
    ]


def rim_and_floor(piece: list[Floats], inset: float) -> tuple[Region, Region | None] | None:
    """Return a piece as curves, and a floor with the same segments `inset` inside it, if any.

    Return None if the floor would cross itself.
    """
    rims = [_smooth_contour(loop, loop) for loop in piece]
    if not inset:
        return Region(rims[0], tuple(rims[1:])), None
    smaller = list(_inset_polygons(piece, inset))
    floors = list(map(_smooth_contour, smaller, piece))
    if not booleans.is_simple(smaller) or crossing_segments(tuple(floors)):
        return None
    return Region(rims[0], tuple(rims[1:])), Region(floors[0], tuple(floors[1:]))


def _inset_polygons(loops: list[Floats], inset: float) -> Iterator[Floats]:
    for loop in loops:
        after = polygons.half_planes(loop)[:, :2]
        before = np.roll(after, 1, axis=0)
        mitres = (before + after) / (1 + (before * after).sum(axis=1, keepdims=True))
        yield loop - inset * mitres


def _smooth_contour(polygon: Floats, model: Floats) -> Contour:
    """Return cubics through the corners, with a common tangent wherever `model` bends gently.

    STEP then gets a few smooth walls for each piece, and not a face for every side. This is much
    quicker than fitting curves, which matters for the hundreds of pieces of a pattern.
    """
    points, guide = polygon @ np.array([1, 1j]), model @ np.array([1, 1j])
    ahead, behind = np.arange(1 - len(points), 1), np.arange(-1, len(points) - 1)
    sides = guide[ahead] - guide
    after = np.abs(sides)
    before, turns = after[behind], np.angle(sides / sides[behind])
    bulges = np.abs(turns) * np.minimum(before, after) / 8
    turns[(np.abs(turns) > _SHARPEST_SMOOTH) | (bulges > _MOST_BULGE)] = 0
    # The shorter side takes nearly all of the turn, so that a long one stays straight.
    leaving = turns * before**2 / (before**2 + after**2)
    arriving = (turns - leaving)[ahead]
    # One cubic follows two short, like sides well enough, which halves the size of a STEP file.
    longer, shorter = np.maximum(before, after), np.minimum(before, after)
    skipped = (turns != 0) & (longer < _SHORT_SIDE) & (longer < 2 * shorter)
    skipped[::2] = False
    first = np.flatnonzero(~skipped)
    last = np.append(first[1:], len(points)) - 1
    chords = points[ahead] - points
    headings, reach = chords / np.abs(chords), np.add.reduceat(np.abs(chords), first) / 3
    starts, ends = points[first], points[ahead][last]
    out = starts + reach * headings[first] * np.exp(-1j * leaving[first])
    back = ends - reach * headings[last] * np.exp(1j * arriving[last])
    cubics = np.column_stack([starts, out, back, ends])
    straight = (first == last) & (leaving[first] == 0) & (arriving[last] == 0)
    return Contour(np.stack([cubics.real, cubics.imag], axis=-1), straight)
