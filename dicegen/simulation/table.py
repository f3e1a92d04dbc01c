"""The table and the throw, as a MuJoCo model.

Its units make the rig's reach, its mass and gravity 1, so a die of any size gets a throw and a
table in proportion. For a 16 mm cube the unit of length is 13 mm, and that of time 36 ms.
"""

from typing import Any

import numpy as np

from dicegen.core.errors import CannotBeMet
from dicegen.shapes.arrays import Floats, unit
from dicegen.simulation.rig import Hull, Piece, Rig

STEP = 0.02
FRICTION = 0.5
# A stiffer or harder contact than this chatters at this step, and the die never settles.
_FREQUENCY, _DAMPING_RATIO, _HARDNESS = 15.0, 0.3, 0.5
# Stands in for air and for rolling resistance: without it a ball would roll for ever.
_DRAG = 0.05
_AXLE_FRICTION = 0.3
_HEIGHTS, _SPEEDS, _SPIN = (4.0, 8.0), (0.5, 2.0), 0.7
_POINT = 1e-6


def engine() -> Any:
    """MuJoCo, or how to get it."""
    try:
        import mujoco
    except ImportError as error:
        raise CannotBeMet(
            f"simulating needs MuJoCo, which cannot be loaded: {error}",
            'Run pip install ".[sim]" in the checkout of dicegen, or pip install mujoco',
            code="missing-dependency",
        ) from None
    return mujoco


def model_of(rig: Rig) -> Any:
    """Body 1 is the rig's base, and the rings follow it."""
    mujoco = engine()
    spec = mujoco.MjSpec()
    spec.option.timestep, spec.option.gravity = STEP, [0, 0, -1]
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    # Euler's method feeds the tumbling of a long die, until it never lands.
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    bits = mujoco.mjtDisableBit
    spec.option.disableflags = int(bits.mjDSBL_ISLAND) | int(bits.mjDSBL_MIDPHASE)
    spec.compiler.inertiafromgeom = False
    spec.worldbody.add_geom(
        type=mujoco.mjtGeom.mjGEOM_PLANE,
        size=[0, 0, 1],
        contype=0,
        priority=1,
        friction=[FRICTION, 0, 0],
        solref=[-(_FREQUENCY**2), -2 * _DAMPING_RATIO * _FREQUENCY],
        solimp=[_HARDNESS, _HARDNESS, 0.01, 0.5, 2],
    )
    reach, whole = rig.reach, rig.mass

    def add(parent: Any, piece: Piece) -> Any:
        moments, axes = np.linalg.eigh(piece.mass.inertia / (whole.grams * reach**2))
        turn = np.empty(4)
        mujoco.mju_mat2Quat(turn, (axes * np.linalg.det(axes)).ravel())
        body = parent.add_body(
            explicitinertial=True,
            mass=piece.mass.grams / whole.grams,
            ipos=(piece.mass.centre - whole.centre) / reach,
            iquat=turn,
            inertia=moments,
        )
        hull = piece.hull
        scaled = Hull((hull.points - whole.centre) / reach, hull.radius / reach, hull.exact)
        _add_hull(spec, body, scaled)
        return body

    base = add(spec.worldbody, rig.base)
    base.add_freejoint()
    share = rig.base.mass.grams / whole.grams / max(len(rig.rings), 1)
    for ring in rig.rings:
        add(base, ring).add_joint(
            axis=[1, 0, 0],
            pos=(rig.base.mass.centre - whole.centre) / reach,
            frictionloss=_AXLE_FRICTION * share * rig.shaft_radius / reach,
        )
    try:
        model = spec.compile()
    except ValueError as error:
        cause = str(error).splitlines()[0].removeprefix("Error: ")
        raise CannotBeMet(
            f"MuJoCo cannot model this die: {cause}", "Give a thicker solid", code="internal-fault"
        ) from None
    model.dof_damping[:3] = _DRAG
    # The least moment, so that drag hardly slows a long die's spin about its own axis.
    model.dof_damping[3:6] = _DRAG * np.linalg.eigvalsh(whole.inertia)[0] / whole.grams / reach**2
    return model


def throw(random: np.random.Generator, rings: int) -> tuple[Floats, Floats]:
    """Positions and velocities. No orientation and no axis of spin is likelier than another."""
    height, facing = random.uniform(*_HEIGHTS), unit(random.normal(size=4))
    speed, spin = random.uniform(*_SPEEDS), random.normal(0, _SPIN, 3)
    return (
        np.concatenate([[0, 0, height], facing, random.uniform(0, 2 * np.pi, rings)]),
        np.concatenate([[speed, 0, 0], spin, random.normal(0, _SPIN, rings)]),
    )


def _add_hull(spec: Any, body: Any, hull: Hull) -> None:
    kinds = engine().mjtGeom
    if hull.exact:
        size = [max(hull.radius, _POINT), 0, 0]
        for point in hull.points:
            body.add_geom(type=kinds.mjGEOM_SPHERE, size=size, pos=point, conaffinity=0)
    else:
        mesh = spec.add_mesh(name=str(len(spec.meshes)), uservert=hull.points.ravel())
        body.add_geom(type=kinds.mjGEOM_MESH, meshname=mesh.name, conaffinity=0)
