"""The arrangement of a box's hollows in rows. Lengths are in mm."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dicegen.printing.box.hollows import NOTCH_REACH, NOTCH_WIDTH, Hollow
from dicegen.solids.vectors import Floats

_COLUMN_GAP, _ROW_GAP = 5.0, 2.0


class Rows(NamedTuple):
    """Hollows in a rectangle that is `width` by `depth`, and is centred on the origin.

    Hollow i lies at `centres[i]`, and its finger notch is `notch_lengths[i]` long.
    """

    centres: Floats
    notch_lengths: Floats
    width: float
    depth: float


def arrangements(hollows: Sequence[Hollow]) -> Iterator[Rows]:
    """Yield the hollows in one row, in two rows, and so on. They keep their order."""
    extents = np.array([hollow.extent[:2] for hollow in hollows])
    widths, depths = np.maximum(extents[:, 0], NOTCH_WIDTH), extents[:, 1] + 2 * NOTCH_REACH
    for count in range(1, len(hollows) + 1):
        yield _in_rows(widths, depths, count)


def _in_rows(widths: Floats, depths: Floats, count: int) -> Rows:
    """Return hollows of these widths and depths, arranged in `count` rows."""
    rows = np.array_split(np.arange(len(widths)), count)
    width = max(widths[row].sum() + _COLUMN_GAP * (len(row) - 1) for row in rows)
    depth = sum(depths[row].max() + _ROW_GAP for row in rows) - _ROW_GAP
    centres, lengths, back = np.zeros((len(widths), 3)), np.zeros(len(widths)), depth / 2
    for row in rows:
        # A short row shares out its spare room between the dice and at both ends.
        gap = max(_COLUMN_GAP, (width - widths[row].sum()) / (len(row) + 1))
        rights = np.cumsum(widths[row] + gap) - gap
        lengths[row] = depths[row].max()
        centres[row, 0] = rights - widths[row] / 2 - rights[-1] / 2
        centres[row, 1] = back - lengths[row] / 2
        back -= depths[row].max() + _ROW_GAP
    return Rows(centres, lengths, float(width), float(depth))
