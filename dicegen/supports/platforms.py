"""The stand that holds a die on one face while silicone is poured round it."""

import numpy as np

from dicegen.cad.blueprint import Hull, Part, Primitive, Revolved
from dicegen.shapes import polygons
from dicegen.shapes.arrays import Floats
from dicegen.shapes.body import Body
from dicegen.shapes.forms import Polyhedron

# In mm. The sides spread by `_SPREAD`, so that the stand leaves the mould and leaves a funnel.
_HEIGHT, _SPREAD = 5.0, 2.0
_FOOT_THICKNESS, _FOOT_MARGIN = 1.2, 3.0
# In mm: a well for adhesive putty, inside a rim on which the face lies.
_WELL_DEPTH, _RIM = 0.6, 0.8
_UP = np.array([0.0, 0.0, 1.0])


def platform(body: Body, flat: int) -> Part:
    """Its top is the footprint of what the edges leave flat, so no silicone gets under the die."""
    if isinstance(body.form, Polyhedron):
        outline = body.flat_outline(flat)
        # Seen from above, a face that lies down is mirrored.
        top = ((outline - polygons.centroid(outline)) * [-1, 1])[::-1]
        inradius = float(polygons.half_planes(top)[:, 2].min())
    else:
        inradius = float(body.rim(flat)[0, 0])

    def frustum(*levels: tuple[float, float]) -> Primitive:
        """Each level is a margin round the top's outline, and a height."""
        if isinstance(body.form, Polyhedron):
            return Hull(np.vstack([_widened(top, *level) for level in levels]))
        side = [(inradius + margin, height) for margin, height in levels]
        return Revolved(np.array([(0, side[0][1]), *side, (0, side[-1][1])]), np.zeros(3), _UP)

    wide, rim = _SPREAD + _FOOT_MARGIN, min(_RIM, inradius / 2)
    foot = frustum((wide, 0.0), (wide, _FOOT_THICKNESS))
    column = frustum((_SPREAD, _FOOT_THICKNESS / 2), (0.0, _HEIGHT))
    well = frustum((-rim, _HEIGHT - _WELL_DEPTH), (-rim, _HEIGHT + 1))
    return Part(None, added=(foot, column), voids=(well,))


def _widened(outline: Floats, margin: float, height: float) -> Floats:
    """Going outward, sharp corners are cut off, or those of a narrow face would be spikes."""
    sides = polygons.half_planes(outline)
    if margin > 0:
        normals = (sides[:, :2], np.roll(sides[:, :2], 1, axis=0))
        points = np.vstack([outline + margin * normal for normal in normals])
    else:
        points = polygons.intersection(polygons.inset(sides, -margin), 2 * np.abs(outline).max())
    return np.column_stack([points, np.full(len(points), height)])
