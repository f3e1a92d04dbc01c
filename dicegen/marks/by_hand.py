"""Faces whose marks have offsets of their own, measured from the middle of the face."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from dicegen.core.errors import CannotBeMet, quoted
from dicegen.marks.compose import Arrangement, Content, Lettering, arranged_marks, compose
from dicegen.marks.dots import Pattern
from dicegen.marks.families import Setting, Weights, weight_of
from dicegen.marks.fitting import Fit, scale_within
from dicegen.marks.outline import flattened
from dicegen.shapes.arrays import Floats, turn

_STEP = 0.96
# In mm: marks that must be smaller than this to stay apart were not meant to stand there.
_SMALLEST = 1.0
# The least space between two marks, in mm.
_GAP = 0.5


def lay_out_by_hand(
    contents: Sequence[Content],
    lettering: Lettering,
    weights: Weights,
    rooms: Sequence[Floats],
    largest: float,
) -> list[Setting]:
    """One size for all the faces: the largest at which their marks stay apart and on the face."""
    if not all(map(len, rooms)):
        largest = 0.0
    scale = largest
    while scale and (fault := _first_fault(contents, lettering, weights, rooms, scale)):
        scale *= _STEP
        if scale < _SMALLEST:
            raise CannotBeMet(
                f"cannot place the marks of the face {fault}",
                "Change their offsets, which are in mm from the middle of the face, "
                "or use a larger --size",
                "faces",
                code="does-not-fit",
            )
    found = Fit(scale, (np.zeros(2),) * len(rooms))
    arrangement = Arrangement(pips=Pattern.ROWS, per_mm=1 / (scale or 1))
    return [
        Setting.of(
            content.face,
            compose(content, lettering, arrangement, weight_of(content.face, weights)),
            found,
            0.0,
            lettering,
        )
        for content in contents
    ]


def _first_fault(
    contents: Sequence[Content],
    lettering: Lettering,
    weights: Weights,
    rooms: Sequence[Floats],
    scale: float,
) -> str | None:
    from dicegen.marks import areas

    arrangement = Arrangement(pips=Pattern.ROWS, per_mm=1 / scale)
    for content in contents:
        name, weight = quoted(content.face.text), weight_of(content.face, weights)
        hulls = compose(content, lettering, arrangement, weight, hulls_only=True)
        points = hulls.points @ turn(content.face.rotation).T
        if any(scale_within(room, points, np.zeros(2)) < scale for room in rooms):
            return f"{name}: one lies off the face"
        figures = arranged_marks(content, lettering, arrangement, weight)
        gap = max(_GAP / scale, weight.gap)
        for (a, first), (b, second) in combinations(zip(content.marks, figures, strict=True), 2):
            apart = np.maximum(first.low - second.high, second.low - first.high).max()
            if apart >= gap or not any(a.offset + b.offset):
                continue
            around = areas.grown(areas.filled(flattened(first.drawing)), gap)
            if not (around ^ areas.filled(flattened(second.drawing))).is_empty():
                return f"{name}: {quoted(a.name)} and {quoted(b.name)} overlap"
    return None
