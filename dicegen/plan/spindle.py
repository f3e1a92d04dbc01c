"""A spinner's spindle: an axle with a long point on the left, and a stem to twirl on the right."""

from dataclasses import dataclass, replace
from math import ceil, sqrt
from typing import ClassVar, Self

from dicegen.cad.blueprint import Part
from dicegen.cad.mesh_booleans import with_additions
from dicegen.plan.axle import Axle, Outline
from dicegen.plan.mass import Mass

# In mm: what finger and thumb need of the stem's length, and its least radius.
_GRIP, _THINNEST_STEM = 18.0, 2.25
# How much further than it must each end stands out, so that it tips over briskly.
_MARGIN = 1.08
_MOST_TRIES = 10


@dataclass(frozen=True)
class Spindle(Axle):
    """`nose` and `stem` are how far the two ends stand out from the wheels."""

    nose: float = 0.0
    stem: float = 0.0

    # A slim shaft lets the wheels turn easily, and leaves the weight in them.
    slim_heads: ClassVar[bool] = True

    @staticmethod
    def usual_size(sides: int) -> float:
        return 18.0 + sides

    @staticmethod
    def wanted_width(rings: int, sides: int, size: float, recess: float, gap: float) -> float:
        # The top stands lowest when its wheels together are about as long as they are wide.
        return size * max(0.4, 0.7 / rings)

    @property
    def stem_radius(self) -> float:
        return min(max(_THINNEST_STEM, 0.1 * self.size), 0.8 * self.head)

    def ends(self) -> tuple[Outline, Outline]:
        radius, start = self.stem_radius, self.half_span
        shoulder, top = start + self.head - radius, start + self.stem
        stem = [(self.head, start), (radius, shoulder), (radius, top - radius), (0, top)]
        return self.point(start + self.nose), stem

    def tipping(self, rings: Mass, rounding: float) -> Self:
        """With ends so long that, on either of them and a wheel's edge, it tips onto its wheels.

        `rings` is the mass of them all, in place, and `rounding` the radius of their edges.
        """
        spindle = replace(self, nose=self.head, stem=ceil(self.head - self.stem_radius + _GRIP))
        # Longer ends move the centre of mass a little, so they are worked out again.
        for _ in range(_MOST_TRIES):
            centre = spindle._centre(rings)
            nose = self._overhang(self.half_span + centre, rounding)
            stem = self._overhang(self.half_span - centre, rounding)
            if nose <= spindle.nose and stem <= spindle.stem:
                break
            nose, stem = max(nose, spindle.nose), max(stem, spindle.stem)
            spindle = replace(self, nose=ceil(2 * nose) / 2, stem=ceil(stem))
        return spindle

    def _overhang(self, lever: float, rounding: float) -> float:
        """The length of an end, where the centre of mass is `lever` inside the wheels' side."""
        apothem = self.size / 2
        # It tips if length x lever > apothem². The wheels slide down and sideways by their play.
        least = apothem * (apothem + self.gap) / max(lever - rounding, 1.0) - rounding
        return _MARGIN * least + self.gap * sqrt(2)

    def _centre(self, rings: Mass) -> float:
        """Of mass, along the spindle."""
        own = Mass.of(with_additions(None, Part(None, added=(self.spindle(),))))
        return float((own + rings).centre[0])
