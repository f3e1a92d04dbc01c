"""Sampling a drawing's curves as points, and fitting the curves again after the points move."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dicegen.outlines.contours import Circle, Contour, Drawing, Region, bernstein
from dicegen.outlines.curve_crossings import remove_crossings
from dicegen.outlines.curve_fitting import as_circle
from dicegen.outlines.polygon_proximity import Rings
from dicegen.solids.vectors import Floats, Indices, Points, as_complex

_THIRDS = np.linspace(0, 1, 4)
# A quarter of a circle of radius 1, as a cubic.
_QUARTER = np.array([1, 1 + 0.5519j, 0.5519 + 1j, 1j])


class Sampled(NamedTuple):
    """A drawing and its sample points. `steps` counts the points on each segment."""

    drawing: Drawing
    contours: list[Contour]
    steps: list[Indices]
    rings: Rings

    @classmethod
    def of(cls, drawing: Drawing, spacing: float, tolerance: float) -> "Sampled":
        """Return the drawing sampled at most `spacing` apart, and close to its curves."""
        contours = [_as_contour(loop) for region in drawing for loop in region.loops]
        steps = []
        for contour in contours:
            legs = np.abs(np.diff(contour.control_points, axis=1)).sum(axis=1)
            by_length = np.ceil(legs / spacing).astype(np.intp)
            # A small dot needs as many points as a large one to stay round.
            closely = np.clip(legs / 25, tolerance / 5, tolerance)
            steps.append(np.maximum(contour.steps(closely), by_length))
        loops = [as_complex(c.sample(count)) for c, count in zip(contours, steps, strict=True)]
        return cls(drawing, contours, steps, Rings.of(loops))

    def through(self, points: Points, tolerance: float) -> Drawing:
        """Return the drawing bent to pass through the moved points. The rest keeps its curves."""
        moves = points - self.rings.points
        cuts = np.cumsum([steps.sum() for steps in self.steps])[:-1]
        each = zip(self.contours, self.steps, np.split(moves, cuts), strict=True)
        bent = iter(remove_crossings([_bent(*loop, tolerance) for loop in each], tolerance))
        regions = []
        for region in self.drawing:
            outer, *holes = (next(bent) for _ in region.loops)
            circle = None
            if isinstance(region.outer, Circle) and not holes:
                circle = as_circle(outer.flattened(tolerance / 20))
            regions.append(Region(circle or outer, tuple(holes)))
        return tuple(regions)


def _contour(segments: Points, straight: ArrayLike) -> Contour:
    return Contour(segments.view(float).reshape(-1, 4, 2), np.array(straight))


def _as_contour(loop: Contour | Circle) -> Contour:
    if isinstance(loop, Contour):
        return loop
    quarters = np.array([1, 1j, -1, -1j])[:, None] * _QUARTER
    return _contour(complex(*loop.centre) + loop.radius * quarters, [False] * 4)


def _bent(contour: Contour, steps: Indices, moves: Points, tolerance: float) -> Contour:
    """Return a contour whose segments follow the moves of their sample points."""
    curves, firsts = contour.control_points, np.cumsum(steps) - steps
    moves = np.append(moves, moves[0])
    turned = _between(curves, curves[:, 0] + moves[firsts], curves[:, 3] + moves[firsts + steps])
    # Most segments follow their ends closely enough, and only the others are fitted.
    follows = as_complex(_contour(turned - curves, contour.straight).sample(steps))
    misses = follows - moves[:-1]
    chords = np.repeat(turned[:, 3] - turned[:, 0], steps)
    sideways = np.abs((misses * chords.conj()).imag) / np.maximum(np.abs(chords), 1e-300)
    misses = np.where(np.repeat(contour.straight, steps), sideways, np.abs(misses))
    close = np.maximum.reduceat(misses, firsts) <= tolerance
    pieces: list[tuple[Points, bool]] = []
    for index, straight in enumerate(contour.straight.tolist()):
        if close[index]:
            pieces.append((turned[index], straight))
        else:
            own = moves[firsts[index] : firsts[index] + steps[index] + 1]
            pieces += _pieces(curves[index], straight, own, tolerance)
    return _contour(np.array([curve for curve, _ in pieces]), [flag for _, flag in pieces])


def _between(curves: Points, starts: Points, ends: Points) -> Points:
    """Return the curves rotated and scaled to have these ends."""
    drawn = curves[:, 3] - curves[:, 0]
    ratios = np.divide(ends - starts, drawn, out=np.ones_like(drawn), where=drawn != 0)
    turned = starts[:, None] + (curves - curves[:, :1]) * ratios[:, None]
    turned[:, 3] = ends
    return turned


def _pieces(
    curve: Points, straight: bool, moves: Points, tolerance: float
) -> Iterator[tuple[Points, bool]]:
    """Yield cubics that follow a segment's moved points, each with whether it is straight."""
    count = len(moves) - 1
    weights, fitting = _fitting(count)
    start, chord = curve[0] + moves[0], curve[3] + moves[-1] - curve[0] - moves[0]
    points = weights @ curve + moves
    if straight and abs(((points - start) * chord.conjugate()).imag).max() <= tolerance * abs(
        chord
    ):
        yield start + _THIRDS * chord, True
        return
    drawn = curve[3] - curve[0]
    bent = start + (curve - curve[0]) * (chord / drawn if drawn else 1)
    if count > 1:
        bent += fitting @ (points - weights @ bent)
    # Handles that point backward would hook the curve round its ends.
    if count == 1 or (
        abs(weights @ bent - points).max() <= tolerance
        and ((bent[1:] - bent[:-1]) * chord.conjugate()).real.min() >= -1e-12
    ):
        yield bent, straight and count == 1
        return
    half = count // 2
    first, second = _split(half / count) @ curve
    yield from _pieces(first, straight, moves[: half + 1], tolerance)
    yield from _pieces(second, straight, moves[half:], tolerance)


@cache
def _fitting(count: int) -> tuple[Floats, Floats]:
    """Return the matrices from a cubic to points on it, and from their errors to its handles."""
    weights, fitting = bernstein(np.linspace(0, 1, count + 1)), np.zeros((4, count + 1))
    fitting[1:3] = np.linalg.pinv(weights[:, 1:3])
    return weights, fitting


@cache
def _split(t: float) -> Floats:
    """Return the matrices that give a cubic's parts before and after the parameter `t`."""

    def before(t: float) -> Floats:
        s = 1 - t
        last = [s**3, 3 * s * s * t, 3 * s * t * t, t**3]
        return np.array([[1, 0, 0, 0], [s, t, 0, 0], [s * s, 2 * s * t, t * t, 0], last])

    return np.array([before(t), before(1 - t)[::-1, ::-1]])
