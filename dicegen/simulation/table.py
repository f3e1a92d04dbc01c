"""The table and what is thrown on it, as a MuJoCo model.

Its units make the rig's reach, its mass and gravity 1, so a die of any size gets a throw and a
table in proportion. For a 16 mm cube the unit of length is 13 mm, and that of time 36 ms.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from dicegen.core.errors import BadInput, CannotBeMet, quoted, suggest
from dicegen.simulation.rig import Hull, Piece, Rig

STEP = 0.02
# A stiffer or harder contact than this chatters at this step, and the die never settles.
_FREQUENCY, _HARDNESS = 15.0, 0.5
_AXLE_FRICTION = 0.3
_POINT = 1e-6


@dataclass(frozen=True)
class Table:
    """The less `damping` a contact has, as a share of critical, the more a die bounces.

    `drag` and `spin_drag` slow a die's travel and its turning. They stand in for air and for
    rolling resistance: without them a ball would roll for ever.
    """

    name: str
    friction: float
    damping: float
    drag: float
    spin_drag: float


# The hard table and the throw are fitted to published throws: see benchmarks/calibration.py.
# The soft one, like felt, grips more and bounces less. It is fitted to nothing.
HARD = Table("hard", friction=0.18, damping=0.35, drag=0.015, spin_drag=0.13)
SOFT = Table("soft", friction=0.7, damping=0.8, drag=0.1, spin_drag=0.5)
TABLES = {table.name: table for table in (HARD, SOFT)}


def table_named(name: object) -> Table:
    word = str(name).strip().lower()
    if word not in TABLES:
        raise BadInput(
            f"there is no table {quoted(name)}", suggest(word, TABLES), "table", code="unknown-name"
        )
    return TABLES[word]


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


def model_of(rig: Rig, table: Table = HARD) -> Any:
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
        friction=[table.friction, 0, 0],
        solref=[-(_FREQUENCY**2), -2 * table.damping * _FREQUENCY],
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
    model.dof_damping[:3] = table.drag
    # The least moment, so that drag hardly slows a long die's spin about its own axis.
    least = np.linalg.eigvalsh(whole.inertia)[0] / whole.grams / reach**2
    model.dof_damping[3:6] = table.spin_drag * least
    return model


def _add_hull(spec: Any, body: Any, hull: Hull) -> None:
    kinds = engine().mjtGeom
    if hull.exact:
        size = [max(hull.radius, _POINT), 0, 0]
        for point in hull.points:
            body.add_geom(type=kinds.mjGEOM_SPHERE, size=size, pos=point, conaffinity=0)
    else:
        mesh = spec.add_mesh(name=str(len(spec.meshes)), uservert=hull.points.ravel())
        body.add_geom(type=kinds.mjGEOM_MESH, meshname=mesh.name, conaffinity=0)
