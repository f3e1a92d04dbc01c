"""Throwing a rig many times, on every core."""

from collections.abc import Callable
from contextlib import closing
from math import sqrt
from typing import Any

import numpy as np

from dicegen.parallel.mapping import in_threads
from dicegen.parallel.policy import cores
from dicegen.shapes.arrays import Floats, Indices
from dicegen.simulation.rig import Rig
from dicegen.simulation.table import HARD, STEP, Table, engine, model_of
from dicegen.simulation.throws import spin, throw

UNSETTLED, NO_FACE = -1, -2

_ROLLS_IN_BATCH = 20
_STEPS_BETWEEN_LOOKS = 40
_LONGEST_ROLL = 400.0
# A roll is over once the rig has been still for several looks: one could catch it at a turn.
# On a face it may still tremble, as the engine picks other corners of a mesh to stand on.
_STILL, _TREMBLING, _CALM_LOOKS = 0.002, 0.05, 3
_MOST_TILT = np.radians(3)


def roll(
    rig: Rig,
    rolls: int,
    seed: tuple[int, ...],
    advance: Callable[[int], None] = lambda done: None,
    jobs: int | str | None = None,
    table: Table = HARD,
) -> Indices:
    """A row for each roll, with the landing of each die, or UNSETTLED, or NO_FACE.

    Each batch has its own seed, so the threads do not change the result. They do run side by
    side: MuJoCo releases the interpreter's lock while it steps.
    """
    model = model_of(rig, table)

    def batch(first: int) -> Indices:
        data, random = engine().MjData(model), np.random.default_rng([*seed, first])
        count = min(_ROLLS_IN_BATCH, rolls - first)
        return np.array([_roll_once(rig, model, data, random) for _ in range(count)])

    firsts, landings = range(0, rolls, _ROLLS_IN_BATCH), []
    handler = engine().get_mju_user_warning()
    # Without a handler, MuJoCo leaves a log of its warnings in the user's folder.
    engine().set_mju_user_warning(handler or (lambda warning: None))
    try:
        with closing(in_threads(batch, firsts, cores(jobs))) as batches:
            for done in batches:
                landings.append(done)
                advance(min(rolls, len(landings) * _ROLLS_IN_BATCH))
    finally:
        engine().set_mju_user_warning(handler)
    return np.vstack(landings)


def _roll_once(rig: Rig, model: Any, data: Any, random: np.random.Generator) -> list[int]:
    mujoco, calm, before = engine(), 0, list[int]()
    mujoco.mj_resetData(model, data)
    velocities, verticals = data.qvel, data.xmat[-len(rig.dice) :, 6:]
    data.qpos[:], velocities[:] = spin(random, rig) if rig.spun else throw(random, len(rig.rings))
    for _ in range(round(_LONGEST_ROLL / STEP / _STEPS_BETWEEN_LOOKS)):
        mujoco.mj_step(model, data, _STEPS_BETWEEN_LOOKS)
        speed, showing = sqrt(velocities @ velocities), []
        if speed < _TREMBLING:
            showing = [_landing(die.ups, up) for die, up in zip(rig.dice, verticals, strict=True)]
        at_rest = bool(showing) and (speed < _STILL or NO_FACE not in showing)
        calm = (calm + 1 if showing == before else 1) if at_rest else 0
        # When a step diverges, MuJoCo warns and puts the rig back in its first pose.
        if calm == _CALM_LOOKS and not data.warning.number.any():
            return showing
        before = showing
    return [UNSETTLED] * len(rig.dice)


def _landing(ups: Floats, vertical: Floats) -> int:
    alignment = ups @ vertical
    return int(alignment.argmax()) if alignment.max() > np.cos(_MOST_TILT) else NO_FACE
