"""The narrowest stroke and the narrowest gap of an engraving, on its real outline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from dicegen.shapes.arrays import Floats, Indices

# Two sides make a stroke or a gap when they face each other to within this angle. Sides that
# open wider are a corner, which comes to a point in any font.
_FACING = np.cos(np.radians(14))
_TOUCHING = 1e-9
_BATCH = 96

Points = np.ndarray[tuple[int, ...], np.dtype[np.complex128]]


@dataclass(frozen=True)
class Widths:
    """`stroke` is engraved; `gap` is the material between strokes or inside a counter."""

    stroke: float = inf
    gap: float = inf

    @property
    def narrowest(self) -> float:
        return min(self.stroke, self.gap)


class Narrows(NamedTuple):
    """Places where two sides face each other: the middle of each, and its width."""

    kind: str
    middles: Points
    widths: Floats


def widths(loops: Sequence[Floats]) -> Widths:
    """Measure polygons that have the engraving on their left.

    A nick or a bump that is shallower than it is wide is a detail of one side, not a stroke.
    Outlines that touch have a stroke of 0.
    """
    least = {"stroke": inf, "gap": inf}
    for found in narrows(loops):
        least[found.kind] = float(found.widths.min(initial=least[found.kind]))
    return Widths(**least)


def narrows(loops: Sequence[Floats], under: float = 0.0) -> Iterator[Narrows]:
    """The narrowest stroke and gap, all that are narrower than `under`, and perhaps others."""
    corners = (_corners_only(as_complex(loop)) for loop in loops)
    rings = [_with_midpoints(ring) for ring in corners if len(ring) > 2]
    if not rings:
        return
    starts = np.concatenate(rings)
    counts = [len(ring) for ring in rings]
    owner = np.repeat(np.arange(len(rings)), counts)
    ends = np.cumsum(counts)
    previous = np.arange(len(starts)) - 1
    previous[ends - counts] = ends - 1
    next_side = np.argsort(previous)
    sides = starts[next_side] - starts
    lengths = np.maximum(np.abs(sides), 1e-300)
    inward = 1j * sides / lengths
    along = np.cumsum(lengths) - lengths
    perimeters = np.bincount(owner, lengths)[owner]
    found = [inf, inf]
    for first in range(0, len(starts), _BATCH):
        batch = starts[first : first + _BATCH]
        near = _within(batch, starts, sides, max(*found, under))
        share, across = nearest(batch, starts[near], sides[near])
        width = np.abs(across)
        # Cheap first: seen from the side, the corner lies roughly ahead or behind.
        ahead = np.abs((across * inward[near].conj()).real) > 0.3 * width
        corner, side = np.nonzero(ahead | (width < _TOUCHING))
        share, across, width = share[corner, side], across[corner, side], width[corner, side]
        corner, side = corner + first, near[side]
        path = np.abs(along[corner] - along[side] - share * lengths[side])
        path = np.minimum(path, perimeters[side] - path)
        whole_loop = (perimeters[side] < 6 * width) & (path > 0.35 * perimeters[side])
        apart = (owner[corner] != owner[side]) | (path > 3 * width + 10 * _TOUCHING) | whole_loop
        if (touching := apart & (width < _TOUCHING)).any():
            found[0] = 0.0
            yield Narrows("stroke", starts[corner[touching]], np.zeros(touching.sum()))
        apart &= width >= _TOUCHING
        corner, side, share, width = corner[apart], side[apart], share[apart], width[apart]
        direction = across[apart] / width
        before = inward[np.where(share > 0, side, previous[side])]
        after = inward[np.where(share < 1, side, next_side[side])]
        for index, sign in enumerate((1, -1)):
            facing = _faces(direction, sign * inward[previous[corner]], sign * inward[corner], sign)
            facing &= _faces(-direction, sign * before, sign * after, sign)
            found[index] = min(found[index], float(width[facing].min(initial=inf)))
            middles = starts[corner[facing]] + direction[facing] * width[facing] / 2
            yield Narrows("stroke" if sign > 0 else "gap", middles, width[facing])


def nearest(corners: Points, starts: Points, sides: Points) -> tuple[Floats, Points]:
    """For each corner and side: how far along the side is nearest, and the way there."""
    to_start = starts - corners[:, None]
    share = np.clip(-(to_start * (1 / np.where(sides, sides, 1))).real, 0, 1)
    return share, to_start + share * sides


def as_complex(points: Floats) -> Points:
    return points[:, 0] + 1j * points[:, 1]


def _corners_only(ring: Points) -> Points:
    """A slice of a mesh has further points along its sides, which must not change the result."""
    for attempt in range(64):
        if len(ring) < 3:
            break
        around = np.concatenate([ring[-1:], ring, ring[:1]])
        behind, ahead = ring - around[:-2], around[2:] - ring
        slack = 1e-6 * np.abs(ahead).sum()
        idle = np.abs((behind * ahead.conj()).imag) <= slack * np.abs(behind + ahead)
        if not idle.any():
            break
        # Never two neighbours at once: each may be idle only because of the other.
        idle[attempt % 2 :: 2] = False
        idle[-1] &= not idle[0]
        ring = ring[~idle]
    return ring


def _with_midpoints(ring: Points) -> Points:
    """From the corners of a plain bar, its two long sides look like one small detail."""
    sides = np.concatenate([ring[1:], ring[:1]]) - ring
    lengths = np.abs(sides)
    kept = np.ones((len(ring), 2), dtype=bool)
    kept[:, 1] = lengths > 0.05 * lengths.sum()
    return np.column_stack([ring, ring + sides / 2])[kept]


def _within(batch: Points, starts: Points, sides: Points, reach: float) -> Indices:
    """The sides that may come within reach of the batch: no others can be narrower."""
    if reach == inf:
        return np.arange(len(starts))
    middle = batch.mean(keepdims=True)
    away = np.abs(nearest(middle, starts, sides)[1][0])
    return np.flatnonzero(away <= reach + np.abs(batch - middle).max() + _TOUCHING)


def _faces(direction: Points, before: Points, after: Points, sign: int) -> np.ndarray:
    """Whether a corner between sides with these normals looks in the direction."""
    from_before, to_after = direction * before.conj(), after * direction.conj()
    juts_out = sign * (after * before.conj()).imag < 0
    between = juts_out & (sign * from_before.imag <= 0) & (sign * to_after.imag <= 0)
    return between | (np.maximum(from_before.real, to_after.real) > _FACING)
