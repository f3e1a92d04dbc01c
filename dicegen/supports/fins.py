"""A die on its sharpest corner, on break-away supports, for resin printing.

Fins hold the lower edges. On a face that looks down, the middle of a 0 hangs lower than anything
that joins it, and would start in mid-air: each such tip gets a pin, which stays out of the mark.
"""

from dataclasses import replace

import numpy as np

from dicegen.cad.blueprint import Hull, Part
from dicegen.cad.body_mesh import body_mesh
from dicegen.cad.hulls import swollen
from dicegen.cad.mesh import Mesh
from dicegen.cad.mesh_booleans import primitive_manifold, whole_mesh
from dicegen.cad.mesh_kernel import engraved_mesh
from dicegen.cad.survey import components, survey
from dicegen.core.errors import CannotBeMet, quoted
from dicegen.core.record import record
from dicegen.shapes.arrays import Floats, carried, frames, rigid
from dicegen.supports import props
from dicegen.supports.islands import island_tips
from dicegen.supports.near_marks import check_marks_are_clear, clearance, mark_corners
from dicegen.supports.pins import Pins
from dicegen.supports.ridges import Ridge, ridges, sharpest_direction

# In mm.
LIFT = 5.0
_TIP_WIDTH, _TIP_DEPTH = 0.4, 0.3
_POST_RADIUS = 0.3
_APART, _SHORTEST_FIN = 0.8, 0.8
_MOST_AT_CORNER, _MOST_TRIES = 6, 8
_DOWN = np.array([0.0, 0.0, -1.0])


@record
class Supported:
    """`genus` counts the tunnels, as each support closes a loop through the raft."""

    part: Part
    genus: int
    fins: int
    pins: int


def on_fins(name: str, part: Part, proud: float) -> Supported:
    """`proud` is the height of any bumpers."""
    assert part.body is not None
    body = part.body
    placement, lowest = _pose(part, proud)
    rims = (clearance(body.form, flat, rim) for flat, (rim, _) in mark_corners(part).items())
    width = min(_TIP_WIDTH, 1.4 * min(rims, default=np.inf))
    edges = [_placed(ridge, placement, proud) for ridge in ridges(body, bool(proud))]
    held = _trimmed(_lower(edges))
    fixed = props.pin(lowest, _DOWN, _POST_RADIUS, _TIP_DEPTH)
    for ridge in held:
        fixed += props.fin(ridge.start, ridge.end, ridge.outward, width, _TIP_DEPTH - proud / 6)
    pins, to_body = Pins(body.form, placement), np.linalg.inv(placement).astype(float)
    # The marks' tips are known without a boolean, so the first try is usually the last.
    pins.hold(island_tips(engraved_mesh(part).placed(placement), on_marks=True))
    for _ in range(_MOST_TRIES):
        pieces = [*map(Hull, fixed), *pins.pieces()]
        pieces.append(Hull(props.raft([piece.vertices for piece in pieces])))
        in_body = (replace(piece, vertices=carried(piece.vertices, to_body)) for piece in pieces)
        supported = replace(part, placement=placement, added=(*part.added, *in_body))
        written = whole_mesh(supported).placed(placement).as_written().without_collapsed()
        found = survey(written)
        if found.overused_edges or found.degenerate_triangles:
            pins.nudge()
        elif found.shells > 1:
            bubbles = _bubbles(written)
            fixed += [swollen(b, 0.004).vertices for b in bubbles if not pins.open_mark(b)]
        elif len(tips := island_tips(written)):
            pins.hold(tips)
        else:
            check_marks_are_clear(name, "fins", supported, pins.covered_area)
            return Supported(supported, found.genus, len(held), len(pins))
    raise CannotBeMet(
        f"on fins, {quoted(name)} would start in mid-air where no support can reach",
        "Leave out --fins and let the slicer add supports",
        "fins",
        code="unprintable",
    )


def _pose(part: Part, proud: float) -> tuple[Floats, Floats]:
    """The placement on the sharpest corner, and the lowest point there."""
    assert part.body is not None
    upright = frames(-sharpest_direction(part.body.form))
    bumpers = [primitive_manifold(added).to_mesh64().vert_properties for added in part.added]
    turned = np.vstack(bumpers or [body_mesh(part.body).vertices]) @ upright.T
    placement = rigid(upright, (0, 0, LIFT - turned[:, 2].min()))
    bottom = turned[turned[:, 2] < turned[:, 2].min() + 1e-6] + placement[:3, 3]
    # Between two bumpers there is nothing to hold.
    return placement, bottom[0] if proud else bottom.mean(axis=0)


def _placed(ridge: Ridge, placement: Floats, proud: float) -> Ridge:
    ends = carried(np.array([ridge.start, ridge.end]) + proud * ridge.outward, placement)
    rotation = placement[:3, :3]
    return Ridge(ends[0], ends[1], rotation @ ridge.outward, ridge.sides @ rotation.T)


def _lower(every: list[Ridge]) -> list[Ridge]:
    """Some of the edges that leave the lowest corner, and all that overhang much."""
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


def _trimmed(held: list[Ridge]) -> list[Ridge]:
    """Fins stop short of each other, so that they trap no resin and snap off one by one."""
    if not held:
        return []
    knees = np.array([np.add([r.start, r.end], props.knee(r.outward)) for r in held])[..., :2]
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


def _bubbles(written: Mesh) -> list[Floats]:
    """The corners of each hollow that supports seal in where they crowd."""
    shell = components(len(written.vertices), written.triangles)
    outside = shell[written.vertices[:, 2].argmin()]
    found = np.flatnonzero(np.bincount(shell) > 1)
    return [written.vertices[shell == other] for other in found if other != outside]
