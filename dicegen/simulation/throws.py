"""How a roll begins: positions and velocities, in the units of the table's model."""

import numpy as np

from dicegen.shapes.arrays import Floats, unit
from dicegen.simulation.rig import Rig
from dicegen.simulation.table import engine

# A low throw with a hard spin. These are fitted together with the hard table.
_HEIGHTS, _SPEEDS, _SPIN = (1.55, 3.05), (0.5, 1.1), 9.0
# A die that rolls off the hand turns about a nearly level axis.
_AXIS_RISE = np.radians(24)
_TWIRLS, _MOST_LEAN = (6.0, 12.0), np.radians(8)


def throw(random: np.random.Generator, rings: int) -> tuple[Floats, Floats]:
    """No orientation is likelier than another, and the spin has nothing to do with it."""
    height, facing = random.uniform(*_HEIGHTS), unit(random.normal(size=4))
    speed, heading = random.uniform(*_SPEEDS), random.uniform(0, 2 * np.pi)
    axis = unit([np.cos(heading), np.sin(heading), random.choice([-1, 1]) * np.tan(_AXIS_RISE)])
    # The engine takes the spin in the die's own axes.
    turning = np.empty(3)
    engine().mju_rotVecQuat(turning, _SPIN * axis, facing * [1, -1, -1, -1])
    return (
        np.concatenate([[0, 0, height], facing, random.uniform(0, 2 * np.pi, rings)]),
        np.concatenate([[speed, 0, 0], turning, np.zeros(rings)]),
    )


def spin(random: np.random.Generator, rig: Rig) -> tuple[Floats, Floats]:
    """On its point, nearly upright. The wheels start as they were printed, and turn together.

    So only the fall can part them, and a test of their independence can fail.
    """
    rise, facing = np.pi / 2 - random.uniform(0, _MOST_LEAN), np.empty(4)
    engine().mju_euler2Quat(facing, np.array([random.uniform(0, 2 * np.pi), -rise, 0]), "XYZ")
    nose = (rig.mass.centre[0] - rig.base.hull.points[:, 0].min()) / rig.reach
    wheels = np.zeros(len(rig.rings))
    return (
        np.concatenate([[0, 0, nose * np.sin(rise)], facing, wheels]),
        np.concatenate([[0, 0, 0, random.uniform(*_TWIRLS), 0, 0], wheels]),
    )
