"""Where to cut a die so that both halves print flat."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from dicegen.core.record import record
from dicegen.shapes.arrays import Floats, cross, frames, rigid, spiral, unit
from dicegen.shapes.forms import Ball, Disc, Form, Polyhedron
from dicegen.supports.bed import STEEPEST_UNSUPPORTED

# In mm: a cut that comes nearer to a mark counts as passing through it.
_BESIDE_MARKS = 0.1
# As shares of the die's half-width: how far off centre a cut may be if it passes through marks,
# and if it spares them all.
_OFF_CENTRE, _FAR_OFF_CENTRE = 0.25, 0.5
_DIRECTIONS, _OFFSETS = 600, 41


@record
class Cut:
    """The plane `normal . x = offset`, and the indices of the marks that it passes through.

    `overhang` is that of the worse half, in degrees from the vertical.
    """

    normal: Floats
    offset: float
    overhang: float
    marks: list[int]

    def placement(self, side: int) -> Floats:
        """It lays the cut on the bed, with side 1 or side -1 of it above."""
        return rigid(frames(side * self.normal), (0, 0, -side * self.offset))


def best_cuts(form: Form, marks: Sequence[Floats], central: bool) -> Iterator[Cut]:
    """The best cut across each direction, best first. Each mark is a cloud of points.

    A cut should need no supports, then spare the marks, then pass through the centre or corners.
    """
    normals = _directions(form)
    lows, highs = _spans(normals, [form.lift(f, form.outline(f)) for f in range(len(form.normals))])
    half_widths = (highs.max(axis=1) - lows.min(axis=1))[:, None] / 2
    exact = np.zeros((len(normals), 1))
    if isinstance(form, Polyhedron) and not central:
        exact = np.hstack([exact, normals @ form.vertices.T])
    shares = np.linspace(-_FAR_OFF_CENTRE, _FAR_OFF_CENTRE, 0 if central else _OFFSETS)
    offsets = np.hstack([exact, half_widths * shares])
    off_centre, levels = np.abs(offsets) / half_widths, offsets[..., None]

    slopes = (normals @ form.normals.T)[:, None].astype(np.float32)
    above, below = highs[:, None] > levels + 1e-6, lows[:, None] < levels - 1e-6
    downward = np.maximum((-slopes * above).max(axis=2), (slopes * below).max(axis=2))
    if isinstance(form, Ball):
        downward = np.maximum(downward, np.abs(offsets) / form.radius)
    overhangs = np.degrees(np.arcsin(np.clip(downward, 0, 1), dtype=float)).round(1)

    lows, highs = _spans(normals, marks)
    through = (lows[:, None] - _BESIDE_MARKS < levels) & (levels < highs[:, None] + _BESIDE_MARKS)
    counts = through.sum(axis=2)
    costs = np.broadcast_arrays(
        off_centre > np.where(counts, _OFF_CENTRE, _FAR_OFF_CENTRE),
        np.maximum(overhangs, STEEPEST_UNSUPPORTED),
        counts,
        np.arange(offsets.shape[1]) >= exact.shape[1],
        off_centre.round(6),
        overhangs,
    )
    tried = set()
    for index in np.lexsort([cost.ravel() for cost in costs[::-1]]):
        at = row, _ = divmod(int(index), offsets.shape[1])
        if row not in tried:
            tried.add(row)
            crossed = np.flatnonzero(through[at]).tolist()
            yield Cut(normals[row], float(offsets[at]), float(overhangs[at]), crossed)


def _directions(form: Form) -> Floats:
    """The form's own directions, and then others all round."""
    if isinstance(form, Disc):
        return form.normals[:1]
    own = [np.eye(3)[::-1], form.normals]
    if isinstance(form, Polyhedron):
        corners, edges = form.vertices, form.edges
        own += [corners, cross(corners[edges[:, 0]], corners[edges[:, 1]])]
        # The planes of two edges that meet. Any one corner of the first face stands for its like.
        for corner in form.faces[0].tolist():
            ends = edges[(edges[:, :2] == corner).any(axis=1), :2].sum(axis=1) - corner
            spokes = corners[ends[:8]] - corners[corner]
            own += [cross(one, other)[None] for one, other in combinations(spokes, 2)]
    return unit(np.vstack([*own, spiral(2 * _DIRECTIONS)[:_DIRECTIONS]]))


def _spans(normals: Floats, clouds: Sequence[Floats]) -> tuple[Floats, Floats]:
    """The lowest and highest point of each cloud along each normal."""
    spans = np.empty((2, len(normals), len(clouds)))
    for index, cloud in enumerate(clouds):
        heights = normals @ cloud.T
        spans[:, :, index] = heights.min(axis=1), heights.max(axis=1)
    return spans[0], spans[1]
