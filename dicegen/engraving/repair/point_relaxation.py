"""Relaxing an outline as a system of springs, so that narrow strokes and gaps widen.

The outline is treated as a spring: each point is tied to where it was drawn, each side resists
turning but stretches easily, and sides that face each other too closely repel. So a thin stroke
beside a narrow gap pushes its neighbours aside, and no part can join, split or vanish.
"""

from statistics import median
from typing import NamedTuple

import numpy as np

from dicegen.outlines.polygon_proximity import (
    Neighbours,
    Rings,
    crossing_sides,
    pairs_within,
)
from dicegen.solids.vectors import Booleans, Floats, Indices, Points

# Stiffnesses, relative to the spring that pulls each point back to where it started.
_REPULSION = 15.0
_TURNING = 10.0
_BENDING = 20.0
_STRETCHING = 0.7
_COMPRESSION = 8.0
# A side may shrink to this share of its length before it resists.
_SHORTEST = 0.3
# A loop may shrink to this share of its area in one round.
_LEAST_AREA = 0.2
# Sides that turn by less than this angle are one smooth line, which resists bending.
_SMOOTH = np.cos(np.radians(40))
# Near a tip, the width may fall to the length of the outline round the tip divided by `_TAPER`; the
# check of widths allows a divisor of 3. Sides that open wider than `_PARALLEL` form a corner, and
# may taper for longer.
_TAPER, _CORNER_TAPER = 2.55, 6.0
_PARALLEL = np.cos(np.radians(18))
# The share of the wanted width that is accepted: along a stroke or gap, at a tip, and in a corner.
_ENOUGH, _ENOUGH_AT_TIP, _ENOUGH_IN_CORNER = 0.955, 0.89, 0.65
# Sides are kept apart from when they are this many widths from each other.
_CONTACT_RANGE = 1.5
# Each round finds the contacts again, raises their targets by a share of the width that they still
# lack, and takes some steps. Most drawings need two quick rounds, and dense ones need longer ones.
_ROUNDS = ((0.04, 22), (1.2, 22), (0.8, 30), *[(0.6, 40)] * 6)
# The limit on the number of points times the number of rounds, so that a very intricate drawing
# gets fewer rounds.
_MOST_WORK = 16_000
_MOMENTUM = 0.87

# In widths: the radius in which density is measured, and the most that a point may move.
_NEIGHBOURHOOD = 2.5
_FARTHEST, _FARTHEST_EASED = 0.9, 0.55
# In widths: outlines that lie closer on average cannot be parted in full, or hardly at all.
_DENSE, _VERY_DENSE = 0.5, 0.25
# Where a repair reaches less than this share of its aim, it aims lower and starts again.
_STUCK = 0.83
_EASING = 0.7
_ATTEMPTS = 3
# A repair with a lowered target aims at no more than a multiple of its median width, to keep the
# strokes even, and at no more than a multiple of the diameter of a dot or a hole.
_MOST_UNEVEN = 1.25
_MOST_DOT_GROWTH = 1.3
# In the drawing's units: how far whole strokes may move, on average.
_MOST_DRIFT, _MOST_DRIFT_EASED = 0.045, 0.018
# A hairline inside a stem that gains this area becomes a counter, and makes a 1 read as a 0.
_NEW_COUNTER = 0.022


class Contacts(NamedTuple):
    """Pairs of a point and a side that face each other across a stroke or a gap.

    `slot` is twice the point's index, plus 1 across a gap.
    """

    slot: Indices
    side: Indices
    share: Floats
    direction: Points
    width: Floats
    wanted: Floats
    enough: Floats


class Relaxed(NamedTuple):
    """The points after relaxation.

    `reached` has the width of each point's stroke and gap, as a share of the wanted width.
    """

    points: Points
    reached: Floats


class _Springs(NamedTuple):
    """Each pulls a sum of three points' moves toward `goal`, each along its factor."""

    points: Indices
    factors: Points
    goal: Floats
    stiffness: Floats


def relax(
    rings: Rings, wanted: Floats, spacing: float, farthest: float, blunt: Booleans | None = None
) -> Relaxed:
    """Return the points moved apart to the `wanted` stroke and gap, given for each point.

    No point moves further than `farthest`. At the `blunt` points, a narrow corner is opened as if
    its sides were parallel.
    """
    drawn, lengths = rings.points, np.abs(rings.sides)
    ties = np.maximum((lengths + lengths[rings.previous]) / (2 * spacing), 0.3)
    shape = _shape_springs(rings, spacing)
    moves = np.zeros_like(drawn)
    # What each contact asks for beyond its width, to make up for the pull of the other springs.
    extra = np.zeros(wanted.size)
    parallel = np.zeros(wanted.size, dtype=bool) if blunt is None else np.repeat(blunt, 2)
    rounds = min(max(_MOST_WORK // len(drawn), 2), len(_ROUNDS))
    for done in range(rounds + 1):
        near = contacts(rings._replace(points=drawn + moves), wanted, parallel)
        reached = np.full(wanted.size, np.inf)
        np.minimum.at(reached, near.slot, near.width / near.wanted / near.enough)
        if done == rounds or reached.min() >= 1:
            break
        lacking = (1 - np.minimum(_ENOUGH * reached, 2)) * wanted.ravel()
        gain, steps = _ROUNDS[done]
        extra = np.clip(extra + gain * lacking, 0, 0.6 * wanted.ravel())
        pushes = _contact_springs(rings, near, moves, extra)
        springs = _Springs._make(map(np.concatenate, zip(shape, pushes, strict=True)))
        moves = _without_crossings(
            rings, moves, _descend(moves, springs, 3 * len(drawn), ties, farthest, steps)
        )
    return Relaxed(drawn + moves, reached.reshape(-1, 2))


def contacts(rings: Rings, wanted: Floats, parallel: Booleans) -> Contacts:
    """Return the places where sides face each other across less than about the wanted width.

    `parallel` is updated with the slots whose sides have faced each other squarely.
    """
    point, side, share, across, path, perimeter = pairs_within(
        rings, _CONTACT_RANGE * wanted.max(axis=1)
    )
    sides = rings.sides
    inward = 1j * sides / np.maximum(np.abs(sides), 1e-300)
    corner = inward + inward[rings.previous]
    width = np.abs(across)
    direction = across / np.maximum(width, 1e-300)
    # Whether each of the two places sees the other across ink or across a gap. They must agree.
    behind = (direction * np.where(share > 0, inward[side], corner[side]).conj()).real
    ahead = (direction * corner[point].conj()).real
    slot = 2 * point + (behind > 0)
    full = wanted.ravel()[slot]
    # A small loop is to be at least as wide as a circle of the wanted width.
    around = np.sin(np.pi * np.minimum(path / perimeter, 0.5)) / 0.88
    around *= np.clip(8 - perimeter / full, 0, 1)
    turned = direction * np.where(behind > 0, -1, 1)
    first, second = turned * inward[rings.previous[point]].conj(), turned * inward[point].conj()
    square = (np.maximum(first.real, second.real) > _PARALLEL) | (first.imag * second.imag < 0)
    parallel[slot[square & (ahead * behind < 0) & (width < full)]] = True
    taper = np.where(parallel[slot], _TAPER, _CORNER_TAPER)
    goal = np.minimum(np.maximum(path / taper, full * around), full)
    tapered = np.where(parallel[slot], _ENOUGH_AT_TIP, _ENOUGH_IN_CORNER)
    enough = np.where(goal < full, tapered, _ENOUGH)
    kept = np.flatnonzero((ahead * behind < 0) & (width < _CONTACT_RANGE * goal))
    return Contacts._make(
        each[kept] for each in (slot, side, share, direction, width, goal, enough)
    )


def _without_crossings(rings: Rings, before: Points, after: Points) -> Points:
    """Return the moves, held back toward the earlier ones where the outline would cross itself."""
    earlier, already = rings._replace(points=rings.points + before), None
    for attempt in range(8):
        moved = rings._replace(points=rings.points + after)
        if len(crossed := crossing_sides(moved)):
            already = crossing_sides(earlier) if already is None else already
            crossed = crossed[~np.isin(crossed, already, kind="table")]
        # A small loop can turn inside out in one step, with no crossing left to show for it.
        collapsed = moved.areas * earlier.areas < _LEAST_AREA * earlier.areas**2
        crossed = np.concatenate([crossed, np.flatnonzero(collapsed[rings.owner])])
        if not len(crossed):
            return after
        held = np.zeros(len(after))
        held[crossed] = held[rings.following[crossed]] = 0.5 if attempt < 4 else 1.0
        held = np.maximum(held, np.maximum(held[rings.previous], held[rings.following]) / 2)
        after = after + held * (before - after)
    return before


def _shape_springs(rings: Rings, spacing: float) -> _Springs:
    """Return the springs against bending, turning and stretching, and then against compression."""
    sides = rings.sides
    lengths = np.maximum(np.abs(sides), 1e-300)
    ends = np.column_stack([np.arange(len(sides)), rings.following, rings.following])
    along = (sides / lengths)[:, None] * [-1, 1, 0]
    stiffer = spacing / np.maximum(lengths, spacing / 3)
    none = np.zeros(len(sides))
    # A bend is the difference between the turns of two sides in a row.
    turns = 1j * along[:, 1] * stiffer
    earlier = turns[rings.previous]
    bends = (
        np.column_stack([-turns - earlier, turns, earlier])
        / (stiffer + stiffer[rings.previous])[:, None]
        * 2
    )
    smooth = (along[:, 1] * along[rings.previous, 1].conj()).real > _SMOOTH
    corners = np.column_stack([ends[:, :2], rings.previous])
    return _Springs(
        np.vstack([corners, ends, ends, ends]),
        np.vstack([bends, 1j * along, along, along]),
        np.concatenate([none, none, none, (_SHORTEST - 1) * lengths]),
        np.concatenate(
            [_BENDING * smooth, _TURNING * stiffer, _STRETCHING + none, _COMPRESSION * stiffer]
        ),
    )


def _contact_springs(rings: Rings, near: Contacts, moves: Points, extra: Floats) -> _Springs:
    """Return the springs that push facing sides apart."""
    points = np.column_stack([near.slot // 2, near.side, rings.following[near.side]])
    shares = np.column_stack([-np.ones(len(points)), 1 - near.share, near.share])
    factors = near.direction[:, None] * shares
    so_far = (moves[points] * factors.conj()).real.sum(axis=1)
    goal = so_far + near.wanted + extra[near.slot] - near.width
    return _Springs(points, factors, goal, np.full(len(points), _REPULSION))


def _descend(
    moves: Points, springs: _Springs, two_way: int, ties: Floats, farthest: float, steps: int
) -> Points:
    """Return the moves after some steps of accelerated gradient descent.

    The springs after the first `two_way` only push.
    """
    # As one real vector of x and y in turn, which `bincount` can add into.
    points, factors = np.ascontiguousarray(springs.points.T), springs.factors.T
    index = np.concatenate([2 * points, 2 * points + 1])
    weights = np.ascontiguousarray(np.concatenate([factors.real, factors.imag]))
    flat, size = index.ravel(), 2 * len(moves)
    # Steps are stable up to 4/3 of the inverse of this bound on each point's stiffness.
    sizes = np.abs(factors)
    loads = sizes * (sizes.sum(axis=0) * springs.stiffness)
    step = (1.3 / (ties + np.bincount(points.ravel(), loads.ravel(), len(moves)))).repeat(2)
    forces = weights * springs.stiffness * step[index]
    kept = 1 - ties.repeat(2) * step
    least_pull = np.where(np.arange(len(springs.goal)) < two_way, -np.inf, 0.0)
    here = ahead = moves.view(float)
    for done in range(steps):
        lacking = np.maximum(
            springs.goal - np.einsum("ij,ij->j", ahead[index], weights), least_pull
        )
        moved = kept * ahead + np.bincount(flat, (forces * lacking).ravel(), size)
        moves = moved.view(complex)
        if (distances := np.abs(moves)).max() > farthest:
            moves *= farthest / np.maximum(distances, farthest)
        # Contacts only push, so speed that is gathered early would carry a stroke too far.
        here, ahead = moved, moved + min(max(done - 2, 0) / (done + 1), _MOMENTUM) * (moved - here)
    return moves


def relax_within_limits(rings: Rings, wanted: Floats, spacing: float) -> tuple[Points, bool]:
    """Return the relaxed points, and whether they aim at the `wanted` widths everywhere.

    The aim is lowered where lines are dense or the drawing would be distorted. Such a drawing is
    reported as too fine anyway, so its likeness comes first.
    """
    most, lengths = wanted.max(), np.abs(rings.sides)
    lengths = (lengths + lengths[rings.previous]) / 2
    around = Neighbours.of(rings.points, _NEIGHBOURHOOD * most)
    # How far apart the outlines round each point would be if they were evenly spread.
    mean_spacing = np.pi * (_NEIGHBOURHOOD * most) ** 2 / 2 / around.sum(lengths) / wanted.mean()
    diameters = np.bincount(rings.owner, lengths)[rings.owner] / np.pi
    in_full, is_very_dense = bool(mean_spacing.min() >= _DENSE), mean_spacing.min() < _VERY_DENSE
    eased = np.minimum(_EASING * mean_spacing, _MOST_DOT_GROWTH * diameters / most)
    most_share = _VERY_DENSE if is_very_dense else min(_MOST_UNEVEN * median(eased.tolist()), 1)
    eased = np.minimum(eased, most_share)
    shares = np.ones(len(mean_spacing)) if in_full else eased
    for attempts_left in reversed(range(1 if is_very_dense else _ATTEMPTS)):
        farthest = (_FARTHEST if in_full else _FARTHEST_EASED * shares.max()) * most
        found = relax(rings, np.outer(shares, wanted), spacing, farthest)
        if not attempts_left:
            break
        stuck = found.reached.min(axis=1) < _STUCK
        drift = _drift(rings, found.points, lengths, most)
        limit = _MOST_DRIFT if in_full else _MOST_DRIFT_EASED
        distorted = drift > limit or (
            drift > _MOST_DRIFT_EASED and _opens_an_inline(rings, found.points)
        )
        if not (distorted or stuck.any()):
            break
        near = 1.0 if distorted else np.minimum(2 * around.sum(1.0 * stuck), 1)
        shares, in_full = np.minimum(shares * (1 - (1 - _EASING) * near), eased), False
    return found.points, in_full


def _drift(rings: Rings, points: Points, lengths: Floats, width: float) -> float:
    """Return how far strokes have moved on average. The two sides of a thickened one cancel out."""
    moves = (points - rings.points) * lengths
    if (bound := np.abs(moves).sum() / lengths.sum()) < _MOST_DRIFT_EASED:
        return float(bound)
    around = Neighbours.of(rings.points, width)
    drift = np.hypot(around.sum(moves.real), around.sum(moves.imag)) / around.sum(lengths)
    return float(drift @ lengths / lengths.sum())


def _opens_an_inline(rings: Rings, points: Points) -> bool:
    """Return whether a hairline inside a stem has opened into a counter, pushing the stem apart."""
    before, after = rings.areas, rings._replace(points=points).areas
    opened = (before < 0) & (after < np.minimum(2 * before, before - _NEW_COUNTER))
    return bool(0 < (before - after)[opened].sum() < 2 * (after - before)[before > 0].sum())
