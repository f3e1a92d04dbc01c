"""Pockets whose walls slope, so that the die can leave a mould.

The rim is what a tapered cutter can reach, so its corners are slightly round. Each point of it
then has one way in, and the floor can have the same segments.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from math import radians, tan
from typing import NamedTuple

import numpy as np

from dicegen.cad.blueprint import Pocket
from dicegen.outlines import booleans
from dicegen.outlines.contours import Circle, Contour, Region, bernstein, split_cubic
from dicegen.outlines.curve_crossings import crossing_segments
from dicegen.outlines.curve_fitting import cubic_through, line_between
from dicegen.outlines.figure import FigurePart
from dicegen.outlines.narrowest_widths import Widths, nearest_on_sides
from dicegen.solids import polygons
from dicegen.solids.vectors import Floats, as_complex

_LEAST_RADIUS = 0.02
_SHARES = np.linspace(0, 1, 9)
_SAMPLES = bernstein(_SHARES)
_MOST_HALVINGS = 5
_RETRIES = (1.0, 1.3, 1.6)


@lru_cache(maxsize=1024)
def drafted(region: Region, inset: float, least: Widths) -> tuple[Region, Region] | None:
    """Return the rim and a floor `inset` inside it, or None if the floor would fall apart.

    The region is about 1 unit tall, and nothing in it is narrower than `least`.
    """
    if isinstance(circle := region.outer, Circle) and not region.holes:
        floor = Region(Circle(circle.centre, circle.radius - inset))
        return (region, floor) if circle.radius > inset else None
    radius = min(max(1.6 * inset, _LEAST_RADIUS), (inset + least.stroke / 2) / 2)
    # Where a traced corner makes the floor cross itself, another radius usually does not.
    tried = (_drafted(region, inset, least, inset + (radius - inset) * each) for each in _RETRIES)
    return next(filter(None, tried), None)


def _drafted(
    region: Region, inset: float, least: Widths, radius: float
) -> tuple[Region, Region] | None:
    """Return the rim and floor that a tapered cutter of this radius leaves, if they are sound."""
    whole = booleans.closed(booleans.area_of((region,)), min(1.5 * radius, 0.8 * least.gap))
    core = booleans.grown(whole, -radius)
    rims = booleans.drawing_of(booleans.grown(core, radius))
    if len(rims) != 1 or booleans.topology(core) != (1, len(region.holes)):
        return None
    if isinstance(rims[0].outer, Circle):
        return drafted(rims[0], inset, least)
    loops = core.to_polygons()
    starts = as_complex(np.vstack(loops))
    sides = as_complex(np.vstack([polygons.next_corners(loop) for loop in loops])) - starts

    def inward(points: Floats) -> Floats:
        ways = nearest_on_sides(as_complex(points), starts, sides)[1]
        way = ways[np.arange(len(points)), np.abs(ways).argmin(axis=1)]
        way *= inset / np.abs(way)
        return np.column_stack([way.real, way.imag])

    def sloped(rim: Floats, straight: bool, halvings: int) -> Iterator[tuple[Floats, Floats, bool]]:
        moves = inward(_SAMPLES @ rim)
        move = line_between(moves[0], moves[-1]) if straight else cubic_through(moves, _SHARES)
        if halvings and np.abs(_SAMPLES @ move - moves).max() > inset / 16:
            for half in split_cubic(rim):
                yield from sloped(half, straight, halvings - 1)
        else:
            yield rim, rim + move, straight

    upper, lower = [], []
    for loop in rims[0].loops:
        assert isinstance(loop, Contour)
        segments = zip(loop.segments, loop.straight, strict=True)
        pieces = [piece for segment in segments for piece in sloped(*segment, _MOST_HALVINGS)]
        tops, bottoms, flags = map(np.array, zip(*pieces, strict=True))
        upper.append(Contour(tops, flags))
        lower.append(Contour(bottoms, flags))
    floor = [loop.flattened(booleans.FINE) for loop in lower]
    # Walls that meet above the floor can turn it inside out without crossing it.
    if (
        sum(map(polygons.area, floor)) <= 0
        or not booleans.is_simple(floor)
        or crossing_segments(tuple(lower))
    ):
        return None
    return Region(upper[0], tuple(upper[1:])), Region(lower[0], tuple(lower[1:]))


class Sloped(NamedTuple):
    """Pockets with sloping walls. `steeper` says that some have less draft than was asked for."""

    pockets: list[Pocket]
    steeper: bool


def with_draft(
    pockets: Sequence[Pocket],
    parts: Sequence[FigurePart],
    degrees: float,
    least: Widths,
    may_steepen: bool,
) -> Sloped | None:
    """Return the pockets with sloping walls, or None if a floor falls apart.

    `parts` are their outlines in mm. Faces share the regions of their parts, so each is drafted
    only once.
    """
    found, steeper = [], False
    for pocket, (region, scale, shift, _) in zip(pockets, parts, strict=True):
        if pocket.bowl:
            found.append(pocket)
            continue
        inset = pocket.depth * tan(radians(degrees))
        narrowest = Widths(_rounded(least.stroke) / scale, _rounded(least.gap) / scale)
        if (levels := drafted(region, inset / scale, narrowest)) is None:
            if not may_steepen:
                return None
            steeper = True
            levels = drafted(region, min(inset / 2, least.stroke / 4) / scale, narrowest)
        if levels:
            rim, floor = (level.moved(np.eye(2) * scale, shift) for level in levels)
            pocket = replace(pocket, outline=rim, floor=floor)
        found.append(pocket)
    return Sloped(found, steeper)


def _rounded(width: float) -> float:
    """Return the width rounded down to a twentieth of a millimetre, so that faces agree on it."""
    return float(np.floor(20 * width)) / 20 or width
