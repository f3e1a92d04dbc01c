"""Fitting the faces of a symbol die so that each has its number at one place and size."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dicegen.engraving.layout.largest_scale import Fit, fit, scale_within
from dicegen.engraving.layout.size_groups import FaceWidths, PlacedFigure, min_widths_of
from dicegen.engraving.marks.arrangements import Grouping, groupings
from dicegen.engraving.marks.compose import Arrangement, FaceContent, Lettering, Side, compose
from dicegen.engraving.marks.pips import Pattern
from dicegen.engraving.repair.minimum_widths import AS_DRAWN
from dicegen.solids.vectors import Floats, rotation_2d

# A number stands above its symbols, unless it is so many times as large on their left.
_LEFT_GAIN = 1.15
# A face with more symbols than this has them smaller, so that it does not shrink the others.
_USUAL_SYMBOLS = 2
_SHRINK_STEP, _MOST_STEPS = 0.95, 30


class NumberedFaces(NamedTuple):
    """Faces with one number each, and the areas that they are fitted to."""

    contents: Sequence[FaceContent]
    lettering: Lettering
    areas: Sequence[Floats]

    def best_side(self, largest: float) -> tuple[Side, float]:
        """Return the side of the symbols on which the numbers stand, and the symbols' size."""
        above, left = (self._common_fit(side, largest, AS_DRAWN).scale for side in Side)
        return (Side.LEFT, left) if left > _LEFT_GAIN * above else (Side.ABOVE, above)

    def place(self, side: Side, largest: float, face_widths: FaceWidths) -> list[PlacedFigure]:
        """Return the figure of each face. They have one scale and one centre."""
        found, placed = self._common_fit(side, largest, face_widths), []
        for content in self.contents:
            arrangement = self._fitting_arrangement(content, side, found, face_widths)
            min_widths = min_widths_of(content.face, face_widths)
            figure = compose(content, self.lettering, arrangement, min_widths)
            placed.append(
                PlacedFigure.of(content.face, figure, found, self._degrees, self.lettering)
            )
        return placed

    @property
    def _degrees(self) -> float:
        return self.lettering.rotation or 0.0

    def _common_fit(self, side: Side, largest: float, face_widths: FaceWidths) -> Fit:
        """Return the fit of the faces that have few symbols, and of the numbers of the others."""
        most = max(_USUAL_SYMBOLS + 1, min(len(each.marks) for each in self.contents))
        outlines = []
        for content in self.contents:
            symbols = len(content.marks) - 1
            share = 1.0 if len(content.marks) <= most else 1 / symbols
            arrangement = _arrangement(side, share, Grouping())
            outlines.append(self._outline(content, arrangement, face_widths))
        points = np.vstack(outlines)
        # The number is at the origin, so fit the middle of the whole and then allow for that.
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        scale, centres = fit(points - middle, self.areas, largest)
        return Fit(scale, tuple(centre - scale * middle for centre in centres))

    def _fitting_arrangement(
        self, content: FaceContent, side: Side, found: Fit, face_widths: FaceWidths
    ) -> Arrangement:
        """Return the arrangement with the largest symbols that stays within the areas."""
        symbols = len(content.marks) - 1
        patterns = [grouping for grouping, _ in groupings(symbols, False)]
        for step in range(_MOST_STEPS if symbols > _USUAL_SYMBOLS and found.scale else 0):
            for grouping in patterns:
                arrangement = _arrangement(side, _SHRINK_STEP**step, grouping)
                if all(
                    self._fits(self._outline(content, arrangement, widths), found)
                    for widths in (AS_DRAWN, face_widths)
                ):
                    return arrangement
        return _arrangement(side, 1.0 if symbols <= _USUAL_SYMBOLS else 1 / symbols, Grouping())

    def _fits(self, points: Floats, found: Fit) -> bool:
        pairs = zip(self.areas, found.centres, strict=True)
        return all(scale_within(area, points, at) > found.scale - 1e-9 for area, at in pairs)

    def _outline(
        self, content: FaceContent, arrangement: Arrangement, face_widths: FaceWidths
    ) -> Floats:
        """Return the points of the convex hulls of a face's marks, turned as they stand."""
        min_widths = min_widths_of(content.face, face_widths)
        hulls = compose(content, self.lettering, arrangement, min_widths, hulls_only=True)
        return hulls.points @ rotation_2d(self._degrees).T


def _arrangement(side: Side, symbol_scale: float, grouping: Grouping) -> Arrangement:
    return Arrangement(
        pips=Pattern.ROWS, grouping=grouping, number_side=side, symbol_scale=symbol_scale
    )
