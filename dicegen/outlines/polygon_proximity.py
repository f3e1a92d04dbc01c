"""Closed polygons in one array, and searches for their points and sides that lie close."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dicegen.solids.vectors import Booleans, Floats, Indices, Points

_PAIRS_AT_ONCE = 100_000
_CELLS_IN_REACH = 5


class Rings(NamedTuple):
    """Closed polygons in one array, with the engraving on their left. Side i starts at point i."""

    points: Points
    owner: Indices
    previous: Indices
    following: Indices

    @classmethod
    def of(cls, loops: Sequence[Points]) -> "Rings":
        """Return the rings of some closed polygons."""
        counts = np.array([len(loop) for loop in loops])
        return cls.with_counts(np.concatenate(loops), counts)

    @classmethod
    def with_counts(cls, points: Points, counts: Indices) -> "Rings":
        """Return the rings that have so many of the points each, in order."""
        ends = counts.cumsum()
        previous, following = np.arange(-1, len(points) - 1), np.arange(1, len(points) + 1)
        previous[ends - counts], following[ends - 1] = ends - 1, ends - counts
        return cls(points, np.arange(len(counts)).repeat(counts), previous, following)

    def keeping(self, kept: Booleans) -> "Rings":
        """Return the rings of some of the points, without any ring that has under three left."""
        counts = np.bincount(self.owner[kept], minlength=self.owner[-1] + 1)
        return self.with_counts(self.points[kept & (counts > 2)[self.owner]], counts[counts > 2])

    @property
    def sides(self) -> Points:
        """The vector from each point to the next of its ring."""
        return self.points[self.following] - self.points

    @property
    def areas(self) -> Floats:
        """The area of each ring. Those of holes are negative."""
        return np.bincount(self.owner, (self.points.conj() * self.sides).imag) / 2


class Pairs(NamedTuple):
    """Pairs of a `point` and the nearest place on a `side`, at `share` of the way along it.

    `across` leads from the point to that place. `path` is the shorter way there along the ring,
    which is infinite between two rings, and `perimeter` is that of the side's ring.
    """

    point: Indices
    side: Indices
    share: Floats
    across: Points
    path: Floats
    perimeter: Floats


class Neighbours(NamedTuple):
    """A grid for summing values round each point.

    `cell` is each point's cell. `one` and `other` are pairs of cells, whose `weights` fall from 1
    to 0 with their distance.
    """

    cell: Indices
    one: Indices
    other: Indices
    weights: Floats

    @classmethod
    def of(cls, points: Points, reach: float) -> "Neighbours":
        """Return the grid for sums over all the points within `reach`."""
        _, cell = np.unique(np.round(points * _CELLS_IN_REACH / reach), return_inverse=True)
        centres = np.bincount(cell, points.real) + 1j * np.bincount(cell, points.imag)
        centres /= np.bincount(cell)
        one, other = _nearby_pairs(centres, centres, np.zeros_like(centres), reach)
        weights = np.maximum(1 - (np.abs(centres[one] - centres[other]) / reach) ** 2, 0)
        return cls(cell, one, other, weights)

    def sum(self, values: Floats) -> Floats:
        """Return for each point the weighted sum of the values round it."""
        in_cells = np.bincount(self.cell, values)
        return np.asarray(
            np.bincount(self.one, self.weights * in_cells[self.other])[self.cell], float
        )


def pairs_within(rings: Rings, reach: Floats) -> Pairs:
    """Return each point with the places where other sides come nearest to it, within `reach`."""
    starts, sides = rings.points, rings.sides
    lengths = np.abs(sides)
    point, side = _nearby_pairs(starts, starts, sides, reach)
    to_point = starts[point] - starts[side]
    share = (to_point * (1 / np.where(sides, sides, 1))[side]).real
    # The nearest place is within a side, or at a corner from which both sides lead away.
    past_previous = (to_point * sides[rings.previous].conj()[side]).real >= 0
    kept = np.flatnonzero((share < 1) & ((share > 0) | past_previous) & (point != side))
    point, side, share = point[kept], side[kept], np.maximum(share[kept], 0)
    across = share * sides[side] - to_point[kept]
    kept = np.flatnonzero((np.abs(across) < reach[side]) & (point != rings.following[side]))
    point, side, share, across = point[kept], side[kept], share[kept], across[kept]
    along = np.cumsum(lengths) - lengths
    perimeter = np.asarray(np.bincount(rings.owner, lengths)[rings.owner[side]], float)
    path = np.abs(along[point] - along[side] - share * lengths[side])
    path = np.minimum(path, perimeter - path)
    path[rings.owner[point] != rings.owner[side]] = np.inf
    return Pairs(point, side, share, across, path, perimeter)


def crossing_sides(rings: Rings) -> Indices:
    """Return the indices of the sides that cross another."""
    starts, sides = rings.points, rings.sides
    # Where two sides cross, the middle of the shorter is within half a length of the longer.
    one, other = _nearby_pairs(starts + 0.5 * sides, starts, sides, 0.5 * np.abs(sides))
    apart = (one != other) & (other != rings.following[one]) & (one != rings.following[other])
    one, other = one[apart], other[apart]
    way, offset = sides[one], starts[other] - starts[one]
    turn = (way.conj() * sides[other]).imag
    sign, size = np.sign(turn), np.abs(turn)
    mine, theirs = (offset.conj() * sides[other]).imag * sign, (offset.conj() * way).imag * sign
    crossed = (mine > 0) & (mine < size) & (theirs > 0) & (theirs < size)
    return np.concatenate([one[crossed], other[crossed]])


def nearby_pair_batches(
    points: Points, starts: Points, sides: Points, reach: float | Floats
) -> Iterator[tuple[Indices, Indices]]:
    """Yield, in batches, the indices of points and of sides that may be within `reach`."""
    order = points.imag.argsort(kind="stable")
    x, y = points.real[order], points.imag[order]
    middles = starts + 0.5 * sides
    wide, high = 0.5 * np.abs(sides.real) + reach, 0.5 * np.abs(sides.imag) + reach
    first = y.searchsorted(middles.imag - high)
    counts = y.searchsorted(middles.imag + high, side="right") - first
    size = max(1, _PAIRS_AT_ONCE // int(counts.max(initial=1)))
    for start in range(0, len(order), size):
        batch = order[start : start + size]
        each = counts[batch]
        side = batch.repeat(each)
        rank = (first[batch] - each.cumsum() + each).repeat(each)
        rank += np.arange(len(rank))
        (near,) = (np.abs(x[rank] - middles.real[side]) <= wide[side]).nonzero()
        yield order[rank[near]], side[near]


def _nearby_pairs(
    points: Points, starts: Points, sides: Points, reach: float | Floats
) -> tuple[Indices, Indices]:
    """Return all the batches of `nearby_pair_batches` as one pair of arrays."""
    found, owners = zip(*nearby_pair_batches(points, starts, sides, reach), strict=True)
    return np.concatenate(found), np.concatenate(owners)
