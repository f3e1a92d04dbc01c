"""The room inside a die: everything that is a wall away from its surface and its marks."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dicegen.cad.blueprint import CHORD_TOLERANCE, Part
from dicegen.cad.body_mesh import body_mesh
from dicegen.shapes.arrays import Floats, cross, ring, spiral, unit
from dicegen.shapes.forms import Ball, Disc, Planes, Polyhedron

# In mm. A printer would close a narrower groove.
_LEAST_GROOVE = 0.6


class _Margin(NamedTuple):
    """The strip of a flat that is a wall from its marks: from `start` on, `toward` an edge."""

    edge: int
    flat: int
    toward: Floats
    start: float
    width: float


class Interior:
    """In the body's coordinates. The room is a convex core and the grooves along its edges."""

    def __init__(self, part: Part, wall: float) -> None:
        assert part.body is not None
        # With room for the chords of a mesh, so that the wall holds in every format.
        self._form, self.wall = part.body.form, wall + CHORD_TOLERANCE
        self._pockets, self._sky = part.pockets_by_flat(), part.placement[2, :3]
        a, b, c = body_mesh(part.body).corners.transpose(1, 0, 2)
        doubled = cross(b - a, c - a)
        sound = np.linalg.norm(doubled, axis=1) > 1e-9
        normals = unit(doubled[sound])
        self._surface = Planes(normals, (normals * a[sound]).sum(axis=1))
        depths = np.zeros(len(self._form.offsets))
        for flat, pockets in self._pockets.items():
            depths[flat] = max(pocket.depth for pocket in pockets)
        self._floors = Planes(self._form.normals, self._form.offsets - depths)

    def spare(self, points: Floats) -> float:
        """The thickness beyond one wall, from the points' hull to the surface or a pocket."""
        return min(_distance(points, self._surface), _distance(points, self._floors)) - self.wall

    @cached_property
    def core(self) -> Polyhedron | None:
        """None if the die is too thin to have one."""
        form, start = self._form, self._floors
        if isinstance(form, Ball):
            start = Planes(spiral(60), np.full(60, start.offsets.min()))
        elif isinstance(form, Disc):
            around = np.column_stack([ring(24), np.zeros(24)])
            offsets = np.concatenate([start.offsets, np.full(24, form.radius)])
            start = Planes(np.vstack([start.normals, around]), offsets)
        return _shrunk(start, np.ones(len(start.offsets)), self.wall, self.spare)

    @cached_property
    def grooves(self) -> list[Polyhedron]:
        """Where a face's marks stay clear of an edge, the room reaches out beside them."""
        form, core = self._form, self.core
        if not isinstance(form, Polyhedron) or core is None or len(core.faces) < len(form.faces):
            return []
        margins = self._printable(list(self._margins(core)))
        found = []
        for edge in sorted({margin.edge for margin in margins}):
            beside = [margin for margin in margins if margin.edge == edge]
            flats = [margin.flat for margin in beside]
            offsets = np.concatenate([core.offsets, [-margin.start for margin in beside]])
            moving = np.zeros(len(offsets))
            offsets[flats], moving[flats] = form.offsets[flats], 1
            normals = np.vstack([core.normals, *(-margin.toward for margin in beside)])
            groove = _shrunk(Planes(normals, offsets), moving, self.wall, self._spare_to_surface)
            if groove and _distance(groove.vertices, core) < -_LEAST_GROOVE / 2:
                found.append(groove)
        return found

    def _margins(self, core: Polyhedron) -> Iterator[_Margin]:
        for edge, (corner, _, left, right) in enumerate(core.edges.tolist()):
            for flat, other in ((left, right), (right, left)):
                own, beyond = core.normals[[flat, other]]
                toward = unit(beyond - (own @ beyond) * own)
                start = self._marks_reach(flat, toward) + self.wall
                width = float(core.vertices[corner] @ toward) - start
                if flat in self._pockets and width >= _LEAST_GROOVE:
                    yield _Margin(edge, flat, toward, start, width)

    def _printable(self, margins: list[_Margin]) -> list[_Margin]:
        """What is left under a mark must not begin in the air.

        So a sloping ceiling gets no grooves, and a level one only those along its bridge.
        """
        rises = self._form.normals @ self._sky
        level = [margin for margin in margins if rises[margin.flat] > 0.999]
        widest = max(level, key=lambda margin: round(margin.width, 6), default=None)
        bridged = [m for m in level if widest and abs(m.toward @ widest.toward) > 0.999]
        return [margin for margin in margins if rises[margin.flat] < 1e-6] + bridged

    def _spare_to_surface(self, points: Floats) -> float:
        return _distance(points, self._surface) - self.wall

    def _marks_reach(self, flat: int, direction: Floats) -> float:
        outlines = (p.outline.polygons(CHORD_TOLERANCE)[0] for p in self._pockets.get(flat, ()))
        along = self._form.frames[flat, :2] @ direction
        return max([0.0, *(float((outline @ along).max()) for outline in outlines)])


def enclosed(normals: Floats, offsets: Floats) -> Polyhedron | None:
    """None if the planes leave nothing."""
    solid = Polyhedron.from_planes(normals, offsets)
    return solid if len(solid.faces) >= 4 else None


def _distance(points: Floats, planes: Planes) -> float:
    return float((planes.offsets - (points @ planes.normals.T).max(axis=0)).min())


def _shrunk(
    start: Planes, moving: Floats, inset: float, spare: Callable[[Floats], float]
) -> Polyhedron | None:
    """Move the planes inward, and on until the corners are a wall from the rounded edges too."""
    while solid := enclosed(start.normals, start.offsets - inset * moving):
        if (lacking := -spare(solid.vertices)) < 1e-9:
            return solid
        inset += max(lacking / 2, 0.01)
    return None
