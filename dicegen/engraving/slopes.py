"""Pockets whose walls slope, so that the die can leave a mould."""

from collections.abc import Sequence
from dataclasses import replace
from math import radians, tan
from typing import NamedTuple

import numpy as np

from dicegen.cad.blueprint import Pocket
from dicegen.marks.draft import drafted
from dicegen.marks.measure import Widths


class Sloped(NamedTuple):
    """`steeper` says that some of the pockets have less slope than was asked for."""

    pockets: list[Pocket]
    steeper: bool


def sloped(
    pockets: Sequence[Pocket], degrees: float, least: Widths, scale: float, may_steepen: bool
) -> Sloped | None:
    """The pockets of a mark `scale` mm tall, with floors; or None if a floor falls apart."""
    found, steeper = [], False
    up, down, origin = np.eye(2) * scale, np.eye(2) / scale, (0, 0)
    narrowest = Widths(least.stroke / scale, least.gap / scale)
    for pocket in pockets:
        if pocket.bowl:
            found.append(pocket)
            continue
        inset = pocket.depth * tan(radians(degrees))
        region = pocket.outline.moved(down, origin)
        levels = drafted(region, inset / scale, narrowest)
        if levels is None:
            if not may_steepen:
                return None
            steeper, less = True, min(inset / 2, least.stroke / 4)
            levels = drafted(region, less / scale, narrowest)
        if levels:
            rim, floor = (level.moved(up, origin) for level in levels)
            pocket = replace(pocket, outline=rim, floor=floor)
        found.append(pocket)
    return Sloped(found, steeper)
