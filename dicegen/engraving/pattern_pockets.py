"""`pattern` and `face_art` as shallow pockets, cut to each face and kept clear of its marks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil, radians, tan
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dicegen.cad.blueprint import CHORD_TOLERANCE, Pocket
from dicegen.cad.mesh_kernel import pocket_corners
from dicegen.engraving.die_plan import DiePlan
from dicegen.engraving.pattern_sources import (
    PatternSpec,
    art_notes,
    fitted_to_face,
    load_art,
    pattern_area,
    printable_art,
    source_name,
)
from dicegen.model.errors import BadInput, CannotBeMet, quoted
from dicegen.model.faces import Kind
from dicegen.model.findings import Finding, Fix, info, warning
from dicegen.model.limits import MAX_SIZE_MM
from dicegen.model.settings import Settings
from dicegen.outlines import booleans
from dicegen.outlines.booleans import Area
from dicegen.outlines.figure import convex_hull
from dicegen.outlines.narrowest_widths import Widths
from dicegen.outlines.printable_areas import ALLOWANCE, offset, printable_pieces, rim_and_floor
from dicegen.solids import polygons
from dicegen.solids.mark_area import mark_area_limits
from dicegen.solids.solid import Spot
from dicegen.solids.vectors import Floats, circle_points

# In mm: how much deeper than the pattern every mark must be.
DEPTH_STEP = 0.1
# The most that a pattern's usual depth may be, as a share of the shallowest mark's.
_DEPTH_SHARE = 0.75
# In mm, on a die of the usual size: the margin round the marks, if the profile allows it.
_MARGIN = 0.55
# An inlay gives a pattern the colour of the marks, so it must keep so many margins from them.
_INLAY_MARGINS = 2.5
# In mm: an inlaid piece that is no wider than this looks like the dot of a 6 or a 9.
_WIDEST_DOT = 1.5
_MOST_POCKETS = 6000
_LARGER_SIZES = (1.25, 1.5, 2.0, 3.0, 4.0)

Plane = tuple[Floats, float]


class _Face(NamedTuple):
    """A flat in coordinates that have the origin in its middle and its mark upright.

    `room` is the convex polygon in which a pocket may lie, and `free` what the marks leave of it.
    `field` is the wider space round inlaid marks, which only a border may enter.
    """

    flat: int
    origin: Floats
    axes: Floats
    room: Floats
    free: Area
    field: Area

    @property
    def outline_key(self) -> bytes:
        """The same for all faces whose rooms are alike."""
        return np.sort(np.rint(self.room * 997) @ np.array([1, 1e6]) + 0.0).tobytes()


def _check_options(settings: Settings) -> None:
    """Refuse a pattern in relief, and the options that shape a pattern when there is none."""
    for option in ("pattern", "face_art"):
        if settings.relief and getattr(settings, option):
            raise BadInput(
                f"`{option}` and `relief` cannot go together: relief sinks all round the marks",
                "Leave one of them out",
                option,
                code="conflict",
                fixes=[Fix.of(relief=None), Fix.of(**{option: None})],
            )
    needs = {"pattern_scale": ("pattern",), "pattern_depth": ("pattern", "face_art")}
    for option, sources in needs.items():
        if option in settings.style.given() and not any(getattr(settings, s) for s in sources):
            raise BadInput(
                f"`{option}` changes nothing, as there is no `{'` or `'.join(sources)}`",
                "Add `pattern`, or leave it out",
                option,
                code="idle-option",
            )


def with_pattern(plan: DiePlan, seam: Plane | None = None) -> DiePlan:
    """Return the plan with any pattern and face art. They keep clear of a `seam` between halves."""
    settings = plan.settings
    _check_options(settings)
    if not (settings.pattern or settings.face_art):
        return plan
    has_pips = any(mark.kind is Kind.PIPS for face in plan.faces for mark in face.marks)
    if settings.pattern and settings.inlay and has_pips:
        raise CannotBeMet(
            f"the pips of {quoted(plan.die.name)} could not be counted, as `inlay` gives the "
            "`pattern` their colour",
            "Leave one of them out",
            "pattern",
            code="conflict",
            fixes=[Fix.of(inlay=None), Fix.of(pattern=None)],
        )
    depth, findings = _depth(plan)
    slope, gap = depth * tan(radians(settings.draft)), plan.profile.width + ALLOWANCE
    least, zoom = Widths(gap + 2 * slope, gap), plan.engraving.size / plan.solid.usual_size
    margin = max(gap, _MARGIN * zoom)
    faces = list(_faces(plan, depth, margin, seam))
    pieces: dict[str, list[list[list[Floats]]]] = {}
    if settings.face_art:
        pieces["face_art"], notes = _face_art(plan, settings.face_art, faces, least)
        findings += notes
        taken = (booleans.filled([loop for p in own for loop in p]) for own in pieces["face_art"])
        faces = [
            face._replace(free=face.free - offset(art, margin))
            for face, art in zip(faces, taken, strict=True)
        ]
    if settings.pattern:
        spec = PatternSpec(settings.pattern, settings.pattern_scale, zoom, least, plan.profile.name)
        pieces["pattern"] = _pattern(plan, spec, faces)
        findings += [info("artwork", note) for note in art_notes(spec.source)]
    pockets: list[Pocket] = []
    for option, by_face in pieces.items():
        own = [
            pocket
            for face, found in zip(faces, by_face, strict=True)
            for pocket in _pockets(face, found, depth, slope, settings.pattern_material)
        ]
        pockets += own
        findings += [] if own else [_no_room(plan, option)]
    part, *others = plan.blueprint.parts
    parts = replace(part, pockets=(*part.pockets, *pockets)), *others
    facts = {option: source_name(getattr(settings, option)) for option in pieces}
    plan = replace(plan, blueprint=replace(plan.blueprint, parts=parts))
    return plan.with_findings(findings, **facts, pattern_depth_mm=depth)


def _depth(plan: DiePlan) -> tuple[float, list[Finding]]:
    """Return the pattern's depth, and a note if that is less than the profile asks of marks."""
    asked, profile = plan.settings.pattern_depth, plan.profile
    marks = min((p.depth for p in plan.blueprint.parts[0].pockets), default=plan.engraving.depth)
    most = round(marks - DEPTH_STEP, 2)
    if asked and asked > most:
        raise CannotBeMet(
            f"a pattern {asked:g} mm deep is not shallower than the marks of "
            f"{quoted(plan.die.name)}, which are {marks:g} mm deep, by {DEPTH_STEP:g} mm",
            f"Use `pattern_depth={most:g}` or less, or a greater `depth`",
            "pattern_depth",
            code="conflict",
            fixes=[Fix.of(pattern_depth=most)],
        )
    depth = asked or min(profile.depth, round(_DEPTH_SHARE * marks, 2))
    # An inlaid pattern shows by its colour.
    if depth >= profile.depth or plan.settings.inlay:
        return depth, []
    deeper = max(ceil(10 * profile.depth / _DEPTH_SHARE - 1e-9) / 10, plan.engraving.depth)
    message = (
        f"the pattern is {depth:g} mm deep, less than the {profile.depth:g} that the "
        f"{profile.name} profile asks of marks, so it will be faint. "
        f"Use `depth={deeper:g}` and `pattern_depth={profile.depth:g}`"
    )
    fix = Fix.of(depth=deeper, pattern_depth=profile.depth)
    return depth, [info("faint-pattern", message, fix)]


def _faces(plan: DiePlan, depth: float, margin: float, seam: Plane | None) -> Iterator[_Face]:
    """Return each flat that shows a result, with the room that it has for a pattern."""
    body, part = plan.engraving.body, plan.blueprint.parts[0]
    form, marks = body.form, part.pockets_by_flat()
    upward = {spot.flat: spot.upward for way in plan.solid.landings for spot in way.spots}
    leaning = [pocket for pocket in part.pockets if pocket.lean]
    floors = [pocket_corners(form, pocket)[1] for pocket in leaning]
    for flat, (x, y) in upward.items():
        limits = mark_area_limits(body, 1.0, Spot(flat, np.array([x, y])), depth, margin)
        room = polygons.intersection(limits, 2 * form.reach)
        # A cavity keeps its distance from the marks, so it may lie just under a blank face.
        if not len(room) or (part.voids and flat not in marks):
            continue
        origin, axes = polygons.centroid(form.outline(flat)), np.array([[y, -x], [x, y]])
        own = list(_footprints(marks.get(flat, []), depth, plan.settings.frame != "none"))
        taken = own.copy()
        for pocket, floor in zip(leaning, floors, strict=True):
            # The floor of a level mark can reach under the next face.
            near = floor[floor @ form.normals[flat] > form.offsets[flat] - depth - margin / 2]
            if pocket.flat != flat and len(near):
                points = near @ form.frames[flat, :2].T
                taken.append(
                    convex_hull((points[:, None] + 0.01 * circle_points(4)).reshape(-1, 2))
                )
        if seam:
            taken += _seam_strip(form.frames[flat], form.offsets[flat], seam, depth, form.reach)
        room = (room - origin) @ axes.T
        inked = booleans.filled([(loop - origin) @ axes.T for loop in taken])
        free = booleans.filled([room]) - offset(inked, margin)
        inlaid = [(loop - origin) @ axes.T for loop in own if plan.settings.inlay]
        field = offset(booleans.filled(inlaid), _INLAY_MARGINS * margin)
        yield _Face(flat, origin, axes, room, free, field)


def _footprints(marks: Sequence[Pocket], depth: float, has_frame: bool) -> Iterator[Floats]:
    """Return the outlines of the marks down to the pattern's depth, with their counters filled."""
    outlines = [pocket.outline.polygons(CHORD_TOLERANCE) for pocket in marks]
    widest = max((polygons.area(loops[0]) for loops in outlines), default=0.0)
    for pocket, (outer, *holes) in zip(marks, outlines, strict=True):
        insides = [hole for hole in holes if has_frame and -polygons.area(hole) > 0.3 * widest]
        for loop in (outer, *insides):
            yield loop
            if pocket.lean:
                yield loop + depth * np.array(pocket.lean)


def _seam_strip(
    frame: Floats, height: float, seam: Plane, depth: float, reach: float
) -> list[Floats]:
    """Return the strip of a flat under which the seam passes, down to the pattern's depth."""
    x, y, rise = (frame @ seam[0]).tolist()
    low, high = sorted(seam[1] - rise * level for level in (height, height - depth))
    limits = np.array([[x, y, high + 0.005], [-x, -y, 0.005 - low]])
    strip = polygons.intersection(limits, 2 * reach)
    return [strip] if len(strip) else []


def _pattern(plan: DiePlan, spec: PatternSpec, faces: Sequence[_Face]) -> list[list[list[Floats]]]:
    """Return, for each face, the printable pieces of the pattern that lie clear of its marks."""
    radius = max((float(np.hypot(*face.room.T).max()) for face in faces), default=1.0)
    sunk = pattern_area(spec, ceil(radius))
    count = sunk.num_contour() * sum(face.free.area() for face in faces) / (np.pi * radius**2)
    if count > _MOST_POCKETS:
        scale = ceil(11 * spec.scale * np.sqrt(count / _MOST_POCKETS)) / 10
        raise CannotBeMet(
            f"the pattern would have about {count:,.0f} pieces on {quoted(plan.die.name)}, "
            f"and the limit is {_MOST_POCKETS:,}",
            f"Use `pattern_scale={scale:g}` or more",
            "pattern_scale",
            code="over-limit",
            fixes=[Fix.of(pattern_scale=scale)],
        )
    # Most faces share an outline, and the marks are cut more quickly from what is left of it.
    rooms = {face.outline_key: face.room for face in faces}
    within = {key: sunk ^ booleans.filled([room]) for key, room in rooms.items()}
    pieces = [_outside_field(within[face.outline_key], face, spec.least) for face in faces]
    # Inlaid pieces on only a few faces would look like part of their marks.
    is_sparse = plan.settings.inlay and 2 * sum(map(bool, pieces)) < len(faces)
    return [[] for _ in faces] if is_sparse else pieces


def _outside_field(ink: Area, face: _Face, least: Widths) -> list[list[Floats]]:
    """Return the printable pieces of the ink that cannot be taken for part of the face's marks."""
    if face.field.is_empty():
        return printable_pieces(ink ^ face.free, least)
    pieces = printable_pieces(ink ^ (face.free - face.field), least)
    return [piece for piece in pieces if np.ptp(piece[0], axis=0).max() > _WIDEST_DOT]


def _face_art(
    plan: DiePlan, source: Path | str, faces: Sequence[_Face], least: Widths
) -> tuple[list[list[list[Floats]]], list[Finding]]:
    """Return the pieces on each face, and notes. Faces of one outline share one fitting."""
    drawing, notes = load_art(source, "face_art")
    findings = {note: info("artwork", note) for note in notes}
    fitted: dict[bytes, Area] = {}
    pieces = []

    def printable(room: Floats) -> Area | None:
        ink, is_bent = fitted_to_face(drawing, room)
        if is_bent:
            note = f"{source_name(source)} is a border, so it is bent to the outline of the faces"
            findings[note] = info("bent-border", note)
        return printable_art(ink, booleans.filled([room]), least, is_cut=True)

    for face in faces:
        if (outline := face.outline_key) not in fitted:
            if (ink := printable(face.room)) is None:
                factors = (f for f in _LARGER_SIZES if printable(face.room * f) is not None)
                raise _too_fine(plan, source, next(factors, None))
            fitted[outline] = ink
        ink = fitted[outline]
        is_border = (ink ^ booleans.filled([face.room / 2])).is_empty()
        pieces.append(
            printable_pieces(ink ^ face.free, least)
            if is_border
            else _outside_field(ink, face, least)
        )
    return pieces, list(findings.values())


def _too_fine(plan: DiePlan, source: Path | str, factor: float | None) -> CannotBeMet:
    size = factor and ceil(1.05 * factor * plan.engraving.size)
    works = size and size <= MAX_SIZE_MM
    return CannotBeMet(
        f"on {quoted(plan.die.name)}, the face art {quoted(source_name(source))} has lines or gaps "
        f"that are too fine for the {plan.profile.name} profile",
        f"Use {f'`size={size}` or more, ' if works else ''}a finer `profile`, or bolder artwork",
        "face_art",
        code="unprintable",
        fixes=[Fix.of(size=size).for_die(plan.die.name) if works else Fix.of(face_art=None)],
    )


def _pockets(
    face: _Face, pieces: list[list[Floats]], depth: float, slope: float, material: int
) -> Iterator[Pocket]:
    """Yield a pocket for each piece of pattern whose floor does not cross itself."""
    for piece in pieces:
        if levels := rim_and_floor([loop @ face.axes + face.origin for loop in piece], slope):
            yield Pocket(face.flat, levels[0], depth, levels[1], material=material, is_pattern=True)


def _no_room(plan: DiePlan, option: str) -> Finding:
    return warning(
        "no-room-for-pattern",
        f"its marks leave no room for the {option.replace('_', ' ')}, so it has none. "
        "Use a smaller `mark_scale`, a larger `size` or a finer `profile`",
    )
