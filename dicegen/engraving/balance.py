"""Depths, and pip sizes if need be, that put the centre of mass at the centre of the die."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from dicegen.cad.blueprint import CHORD_TOLERANCE, Pocket
from dicegen.cad.mesh import Mesh
from dicegen.cad.mesh_kernel import body_mesh, filling_mesh
from dicegen.cad.mesh_measures import volume_and_centre
from dicegen.cad.triangulation import signed_fan
from dicegen.engraving.engrave import Engraving
from dicegen.model.faces import Face, Kind
from dicegen.model.profiles import Profile
from dicegen.outlines.contours import Circle
from dicegen.solids.body import Body
from dicegen.solids.mark_area import greatest_depth, mark_area_limits
from dicegen.solids.solid import Solid, Spot
from dicegen.solids.vectors import Floats

# Beyond these factors a die would look wrong, even where it could be printed.
MOST_DEPTH = 2.5
_PIP_WIDTHS = (0.7, 1.5)

BALANCED_MM = 0.001
# How freely depths and pip areas change in each stage. The last mends what resizing disturbed.
_STAGES = ((1.0, 0.0), (1.0, 0.04), (1.0, 0.0))
_DIFFERENCE_STEP = 0.01
# A step of Newton's method that is smaller than this share of the solution ends the search.
_CONVERGED = 1e-10


class Limits(NamedTuple):
    """Limits on balancing: the `least` and `most` factors on the depths of the marks.

    No mark becomes shallower than `least_mm`, or than the profile allows.
    """

    least: float = 0.0
    most: float = MOST_DEPTH
    resize_pips: bool = True
    least_mm: float = 0.0


@dataclass(frozen=True, eq=False)
class AdjustableMark:
    """One face's pockets, with factors on their `depth` and on the `area` of pips.

    A depth or scale that the face sets itself is kept.
    """

    face: Face
    pockets: tuple[Pocket, ...]
    spots: tuple[Spot, ...]
    body: Body
    size: float
    profile: Profile
    limits: Limits
    may_deepen: bool
    _moments: dict[tuple[float, float], Floats] = field(default_factory=dict)

    @property
    def is_pips(self) -> bool:
        """Whether the face has only pips, and they may be resized."""
        is_free = self.limits.resize_pips and self.face.kind is Kind.PIPS
        return is_free and len(self._circles) == len(self.pockets)

    def adjusted(self, depth: float, area: float) -> tuple[Pocket, ...]:
        """Return the pockets with these factors applied."""

        def resized(pocket: Pocket, circle: Circle) -> Pocket:
            move = np.eye(2) * sqrt(area), circle.centre * (1 - sqrt(area))
            floor = pocket.floor.moved(*move) if pocket.floor else None
            return replace(pocket, outline=pocket.outline.moved(*move), floor=floor)

        pockets = self.pockets if area == 1 else map(resized, self.pockets, self._circles)
        if depth == 1:
            return tuple(pockets)
        return tuple(replace(p, depth=round(float(p.depth * depth), 4)) for p in pockets)

    def moment(self, depth: float, area: float) -> Floats:
        """Return the first moment of what the mark removes, and then its volume."""
        if (depth, area) not in self._moments:
            self._moments[depth, area] = _filling_moment(self.body, self.adjusted(depth, area))
        return self._moments[depth, area]

    def ranges(self, area: float) -> list[tuple[float, float]]:
        """Return the allowed range of the depth factor at this area, and that of the area."""
        if self.face.depth:
            return [(1.0, 1.0), self._areas]
        shallowest = max(self.profile.depth, self.limits.least_mm)
        least = min(1.0, max(self.limits.least, *(shallowest / p.depth for p in self.pockets)))
        most = self.limits.most if self.may_deepen else 1.0
        for pocket in self.adjusted(1, area):
            rim = pocket.outline.polygons(CHORD_TOLERANCE)[0]
            limit = (
                greatest_depth(self.body.form, pocket.flat, rim, self.profile.width)
                - CHORD_TOLERANCE
            )
            if pocket.bowl and isinstance(circle := pocket.outline.outer, Circle):
                limit = min(limit, 0.98 * circle.radius)
            most = min(most, limit / pocket.depth)
        return [(least, max(most, 1.0 if area == 1 else least)), self._areas]

    def narrowest(self, area: float) -> float:
        """Return the least width of the pips, or gap between them, once they are resized."""
        if area == 1:
            return inf
        gaps = [apart - radii * sqrt(area) for apart, radii in self._pairs]
        return min([*gaps, 2 * sqrt(area) * self._least_radius])

    @cached_property
    def _circles(self) -> list[Circle]:
        return [p.outline.outer for p in self.pockets if isinstance(p.outline.outer, Circle)]

    @cached_property
    def _least_radius(self) -> float:
        bottoms = ((pocket.floor or pocket.outline).outer for pocket in self.pockets)
        return min(bottom.radius for bottom in bottoms if isinstance(bottom, Circle))

    @cached_property
    def _pairs(self) -> list[tuple[float, float]]:
        """For every two pips on one flat: the distance of their centres, and their radii's sum."""
        return [
            (float(np.hypot(*(a.centre - b.centre))), a.radius + b.radius)
            for (p, a), (q, b) in combinations(zip(self.pockets, self._circles, strict=True), 2)
            if p.flat == q.flat
        ]

    @cached_property
    def _areas(self) -> tuple[float, float]:
        """The least and the greatest factor by which the area of the pips may change."""
        if not self.is_pips or self.face.scale != 1:
            return 1.0, 1.0
        width, spots = self.profile.width, {spot.flat: spot for spot in self.spots}
        lows, highs = [_PIP_WIDTHS[0], width / 2 / self._least_radius], [_PIP_WIDTHS[1]]
        # Pips keep at least half of their gaps.
        highs += [(apart - max(width, (apart - radii) / 2)) / radii for apart, radii in self._pairs]
        for pocket, circle in zip(self.pockets, self._circles, strict=True):
            limits = mark_area_limits(self.body, self.size, spots[pocket.flat], pocket.depth, width)
            lengths = np.hypot(limits[:, 0], limits[:, 1])
            clear = (limits[:, 2] - limits[:, :2] @ circle.centre)[lengths > 1e-9]
            highs.append(float((clear / lengths[lengths > 1e-9]).min()) / circle.radius)
            if pocket.bowl:
                lows.append((self.face.depth or self.profile.depth) / (0.98 * circle.radius))
        return min(max(lows), 1.0) ** 2, max(min(highs), 1.0) ** 2


class Balanced(NamedTuple):
    """The adjusted engraving, and how far its centre of mass was and is off centre, in mm.

    `is_unbiased` says that any offset which remains favours no result. `changes` is in words.
    """

    engraving: Engraving
    before: float
    after: float
    is_unbiased: bool
    changes: str


def balance(
    engraving: Engraving,
    faces: Sequence[Face],
    solid: Solid,
    profile: Profile,
    limits: Limits,
    no_deeper: Collection[int],
    fixed: Sequence[Pocket],
) -> Balanced:
    """Return the least change that balances the die, or else the one that comes nearest.

    The marks on the flats `no_deeper` can only become shallower, and `fixed` pockets stay as
    they are.
    """
    body, size, marks = engraving.body, engraving.size, {}
    for index, (face, sunk) in enumerate(zip(faces, engraving.pockets, strict=True)):
        if sunk:
            may_deepen = not any(pocket.flat in no_deeper for pocket in sunk)
            spots = solid.landings[index].spots
            marks[index] = AdjustableMark(
                face, sunk, spots, body, size, profile, limits, may_deepen
            )
    volume, centre = volume_and_centre(body_mesh(body))
    bare = volume * np.append(centre, 1) - (_filling_moment(body, fixed) if fixed else 0)
    listed, biasing = list(marks.values()), _biasing_directions(solid)
    before = _offset(bare, listed, np.ones((len(marks), 2)), np.eye(3))
    for directions in (np.eye(3), biasing):
        factors = _factors(bare, listed, directions)
        after = _offset(bare, listed, factors, np.eye(3))
        if after <= BALANCED_MM or np.trace(biasing) > 2.5:
            break

    pockets, narrowest = list(engraving.pockets), engraving.narrowest
    for (index, mark), (depth, area) in zip(marks.items(), factors, strict=True):
        pockets[index] = mark.adjusted(depth, area)
        narrowest = min(narrowest, mark.narrowest(area))
    depths = [max(pocket.depth for pocket in sunk) for sunk in pockets if sunk]
    changes = f"marks {min(depths):.2f} to {max(depths):.2f} mm deep"
    if (factors[:, 1] != 1).any():
        widths = np.sqrt(factors[:, 1])
        changes += f" and pips at {widths.min():.0%} to {widths.max():.0%} of their usual width"
    is_unbiased = _offset(bare, listed, factors, biasing) <= BALANCED_MM
    adjusted = engraving._replace(pockets=tuple(pockets), narrowest=narrowest)
    return Balanced(adjusted, before, after, is_unbiased, changes)


def _filling_moment(body: Body, pockets: Sequence[Pocket]) -> Floats:
    """Return the first moment of what the pockets remove, and then its volume."""
    fillings = [filling_mesh(body.form, pocket, signed_fan) for pocket in pockets]
    volume, centre = volume_and_centre(Mesh.joined(fillings))
    return volume * np.append(centre, 1)


def _biasing_directions(solid: Solid) -> Floats:
    """Return a projection that drops directions that favour no landing, as a prism's axis."""
    ups = np.array([way.up for way in solid.landings])
    _, strengths, directions = np.linalg.svd(ups - ups.mean(axis=0), full_matrices=False)
    return directions[strengths > 1e-6].T @ directions[strengths > 1e-6]


def _factors(bare: Floats, marks: Sequence[AdjustableMark], directions: Floats) -> Floats:
    """Return a row of factors (depth, pip area) for each mark."""
    factors = np.ones((len(marks), 2))
    for freedom in _STAGES if any(mark.is_pips for mark in marks) else _STAGES[:1]:
        if _offset(bare, marks, factors, directions) > BALANCED_MM / 20:
            factors = _solve_by_newton(bare, marks, factors, np.array(freedom), directions)
    return factors


def _moments(marks: Sequence[AdjustableMark], factors: Floats) -> Floats:
    return np.array([mark.moment(*row) for mark, row in zip(marks, factors, strict=True)])


def _offset(
    bare: Floats, marks: Sequence[AdjustableMark], factors: Floats, directions: Floats
) -> float:
    """Return how far off centre the mass is along `directions`, with these factors applied."""
    left = bare - _moments(marks, factors).sum(axis=0)
    return float(np.linalg.norm(left[:3] @ directions) / left[3])


def _solve_by_newton(
    bare: Floats,
    marks: Sequence[AdjustableMark],
    factors: Floats,
    freedom: Floats,
    directions: Floats,
) -> Floats:
    """Return the factors that balance the die, by Newton's method."""
    for _ in range(8):
        ranges = np.array(
            [mark.ranges(area) for mark, area in zip(marks, factors[:, 1], strict=True)]
        )
        factors = np.clip(factors, ranges[..., 0], ranges[..., 1])
        ranges[:, freedom == 0] = factors[:, freedom == 0, None]
        moments, slopes = _moments(marks, factors)[:, :3], np.zeros((len(marks), 2, 3))
        for index, which in zip(*np.nonzero(ranges[..., 1] > ranges[..., 0]), strict=True):
            stepped = factors[index] + _DIFFERENCE_STEP * np.eye(2)[which]
            slopes[index, which] = (
                marks[index].moment(*stepped)[:3] - moments[index]
            ) / _DIFFERENCE_STEP
        slopes = slopes.reshape(-1, 3) @ directions
        if not slopes.any():
            break
        wanted = (bare[:3] - moments.sum(axis=0)) @ directions + (factors.ravel() - 1) @ slopes
        low, high = ranges.reshape(-1, 2).T - 1
        change = _least_change(slopes, wanted, np.tile(freedom, len(marks)), low, high)
        last, factors = factors, 1 + change.reshape(-1, 2)
        if np.abs(factors - last).max() < 1e-3:
            break
    return factors


def _least_change(
    slopes: Floats, wanted: Floats, freedom: Floats, low: Floats, high: Floats
) -> Floats:
    """Return the smallest x within bounds for which `x @ slopes` is nearest to `wanted`.

    It is found from the problem's dual, which has only three unknowns.
    """
    # A little damping keeps the solution from making large changes for a tiny gain.
    damping = 1e-4 * float((slopes * slopes).sum()) / 3

    def change(dual: Floats) -> Floats:
        return np.clip(freedom * (slopes @ dual), low, high)

    def residual(dual: Floats) -> Floats:
        return wanted - change(dual) @ slopes - damping * dual

    dual = np.zeros(3)
    for _ in range(60):
        free = slopes * np.sqrt(freedom * (change(dual) == freedom * (slopes @ dual)))[:, None]
        step = np.linalg.solve(free.T @ free + damping * np.eye(3), residual(dual))
        if np.linalg.norm(step) <= _CONVERGED * np.linalg.norm(dual):
            break
        share = next(
            (s for s in 0.5 ** np.arange(30) if residual(dual + s * step) @ step >= 0), 0.0
        )
        dual = dual + share * step
    return change(dual)
