"""Measuring the narrowest stroke and the narrowest gap of an engraving's outline."""

from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from dicegen.outlines.polygon_proximity import Rings, nearby_pair_batches
from dicegen.solids.vectors import Booleans, Floats, Points, as_complex

# Two sides make a stroke or a gap when they face each other to within this angle. Sides that
# open wider are a corner, which comes to a point in any font.
_FACING = np.cos(np.radians(14))
_TOUCHING = 1e-9
_MANY_POINTS = 500
# Two places on one outline are apart when the way round is over so many times the way across.
DETAIL = 3.0


class Widths(NamedTuple):
    """The narrowest `stroke`, which is engraved, and the narrowest `gap` of material beside one."""

    stroke: float = inf
    gap: float = inf

    @property
    def narrowest(self) -> float:
        """The lesser of the stroke and the gap."""
        return min(self.stroke, self.gap)

    def at_most(self, reach: float) -> "Widths":
        """Return the widths capped at the distance up to which they were measured."""
        return Widths(min(self.stroke, reach), min(self.gap, reach))


class Narrows(NamedTuple):
    """Places where two sides face each other: the middle of each, and its width."""

    kind: str
    middles: Points
    widths: Floats


def narrowest_widths(loops: Sequence[Floats], reach: float = inf) -> Widths:
    """Return the narrowest stroke and gap of polygons that have the engraving on their left.

    Nothing wider than `reach` is looked for. A nick or a bump that is shallower than it is wide is
    a detail of one side, and not a stroke. Outlines that touch have a stroke of 0.
    """
    if (rings := _rings(loops)) is None:
        return Widths()
    extent = 2 * float(np.abs(rings.points - rings.points[0]).max())
    # A search at short range is quick, and usually finds the narrowest place.
    within = reach if reach < inf else extent / 12
    if len(rings.points) > _MANY_POINTS:
        within = min(within, 8 * extent / len(rings.points))
    while True:
        least = least_widths(_narrows(rings, within, DETAIL))
        if within >= min(reach, extent) or max(least.stroke, least.gap) < inf:
            return least
        within = min(2.5 * within, reach)


def narrow_places(loops: Sequence[Floats], under: float, detail: float = DETAIL) -> list[Narrows]:
    """Return the strokes and gaps that are narrower than `under`."""
    rings = _rings(loops)
    return [] if rings is None else list(_narrows(rings, under, detail))


def least_widths(places: Iterable[Narrows]) -> Widths:
    """Return the narrowest stroke and gap among some places."""
    least = {"stroke": inf, "gap": inf}
    for found in places:
        least[found.kind] = float(found.widths.min(initial=least[found.kind]))
    return Widths(**least)


def _rings(loops: Sequence[Floats]) -> Rings | None:
    """Return the polygons as they are measured, or None if none of them has an area."""
    if not (polygons := [as_complex(loop) for loop in loops if len(loop) > 2]):
        return None
    corners = _corners_only(Rings.of(polygons))
    return _with_midpoints(corners) if len(corners.points) else None


def _narrows(rings: Rings, under: float, detail: float) -> Iterator[Narrows]:
    """Yield, in batches, the strokes and the gaps that are narrower than `under`."""
    starts, owner, previous, following = rings
    sides = rings.sides
    lengths = np.maximum(np.abs(sides), 1e-300)
    inward, inverse = 1j * sides / lengths, sides.conj() / lengths / lengths
    along = lengths.cumsum() - lengths
    perimeters = np.bincount(owner, lengths)[owner]
    for corner, side in nearby_pair_batches(starts, starts, sides, under):
        # The corner as seen from the side: in its lengths, x along it and y across it.
        seen = (starts[corner] - starts[side]) * inverse[side]
        share = np.minimum(np.maximum(seen.real, 0), 1)
        # Most pairs are neighbours on one line. The cheap test that leaves them out comes first:
        # the corner must lie roughly ahead of the side or behind it, unless it touches it.
        away = np.abs(seen - share)
        width = away * lengths[side]
        ahead = (np.abs(seen.imag) > 0.3 * away) | (width < _TOUCHING)
        (kept,) = (ahead & (width < under)).nonzero()
        corner, side, share, width = corner[kept], side[kept], share[kept], width[kept]
        path = np.abs(along[corner] - along[side] - share * lengths[side])
        perimeter = perimeters[side]
        path = np.minimum(path, perimeter - path)
        whole_loop = (perimeter < 6 * width) & (path > 0.35 * perimeter)
        apart = (
            (owner[corner] != owner[side]) | (path > detail * width + 10 * _TOUCHING) | whole_loop
        )
        if (touching := apart & (width < _TOUCHING)).any():
            yield Narrows("stroke", starts[corner[touching]], np.zeros(touching.sum()))
        (kept,) = (apart & ~touching).nonzero()
        if not len(kept):
            continue
        corner, side, share, width = corner[kept], side[kept], share[kept], width[kept]
        across = starts[side] + share * sides[side] - starts[corner]
        direction = across / width
        before = inward[np.where(share > 0, side, previous[side])]
        after = inward[np.where(share < 1, side, following[side])]
        from_corner = _faces(direction, inward[previous[corner]], inward[corner])
        from_side = _faces(-direction, before, after)
        middles = starts[corner] + 0.5 * across
        for kind, one, other in zip(("stroke", "gap"), from_corner, from_side, strict=True):
            (facing,) = (one & other).nonzero()
            yield Narrows(kind, middles[facing], width[facing])


def nearest_on_sides(corners: Points, starts: Points, sides: Points) -> tuple[Floats, Points]:
    """Return where each side comes nearest to each corner, and the vector from corner to there.

    The place is given as a share of the side's length.
    """
    to_start = starts - corners[:, None]
    share = np.clip(-(to_start * (1 / np.where(sides, sides, 1))).real, 0, 1)
    return share, to_start + share * sides


def _corners_only(rings: Rings) -> Rings:
    """Return polygons without the points along their sides, such as a slice of a mesh has."""
    for attempt in range(64):
        ahead = rings.sides
        behind = ahead[rings.previous]
        slack = 1e-6 * np.bincount(rings.owner, np.abs(ahead))[rings.owner]
        idle = np.abs((behind * ahead.conj()).imag) <= slack * np.abs(behind + ahead)
        if not idle.any():
            break
        # Never drop two neighbours at once: each may be redundant only while the other stays.
        position = np.arange(len(idle)) - rings.owner.searchsorted(rings.owner)
        idle &= position % 2 != attempt % 2
        idle &= ~idle[rings.following]
        rings = rings.keeping(~idle)
    return rings


def _with_midpoints(rings: Rings) -> Rings:
    """Return polygons with the middle of each long side, where a plain bar can be measured."""
    sides = rings.sides
    lengths = np.abs(sides)
    copies = 1 + (lengths > 0.05 * np.bincount(rings.owner, lengths)[rings.owner])
    points = rings.points.repeat(copies)
    points[copies.cumsum() - 1] += 0.5 * (copies - 1) * sides
    return Rings.with_counts(points, np.bincount(rings.owner.repeat(copies)))


def _faces(direction: Points, before: Points, after: Points) -> tuple[Booleans, Booleans]:
    """Return whether a corner between sides with these normals looks in the direction.

    The first answer is for looking across a stroke, and the second for looking across a gap.
    """
    from_before, to_after = direction * before.conj(), after * direction.conj()
    # A corner that juts out looks in every direction between its two normals.
    between = np.maximum(from_before.imag, to_after.imag) <= 0
    turn = (after * before.conj()).imag
    return (
        (between & (turn < 0)) | (np.maximum(from_before.real, to_after.real) > _FACING),
        (between & (turn > 0)) | (np.minimum(from_before.real, to_after.real) < -_FACING),
    )
