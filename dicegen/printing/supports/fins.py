"""Break-away fins and pins that hold a die on its sharpest corner, for resin printing.

A support is a wall or a post that rises from the raft to a knee, and a thinner head from there to
the die. Heads rise at 45 degrees or more, so no support has an island of its own.

Fins hold the lower edges. On a face that looks down, the middle of a 0 hangs lower than anything
that joins it, and would start in mid-air: each such tip gets a pin, which stays out of the mark.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dicegen.cad.blueprint import Hull, Part
from dicegen.cad.hulls import half_space_intersection, pad_hull
from dicegen.cad.mesh import Mesh
from dicegen.cad.mesh_booleans import primitive_manifold, whole_mesh
from dicegen.cad.mesh_kernel import body_mesh, engraved_mesh
from dicegen.cad.mesh_measures import connected_components, measure_mesh
from dicegen.model.errors import CannotBeMet, quoted
from dicegen.model.findings import Fix
from dicegen.printing.islands import island_tips
from dicegen.printing.supports.edges import (
    Ridge,
    check_marks_are_clear,
    distance_to_edges,
    edge_ridges,
    mark_corners,
    sharpest_direction,
)
from dicegen.solids.forms import Form
from dicegen.solids.vectors import (
    Floats,
    circle_points,
    cross,
    normal_frames,
    rigid_transform,
    transform_points,
    unit,
)

RAFT_THICKNESS = 1.0
# A pin only has to meet the face. This is less than a mesh's chords already cut away.
PIN_DEPTH = 0.005
# In mm: the length of a support's head.
_REACH = 1.6
_UP = np.array([0.0, 0.0, 1.0])
_SQUARE = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])

# In mm: the usual radius of a pin's tip, and the least.
_RADIUS, _LEAST_RADIUS = 0.2, 0.04
# In mm: how far a pin enters a corner, where it harms no mark.
_CORNER_DEPTH = 0.1

# In mm: the height of the die above the plate.
LIFT = 5.0
# In mm: the thickness of a fin's tip, and how far it enters the edge.
_TIP_WIDTH, _TIP_DEPTH = 0.4, 0.3
_POST_RADIUS = 0.3
_APART, _SHORTEST_FIN = 0.8, 0.8
_MOST_AT_CORNER, _MOST_TRIES = 6, 8
_DOWN = np.array([0.0, 0.0, -1.0])


def knee_offset(outward: Floats) -> Floats:
    """Return the vector from where a support meets the die to its knee, where it bends down."""
    return _REACH * unit(outward - _UP)


def fin_hulls(
    start: Floats, end: Floats, outward: Floats, width: float, depth: float
) -> list[Floats]:
    """Return the corners of the two convex pieces of a fin whose tip is `depth` in an edge."""
    ends, along = np.array([start, end]), unit(end - start)
    across = cross(along, outward)
    level = unit(across * [1, 1, 0])
    axes = np.array([level, cross(_UP, level)])
    knees = ends + knee_offset(outward)
    tip = [ends - depth * outward + side * width / 2 * across for side in (1, -1)]
    neck = _around(knees - 0.15 * _UP, 0.33 * _SQUARE @ axes)
    top, base = _around(knees, 0.4 * _SQUARE @ axes), _around(_feet(knees), 0.6 * _SQUARE @ axes)
    return [np.vstack([*tip, neck]), np.vstack([top, base])]


def pin_hulls(contact: Floats, outward: Floats, radius: float, depth: float) -> list[Floats]:
    """Return the corners of the two convex pieces of a pin whose tip covers `contact`."""
    hexagon = np.column_stack([circle_points(6, 0.2), np.zeros(6)])
    bend = (contact + knee_offset(outward))[None]
    diamond = circle_points(4) @ normal_frames(outward)[:2]
    tip = contact - depth * outward + radius * diamond
    neck = _around(bend - 0.45 * _UP, (radius + 0.15) * diamond)
    top = _around(bend, (radius + 0.25) * hexagon)
    base = _around(_feet(bend), (radius + 0.5) * hexagon)
    return [np.vstack([tip, neck]), np.vstack([top, base])]


def raft_corners(pieces: list[Floats]) -> Floats:
    """Return the corners of a slab under all supports. Its edge is undercut for a scraper."""
    points = np.vstack(pieces)[:, :2]
    directions = circle_points(12)
    reaches = (directions @ points.T).max(axis=1) + 1.5
    slope = np.column_stack([directions, np.full(12, -0.7)])
    limits = np.concatenate([reaches, [0, RAFT_THICKNESS]])
    middle = np.array([*points.mean(axis=0), RAFT_THICKNESS / 2])
    return half_space_intersection(np.vstack([slope, -_UP, _UP]), limits, middle).vertices


def _around(centres: Floats, outline: Floats) -> Floats:
    """Return the points of an outline, repeated round each centre."""
    return (centres[:, None] + outline).reshape(-1, 3)


def _feet(points: Floats) -> Floats:
    """Return the points in the raft that are straight below these."""
    return points * [1, 1, 0] + RAFT_THICKNESS / 2 * _UP


@dataclass
class _Pin:
    """A pin that meets a `flat`, or else a corner of a bumper or of a curved side."""

    tip: Floats
    outward: Floats
    flat: int | None
    radius: float = _RADIUS

    @property
    def contact(self) -> Floats:
        """Where it meets the die: uphill of the tip, so that little of it is over the mark."""
        if self.flat is None:
            return self.tip
        uphill = unit(_UP - self.outward[2] * self.outward + 1e-9 * normal_frames(self.outward)[1])
        return self.tip + self.radius / 2 * uphill


class Pins:
    """The pins of one placed die."""

    def __init__(self, form: Form, placement: Floats) -> None:
        self._normals = form.normals @ placement[:3, :3].T
        self._offsets = form.offsets + self._normals @ placement[:3, 3]
        self._pins: list[_Pin] = []

    def __len__(self) -> int:
        return len(self._pins)

    @property
    def covered_area(self) -> float:
        """An upper bound on the area of the marks' walls that the pins cover, in mm2."""
        return sum(12 * pin.radius * PIN_DEPTH for pin in self._pins)

    def add_pins(self, tips: Floats) -> None:
        """Add a pin for each tip. The lowest go first, as one pin may cover the next tip."""
        contacts: list[Floats] = []
        for tip in tips[np.argsort(tips[:, 2], kind="stable")]:
            if contacts and np.linalg.norm(tip - contacts, axis=1).min() < 0.65 * _RADIUS:
                continue
            heights = self._normals @ tip - self._offsets
            flat = int(heights.argmax())
            outward = self._normals[flat]
            if abs(heights[flat]) < 1e-4:
                self._pins.append(_Pin(tip - heights[flat] * outward, outward, flat))
            else:
                self._pins.append(_Pin(tip, outward, None))
            contacts.append(self._pins[-1].contact)

    def unseal_mark(self, bubble: Floats) -> bool:
        """Thin any pins that have sealed a small mark, and return whether there were any."""
        if (self._offsets - bubble @ self._normals.T).min(axis=1).max() < 0.25:
            return False
        near = [
            pin
            for pin in self._pins
            if np.linalg.norm(bubble - pin.contact, axis=1).min() < 1.5 * pin.radius
        ]
        for pin in near:
            pin.radius = max(0.55 * pin.radius, _LEAST_RADIUS)
        return bool(near)

    def nudge(self) -> None:
        """Change every pin a little, to part surfaces that touch along a line by chance."""
        for pin in self._pins:
            pin.radius *= 1.013

    def pieces(self) -> Iterator[Hull]:
        """Yield the head and the post of each pin."""
        for pin in self._pins:
            depth = _CORNER_DEPTH if pin.flat is None else PIN_DEPTH
            head, post = pin_hulls(pin.contact, pin.outward, pin.radius, depth)
            yield from (Hull(head), Hull(post))


class SupportedDie(NamedTuple):
    """A die on its supports. `genus` counts the loops that they close through the raft."""

    part: Part
    genus: int
    fins: int
    pins: int


def add_fins(name: str, part: Part, bumper_height: float) -> SupportedDie:
    """Return the part on its sharpest corner, with fins, pins and a raft under it.

    `bumper_height` is 0 if it has no bumpers.
    """
    assert part.body is not None
    body = part.body
    placement, lowest = _corner_placement(part, bumper_height)
    rims = (
        distance_to_edges(body.form, flat, rim) for flat, (rim, _) in mark_corners(part).items()
    )
    width = min(_TIP_WIDTH, 1.4 * min(rims, default=np.inf))
    edges = [
        _placed_ridge(ridge, placement, bumper_height)
        for ridge in edge_ridges(body, bool(bumper_height))
    ]
    held = _trim_ridges(_ridges_to_support(edges))
    fixed = pin_hulls(lowest, _DOWN, _POST_RADIUS, _TIP_DEPTH)
    for ridge in held:
        fixed += fin_hulls(
            ridge.start, ridge.end, ridge.outward, width, _TIP_DEPTH - bumper_height / 6
        )
    pins, to_body = Pins(body.form, placement), np.linalg.inv(placement).astype(float)
    # The marks' tips are known without a boolean, so the first try is usually the last.
    pins.add_pins(island_tips(engraved_mesh(part).placed(placement), on_marks=True))
    for _ in range(_MOST_TRIES):
        pieces = [*map(Hull, fixed), *pins.pieces()]
        pieces.append(Hull(raft_corners([piece.vertices for piece in pieces])))
        in_body = (
            replace(piece, vertices=transform_points(piece.vertices, to_body)) for piece in pieces
        )
        supported = replace(part, placement=placement, added=(*part.added, *in_body))
        written = whole_mesh(supported).placed(placement).as_written().without_collapsed()
        found = measure_mesh(written)
        if found.overused_edges or found.degenerate_triangles:
            pins.nudge()
        elif found.shells > 1:
            bubbles = _sealed_hollows(written)
            fixed += [pad_hull(b, 0.004).vertices for b in bubbles if not pins.unseal_mark(b)]
        elif len(tips := island_tips(written)):
            pins.add_pins(tips)
        else:
            check_marks_are_clear(name, "fins", supported, pins.covered_area)
            return SupportedDie(supported, found.genus, len(held), len(pins))
    raise CannotBeMet(
        f"on fins, {quoted(name)} would start in mid-air where no support can reach",
        "Leave out `fins` and let the slicer add supports",
        "fins",
        code="unprintable",
        fixes=[Fix.of(fins=None)],
    )


def _corner_placement(part: Part, bumper_height: float) -> tuple[Floats, Floats]:
    """Return the placement on the sharpest corner, and the lowest point there."""
    assert part.body is not None
    upright = normal_frames(-sharpest_direction(part.body.form))
    bumpers = [primitive_manifold(added).to_mesh64().vert_properties for added in part.added]
    turned = np.vstack(bumpers or [body_mesh(part.body).vertices]) @ upright.T
    placement = rigid_transform(upright, (0, 0, LIFT - turned[:, 2].min()))
    bottom = turned[turned[:, 2] < turned[:, 2].min() + 1e-6] + placement[:3, 3]
    # Between two bumpers there is nothing to hold.
    return placement, bottom[0] if bumper_height else bottom.mean(axis=0)


def _placed_ridge(ridge: Ridge, placement: Floats, bumper_height: float) -> Ridge:
    """Return a ridge in the file's coordinates, moved out to the top of any bumper."""
    ends = transform_points(
        np.array([ridge.start, ridge.end]) + bumper_height * ridge.outward, placement
    )
    rotation = placement[:3, :3]
    return Ridge(ends[0], ends[1], rotation @ ridge.outward, ridge.sides @ rotation.T)


def _ridges_to_support(every: list[Ridge]) -> list[Ridge]:
    """Return the ridges that get fins: some at the lowest corner, and all that overhang much."""
    feet = np.array([min(ridge.start[2], ridge.end[2]) for ridge in every])
    order = np.argsort(feet, kind="stable")
    bottom = min(every[order[0]].start, every[order[0]].end, key=lambda point: point[2])
    at_corner, others = [], []
    for ridge in every:
        if ridge.outward[2] > -0.05:
            continue
        # The crests of rounded edges end apart, but all on lines from the same point.
        foot = min(ridge.start, ridge.end, key=lambda point: point[2])
        if abs(foot[2] - bottom[2]) < 1e-6:
            at_corner.append(ridge)
        elif ridge.outward[2] < -0.5 and ridge.sides[:, 2].max() < -0.1:
            others.append(ridge)
    at_corner.sort(key=lambda ridge: np.arctan2(*(ridge.start + ridge.end)[:2]))
    count = len(at_corner)
    chosen = np.linspace(0, count, min(count, _MOST_AT_CORNER), endpoint=False).astype(int)
    return [at_corner[index] for index in chosen] + others


def _trim_ridges(held: list[Ridge]) -> list[Ridge]:
    """Return the ridges cut short of each other, so that fins trap no resin and snap singly."""
    if not held:
        return []
    knees = np.array([np.add([r.start, r.end], knee_offset(r.outward)) for r in held])[..., :2]
    starts, spans = knees[:, 0], knees[:, 1] - knees[:, 0]
    shares, found = np.linspace(0, 1, 101), []
    for index, ridge in enumerate(held):
        offsets = (starts[index] + shares[:, None] * spans[index])[:, None] - starts
        along = np.clip((offsets * spans).sum(axis=2) / (spans**2).sum(axis=1), 0, 1)
        distances = np.linalg.norm(offsets - along[..., None] * spans, axis=2)
        distances[:, index] = np.inf
        run = ridge.end - ridge.start
        length = float(np.linalg.norm(run))
        clear = (distances.min(axis=1) > _APART) & (np.minimum(shares, 1 - shares) * length > 0.45)
        changes = np.flatnonzero(np.diff(clear, prepend=False, append=False)).reshape(-1, 2)
        for first, last in shares[changes - np.array([0, 1], dtype=np.intp)].tolist():
            if (last - first) * length >= _SHORTEST_FIN:
                ends = (ridge.start + first * run, ridge.start + last * run)
                found.append(Ridge(*ends, ridge.outward, ridge.sides))
    return found


def _sealed_hollows(written: Mesh) -> list[Floats]:
    """Return the corners of each hollow that supports seal in where they crowd."""
    shell = connected_components(len(written.vertices), written.triangles)
    outside = shell[written.vertices[:, 2].argmin()]
    found = np.flatnonzero(np.bincount(shell) > 1)
    return [written.vertices[shell == other] for other in found if other != outside]
