"""Steel balls and nuts, and the pockets into which they drop while a print is paused."""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil

import numpy as np

from dicegen.cad.blueprint import Primitive, Revolved
from dicegen.core.options.physics import NUTS
from dicegen.core.record import record
from dicegen.plan.interior import Interior
from dicegen.plan.mass import STEEL, Mass
from dicegen.shapes.arrays import Floats, frames, ring
from dicegen.shapes.forms import Polyhedron

# In mm. A pocket's floor and roof lie on the boundaries of layers this thick.
LAYER = 0.2
_SIDE_PLAY, _HEADROOM = 0.3, 0.2
_BALLS = (3, 4, 5, 6, 8, 10, 12, 15, 20, 25)
# The hole in a nut, midway up its thread, as a share of the nominal diameter.
_BORE = 0.9


@dataclass(frozen=True)
class Insert:
    """`width` is a ball's diameter, or a nut's across its flats. A ball has no `bore`."""

    name: str
    width: float
    height: float
    bore: float = 0.0

    @classmethod
    def choices(cls, asked: str) -> list[Insert]:
        """The one that `ball:6` or `nut:M5` names, or the usual sizes of `ball` or `nut`."""
        kind, _, size = asked.partition(":")
        if kind == "ball":
            return [cls(f"ball:{d:g}", d, d) for d in ([float(size)] if size else _BALLS)]
        return [cls(f"nut:{m}", *NUTS[m], _BORE * float(m[1:])) for m in ([size] if size else NUTS)]

    @property
    def in_words(self) -> str:
        if not self.bore:
            return f"a {self.width:g} mm steel ball"
        return f"a steel {self.name[4:]} nut ({self.width:g} mm across, {self.height:g} mm thick)"

    def mass(self, centre: Floats, up: Floats) -> Mass:
        if self.bore:
            hexagon, hole = np.sqrt(3) / 2 * self.width**2, np.pi / 4 * self.bore**2
            grams = STEEL * (hexagon - hole) * self.height
            across = (5 / 72 * hexagon * self.width**2 - hole * self.bore**2 / 16) / (
                hexagon - hole
            )
            along = self.height**2 / 12
        else:
            grams, across, along = STEEL * np.pi / 6 * self.width**3, *2 * [self.width**2 / 20]
        spread = across * np.eye(3) + (along - across) * np.outer(up, up)
        return Mass(float(grams), grams * centre, grams * (spread + np.outer(centre, centre)))

    def pocket(self, up: Floats, floor: float, roof: float) -> tuple[Primitive, Floats]:
        """Its walls are upright, so that it is open when the print pauses.

        With it come points whose hull contains it.
        """
        half, axes = (self.width + _SIDE_PLAY) / 2, frames(up)
        if self.bore:
            normals = np.vstack([ring(6) @ axes[:2], up, -up])
            prism = Polyhedron.from_planes(normals, [*6 * [half], roof, -floor])
            return prism, prism.vertices
        foot = half * np.tan(np.pi / 8)
        outline = [(foot, floor), (half, floor + half - foot), (half, roof)]
        around = ring(32) @ axes[:2] / np.cos(np.pi / 32)
        points = np.vstack([radius * around + height * up for radius, height in outline])
        return Revolved(np.array([(0, floor), *outline, (0, roof)]), np.zeros(3), up), points


@record
class Seat:
    """An insert in its pocket. Heights are along `up`, from the middle of the die."""

    insert: Insert
    pocket: Primitive
    steel: Mass
    roof: float


def seat(insert: Insert, room: Interior, up: Floats, bed: float) -> Seat | None:
    """As low as it fits, in a die whose bottom is at the height `bed`. None if not off centre."""
    depth = LAYER * ceil((insert.height + _HEADROOM) / LAYER - 1e-6)
    for floor in np.arange(bed + LAYER, -depth / 2, LAYER).tolist():
        pocket, points = insert.pocket(up, floor, floor + depth)
        if room.spare(points) >= 0:
            steel = insert.mass((floor + insert.height / 2) * up, up)
            return Seat(insert, pocket, steel, floor + depth)
    return None
