"""How much of a face a mark may take."""

from typing import NamedTuple

import numpy as np

from dicegen.solids import polygons
from dicegen.solids.body import Body
from dicegen.solids.forms import CIRCLE_SIDES, Ball, Form
from dicegen.solids.solid import Spot
from dicegen.solids.vectors import Floats, circle_points


class MarkFrame(NamedTuple):
    """A spot's own coordinates at size 1: the origin in its middle, and y upward."""

    origin: Floats
    axes: Floats
    window: Floats
    likeness: bytes

    @classmethod
    def of(cls, form: Form, spot: Spot) -> "MarkFrame":
        """Return the coordinate frame of a spot.

        Spots of equal `likeness` are congruent, so marks that fit one of them fit them all.
        """
        window = form.outline(spot.flat)
        if len(spot.cuts):
            limits = np.vstack([polygons.half_planes(window), spot.cuts])
            window = polygons.intersection(limits, 2 * form.reach)
        origin = polygons.centroid(window)
        axes = np.array([[spot.upward[1], -spot.upward[0]], spot.upward])
        window = (window - origin) @ axes.T
        # Every flat of a ball has the same area for marks, wherever its neighbours lie.
        beside = np.empty((0, 3)) if isinstance(form, Ball) else form.section(spot.flat)
        around = _in_frame(beside, origin, axes)
        likeness = (
            _congruence_key(window)
            + _congruence_key(around)
            + _congruence_key(_in_frame(spot.cuts, origin, axes))
        )
        return cls(origin, axes, window, likeness)


def mark_area(
    body: Body, size: float, spot: Spot, frame: MarkFrame, depth: float, wall: float
) -> Floats:
    """Return where a pocket may lie, as a convex polygon in the spot's frame. It may be empty."""
    limits = _in_frame(
        mark_area_limits(body, size, spot, depth, wall), frame.origin * size, frame.axes
    )
    return polygons.intersection(limits, 2 * body.form.reach)


def mark_area_limits(body: Body, size: float, spot: Spot, depth: float, wall: float) -> Floats:
    """Return where a pocket may lie, as half-planes of the flat.

    A pocket stays on the flat, and its floor stays half a `wall` on this side of the plane midway
    to each other flat. So pockets of neighbouring faces cannot meet under an edge.
    """
    form = body.form
    if isinstance(form, Ball):
        # As if every flat had the nearest of all neighbours on every side.
        half = form.least_angle / 2
        radius = (form.offsets[0] - depth) * np.tan(half) - wall / 2 / np.cos(half)
        below = np.column_stack([circle_points(CIRCLE_SIDES, 0.5), np.full(CIRCLE_SIDES, radius)])
        below[:, 2] *= np.cos(np.pi / CIRCLE_SIDES)
    else:
        below = _floor_limits(form, spot.flat, depth, wall)
    return np.vstack(
        [
            below,
            polygons.inset(body.flat_limits(spot.flat), wall / 2 if body.radius else wall),
            polygons.inset(spot.cuts * [1, 1, size], wall / 2),
        ]
    )


def greatest_depth(form: Form, flat: int, points: Floats, wall: float) -> float:
    """Return how deep a pocket with this outline may go before it is too near another flat's."""
    limits = np.delete(_floor_limits(form, flat, 0.0, wall), flat, axis=0)
    slack = limits[:, 2] - (points @ limits[:, :2].T).max(axis=0)
    return float((slack / (1 - np.delete(form.normals, flat, axis=0) @ form.normals[flat])).min())


def _floor_limits(form: Form, flat: int, depth: float, wall: float) -> Floats:
    """Return the half-planes that keep a floor at this depth clear of other flats' pockets."""
    below = form.section(flat, depth)
    below[:, 2] -= wall / 2 * np.linalg.norm(form.normals - form.normals[flat], axis=1)
    return below


def _in_frame(limits: Floats, origin: Floats, axes: Floats) -> Floats:
    """Return half-planes in the coordinates that have this origin and these axes."""
    return np.column_stack([limits[:, :2] @ axes.T, limits[:, 2] - limits[:, :2] @ origin])


def _congruence_key(rows: Floats) -> bytes:
    """Return a key that is the same for any order of nearly equal rows."""
    whole = np.rint(rows * 1_000_003).astype(np.int64)
    return whole[np.lexsort(whole.T)].tobytes()
