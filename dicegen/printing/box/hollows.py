"""How a die lies in the box, and the hollows that are cut for it. Lengths are in mm."""

from typing import NamedTuple

import numpy as np

from dicegen.cad.blueprint import CHORD_TOLERANCE, Hull, Primitive, Revolved
from dicegen.cad.hulls import half_space_intersection
from dicegen.cad.mesh_kernel import body_mesh
from dicegen.engraving.die_plan import DiePlan, resting_placement
from dicegen.printing.landing_lookup import highest_landing
from dicegen.solids.body import Body
from dicegen.solids.forms import Ball, Polyhedron
from dicegen.solids.vectors import Floats, rigid_transform, rotation_2d

# A finger notch crosses the hollow from front to back, and reaches beyond it at both ends.
NOTCH_WIDTH, NOTCH_REACH, _NOTCH_DEPTH = 13.0, 8.0, 5.0
# A die that is so many times as deep as it is wide is turned, to be gripped by its long sides.
_ELONGATED = 1.3
_UP = np.array([0.0, 0.0, 1.0])
_AXES = np.vstack([np.eye(3), -np.eye(3)])


class Hollow(NamedTuple):
    """The convex room for one die, whose bounding box is centred on the origin.

    `placement` moves the die's body there, with its highest face showing. `extent` is the room's
    width, depth and height. The halves of the box meet at z = 0.
    """

    room: Hull | Revolved
    placement: Floats
    extent: Floats

    def void(self, centre: Floats, travel: float) -> Primitive:
        """Return the space that the room sweeps out as it moves `travel` up from `centre`."""
        if isinstance(self.room, Hull):
            corners = self.room.vertices + centre
            return Hull(np.vstack([corners, corners + travel * _UP]))
        profile, widest = self.room.profile.copy(), self.room.profile[:, 0].max()
        kept = profile[(profile[:, 1] * travel < 0)]
        far = [(widest, travel), (0.0, travel)]
        swept = [*kept, *far] if travel > 0 else [*far[::-1], *kept]
        return Revolved(np.array(swept), centre, _UP)

    def finger_notch(self, centre: Floats, length: float) -> Revolved:
        """Return a cylinder with round ends that cuts a notch of this length along y."""
        depth = float(np.clip(self.extent[2] / 2 - 1.0, 0.6, _NOTCH_DEPTH))
        radius = ((NOTCH_WIDTH / 2) ** 2 + depth**2) / (2 * depth)
        # The arc goes on a little above the surface, so that no corner lies in it.
        angles = np.linspace(0, np.arccos((radius - depth - 0.4) / radius), 9)
        along = (length - NOTCH_WIDTH) / 2 + radius * np.sin(angles)
        half = np.vstack([np.column_stack([radius * np.cos(angles), along]), (0, along[-1])])
        profile = np.vstack([half[::-1] * [1, -1], half])
        return Revolved(profile, centre + (radius - depth) * _UP, np.array([0.0, 1.0, 0.0]))


def hollow_for(plan: DiePlan, clearance: float) -> Hollow:
    """Return the hollow that leaves `clearance` round the finished die."""
    body, landing = plan.engraving.body, highest_landing(plan)
    rotation = resting_placement(plan.solid, landing, plan.engraving.size)[:3, :3]
    rotation = _about_z(-plan.engraving.degrees[landing]) @ rotation
    if not isinstance(body.form, Polyhedron):
        room = _round_room(body, clearance)
        radius, height = room.profile.max(axis=0)
        return Hollow(room, rigid_transform(rotation), 2 * np.array([radius, radius, height]))
    points = body_mesh(body).vertices
    width, depth, _ = np.ptp(points @ rotation.T, axis=0)
    if depth > _ELONGATED * width:
        rotation = _about_z(90) @ rotation
    normals = body.form.normals @ rotation.T
    # The planes of the bounding box cut off the far points of sharp corners.
    caps = _AXES[(_AXES @ normals.T).max(axis=1) < 0.99]
    reaches = (caps @ rotation @ points.T).max(axis=1) + CHORD_TOLERANCE
    offsets = np.concatenate([body.form.offsets, reaches]) + clearance
    corners = half_space_intersection(np.vstack([normals, caps]), offsets, np.zeros(3)).vertices
    middle = (corners.min(axis=0) + corners.max(axis=0)) / 2
    return Hollow(
        Hull(corners - middle), rigid_transform(rotation, -middle), np.ptp(corners, axis=0)
    )


def _round_room(body: Body, clearance: float) -> Revolved:
    """Return the room for a coin or a sphere that lies on a flat."""
    form = body.form
    assert not isinstance(form, Polyhedron)
    radius, height = form.radius + clearance + CHORD_TOLERANCE, form.offsets[0] + clearance
    upper = np.array([(radius, height)])
    if isinstance(form, Ball):
        # A polygon whose sides touch the arc from the equator to the flat.
        angles, step = np.linspace(0, np.arcsin(height / radius), 13, retstep=True)
        middles = angles[1:] - step / 2
        upper = radius / np.cos(step / 2) * np.column_stack([np.cos(middles), np.sin(middles)])
        upper = np.vstack([upper, (radius * np.cos(angles[-1]), height)])
    upper = np.vstack([upper, (0, height)])
    return Revolved(np.vstack([upper[::-1] * [1, -1], upper]), np.zeros(3), _UP)


def _about_z(degrees: float) -> Floats:
    rotation = np.eye(3)
    rotation[:2, :2] = rotation_2d(degrees)
    return rotation
