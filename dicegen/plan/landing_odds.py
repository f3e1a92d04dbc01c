"""A closed model of how often a solid lands on each flat, fitted to the simulation."""

import numpy as np

from dicegen.shapes import polygons
from dicegen.shapes.arrays import Floats, cross, unit
from dicegen.shapes.body import Body
from dicegen.shapes.forms import Disc, Form, Polyhedron
from dicegen.shapes.solid import Solid


def landing_chances(solid: Solid, body: Body, centre: Floats) -> Floats:
    """The chance of each landing on a hard table, with the centre of mass at `centre`."""
    form, rests = body.form, [way.rest for way in solid.landings]
    heights = form.offsets[rests] - form.normals[rests] @ centre
    angles = np.array([_solid_angle(_corners(form, flat) - centre) for flat in rests])
    weights = angles * heights**-2.5
    return weights / weights.sum()


def _corners(form: Form, flat: int) -> Floats:
    """A ball's flat stands for all of the ball that is nearer to it than to any other."""
    if isinstance(form, Polyhedron | Disc):
        return form.lift(flat, form.outline(flat))
    return form.lift(flat, polygons.intersection(form.section(flat), 2 * form.reach))


def _solid_angle(corners: Floats) -> float:
    """Of a convex polygon, seen from the origin."""
    rays = unit(corners)
    a, b, c = rays[0], rays[1:-1], rays[2:]
    spread = 1 + b @ a + c @ a + (b * c).sum(axis=1)
    return float(2 * np.arctan2(cross(b, c) @ a, spread).sum())
