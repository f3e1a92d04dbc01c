"""A pocket's rim and floor, for walls that slope.

The rim is what a tapered cutter can reach, so its corners are slightly round. Each point of it
then has one way in, and the floor can have the same segments.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from dicegen.marks import areas
from dicegen.marks.measure import Widths, as_complex, nearest
from dicegen.marks.outline import Circle, Contour, Region, bernstein, halves
from dicegen.marks.tangles import tangles
from dicegen.marks.tracing import cubic_through, line_between
from dicegen.shapes import polygons
from dicegen.shapes.arrays import Floats

_LEAST_RADIUS = 0.02
_SHARES = np.linspace(0, 1, 9)
_SAMPLES = bernstein(_SHARES)
_MOST_HALVINGS = 5
_RETRIES = (1.0, 1.3, 1.6)


@lru_cache(maxsize=1024)
def drafted(region: Region, inset: float, least: Widths) -> tuple[Region, Region] | None:
    """The rim, and a floor `inset` inside it; None if the floor would fall apart.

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
    whole = areas.closed(areas.area_of((region,)), min(1.5 * radius, 0.8 * least.gap))
    core = areas.grown(whole, -radius)
    rims = areas.drawing_of(areas.grown(core, radius))
    if len(rims) != 1 or areas.topology(core) != (1, len(region.holes)):
        return None
    if isinstance(rims[0].outer, Circle):
        return drafted(rims[0], inset, least)
    loops = core.to_polygons()
    starts = as_complex(np.vstack(loops))
    sides = as_complex(np.vstack([polygons.following(loop) for loop in loops])) - starts

    def inward(points: Floats) -> Floats:
        ways = nearest(as_complex(points), starts, sides)[1]
        way = ways[np.arange(len(points)), np.abs(ways).argmin(axis=1)]
        way *= inset / np.abs(way)
        return np.column_stack([way.real, way.imag])

    def sloped(rim: Floats, straight: bool, halvings: int) -> Iterator[tuple[Floats, Floats, bool]]:
        moves = inward(_SAMPLES @ rim)
        move = line_between(moves[0], moves[-1]) if straight else cubic_through(moves, _SHARES)
        if halvings and np.abs(_SAMPLES @ move - moves).max() > inset / 16:
            for half in halves(rim):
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
    floor = [loop.flattened(areas.FINE) for loop in lower]
    # Walls that meet above the floor can turn it inside out without crossing it.
    if sum(map(polygons.area, floor)) <= 0 or not areas.is_simple(floor) or tangles(lower):
        return None
    return Region(upper[0], tuple(upper[1:])), Region(lower[0], tuple(lower[1:]))
