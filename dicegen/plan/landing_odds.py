"""A closed model of how often a solid lands on each flat, fitted to the simulation."""

import numpy as np

from dicegen.shapes import polygons
from dicegen.shapes.arrays import Floats, cross, unit
from dicegen.shapes.body import Body
from dicegen.shapes.forms import Disc, Form, Polyhedron
from dicegen.shapes.solid import Solid

# The weights of the terms in `landing_chances`, fitted to simulated rolls on the hard table.
_ANGLE, _HEIGHT, _HEIGHT_IN_CLIMBS, _LEAST_CLIMB, _MEAN_CLIMB = 0.73, 1.48, 0.8, 0.53, 1.66
_LOAD, _LOAD_POWER = 1.0, 0.75


def landing_chances(solid: Solid, body: Body, centre: Floats) -> Floats:
    """The chance of each landing on a hard table, with the centre of mass at `centre`.

    It is a Gibbs distribution. A flat is likelier the larger it looks from the centre, and the
    lower the centre then lies. Heights count for more where the die tips over an edge with
    little climb, as it then tries more flats before it stops.
    """
    form, rests = body.form, [way.rest for way in solid.landings]
    outlines, heights = [_corners(form, flat) for flat in rests], form.offsets[rests]
    angles = np.array(list(map(_solid_angle, outlines)))
    least_climbs, mean_climbs = np.array(list(map(_edge_distances, outlines))).T - heights
    height, climb = (np.average(each, weights=angles) for each in (heights, least_climbs))
    scores = (
        _ANGLE * np.log(angles)
        - heights * (_HEIGHT / height + _HEIGHT_IN_CLIMBS / climb)
        + _LEAST_CLIMB * np.log(np.maximum(least_climbs, 1e-9))
        - _MEAN_CLIMB * mean_climbs / np.sqrt(climb * form.reach)
        + _LOAD * (height / climb) ** _LOAD_POWER * (form.normals[rests] @ centre) / height
    )
    weights = np.exp(scores - scores.max())
    return weights / weights.sum()


def _edge_distances(corners: Floats) -> tuple[float, float]:
    """From the origin to a polygon's sides: the least, and the mean by their lengths."""
    ahead = polygons.following(corners)
    lengths = np.linalg.norm(ahead - corners, axis=1)
    areas = np.linalg.norm(cross(corners, ahead), axis=1)
    sound = lengths > 1e-6 * lengths.max()
    return float((areas[sound] / lengths[sound]).min()), float(areas.sum() / lengths.sum())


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
