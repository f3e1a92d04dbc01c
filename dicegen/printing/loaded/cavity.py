"""The hollow inside a loaded die, and the pocket for a steel ball or nut."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np

from dicegen.cad.blueprint import CHORD_TOLERANCE, Part, Primitive, Revolved
from dicegen.cad.mesh_booleans import primitive_manifold, with_additions
from dicegen.cad.mesh_kernel import body_mesh
from dicegen.model.options.physics import NUTS
from dicegen.native.manifold import Manifold, OpType
from dicegen.printing.point_mass import PLASTIC, STEEL, PointMass
from dicegen.solids.forms import Ball, Disc, Planes, Polyhedron
from dicegen.solids.vectors import (
    Floats,
    circle_points,
    cross,
    fibonacci_sphere,
    normal_frames,
    unit,
)

# In mm. A printer would close a narrower groove.
_LEAST_GROOVE = 0.6

# In mm. A printer would close a thinner hollow.
_THINNEST = 0.8

# In mm. A pocket's floor and roof lie on the boundaries of layers this thick.
LAYER = 0.2
_SIDE_PLAY, _HEADROOM = 0.3, 0.2
_BALLS = (3, 4, 5, 6, 8, 10, 12, 15, 20, 25)
# The hole in a nut, midway up its thread, as a share of the nominal diameter.
_BORE = 0.9


class _Margin(NamedTuple):
    """The strip of a flat that is a wall from its marks: from `start` on, `toward` an edge."""

    edge: int
    flat: int
    toward: Floats
    start: float
    width: float


class Interior:
    """The room inside a die that is at least a wall from its surface and from its marks.

    It is a convex core and the grooves along its edges, in the body's coordinates.
    """

    def __init__(self, part: Part, wall: float) -> None:
        assert part.body is not None
        # With room for the chords of a mesh, so that the wall holds in every format.
        self._form, self.wall = part.body.form, wall + CHORD_TOLERANCE
        self._pockets, self._print_up = part.pockets_by_flat(), part.placement[2, :3]
        a, b, c = body_mesh(part.body).corners.transpose(1, 0, 2)
        doubled = cross(b - a, c - a)
        sound = np.linalg.norm(doubled, axis=1) > 1e-9
        normals = unit(doubled[sound])
        self._surface = Planes(normals, (normals * a[sound]).sum(axis=1))
        depths = np.zeros(len(self._form.offsets))
        for flat, pockets in self._pockets.items():
            depths[flat] = max(pocket.depth for pocket in pockets)
        self._floors = Planes(self._form.normals, self._form.offsets - depths)

    def spare_thickness(self, points: Floats) -> float:
        """Return the points' distance from the surface and the marks, less a wall's thickness."""
        return min(_distance(points, self._surface), _distance(points, self._floors)) - self.wall

    @cached_property
    def core(self) -> Polyhedron | None:
        """The convex room under all the marks, or None if the die is too thin to have one."""
        form, start = self._form, self._floors
        if isinstance(form, Ball):
            start = Planes(fibonacci_sphere(60), np.full(60, start.offsets.min()))
        elif isinstance(form, Disc):
            around = np.column_stack([circle_points(24), np.zeros(24)])
            offsets = np.concatenate([start.offsets, np.full(24, form.radius)])
            start = Planes(np.vstack([start.normals, around]), offsets)
        return _inset_solid(start, np.ones(len(start.offsets)), self.wall, self.spare_thickness)

    @cached_property
    def grooves(self) -> list[Polyhedron]:
        """The further convex spaces along the edges, where the marks leave room for them."""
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
            groove = _inset_solid(
                Planes(normals, offsets), moving, self.wall, self._spare_to_surface
            )
            if groove and _distance(groove.vertices, core) < -_LEAST_GROOVE / 2:
                found.append(groove)
        return found

    def _margins(self, core: Polyhedron) -> Iterator[_Margin]:
        """Yield each strip between a flat's marks and an edge that is wide enough for a groove."""
        for edge, (corner, _, left, right) in enumerate(core.edges.tolist()):
            for flat, other in ((left, right), (right, left)):
                own, beyond = core.normals[[flat, other]]
                toward = unit(beyond - (own @ beyond) * own)
                start = self._marks_reach(flat, toward) + self.wall
                width = float(core.vertices[corner] @ toward) - start
                if flat in self._pockets and width >= _LEAST_GROOVE:
                    yield _Margin(edge, flat, toward, start, width)

    def _printable(self, margins: list[_Margin]) -> list[_Margin]:
        """Return the margins whose grooves leave no plastic under a mark to begin in the air.

        So a sloping ceiling gets no grooves, and a level one only those along its bridge.
        """
        rises = self._form.normals @ self._print_up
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


def _enclosed_solid(normals: Floats, offsets: Floats) -> Polyhedron | None:
    """Return the solid that the planes enclose, or None if they leave nothing."""
    solid = Polyhedron.from_planes(normals, offsets)
    return solid if len(solid.faces) >= 4 else None


def _distance(points: Floats, planes: Planes) -> float:
    """Return how far inside the planes the outermost point is."""
    return float((planes.offsets - (points @ planes.normals.T).max(axis=0)).min())


def _inset_solid(
    start: Planes, moving: Floats, inset: float, spare: Callable[[Floats], float]
) -> Polyhedron | None:
    """Return the solid with its `moving` planes inset, until its corners have a full wall."""
    while solid := _enclosed_solid(start.normals, start.offsets - inset * moving):
        if (lacking := -spare(solid.vertices)) < 1e-9:
            return solid
        inset += max(lacking / 2, 0.01)
    return None


def removed_mass(voids: Sequence[Primitive]) -> PointMass:
    """Return the plastic that the voids take away, as a negative mass."""
    if not voids:
        return PointMass(0.0, np.zeros(3))
    return PointMass.of(with_additions(None, Part(None, added=tuple(voids))), -PLASTIC)


def cavity_pieces(
    room: Interior, solid: PointMass, up: Floats, strength: float = 1.0, lowest: float = -np.inf
) -> list[Polyhedron]:
    """Return the convex pieces, if any, of one hollow on the side `up`, above `lowest`.

    It lowers the centre of mass of `solid` by `strength` times the most that it could.
    """
    if room.core is None or not strength:
        return []
    core, grooves = room.core, room.grooves

    def above(floor: float) -> list[Polyhedron]:
        pieces = [_part_above(piece, up, floor) for piece in (core, *grooves)]
        return _without_tunnels([piece for piece in pieces if piece]) if pieces[0] else []

    def height(voids: Sequence[Polyhedron]) -> float:
        return float((solid + removed_mass(voids)).centre @ up)

    # Taking away what lies above the centre of mass lowers it, and taking any more raises it.
    floor = max(lowest, 0.0)
    for _ in range(2):
        floor = max(lowest, round(height(above(floor)), 1))
    strongest = above(floor)
    if strength == 1 or not strongest:
        return strongest
    goal = height([]) + strength * (height(strongest) - height([]))
    main, heights = strongest[0], strongest[0].vertices @ up
    if height([main]) > goal:
        return above(_bisect(lambda cut: height(above(cut)) < goal, floor, heights.max()))
    summit = main.vertices[heights > heights.max() - 1e-6].mean(axis=0)
    scale = _bisect(lambda scale: height([_scaled(main, summit, scale)]) > goal, 0, 1)
    return [_scaled(main, summit, scale)] if scale * np.ptp(heights) >= _THINNEST else []


def _without_tunnels(pieces: list[Polyhedron]) -> list[Polyhedron]:
    """Return the first piece, and those others that leave one hollow with no tunnel.

    Round a deep pocket two grooves can meet outside the core, and leave a bar of plastic.
    """

    def is_plain(solids: list[Manifold]) -> bool:
        union = Manifold.batch_boolean(solids, OpType.Add)
        return union.genus() == 0 and len(union.decompose()) == 1

    solids = list(map(primitive_manifold, pieces))
    if is_plain(solids):
        return pieces
    kept = [0]
    for index in range(1, len(pieces)):
        if is_plain([solids[at] for at in (*kept, index)]):
            kept.append(index)
    return [pieces[at] for at in kept]


def _part_above(piece: Planes, up: Floats, floor: float) -> Polyhedron | None:
    """Return the part of a piece above `floor`, or None if that is too thin to print."""
    # A plane that the floor hides must go, or the two could coincide.
    kept = (piece.normals @ up > 1e-9 - 1) | (piece.offsets < -floor)
    normals, offsets = piece.normals[kept], piece.offsets[kept]
    cut = _enclosed_solid(np.vstack([normals, -up]), np.append(offsets, -floor))
    return cut if cut and np.ptp(cut.vertices @ up) >= _THINNEST else None


def _scaled(solid: Polyhedron, about: Floats, factor: float) -> Polyhedron:
    shift = (1 - factor) * about
    offsets = factor * solid.offsets + solid.normals @ shift
    return Polyhedron(solid.normals, offsets, factor * solid.vertices + shift, solid.faces)


def _bisect(holds: Callable[[float], bool], low: float, high: float) -> float:
    """Return the value at which a condition that holds at `low` stops holding."""
    for _ in range(10):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return (low + high) / 2


class Insert(NamedTuple):
    """A steel ball or nut. `width` is a ball's diameter, or a nut's across its flats."""

    name: str
    width: float
    height: float
    bore: float = 0.0

    @classmethod
    def choices(cls, asked: str) -> list[Insert]:
        """Return the inserts to try: one for `ball:6` or `nut:M5`, and all for `ball` or `nut`."""
        kind, _, size = asked.partition(":")
        if kind == "ball":
            return [cls(f"ball:{d:g}", d, d) for d in ([float(size)] if size else _BALLS)]
        return [cls(f"nut:{m}", *NUTS[m], _BORE * float(m[1:])) for m in ([size] if size else NUTS)]

    @property
    def in_words(self) -> str:
        """Its description for the user, such as "a 6 mm steel ball"."""
        if not self.bore:
            return f"a {self.width:g} mm steel ball"
        return f"a steel {self.name[4:]} nut ({self.width:g} mm across, {self.height:g} mm thick)"

    @property
    def grams(self) -> float:
        """Its weight."""
        if not self.bore:
            return float(STEEL * np.pi / 6 * self.width**3)
        return float(
            STEEL * (np.sqrt(3) / 2 * self.width**2 - np.pi / 4 * self.bore**2) * self.height
        )

    def pocket(self, up: Floats, floor: float, roof: float) -> tuple[Primitive, Floats]:
        """Return its pocket between two heights, and points whose hull contains that pocket.

        The walls are upright, so that the pocket is open when the print pauses.
        """
        half, axes = (self.width + _SIDE_PLAY) / 2, normal_frames(up)
        if self.bore:
            normals = np.vstack([circle_points(6) @ axes[:2], up, -up])
            prism = Polyhedron.from_planes(normals, [*6 * [half], roof, -floor])
            return prism, prism.vertices
        foot = half * np.tan(np.pi / 8)
        outline = [(foot, floor), (half, floor + half - foot), (half, roof)]
        around = circle_points(32) @ axes[:2] / np.cos(np.pi / 32)
        points = np.vstack([radius * around + height * up for radius, height in outline])
        return Revolved(np.array([(0, floor), *outline, (0, roof)]), np.zeros(3), up), points


class Seat(NamedTuple):
    """An insert in its pocket. Heights are along `up`, from the middle of the die."""

    insert: Insert
    pocket: Primitive
    steel: PointMass
    roof: float


def lowest_seat(insert: Insert, room: Interior, up: Floats, bed: float) -> Seat | None:
    """Return the insert as low as it fits, or None if it does not fit below the centre.

    `bed` is the height of the die's bottom.
    """
    depth = LAYER * ceil((insert.height + _HEADROOM) / LAYER - 1e-6)
    for floor in np.arange(bed + LAYER, -depth / 2, LAYER).tolist():
        pocket, points = insert.pocket(up, floor, floor + depth)
        if room.spare_thickness(points) >= 0:
            steel = PointMass(insert.grams, (floor + insert.height / 2) * up)
            return Seat(insert, pocket, steel, floor + depth)
    return None
