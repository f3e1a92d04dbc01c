"""The loose key that lines up two halves, and its socket in each.

A peg on one half would keep it from lying flat. The key is a wedge, so it fits one way only,
and both its ridges slope at 45 degrees, so that neither socket needs a bridge.
"""

import numpy as np
from manifold3d import Manifold

from dicegen.cad.blueprint import Hull, Part
from dicegen.cad.hulls import enclosed
from dicegen.core.profiles import Profile
from dicegen.shapes import polygons
from dicegen.shapes.arrays import Floats, carried, frames, rigid, turn, unit
from dicegen.supports.cutting import Cut

# In mm, at scale 1: the socket's outline, and the depth of its upright walls.
_OUTLINE = np.array([[-3.1, -1.4], [3.9, -0.7], [3.9, 0.7], [-3.1, 1.4]])
_DEPTH = 1.0
# The two sockets take this share of the die, within these scales, or less if it has no room.
_SHARE, _SCALES, _LEAST_SCALE = 0.009, (0.9, 2.5), 0.6


def has_room_for_key(part: Part, cut: Cut, profile: Profile) -> bool:
    return _largest_socket(part, cut, profile)[0] >= _LEAST_SCALE


def keyed(part: Part, cut: Cut, volume: float, profile: Profile) -> tuple[Hull, Part]:
    """Both sockets as one void of the die, and the key, lying on its side."""
    most, pose = _largest_socket(part, cut, profile)
    wanted = np.cbrt(_SHARE * volume / Manifold.hull_points(_wedge(1.0, 0.0)).volume())
    scale = min(float(np.clip(wanted, *_SCALES)), most)
    socket = Hull(carried(_wedge(scale, 0.0), pose))
    key = _wedge(scale, profile.clearance / 3)
    lying = frames(-np.array([*polygons.half_planes(_OUTLINE)[0, :2], 0.0]))
    placement = rigid(lying, (0, 0, -(key @ lying[2]).min()))
    return socket, Part(None, placement=placement, added=(Hull(key),))


def _largest_socket(part: Part, cut: Cut, profile: Profile) -> tuple[float, Floats]:
    """The scale and pose that stay a wall under every mark and every round edge."""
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
    """Its corners, with the cut at z = 0."""
    sides = polygons.half_planes(_OUTLINE)
    walls = np.column_stack([sides[:, :2], np.zeros(4)])
    roofs = [unit(walls + np.array([0, 0, up])) for up in (1, -1)]
    heights = (sides[:, 2] + _DEPTH) / np.sqrt(2)
    offsets = scale * np.concatenate([sides[:, 2], heights, heights]) - clearance
    return enclosed(np.vstack([walls, *roofs]), offsets, np.zeros(3)).vertices


def _pose(cut: Cut, degrees: float) -> Floats:
    spin = np.eye(3)
    spin[:2, :2] = turn(degrees)
    return rigid(frames(cut.normal).T @ spin, cut.offset * cut.normal)
