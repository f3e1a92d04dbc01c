"""The marks of one die, in families that each share one size, fitted to its faces."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from manifold3d import CrossSection

from dicegen.core.faces import Face, Kind
from dicegen.marks.compose import Arrangement, Lettering, compose
from dicegen.marks.dots import Pattern, pips
from dicegen.marks.figure import Figure
from dicegen.marks.fitting import Fit, fit, scale_within
from dicegen.marks.measure import Widths
from dicegen.marks.outline import Drawing
from dicegen.marks.weight import Blurred, Weight
from dicegen.shapes.arrays import Floats, ring, turn

# As shares of the die's size: beyond these a mark crowds its face even where it fits.
_LARGEST = {"labels": 0.56, "words": 0.56, "signs": 0.8, "artwork": 0.9, "pips": 0.26}
_WIDEST_SIGN = 0.56
# A mark departs from the usual arrangement only for a clear gain in size.
_SIDEWAYS_GAIN = 1.2
_RANK_BESIDE_GAIN = 1.1
_ONE_LINE_GAIN = 1.25
_PATTERN_GAIN = 1.15
# Pips on a grid are as large as those of an ordinary d6, however few they are.
_PIP_GRID = 4
# Where a flat has several groups of pips, this keeps them from being counted as one.
_PIP_MARGIN = 0.3


class Family(NamedTuple):
    """Faces whose marks share one scale. Each piece of artwork is a family of its own."""

    kind: str
    faces: tuple[Face, ...]
    artwork: Drawing = ()


class Setting(NamedTuple):
    """A face's mark, with its scale and turn, and its centre in each kind of room."""

    face: Face
    figure: Figure
    fit: Fit
    degrees: float

    @property
    def scale(self) -> float:
        return self.fit.scale * self.face.scale

    @property
    def widths(self) -> Widths:
        """In mm."""
        unscaled = self.figure.widths
        return Widths(unscaled.stroke * self.scale, unscaled.gap * self.scale)

    def most_scale(self, rooms: Sequence[Floats]) -> float:
        """The largest `Face.scale` that keeps the mark in its rooms."""
        points = self.figure.points @ turn(self.degrees + self.face.rotation).T
        within = (scale_within(room, points, self._centre(i)) for i, room in enumerate(rooms))
        return min(within) / self.fit.scale

    def placement(self, room: int, axes: Floats, origin: Floats) -> tuple[Floats, Floats]:
        """The turn and shift onto a flat, in a room of that kind with these axes and origin."""
        return axes.T @ turn(self.degrees + self.face.rotation), origin + self._centre(room) @ axes

    def _centre(self, room: int) -> Floats:
        if self.face.offset == (0, 0):
            return self.fit.centres[room]
        return self.fit.centres[room] + turn(self.degrees) @ self.face.offset


def families(faces: Sequence[Face], artworks: Mapping[Face, Drawing]) -> list[Family]:
    """Those of the faces that have a mark. A long word does not make the numerals small."""
    texts = [face.text for face in faces if face.kind is Kind.TEXT]
    has_words = any(len(text) > 2 for text in texts)
    grouped: dict[tuple[str, Drawing], list[Face]] = {}
    for face in dict.fromkeys(faces):
        if face.kind is Kind.BLANK or (face.kind is Kind.PIPS and not face.dots):
            continue
        kind = face.kind.value if face.kind in (Kind.PIPS, Kind.ARTWORK) else "labels"
        if face.kind is Kind.TEXT and not face.dots and not any(map(str.isalnum, face.text)):
            kind = "signs"
        elif face.kind is Kind.TEXT and has_words:
            kind = "words"
        grouped.setdefault((kind, artworks.get(face, ())), []).append(face)
    return [Family(kind, tuple(members), art) for (kind, art), members in grouped.items()]


def lay_out(
    family: Family,
    lettering: Lettering,
    weight: Weight,
    rooms: Sequence[Floats],
    size: float,
    may_turn: bool,
) -> list[Setting]:
    """The family as large as it can be."""
    options = []
    for arrangement, handicap in _arrangements(family):
        figures, footprint = _composed(family, lettering, arrangement, weight)
        if family.kind == "pips" and not may_turn:
            footprint = (footprint[:, None] + _PIP_MARGIN * ring(8)).reshape(-1, 2)
        largest = _LARGEST[family.kind] * size
        if family.kind == "signs":
            largest = min(largest, _WIDEST_SIGN * size / float(np.ptp(footprint, axis=0).max()))
        for degrees in (0.0, -90.0) if may_turn else (0.0,):
            found = fit(footprint @ turn(degrees).T, rooms, largest)
            merit = found.scale / handicap / (_SIDEWAYS_GAIN if degrees else 1)
            options.append((merit, figures, found, degrees))
    _, figures, found, degrees = max(options, key=lambda option: option[0])
    return [Setting(*pair, found, degrees) for pair in zip(family.faces, figures, strict=True)]


def _arrangements(family: Family) -> list[tuple[Arrangement, float]]:
    """Each arrangement that makes a difference to the family, and the gain that it must bring."""
    if family.kind == "pips":
        return [(Arrangement(pips=p), 1 if p is Pattern.GRID else _PATTERN_GAIN) for p in Pattern]
    ranks, lines = {True: 1.0}, {True: 1.0}
    if any(face.rank_dots for face in family.faces):
        ranks[False] = _RANK_BESIDE_GAIN
    if any(("/" if face.kind is Kind.NUMERAL else " ") in face.text for face in family.faces):
        lines[False] = _ONE_LINE_GAIN
    return [(Arrangement(r, n), ranks[r] * lines[n]) for r, n in product(ranks, lines)]


@lru_cache(maxsize=128)
def _composed(
    family: Family, lettering: Lettering, arrangement: Arrangement, weight: Weight
) -> tuple[list[Figure], Floats]:
    """The marks, and the convex outline round them all."""
    figures = []
    for face in family.faces:
        try:
            figures.append(compose(face, lettering, arrangement, weight, family.artwork))
        except Blurred:
            raise Blurred(face) from None
    outlines = [
        figure.points @ turn(face.rotation).T if face.rotation else figure.points
        for face, figure in zip(family.faces, figures, strict=True)
    ]
    if family.kind == "pips" and arrangement.pips is Pattern.GRID:
        outlines.append(pips(_PIP_GRID, Pattern.GRID).points)
    (hull,) = CrossSection.hull_points(np.vstack(outlines)).to_polygons()
    if family.kind in ("labels", "words"):
        # Mirrored too, so that a lopsided digit does not push every label aside.
        hull = np.vstack([hull, hull * [-1, 1]])
    return figures, hull
