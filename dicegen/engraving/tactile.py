"""`tactile`: domed pips or Braille, which stand in a recess so that the die lies flat on them."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import inf, radians, tan
from typing import NamedTuple

import numpy as np

from dicegen.cad.blueprint import Pocket
from dicegen.engraving.engrave import Engraving, body_at
from dicegen.engraving.frames import circle_contour
from dicegen.engraving.tactile_marks import TactileMark, tactile_marks
from dicegen.model.errors import CannotBeMet, quoted
from dicegen.model.faces import Face
from dicegen.model.findings import Fix, info
from dicegen.model.limits import MAX_SIZE_MM
from dicegen.model.settings import Settings
from dicegen.outlines import booleans
from dicegen.outlines.contours import Circle, Region
from dicegen.outlines.printable_areas import ALLOWANCE, opened, rim_and_floor
from dicegen.probability.dice import DiceSet
from dicegen.solids import polygons
from dicegen.solids.body import Body
from dicegen.solids.mark_area import MarkFrame, mark_area_limits
from dicegen.solids.solid import Solid
from dicegen.solids.vectors import Floats, rotation_2d

# In mm. The ADA Standards (703.3.1) allow Braille dots from 0.6 to 0.9 high.
DOME_HEIGHT = 0.65
# In mm: how far below the face the domes end. On filament they must reach into the first layer.
_SETBACK, _FILAMENT_SETBACK = 0.1, 0.02
# In mm: the wall round a recess, the floor between it and the dots, and its corners' radius.
_RIM, _FINGER_ROOM, _CORNER_RADIUS = 0.8, 1.0, 1.0
# In mm: the width of the recess that a filament printer must bridge, on the face that lies down.
_BRIDGED_WIDTH = 7.5


class _Placed(NamedTuple):
    """A landing's mark and the convex `panel` round it, in the plane coordinates of a flat.

    The columns of `axes` point to the mark's right and its top, `degrees` from upright.
    """

    landing: int
    flat: int
    panel: Floats
    mark: TactileMark
    axes: Floats
    degrees: float


def tactile_engraving(
    name: str,
    faces: Sequence[Face],
    solid: Solid,
    size: float | None,
    settings: Settings,
    dice: DiceSet,
    blank_engraving: Callable[[float], Engraving],
) -> Engraving:
    """Return the die with its raised marks. With no `size`, it grows until they fit."""
    marks = tactile_marks(faces, solid, settings, dice)
    on_filament = settings.process == "fdm"
    depth = DOME_HEIGHT + (_FILAMENT_SETBACK if on_filament else _SETBACK)
    slope, first = depth * tan(radians(settings.draft)), size or solid.usual_size
    for tried in (first, *map(float, range(int(first) + 1, int(MAX_SIZE_MM) + 1))):
        body = body_at(solid, tried, settings)
        if layout := _lay_out(marks, solid, body, tried, depth, slope, settings.profile.width):
            break
    if layout is None or (size and tried != size):
        raise CannotBeMet(
            f"at {first:g} mm, the faces of {quoted(name)} have no room for dots of standard size",
            f"Use `size={tried:g}` or more" if layout else "Use a `shape` with wider faces",
            "size",
            code="does-not-fit",
            fixes=[Fix.of(size=tried).for_die(name)] if layout else [],
        )
    narrow = _bed_flats(layout, solid) if on_filament and not settings.halves else set()
    pockets: list[list[Pocket]] = [[] for _ in faces]
    for placed in layout:
        panel = _narrowed(placed, slope) if placed.flat in narrow else placed.panel
        pockets[placed.landing].append(_recess(placed, panel, depth, slope))
    engraving = blank_engraving(tried)
    kind = "Braille" if any(len(mark.bar) for mark in marks) else "pips"
    notes = [info("tactile", "its dots stand in a recess, so it lies flat. Do not sand them")]
    if tried != first:
        growth = f"grown from {first:g} to {tried:g} mm, to hold {kind} of standard size"
        notes.append(
            info("grown-for-touch", growth, summary=f"grown to hold {kind} of standard size")
        )
    return engraving._replace(
        depth=depth,
        pockets=tuple(map(tuple, pockets)),
        degrees=tuple({placed.landing: placed.degrees for placed in layout}.values()),
        narrowest=min((mark.narrowest for mark in marks), default=inf),
        findings=(*engraving.findings, *notes),
        facts={**engraving.facts, "tactile": {"kind": kind.lower(), "height_mm": DOME_HEIGHT}},
    )


def _lay_out(
    marks: Sequence[TactileMark],
    solid: Solid,
    body: Body,
    size: float,
    depth: float,
    slope: float,
    width: float,
) -> list[_Placed] | None:
    """Return the marks placed on a body of this size, or None if one of them does not fit."""
    layout = []
    rim = max(_RIM, width + ALLOWANCE)
    room = max(_FINGER_ROOM, width + ALLOWANCE) + 2 * slope
    for landing, (mark, way) in enumerate(zip(marks, solid.landings, strict=True)):
        for spot in way.spots:
            limits = mark_area_limits(body, size, spot, depth, rim)
            if not len(panel := polygons.intersection(limits, 2 * body.form.reach)):
                return None
            inside = polygons.inset(polygons.half_planes(panel), room)
            frame = MarkFrame.of(solid.form, spot)
            # A mark with a face to itself may lie along it, as its bar shows which way is up.
            for degrees in (0.0,) if len(spot.cuts) else (0.0, 90.0):
                axes = frame.axes.T @ rotation_2d(degrees)
                turned = mark.moved(axes, np.zeros(2))
                if (at := _place(turned, inside, frame.origin * size, body.form.reach)) is not None:
                    break
            else:
                return None
            moved = turned.moved(np.eye(2), at)
            layout.append(_Placed(landing, spot.flat, panel, moved, axes, degrees))
    return layout


def _place(mark: TactileMark, limits: Floats, middle: Floats, reach: float) -> Floats | None:
    """Return where the mark fits inside the half-planes: in the `middle`, if it can."""
    tighter = limits.copy()
    # Even a blank face needs some room, for the round corners of its recess.
    tighter[:, 2] -= (mark.corners @ limits[:, :2].T).max(axis=0) if len(mark.dots) else 0.5
    if (tighter[:, :2] @ middle <= tighter[:, 2]).all():
        return middle
    feasible = polygons.intersection(tighter, 2 * reach)
    return feasible.mean(axis=0) if len(feasible) else None


def _bed_flats(layout: Sequence[_Placed], solid: Solid) -> set[int]:
    """Return the flat with the fewest dots, to lie on a filament printer's bed, and its opposite.

    A whole panel would be a wide bridge there. The opposite one is narrowed too, to balance it.
    """
    dots: Counter[int] = Counter()
    for placed in layout:
        dots[placed.flat] += len(placed.mark.dots)
    bed = min((way.rest for way in solid.landings), key=dots.__getitem__)
    facing = solid.form.normals @ solid.form.normals[bed]
    return {bed, *np.flatnonzero(facing < -0.999).tolist()}


def _narrowed(placed: _Placed, slope: float) -> Floats:
    """Return the strip of the panel that holds the mark.

    If the mark needs too wide a strip, the ends close in as well, so that its bar divides the roof.
    """
    mark, panel = placed.mark, placed.panel
    points = mark.corners if len(mark.dots) else polygons.centroid(panel)[None]
    low, high = (points @ placed.axes).min(axis=0), (points @ placed.axes).max(axis=0)
    least = _FINGER_ROOM + ALLOWANCE + 2 * slope
    margin = (_BRIDGED_WIDTH - float((high - low).min())) / 2
    limits = polygons.half_planes(panel)
    for axis in [(high - low).round(3).argmin()] if margin >= least else [0, 1]:
        way, room = placed.axes[:, axis], max(margin, least)
        limits = np.vstack([limits, [*way, high[axis] + room], [*-way, room - low[axis]]])
    return polygons.intersection(limits, 2 * float(np.abs(panel).max()))


def _recess(placed: _Placed, panel: Floats, depth: float, slope: float) -> Pocket:
    """Return the panel as a pocket with round corners, in which the bar and the domes stand."""
    mark = placed.mark
    (outer,) = opened(booleans.filled([panel]), 2 * (_CORNER_RADIUS + slope)).to_polygons()
    levels = rim_and_floor([outer, mark.bar[::-1]] if len(mark.bar) else [outer], slope)
    assert levels is not None, "the outlines are rounder than the slope of their walls"
    rim, floor = levels
    domes = tuple(Circle(centre, mark.radius) for centre in mark.dots)
    bases = (circle_contour(dome.centre, dome.radius).reversed() for dome in domes)
    outline = Region(rim.outer, (*rim.holes, *bases))
    return Pocket(placed.flat, outline, depth, floor, domes=domes, dome_height=DOME_HEIGHT)
