"""Throwing a rigid body on a table many times, in MuJoCo.

Its units make the rig's reach, its mass and gravity 1, so a die of any size gets a throw and a
table in proportion. For a 16 mm cube the unit of length is 13 mm, and that of time 36 ms.
"""

from collections.abc import Callable
from contextlib import closing
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from dicegen.model.errors import BadInput, CannotBeMet, quoted, suggest
from dicegen.parallel import cores, in_threads
from dicegen.simulation.rigid_bodies import CollisionShape, Rig, RigidBody
from dicegen.solids.vectors import Floats, Indices, unit

STEP = 0.02
# A stiffer or harder contact than this chatters at this step, and the die never settles.
_FREQUENCY, _HARDNESS = 15.0, 0.5
_AXLE_FRICTION = 0.3
_POINT_RADIUS = 1e-6

# A low throw with a hard spin. These are fitted together with the hard table.
_HEIGHTS, _SPEEDS, _SPIN = (1.55, 3.05), (0.5, 1.1), 9.0
# A die that rolls off the hand turns about a nearly level axis.
_AXIS_RISE = np.radians(24)
_SPINNER_SPEEDS, _MOST_LEAN = (6.0, 12.0), np.radians(8)

UNSETTLED, NO_FACE = -1, -2

_ROLLS_IN_BATCH = 20
_STEPS_BETWEEN_CHECKS = 40
_LONGEST_ROLL = 400.0
# A roll is over once the rig has been still at several checks: one could fall on a turning point.
# On a face it may still jitter, as the engine picks other corners of a mesh to stand on.
_REST_SPEED, _JITTER_SPEED, _CHECKS_AT_REST = 0.002, 0.05, 3
_MOST_TILT = np.radians(3)


class Table(NamedTuple):
    """The surface that dice land on.

    The less `damping` a contact has, as a share of critical, the more a die bounces. `drag` and
    `spin_drag` slow a die's travel and its turning. They stand in for air and for rolling
    resistance: without them a ball would roll for ever.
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
    """Return the table of this name, or raise `BadInput`."""
    word = str(name).strip().lower()
    if word not in TABLES:
        raise BadInput(
            f"there is no table {quoted(name)}", suggest(word, TABLES), "table", code="unknown-name"
        )
    return TABLES[word]


def load_mujoco() -> Any:
    """Return the module `mujoco`, or raise an error that says how to install it."""
    try:
        import mujoco
    except ImportError as error:
        raise CannotBeMet(
            f"simulating needs MuJoCo, which cannot be loaded: {error}",
            'RollSettings pip install ".[sim]" in the checkout of dicegen, or pip install mujoco',
            code="missing-dependency",
        ) from None
    return mujoco


def mujoco_model(rig: Rig, table: Table = HARD) -> Any:
    """Return the MuJoCo model of a rig on a table. Body 1 is the base, and the rings follow."""
    mujoco = load_mujoco()
    spec = mujoco.MjSpec()
    spec.option.timestep, spec.option.gravity = STEP, [0, 0, -1]
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    # Euler's method adds energy to the tumbling of a long die, so that it never lands.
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

    def add(parent: Any, piece: RigidBody) -> Any:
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
        scaled = CollisionShape(
            (hull.points - whole.centre) / reach, hull.radius / reach, hull.exact
        )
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


def _add_hull(spec: Any, body: Any, hull: CollisionShape) -> None:
    kinds = load_mujoco().mjtGeom
    if hull.exact:
        size = [max(hull.radius, _POINT_RADIUS), 0, 0]
        for point in hull.points:
            body.add_geom(type=kinds.mjGEOM_SPHERE, size=size, pos=point, conaffinity=0)
    else:
        mesh = spec.add_mesh(name=str(len(spec.meshes)), uservert=hull.points.ravel())
        body.add_geom(type=kinds.mjGEOM_MESH, meshname=mesh.name, conaffinity=0)


def throw(random: np.random.Generator, rings: int) -> tuple[Floats, Floats]:
    """Return the starting position and velocity of a throw.

    The orientation is uniformly random, and independent of the spin.
    """
    height, facing = random.uniform(*_HEIGHTS), unit(random.normal(size=4))
    speed, heading = random.uniform(*_SPEEDS), random.uniform(0, 2 * np.pi)
    axis = unit([np.cos(heading), np.sin(heading), random.choice([-1, 1]) * np.tan(_AXIS_RISE)])
    # The engine takes the spin in the die's own axes.
    turning = np.empty(3)
    load_mujoco().mju_rotVecQuat(turning, _SPIN * axis, facing * [1, -1, -1, -1])
    return (
        np.concatenate([[0, 0, height], facing, random.uniform(0, 2 * np.pi, rings)]),
        np.concatenate([[speed, 0, 0], turning, np.zeros(rings)]),
    )


def spin(random: np.random.Generator, rig: Rig) -> tuple[Floats, Floats]:
    """Return the starting position and velocity of a spinner, nearly upright on its point.

    The wheels start as they were printed, and turn together. So only the fall can part them, and
    a test of their independence can fail.
    """
    rise, facing = np.pi / 2 - random.uniform(0, _MOST_LEAN), np.empty(4)
    load_mujoco().mju_euler2Quat(facing, np.array([random.uniform(0, 2 * np.pi), -rise, 0]), "XYZ")
    nose = (rig.mass.centre[0] - rig.base.hull.points[:, 0].min()) / rig.reach
    wheels = np.zeros(len(rig.rings))
    return (
        np.concatenate([[0, 0, nose * np.sin(rise)], facing, wheels]),
        np.concatenate([[0, 0, 0, random.uniform(*_SPINNER_SPEEDS), 0, 0], wheels]),
    )


def roll(
    rig: Rig,
    rolls: int,
    seed: tuple[int, ...],
    advance: Callable[[int], None] = lambda done: None,
    jobs: int | str | None = None,
    table: Table = HARD,
) -> Indices:
    """Return a row for each roll, with the landing of each die, or UNSETTLED, or NO_FACE.

    Each batch has its own seed, so the threads do not change the result. They do run side by
    side: MuJoCo releases the interpreter's lock while it steps.
    """
    model = mujoco_model(rig, table)

    def batch(first: int) -> Indices:
        data, random = load_mujoco().MjData(model), np.random.default_rng([*seed, first])
        count = min(_ROLLS_IN_BATCH, rolls - first)
        return np.array([_roll_once(rig, model, data, random) for _ in range(count)])

    firsts, landings = range(0, rolls, _ROLLS_IN_BATCH), []
    handler = load_mujoco().get_mju_user_warning()
    # Without a handler, MuJoCo leaves a log of its warnings in the user's folder.
    load_mujoco().set_mju_user_warning(handler or (lambda warning: None))
    try:
        with closing(in_threads(batch, firsts, cores(jobs))) as batches:
            for done in batches:
                landings.append(done)
                advance(min(rolls, len(landings) * _ROLLS_IN_BATCH))
    finally:
        load_mujoco().set_mju_user_warning(handler)
    return np.vstack(landings)


def _roll_once(rig: Rig, model: Any, data: Any, random: np.random.Generator) -> list[int]:
    mujoco, checks_at_rest, before = load_mujoco(), 0, list[int]()
    mujoco.mj_resetData(model, data)
    velocities, verticals = data.qvel, data.xmat[-len(rig.dice) :, 6:]
    data.qpos[:], velocities[:] = spin(random, rig) if rig.spun else throw(random, len(rig.rings))
    for _ in range(round(_LONGEST_ROLL / STEP / _STEPS_BETWEEN_CHECKS)):
        mujoco.mj_step(model, data, _STEPS_BETWEEN_CHECKS)
        speed, showing = sqrt(velocities @ velocities), []
        if speed < _JITTER_SPEED:
            showing = [_landing(die.ups, up) for die, up in zip(rig.dice, verticals, strict=True)]
        at_rest = bool(showing) and (speed < _REST_SPEED or NO_FACE not in showing)
        checks_at_rest = (checks_at_rest + 1 if showing == before else 1) if at_rest else 0
        # When a step diverges, MuJoCo warns and puts the rig back in its first pose.
        if checks_at_rest == _CHECKS_AT_REST and not data.warning.number.any():
            return showing
        before = showing
    return [UNSETTLED] * len(rig.dice)


def _landing(ups: Floats, vertical: Floats) -> int:
    """Return the index of the direction that points up, or NO_FACE if none does."""
    alignment = ups @ vertical
    return int(alignment.argmax()) if alignment.max() > np.cos(_MOST_TILT) else NO_FACE
