"""Pockets whose walls slope, so that the die can leave a mould."""

from collections.abc import Sequence
from dataclasses import replace
from math import radians, tan
from typing import NamedTuple

import numpy as np

from dicegen.cad.blueprint import Pocket
from dicegen.marks.draft import drafted
from dicegen.marks.figure import Part
from dicegen.marks.measure import Widths


class Sloped(NamedTuple):
    """`steeper` says that some of the pockets have less slope than was asked for."""

    pockets: list[Pocket]
    steeper: bool


def sloped(
    pockets: Sequence[Pocket],
    parts: Sequence[Part],
    degrees: float,
    least: Widths,
    may_steepen: bool,
) -> Sloped | None:
    """The pockets with floors, or None if a floor falls apart. `parts` are their outlines in mm.

    Faces share the regions of their parts, so each is drafted only once.
    """
    found, steeper = [], False
    for pocket, (region, scale, shift, _) in zip(pockets, parts, strict=True):
        if pocket.bowl:
            found.append(pocket)
            continue
        inset = pocket.depth * tan(radians(degrees))
        narrowest = Widths(_rounded(least.stroke) / scale, _rounded(least.gap) / scale)
        if (levels := drafted(region, inset / scale, narrowest)) is None:
            if not may_steepen:
                return None
            steeper = True
            levels = drafted(region, min(inset / 2, least.stroke / 4) / scale, narrowest)
        if levels:
            rim, floor = (level.moved(np.eye(2) * scale, shift) for level in levels)
            pocket = replace(pocket, outline=rim, floor=floor)
        found.append(pocket)
    return Sloped(found, steeper)


def _rounded(width: float) -> float:
    """Down to a twentieth of a millimetre, so that faces agree on it."""
    return float(np.floor(20 * width)) / 20 or width
