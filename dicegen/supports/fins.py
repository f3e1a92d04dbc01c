"""A die on its sharpest corner, on break-away supports, for resin printing.

Fins hold the lower edges. On a face that looks down, the middle of a 0 hangs lower than anything
that joins it, and would start in mid-air: each such tip gets a pin, which stays out of the mark.
"""

from dataclasses import dataclass, replace

import numpy as np

from dicegen.cad.blueprint import Part
from dicegen.cad.mesh import Mesh
from dicegen.cad.mesh_booleans import with_additions
from dicegen.cad.mesh_kernel import engraved_mesh
from dicegen.cad.survey import components, survey
from dicegen.core.errors import CannotBeMet, quoted
from dicegen.shapes.arrays import Floats, carried, frames, rigid, unit
from dicegen.shapes.forms import Form, Polyhedron
from dicegen.supports import props
from dicegen.supports.islands import island_tips
from dicegen.supports.ridges import (
    Ridge,
    mark_clearance,
    pass_clear_of_marks,
    ridges,
    sharpest_direction,
)

# In mm.
LIFT = 5.0
_TIP_WIDTH, _TIP_DEPTH = 0.4, 0.3
_PIN_RADIUS, _POST_RADIUS = 0.2, 0.3
_APART, _SHORTEST_FIN = 0.8, 0.8
_MOST_AT_CORNER = 6
_DOWN = np.array([0.0, 0.0, -1.0])


@dataclass(frozen=True, eq=False)
class Supported:
    """`genus` counts the tunnels, as each support closes a loop through the raft."""

    part: Part
    genus: int
    fins: int
    pins: int


def on_fins(name: str, part: Part, proud: float, narrowest: float) -> Supported:
    """`proud` is the height of any bumpers, and `narrowest` the least stroke of the marks."""
    assert part.body is not None
    body, engraved = part.body, engraved_mesh(part)
    upright = frames(-sharpest_direction(body.form))
    turned = with_additions(engraved, replace(part, voids=())).vertices @ upright.T
    placement = rigid(upright, (0, 0, LIFT - turned[:, 2].min()))
    bottom = turned[turned[:, 2] < turned[:, 2].min() + 1e-6] + placement[:3, 3]
    # Between two bumpers there is nothing to hold.
    lowest = bottom[0] if proud else bottom.mean(axis=0)

    def in_body(pieces: list[Floats]) -> list[Polyhedron]:
        return [props.convex((points - placement[:3, 3]) @ upright) for points in pieces]

    width = min(_TIP_WIDTH, 1.4 * mark_clearance(part))
    edges = [_placed(ridge, placement, proud) for ridge in ridges(body, bool(proud))]
    held = _trimmed(_lower(edges))
    pieces = props.pin(lowest, _DOWN, _POST_RADIUS, _TIP_DEPTH)
    for ridge in held:
        pieces += props.fin(ridge.start, ridge.end, ridge.outward, width, _TIP_DEPTH - proud / 6)
    pass_clear_of_marks(name, "fins", part, list(in_body(pieces)))

    pins = 0
    for _ in range(4):
        added = (*part.added, *in_body([*pieces, props.raft(pieces)]))
        supported = replace(part, placement=placement, added=added)
        written = with_additions(engraved, supported).placed(placement).as_written()
        tips, plugs = island_tips(written), _plugs(written)
        if not len(tips) and not plugs:
            return Supported(supported, survey(written).genus, len(held), pins)
        pass_clear_of_marks(name, "fins", part, list(in_body(plugs)))
        pieces += plugs
        for tip in [] if plugs else tips:
            pieces += _pin(name, tip, body.form, placement, min(_PIN_RADIUS, narrowest / 2))
            pins += 1
    raise _unsupported(name)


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


def _plugs(written: Mesh) -> list[Floats]:
    """Solids to fill the bubbles that fins seal in where they crowd round a sharp corner."""
    shell = components(len(written.vertices), written.triangles)
    outside = shell[written.vertices[:, 2].argmin()]
    bubbles = [written.vertices[shell == other] for other in np.unique(shell) if other != outside]
    return [props.swollen(bubble, 0.02) for bubble in bubbles]


def _pin(name: str, tip: Floats, form: Form, placement: Floats, radius: float) -> list[Floats]:
    rotation = placement[:3, :3]
    heights = form.normals @ ((tip - placement[:3, 3]) @ rotation) - form.offsets
    flat = int(heights.argmax())
    outward = rotation @ form.normals[flat]
    if abs(heights[flat]) > 1e-4:
        # Not the rim of a mark, but a corner of a bumper or of a curved side.
        return props.pin(tip, outward, radius, 0.1)
    if outward[2] > 0:
        raise _unsupported(name)
    uphill = unit(-_DOWN - outward[2] * outward + 1e-9 * frames(outward)[1])
    contact = tip - heights[flat] * outward + radius / 2 * uphill
    return props.pin(contact, outward, radius, props.PIN_DEPTH)


def _unsupported(name: str) -> CannotBeMet:
    return CannotBeMet(
        f"on fins, {quoted(name)} would start in mid-air where no support can reach",
        "Leave out --fins and let the slicer add supports",
        "fins",
        code="unprintable",
    )
