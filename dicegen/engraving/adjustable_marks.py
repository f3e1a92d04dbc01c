"""How far one result's mark may be deepened, or its pips resized, and what it then weighs."""

from dataclasses import replace
from functools import cached_property
from itertools import combinations
from math import inf, sqrt

import numpy as np

from dicegen.cad.blueprint import CHORD_TOLERANCE, Pocket
from dicegen.cad.mesh_kernel import filling_mesh
from dicegen.core.faces import Face, Kind
from dicegen.core.profiles import Profile
from dicegen.core.record import record
from dicegen.marks.outline import Circle
from dicegen.shapes.arrays import Floats, cross
from dicegen.shapes.body import Body
from dicegen.shapes.room import deepest, room_limits
from dicegen.shapes.solid import Spot

# Beyond these factors a die would look wrong, even where it could be printed.
MOST_DEPTH = 2.5
_PIP_WIDTHS = (0.7, 1.5)


@record
class AdjustableMark:
    """`depth` and `area` are factors. A depth or scale that the face sets itself is kept."""

    face: Face
    pockets: tuple[Pocket, ...]
    spots: tuple[Spot, ...]
    body: Body
    size: float
    profile: Profile
    most_depth: float

    @property
    def is_pips(self) -> bool:
        return self.face.kind is Kind.PIPS and len(self._circles) == len(self.pockets)

    def adjusted(self, depth: float, area: float) -> tuple[Pocket, ...]:
        def resized(pocket: Pocket, circle: Circle) -> Pocket:
            move = np.eye(2) * sqrt(area), circle.centre * (1 - sqrt(area))
            floor = pocket.floor.moved(*move) if pocket.floor else None
            return replace(pocket, outline=pocket.outline.moved(*move), floor=floor)

        pockets = self.pockets if area == 1 else map(resized, self.pockets, self._circles)
        if depth == 1:
            return tuple(pockets)
        return tuple(replace(p, depth=round(float(p.depth * depth), 4)) for p in pockets)

    def moment(self, depth: float, area: float) -> Floats:
        """The first moment of what the mesh loses to the mark, and then its volume."""
        meshes = (filling_mesh(self.body.form, pocket) for pocket in self.adjusted(depth, area))
        corners = np.vstack([mesh.corners for mesh in meshes])
        volumes = (corners[:, 0] * cross(corners[:, 1], corners[:, 2])).sum(axis=1) / 6
        return np.array([*volumes @ corners.sum(axis=1) / 4, volumes.sum()])

    def ranges(self, area: float) -> list[tuple[float, float]]:
        """The least and greatest depth with the pips at this area, and the same for their area."""
        if self.face.depth:
            return [(1.0, 1.0), self._areas]
        least = min(1.0, max(self.profile.depth / pocket.depth for pocket in self.pockets))
        most = self.most_depth
        for pocket in self.adjusted(1, area):
            rim = pocket.outline.polygons(CHORD_TOLERANCE)[0]
            limit = deepest(self.body.form, pocket.flat, rim, self.profile.width) - CHORD_TOLERANCE
            if pocket.bowl and isinstance(circle := pocket.outline.outer, Circle):
                limit = min(limit, 0.98 * circle.radius)
            most = min(most, limit / pocket.depth)
        return [(least, max(most, 1.0 if area == 1 else least)), self._areas]

    def narrowest(self, area: float) -> float:
        """The least width of the pips, or gap between them, once they are resized."""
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
        if not self.is_pips or self.face.scale != 1:
            return 1.0, 1.0
        width, spots = self.profile.width, {spot.flat: spot for spot in self.spots}
        lows, highs = [_PIP_WIDTHS[0], width / 2 / self._least_radius], [_PIP_WIDTHS[1]]
        # Pips keep at least half of their gaps.
        highs += [(apart - max(width, (apart - radii) / 2)) / radii for apart, radii in self._pairs]
        for pocket, circle in zip(self.pockets, self._circles, strict=True):
            limits = room_limits(self.body, self.size, spots[pocket.flat], pocket.depth, width)
            lengths = np.hypot(limits[:, 0], limits[:, 1])
            clear = (limits[:, 2] - limits[:, :2] @ circle.centre)[lengths > 1e-9]
            highs.append(float((clear / lengths[lengths > 1e-9]).min()) / circle.radius)
            if pocket.bowl:
                lows.append((self.face.depth or self.profile.depth) / (0.98 * circle.radius))
        return min(max(lows), 1.0) ** 2, max(min(highs), 1.0) ** 2
