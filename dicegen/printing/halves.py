"""A die cut into two parts that print on their cut faces, and the key that aligns them.

A peg on one half would keep it from lying flat. The key is a wedge, so it fits one way only,
and both its ridges slope at 45 degrees, so that neither socket needs a bridge.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, product
from typing import NamedTuple

import numpy as np

from dicegen.cad.blueprint import Blueprint, Hull, Part, Pocket
from dicegen.cad.hulls import half_space_intersection
from dicegen.cad.mesh_booleans import whole_mesh
from dicegen.cad.mesh_kernel import engraved_mesh, pocket_corners
from dicegen.cad.mesh_measures import measure_mesh
from dicegen.engraving.balance import MOST_DEPTH
from dicegen.engraving.die_plan import DiePlan
from dicegen.model.errors import CannotBeMet, quoted
from dicegen.model.face_syntax import write_face
from dicegen.model.findings import Finding, Fix, info, warning
from dicegen.model.numbers import join_with_and
from dicegen.model.profiles import Profile
from dicegen.native.manifold import Manifold
from dicegen.printing.bed_orientation import (
    STEEPEST_UNSUPPORTED,
    should_level_marks,
    with_level_marks,
)
from dicegen.printing.level_marks import hanging_flats, with_level_pockets
from dicegen.printing.parts import PartPlan, Role
from dicegen.printing.print_preparation import add_inlay, scale_for_shrinkage
from dicegen.solids import polygons
from dicegen.solids.forms import Ball, Disc, Form, Polyhedron
from dicegen.solids.vectors import (
    Floats,
    cross,
    fibonacci_sphere,
    normal_frames,
    rigid_transform,
    rotation_2d,
    transform_points,
    unit,
)

# In mm: a cut that comes nearer to a mark counts as passing through it.
_BESIDE_MARKS = 0.1
# As shares of the die's half-width: how far off centre a cut may be if it passes through marks,
# and if it spares them all.
_OFF_CENTRE, _FAR_OFF_CENTRE = 0.25, 0.5
_DIRECTIONS, _OFFSETS = 600, 41

# In mm, at scale 1: the socket's outline, and the depth of its upright walls.
_OUTLINE = np.array([[-3.1, -1.4], [3.9, -0.7], [3.9, 0.7], [-3.1, 1.4]])
_DEPTH = 1.0
# The two sockets take this share of the die, within these scales, or less if it has no room.
_SHARE, _SCALES, _LEAST_SCALE = 0.009, (0.9, 2.5), 0.6

_SIDES = {Role.FIRST_HALF: 1, Role.SECOND_HALF: -1}
_MOST_CUTS, _MOST_TRIES, _MOST_NAMED = 200, 12, 8


class Cut(NamedTuple):
    """The plane `normal . x = offset`, and the indices of the marks that it passes through.

    `overhang` is that of the worse half, in degrees from the vertical.
    """

    normal: Floats
    offset: float
    overhang: float
    marks: list[int]

    def placement(self, side: int) -> Floats:
        """Return the matrix that lays the cut on the bed, with side 1 or side -1 of it above."""
        return rigid_transform(normal_frames(side * self.normal), (0, 0, -side * self.offset))


def best_cuts(form: Form, marks: Sequence[Floats], central: bool) -> Iterator[Cut]:
    """Yield the best cut across each direction, best first. Each mark is a cloud of points.

    A cut should need no supports, then spare the marks, then pass through the centre or corners.
    """
    normals = _cut_normals(form)
    lows, highs = _spans(normals, [form.lift(f, form.outline(f)) for f in range(len(form.normals))])
    half_widths = (highs.max(axis=1) - lows.min(axis=1))[:, None] / 2
    exact = np.zeros((len(normals), 1))
    if isinstance(form, Polyhedron) and not central:
        exact = np.hstack([exact, normals @ form.vertices.T])
    shares = np.linspace(-_FAR_OFF_CENTRE, _FAR_OFF_CENTRE, 0 if central else _OFFSETS)
    offsets = np.hstack([exact, half_widths * shares])
    off_centre, levels = np.abs(offsets) / half_widths, offsets[..., None]

    slopes = (normals @ form.normals.T)[:, None].astype(np.float32)
    above, below = highs[:, None] > levels + 1e-6, lows[:, None] < levels - 1e-6
    downward = np.maximum((-slopes * above).max(axis=2), (slopes * below).max(axis=2))
    if isinstance(form, Ball):
        downward = np.maximum(downward, np.abs(offsets) / form.radius)
    overhangs = np.degrees(np.arcsin(np.clip(downward, 0, 1), dtype=float)).round(1)

    lows, highs = _spans(normals, marks)
    through = (lows[:, None] - _BESIDE_MARKS < levels) & (levels < highs[:, None] + _BESIDE_MARKS)
    counts = through.sum(axis=2)
    costs = np.broadcast_arrays(
        off_centre > np.where(counts, _OFF_CENTRE, _FAR_OFF_CENTRE),
        np.maximum(overhangs, STEEPEST_UNSUPPORTED),
        counts,
        np.arange(offsets.shape[1]) >= exact.shape[1],
        off_centre.round(6),
        overhangs,
    )
    tried = set()
    for index in np.lexsort([cost.ravel() for cost in costs[::-1]]):
        at = row, _ = divmod(int(index), offsets.shape[1])
        if row not in tried:
            tried.add(row)
            crossed = np.flatnonzero(through[at]).tolist()
            yield Cut(normals[row], float(offsets[at]), float(overhangs[at]), crossed)


def _cut_normals(form: Form) -> Floats:
    """Return the normals to try: the form's own directions, and then others all round."""
    if isinstance(form, Disc):
        return form.normals[:1]
    own = [np.eye(3)[::-1], form.normals]
    if isinstance(form, Polyhedron):
        corners, edges = form.vertices, form.edges
        own += [corners, cross(corners[edges[:, 0]], corners[edges[:, 1]])]
        # Also try the plane through each two edges that meet. By symmetry, the corners of the first
        # face stand for all the others.
        for corner in form.faces[0].tolist():
            ends = edges[(edges[:, :2] == corner).any(axis=1), :2].sum(axis=1) - corner
            spokes = corners[ends[:8]] - corners[corner]
            own += [cross(one, other)[None] for one, other in combinations(spokes, 2)]
    return unit(np.vstack([*own, fibonacci_sphere(2 * _DIRECTIONS)[:_DIRECTIONS]]))


def _spans(normals: Floats, clouds: Sequence[Floats]) -> tuple[Floats, Floats]:
    """Return the lowest and highest point of each cloud along each normal."""
    spans = np.empty((2, len(normals), len(clouds)))
    for index, cloud in enumerate(clouds):
        heights = normals @ cloud.T
        spans[:, :, index] = heights.min(axis=1), heights.max(axis=1)
    return spans[0], spans[1]


def has_room_for_key(part: Part, cut: Cut, profile: Profile) -> bool:
    """Return whether the smallest key fits under the marks at this cut."""
    return _largest_socket(part, cut, profile)[0] >= _LEAST_SCALE


def socket_and_key(part: Part, cut: Cut, volume: float, profile: Profile) -> tuple[Hull, Part]:
    """Return both sockets as one void of the die, and the key, lying on its side."""
    most, pose = _largest_socket(part, cut, profile)
    wanted = np.cbrt(_SHARE * volume / Manifold.hull_points(_wedge(1.0, 0.0)).volume())
    scale = min(float(np.clip(wanted, *_SCALES)), most)
    socket = Hull(transform_points(_wedge(scale, 0.0), pose))
    key = _wedge(scale, profile.clearance / 3)
    lying = normal_frames(-np.array([*polygons.half_planes(_OUTLINE)[0, :2], 0.0]))
    placement = rigid_transform(lying, (0, 0, -(key @ lying[2]).min()))
    return socket, Part(None, placement=placement, added=(Hull(key),))


def _largest_socket(part: Part, cut: Cut, profile: Profile) -> tuple[float, Floats]:
    """Return the greatest scale, and the pose, at which a socket keeps clear of marks and edges."""
    assert part.body is not None
    form = part.body.form
    depths = np.full(len(form.normals), part.body.radius)
    for pocket in part.pockets:
        depths[pocket.flat] = max(depths[pocket.flat], pocket.depth)
    room = form.offsets - depths - profile.width - cut.offset * (form.normals @ cut.normal)
    corners, poses = _wedge(1.0, 0.0), [_pose(cut, degrees) for degrees in range(0, 360, 15)]
    reaches = [(corners @ pose[:3, :3].T @ form.normals.T).max(axis=0) for pose in poses]
    scales = np.minimum((room / reaches).min(axis=1), form.reach / 2 / _OUTLINE.max()).round(6)
    return float(scales.max()), poses[scales.argmax()]


def _wedge(scale: float, clearance: float) -> Floats:
    """Return the corners of the key or its socket, with the cut at z = 0."""
    sides = polygons.half_planes(_OUTLINE)
    walls = np.column_stack([sides[:, :2], np.zeros(4)])
    roofs = [unit(walls + np.array([0, 0, up])) for up in (1, -1)]
    heights = (sides[:, 2] + _DEPTH) / np.sqrt(2)
    offsets = scale * np.concatenate([sides[:, 2], heights, heights]) - clearance
    return half_space_intersection(np.vstack([walls, *roofs]), offsets, np.zeros(3)).vertices


def _pose(cut: Cut, degrees: float) -> Floats:
    """Return the matrix that puts the key in the cut, turned by so many degrees."""
    spin = np.eye(3)
    spin[:2, :2] = rotation_2d(degrees)
    return rigid_transform(normal_frames(cut.normal).T @ spin, cut.offset * cut.normal)


def choose_cut(plan: DiePlan) -> tuple[DiePlan, Cut]:
    """Choose where to cut the die in two, and return the updated plan and that cut.

    In the plan, marks that would hang are levelled for printing on the cut. The cut must leave each
    half in one piece.
    """
    settings, whole, form = plan.settings, plan.blueprint.parts[0], plan.engraving.body.form
    marks: dict[tuple[int, int], list[Pocket]] = {}
    for landing, pockets in enumerate(plan.engraving.pockets):
        for pocket in pockets:
            marks.setdefault((landing, pocket.flat), []).append(pocket)
    clouds = [_pocket_points(form, pockets, settings.balance) for pockets in marks.values()]
    places = list(marks)
    # The air gap round the key would unbalance the die, so a balanced die is cut through its
    # centre.
    every = islice(best_cuts(form, clouds, central=settings.balance), _MOST_CUTS)
    cuts = list(islice((c for c in every if has_room_for_key(whole, c, plan.profile)), _MOST_TRIES))
    if not cuts:
        raise _no_room(plan)
    for cut in cuts:
        crossed = [places[index] for index in cut.marks]
        labels = list(dict.fromkeys(write_face(plan.faces[landing]) for landing, _ in crossed))
        if crossed and settings.inlay:
            raise _no_cut(plan, f"passes through {_label_list(labels)}, whose inlay cannot be cut")
        placements, part = [cut.placement(side) for side in _SIDES.values()], whole
        if should_level_marks(settings):
            # If a mark that the cut passes through is sunk level, it leaves no loose fragment on
            # either half.
            flats = {flat for _, flat in crossed}
            flats |= {flat for at in placements for flat in hanging_flats(whole, at).tolist()}
            part = with_level_pockets(whole, flats, cut.normal, plan.profile)
        if not crossed or all(
            _is_one_piece(_half_part(part, cut, side)) for side in _SIDES.values()
        ):
            plan = plan.with_findings(_notes(cut, labels))
            plan, tips = with_level_marks(plan, part, placements)
            facts = {
                "overhang_degrees": cut.overhang,
                "off_centre_mm": round(abs(cut.offset), 2),
                "cut_faces": labels,
                "level_faces": len(part.leaning_flats),
                "hanging_tips": tips,
            }
            return plan.with_findings([], halves=facts), cut
    raise _no_cut(plan, "leaves loose pieces of its marks")


def half_parts(plan: DiePlan, cut: Cut) -> list[PartPlan]:
    """Return the plans of the two halves and of their key."""
    name, settings, whole = plan.die.name, plan.settings, plan.blueprint.parts[0]
    # Balancing may have deepened the marks since the cut was chosen.
    if not has_room_for_key(whole, cut, plan.profile):
        raise _no_room(plan)
    socket, key = socket_and_key(
        whole, cut, measure_mesh(engraved_mesh(whole)).volume, plan.profile
    )
    blueprints = {}
    for role, side in _SIDES.items():
        half = _half_part(whole, cut, side)
        blueprint = scale_for_shrinkage(
            Blueprint((replace(half, voids=(*half.voids, socket)),)), settings
        )
        blueprints[role] = add_inlay(blueprint, settings) if settings.inlay else blueprint
    blueprints[Role.KEY] = scale_for_shrinkage(Blueprint((key,)), settings)
    return [PartPlan(role, f"{name}-{role}", each, settings) for role, each in blueprints.items()]


def _pocket_points(form: Form, pockets: list[Pocket], may_deepen: bool = False) -> Floats:
    """Return the corners of some pockets, as deep as balancing could make them if it may."""
    if may_deepen:
        pockets = [replace(p, depth=p.depth * MOST_DEPTH, bowl=False) for p in pockets]
    return np.vstack([points for pocket in pockets for points in pocket_corners(form, pocket)])


def _half_part(whole: Part, cut: Cut, side: int) -> Part:
    """Return one side of a cut die, standing on its cut face."""
    assert whole.body is not None
    form, placement = whole.body.form, cut.placement(side)
    kept = (
        p
        for p in whole.pockets
        if transform_points(_pocket_points(form, [p]), placement)[:, 2].max() > 0
    )
    under_bed = 2 * form.reach * np.array([*product((-1, 1), (-1, 1), (-1, 0))])
    rest = Hull(transform_points(under_bed, np.linalg.inv(placement).astype(float)))
    return Part(whole.body, tuple(kept), placement, voids=(rest,))


def _is_one_piece(half: Part) -> bool:
    found = measure_mesh(whole_mesh(half).as_written())
    return (found.shells, found.genus, found.overused_edges) == (1, 0, 0)


def _notes(cut: Cut, labels: list[str]) -> list[Finding]:
    """Return a note on gluing the halves, and warnings about cut marks and overhangs."""
    notes = [
        info("halves", "print its two halves and their key as they lie, and glue them together")
    ]
    if labels:
        notes.append(
            warning(
                "seam", f"no cut spares every mark: the seam passes through {_label_list(labels)}"
            )
        )
    if cut.overhang > STEEPEST_UNSUPPORTED:
        notes.append(
            warning(
                "needs-supports",
                f"its halves still overhang by {cut.overhang:.0f} degrees: turn on supports",
            )
        )
    return notes


def _label_list(labels: list[str]) -> str:
    if len(labels) > _MOST_NAMED:
        return f"the marks of {len(labels)} faces"
    return join_with_and(map(quoted, labels))


def _no_room(plan: DiePlan) -> CannotBeMet:
    """Return the error for a die that has no room for the key."""
    return CannotBeMet(
        f"{quoted(plan.die.name)} has no room under its marks for the key between two halves",
        "Use a larger `size` or a smaller `depth`, or leave out `halves`",
        "halves",
        code="does-not-fit",
        fixes=[Fix.of(halves=None)],
    )


def _no_cut(plan: DiePlan, cause: str) -> CannotBeMet:
    """Return the error for a die that cannot be cut in two."""
    options = [key for key in ("inlay", "square_walls") if getattr(plan.settings, key)]
    option = options[0] if options else "halves"
    return CannotBeMet(
        f"the best cut of {quoted(plan.die.name)} {cause}",
        f"Leave out `{option}`, or use a smaller `mark_scale`",
        option,
        code="unprintable",
        fixes=[Fix.of(**{option: None})],
    )
