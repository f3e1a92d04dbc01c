"""A solid as a die: the ways in which it can land, and where each result is marked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from dicegen.solids import polygons
from dicegen.solids.forms import Form, Polyhedron
from dicegen.solids.vectors import Floats, Indices, unit

_PARALLEL = 1e-9 - 1


@dataclass(frozen=True, eq=False)
class Spot:
    """A place for one mark, in the plane coordinates of a flat at size 1.

    `upward` is where the mark's top points. `cuts` are half-planes that keep it from other
    marks on the same flat. Only a mark that has its flat to itself may lie on its side.
    """

    flat: int
    upward: Floats
    cuts: Floats = field(default_factory=lambda: np.empty((0, 3)))


class Landing(NamedTuple):
    """One way to land: on the flat `rest`, with the result shown at `spots`."""

    rest: int
    up: Floats
    opposite: int | None
    spots: tuple[Spot, ...]


@dataclass(frozen=True, eq=False)
class Solid:
    """A shape of die. `form` has size 1, and `rounding` is the usual edge radius over the size.

    `proportions` are the values of the options that shape it, whether given or by default.
    A die with `low_caps` could rest on one, with no result, but falls off at the least tilt.
    """

    shape: str
    form: Form
    landings: tuple[Landing, ...]
    usual_size: float
    reading: str = "the face on top"
    rounding: float = 0.05
    proportions: Mapping[str, float] = field(default_factory=dict)
    low_caps: bool = False


def solid_of(
    shape: str,
    form: Form,
    usual_size: float,
    rounding: float,
    resting: Sequence[int] | None = None,
    proportions: Mapping[str, float] | None = None,
) -> Solid:
    """Return the die that lands on the given flats, or on all, and is read from above."""
    landings = landings_of(form, resting)
    reading = _reading_instruction(form, landings)
    return Solid(shape, form, landings, usual_size, reading, rounding, proportions or {})


def landings_of(form: Form, resting: Sequence[int] | None = None) -> tuple[Landing, ...]:
    """Return a landing for each resting flat, with its result on the flats that then face up.

    If every landing has an opposite, the second half of them face the first half, in order.
    """
    rests = np.arange(len(form.normals)) if resting is None else np.array(resting)
    facing = form.normals[rests] @ form.normals[rests].T
    if facing.min(axis=1).max() < _PARALLEL:
        across = facing.argmin(axis=1)
        firsts = np.flatnonzero(across > np.arange(len(rests)))
        order = np.concatenate([firsts, across[firsts]])
        rests, facing = rests[order], facing[np.ix_(order, order)]
    ups = -form.normals[rests]
    tops = [rests[row < row.min() + 1e-9].tolist() for row in facing]
    uphills: dict[int, dict[int, Floats]] = {}
    pointing = set()
    for index, (up, flats) in enumerate(zip(ups, tops, strict=True)):
        for flat in flats:
            if len(flats) > 1:
                upward = unit(form.frames[flat, :2] @ up)
            elif facing[index].min() < _PARALLEL or _plainly_on_top(form, up, rests):
                upward = upright_direction(form, flat)
            else:
                corners = form.outline(flat)
                highest = corners[(corners @ form.frames[flat, :2] @ up).argmax()]
                upward = unit(highest - polygons.centroid(corners))
                pointing.add(flat)
            uphills.setdefault(flat, {})[index] = upward
    return tuple(
        Landing(
            rest,
            ups[index],
            int(facing[index].argmin()) if facing[index].min() < _PARALLEL else None,
            tuple(_spot_on_flat(form, f, index, uphills[f], f in pointing) for f in tops[index]),
        )
        for index, rest in enumerate(rests.tolist())
    )


def upright_direction(form: Form, flat: int) -> Floats:
    """Return the direction that is up for a lone mark on this flat.

    It points at the sharpest corner that lies on a mirror line. Where no mirror line goes through a
    corner, the mark stands on the longest side, or on a trapezoid's base.
    """
    if not isinstance(form, Polyhedron):
        return np.array([0.0, 1.0])
    corners = form.outline(flat)
    sides = polygons.next_corners(corners) - corners
    leaving = unit(sides)
    previous = np.arange(len(corners)) - 1
    arriving = leaving[previous]
    bends = (leaving * arriving).sum(axis=1).round(6)
    lengths = np.hypot(*sides.T).round(6)
    if len(corners) == 4 and not bends.any():
        return polygons.half_planes(corners)[lengths.argmax(), :2]
    # A corner with a unique angle lies on the face's mirror line.
    alone = (bends[:, None] == bends).sum(axis=1) == 1
    parallel = (leaving * arriving[previous]).sum(axis=1) < _PARALLEL
    if len(corners) == 4 and parallel.sum() == 2:
        return -polygons.half_planes(corners)[(lengths * parallel).argmax(), :2]
    if (len(corners) == 3 and alone.all()) or (not alone.any() and np.ptp(lengths) > 1e-5):
        return -polygons.half_planes(corners)[lengths.argmax(), :2]
    corner = np.lexsort((bends, ~alone))[0]
    return unit(arriving[corner] - leaving[corner])


def _plainly_on_top(form: Form, up: Floats, rests: Indices) -> bool:
    """Return whether the most level flat has the highest edge, or slopes far less than others."""
    assert isinstance(form, Polyhedron)
    first, second = np.sort(np.arccos(np.clip(form.normals[rests] @ up, -1, 1)))[:2]
    heights = np.sort(form.vertices @ up)
    return bool(second > 2.5 * first or heights[-1] - heights[-2] < 1e-9)


def _reading_instruction(form: Form, landings: Sequence[Landing]) -> str:
    """Return the words that say where a die's result is read."""
    sloping = [landing for landing in landings if landing.opposite is None]
    if not sloping:
        return "the face on top"
    assert isinstance(form, Polyhedron)
    landing = sloping[0]
    if len(landing.spots) == 1:
        if _plainly_on_top(form, landing.up, np.array([landing.rest for landing in landings])):
            return "the sloping face on top"
        return "the most level face, whose mark points at the highest corner"
    heights = np.sort(form.vertices @ landing.up)
    if heights[-1] - heights[-2] < 1e-9:
        edge = "the number on both sides of the top edge"
        return edge if len(sloping) == len(landings) else f"the face on top, or {edge}"
    if len(landing.spots) == 2:
        return "beside the top corner, on the two most level faces"
    return "the number at the top corner"


def _spot_on_flat(
    form: Form, flat: int, landing: int, uphills: dict[int, Floats], points: bool
) -> Spot:
    """Return a landing's spot on a flat. Several marks divide their flat into sectors."""
    own = uphills[landing]
    if len(uphills) == 1:
        # A spot with any cut is never turned, so a mark that must point gets an empty cut.
        return Spot(flat, own, np.array([[*own, 2 * form.reach]])) if points else Spot(flat, own)
    away = unit([uphill - own for other, uphill in uphills.items() if other != landing])
    corners, sideways = form.outline(flat), np.array([own[1], -own[0]])
    if len(away) == 1 and np.ptp(corners @ sideways) > 2 * np.ptp(corners @ own):
        # A narrow face has more room for two marks end to end than head to foot.
        away = sideways[None]
    return Spot(flat, own, np.column_stack([away, away @ polygons.centroid(corners)]))
