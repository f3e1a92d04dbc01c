"""Composing everything on one face into a figure: its marks, their bars, and its rank."""

from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache, reduce
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dicegen.engraving.marks import labels, rank_marks
from dicegen.engraving.marks import pips as dots
from dicegen.engraving.marks.arrangements import Grouping, positions
from dicegen.engraving.marks.rotation_ambiguity import barred_braille, with_bar, with_dot
from dicegen.engraving.repair.minimum_widths import AS_DRAWN, MinWidths, repaired_figure
from dicegen.model.faces import Face, Kind, Mark
from dicegen.outlines.contours import Drawing
from dicegen.outlines.drawn_symbols import reroll_arrow
from dicegen.outlines.figure import Figure
from dicegen.outlines.fonts import braille
from dicegen.outlines.fonts.font_stack import FontStack

LABELS = (Kind.NUMERAL, Kind.TEXT)
PICTURES = (Kind.ARTWORK, Kind.ICON)
# Beside an icon 1 across: a numeral's height, the most that a word's width may be, the least
# that its height may be, and the distance between pips.
_LABEL_HEIGHT, _WIDEST_WORD, _LOWEST_WORD, _PIP_PITCH = 0.92, 1.9, 0.5, 0.36
_MARK_GAP = 0.16
_OPERATORS = frozenset("+-−<>=")


@dataclass(frozen=True)
class Lettering:
    """The fonts and options with which the marks of one die are written.

    `own_fonts` are those that single faces or marks name, and `dice` has the faces of each die of
    the set. `six_nine` is what a mark gets that could be read upside down: "bar", "dot" or "none".
    `scale`, `offset` (mm) and `rotation` (degrees) adjust every face.
    """

    fonts: FontStack
    own_fonts: tuple[tuple[Path, FontStack], ...] = ()
    ranks_are_numerals: bool = False
    six_nine: str = "bar"
    dice: tuple[tuple[Face, ...], ...] = field(default=(), compare=False)
    numerals: str = "arabic"
    letter_spacing: float = 0.0
    relief: bool = False
    scale: float = 1.0
    offset: tuple[float, float] = (0.0, 0.0)
    rotation: float | None = None
    thickest_bar: float = 1.0

    def fonts_for(self, mark: Mark) -> FontStack:
        """Return the mark's own font if it has one, and else the die's fonts."""
        return dict(self.own_fonts)[mark.font] if mark.font else self.fonts


class FaceContent(NamedTuple):
    """A face with its marks as written, and for each its picture and whether it is barred.

    A `ruled` face has a rule between its marks and its rank dots.
    """

    face: Face
    marks: tuple[Mark, ...]
    pictures: tuple[Drawing, ...]
    barred: tuple[bool, ...]
    ruled: bool = False

    @property
    def is_placed_by_hand(self) -> bool:
        """Whether any mark has an offset of its own."""
        return any(mark.offset for mark in self.marks)

    @property
    def number_index(self) -> int | None:
        """The index of the face's only number, unless the face has a rank or is adjusted."""
        face = self.face
        numbers = [index for index, mark in enumerate(face.marks) if mark.kind is Kind.NUMERAL]
        is_adjusted = self.is_placed_by_hand or face.rotation or face.rank_dots
        is_written_as_given = len(face.marks) == len(self.marks)
        return numbers[0] if len(numbers) == 1 and is_written_as_given and not is_adjusted else None


class Side(Enum):
    """Where the number of a face stands, beside its symbols."""

    ABOVE = "above"
    LEFT = "left"


class Arrangement(NamedTuple):
    """One way to arrange the marks of a face. A die uses the one that suits its faces best.

    `stacked` fractions and words take several lines, and a `width` under 1 condenses letters.
    `per_mm` turns the offsets of marks that are placed by hand into the figure's units. With a
    `number_side`, the face's number is at the origin, and its symbols are scaled by `symbol_scale`.
    """

    rank_above: bool = True
    stacked: bool = True
    pips: dots.Pattern = dots.Pattern.GRID
    width: float = 1.0
    grouping: Grouping = Grouping()
    per_mm: float = 0.0
    number_side: Side | None = None
    symbol_scale: float = 1.0


@lru_cache(maxsize=4096)
def compose(
    content: FaceContent,
    lettering: Lettering,
    arrangement: Arrangement,
    min_widths: MinWidths,
    hulls_only: bool = False,
) -> Figure:
    """Return a face's figure, centred on the origin. A numeral is 1 tall and a picture 1 across.

    With `hulls_only` it has just the convex hull of each mark, which is quicker to fit.
    """
    figures = arranged_marks(content, lettering, arrangement, min_widths)
    whole = reduce(Figure.joined, map(Figure.as_hull, figures) if hulls_only else figures)
    if not (rank := content.face.rank_dots):
        return whole
    above = arrangement.rank_above
    if lettering.ranks_are_numerals:
        whole = rank_marks.with_rank_numeral(whole, rank, lettering.fonts, min_widths, above)
    elif content.ruled:
        whole = rank_marks.with_ruled_dots(whole, rank, min_widths, above)
    else:
        whole = rank_marks.with_rank_dots(whole, rank, min_widths, above)
    return whole if content.is_placed_by_hand else whole.centred((0, 1) if above else (1, 0))


def arranged_marks(
    content: FaceContent, lettering: Lettering, arrangement: Arrangement, min_widths: MinWidths
) -> list[Figure]:
    """Return the figure of each mark in its place. Those with no offset share the middle."""
    upright = arrangement._replace(grouping=Grouping(), per_mm=0.0)
    figures = _separate_marks(content, lettering, upright, min_widths)
    if arrangement.number_side:
        return _around_number(content, figures, lettering, arrangement, min_widths)
    if not content.face.group:
        return list(figures)
    at = np.array([mark.offset or (0.0, 0.0) for mark in content.marks]) * arrangement.per_mm
    if free := [index for index, mark in enumerate(content.marks) if not mark.offset]:
        gap = max(_MARK_GAP, min_widths.gap)
        at[free] = positions([figures[index] for index in free], arrangement.grouping, gap)
    return [figure.moved(shift) for figure, shift in zip(figures, at, strict=True)]


def draw(
    mark: Mark,
    picture: Drawing,
    lettering: Lettering,
    arrangement: Arrangement,
    min_widths: MinWidths,
) -> Figure:
    """Return the figure of one mark, centred on the origin."""
    spacing = labels.Spacing(lettering.letter_spacing, arrangement.width)
    match mark.kind:
        case Kind.PIPS:
            return dots.pips(mark.dots, arrangement.pips, min_widths.gap)
        case Kind.ARTWORK | Kind.ICON:
            return repaired_figure(picture, min_widths)
        case Kind.REROLL:
            return repaired_figure(reroll_arrow(), min_widths)
        case Kind.NUMERAL:
            return labels.numeral(
                mark.text, lettering.fonts_for(mark), min_widths, spacing, arrangement.stacked
            )
        case _ if braille.is_braille(mark.text):
            return braille.cells(mark.text)
        case _:
            return labels.words(
                mark.text, lettering.fonts_for(mark), min_widths, spacing, arrangement.stacked
            )


def _around_number(
    content: FaceContent,
    figures: tuple[Figure, ...],
    lettering: Lettering,
    arrangement: Arrangement,
    min_widths: MinWidths,
) -> list[Figure]:
    """Return the face's number at the origin, and its symbols below it or on its right."""
    index = content.number_index
    assert index is not None
    number, symbols = figures[index], [*figures[:index], *figures[index + 1 :]]
    if content.barred[index]:
        # A number rises to be centred with its bar, but here it must keep its place.
        unbarred = content._replace(barred=(False,) * len(figures))
        upright = arrangement._replace(grouping=Grouping())
        top = _separate_marks(unbarred, lettering, upright, min_widths)[index].high[1]
        number = number.moved((0, top - number.high[1]))
    if symbols:
        gap = max(_MARK_GAP, min_widths.gap)
        at = positions(symbols, arrangement.grouping, gap)
        corners = np.array([each.high + shift for each, shift in zip(symbols, at, strict=True)])
        half_width, half_height = corners.max(axis=0)
        if arrangement.number_side is Side.LEFT:
            at[:, 0] += number.high[0] + gap + half_width
        else:
            at[:, 1] += number.low[1] - gap - half_height
        symbols = [each.moved(shift) for each, shift in zip(symbols, at, strict=True)]
    return [*symbols[:index], number, *symbols[index:]]


@lru_cache(maxsize=2048)
def _separate_marks(
    content: FaceContent, lettering: Lettering, arrangement: Arrangement, min_widths: MinWidths
) -> tuple[Figure, ...]:
    """Return the figure of each mark at the origin, with its bar, scale and rotation."""
    has_rule_under = content.ruled and content.face.rank_dots and arrangement.rank_above
    figures: list[Figure] = []
    for mark, picture, barred in zip(content.marks, content.pictures, content.barred, strict=True):
        is_grouped = content.face.group or arrangement.number_side
        scale = _scale_in_group(mark, lettering, arrangement) if is_grouped else 1.0
        if arrangement.number_side and len(figures) != content.number_index:
            scale *= arrangement.symbol_scale
        own = min_widths.at(scale)
        figure = draw(mark, picture, lettering, arrangement, own)
        if barred and mark.kind is Kind.TEXT and braille.is_braille(mark.text):
            figure = barred_braille(mark.text)
        elif barred and not has_rule_under:
            # A bar would turn + into ±, and < into ≤. But a dot would be counted with a rank.
            is_operator = mark.kind is Kind.TEXT and mark.text in _OPERATORS
            if lettering.six_nine == "dot" or (is_operator and not content.face.rank_dots):
                figure = with_dot(figure, own)
            else:
                like_font = min(labels.bar_thickness(figure), lettering.thickest_bar)
                figure = with_bar(
                    figure, own, like_font if mark.kind in LABELS else labels.BAR_THICKNESS
                )
        figures.append(figure.of_mark(mark).moved((0, 0), scale).turned(mark.rotation))
    return tuple(figures)


def _scale_in_group(mark: Mark, lettering: Lettering, arrangement: Arrangement) -> float:
    """Return the scale of a mark that shares its face, where an icon has a scale of 1."""
    if mark.kind is Kind.PIPS:
        return _PIP_PITCH * mark.scale
    if mark.kind not in LABELS:
        return mark.scale
    label = draw(mark, (), lettering, arrangement, AS_DRAWN)
    fitting = _WIDEST_WORD / float(label.high[0] - label.low[0])
    return min(max(fitting, _LOWEST_WORD), _LABEL_HEIGHT) * mark.scale
