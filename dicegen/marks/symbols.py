"""Icons and faces of several marks, fitted so that a symbol has one size wherever it fits."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from dicegen.core.mark import Mark
from dicegen.marks.by_hand import lay_out_by_hand
from dicegen.marks.compose import LABELS, Arrangement, Content, Lettering, compose
from dicegen.marks.dots import Pattern
from dicegen.marks.families import Family, Setting, Weights, weight_of
from dicegen.marks.fitting import Fit, fit
from dicegen.marks.grouping import groupings
from dicegen.marks.weight import AS_DRAWN
from dicegen.shapes.arrays import Floats, turn

# As a share of the die's size: beyond this a symbol crowds its face even where it fits.
_LARGEST = 0.66
# In mm, on a die of its usual size: a pair makes lone symbols no smaller than this.
_SMALLEST = 4.5
# Dice of different kinds take the size that their symbols would have on an ordinary cube.
_CUBE_SIZE = 16.0
_CUBE_ROOM = 6.0 * np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])
# Left free round a pair, so that it keeps its size when its strokes are thickened.
_SLACK = 0.96
_RANK_BESIDE_GAIN = 1.1
_SIDEWAYS_GAIN = 1.2


class _Choice(NamedTuple):
    arrangement: Arrangement
    degrees: float
    fit: Fit


def lay_out_symbols(
    family: Family,
    lettering: Lettering,
    weights: Weights,
    rooms: Sequence[Floats],
    size: float,
    may_turn: bool,
) -> list[Setting]:
    """A face that cannot hold its marks at the set's size has them smaller, alone."""
    common = _symbol_size(family, lettering, rooms, size)
    placed = [content for content in family.contents if content.is_placed_by_hand]
    settings = lay_out_by_hand(placed, lettering, weights, rooms, common) if placed else []
    for content in family.contents:
        if content.is_placed_by_hand:
            continue
        arrangement, degrees, _ = _best(content, lettering, rooms, common, may_turn)
        figure = compose(content, lettering, arrangement, weight_of(content.face, weights))
        found = fit(figure.points @ turn(degrees + content.face.rotation).T, rooms, common)
        settings.append(Setting.of(content.face, figure, found, degrees, lettering))
    return settings


def _symbol_size(
    family: Family, lettering: Lettering, rooms: Sequence[Floats], size: float
) -> float:
    """In mm: the most at which every face of the set with one or two symbols holds them."""
    contents, is_mixed, usual_size = family.symbols
    growth = size / usual_size
    if is_mixed:
        rooms, size = [_CUBE_ROOM * growth], _CUBE_SIZE * growth
    largest, smallest = _LARGEST * size, _SMALLEST * growth
    sizes = [largest]
    for content in filter(_sets_the_size, contents):
        most = _SLACK * _best(content, lettering, rooms, largest / _SLACK, False).fit.scale
        sizes.append(max(most, smallest) if len(content.marks) > 1 else most)
    return min(sizes)


def _sets_the_size(content: Content) -> bool:
    adjusted = content.is_placed_by_hand or any(mark.scale != 1 for mark in content.marks)
    is_wide = any(mark.dots > 2 or _is_label(mark, 2) for mark in content.marks)
    return len(content.marks) <= 2 and not adjusted and not is_wide


def _is_label(mark: Mark, least_length: int) -> bool:
    return mark.kind in LABELS and len(mark.text) >= least_length


def _best(
    content: Content, lettering: Lettering, rooms: Sequence[Floats], largest: float, may_turn: bool
) -> _Choice:
    patterns = groupings(len(content.marks), any(_is_label(mark, 1) for mark in content.marks))
    ranks, turns = {True: 1.0}, {0.0: 1.0}
    if content.face.rank_dots:
        ranks[False] = _RANK_BESIDE_GAIN
    # Pictures stay upright on every face, as an arrow on its side would say something else.
    if may_turn and any(_is_label(mark, 3) for mark in content.marks):
        turns[-90.0] = _SIDEWAYS_GAIN
    options = []
    for (grouping, handicap), above, degrees in product(patterns, ranks, turns):
        arrangement = Arrangement(above, pips=Pattern.ROWS, grouping=grouping)
        hulls = compose(content, lettering, arrangement, AS_DRAWN, hulls_only=True)
        found = fit(hulls.points @ turn(degrees + content.face.rotation).T, rooms, largest)
        merit = found.scale / (handicap * ranks[above] * turns[degrees])
        # Any pattern that holds the marks at their full size beats every one that does not.
        options.append(((found.scale == largest, merit), _Choice(arrangement, degrees, found)))
    return max(options, key=lambda option: option[0])[1]
