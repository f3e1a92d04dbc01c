"""A face's whole mark: its label, bar and rank, or its pips."""

from functools import lru_cache
from typing import NamedTuple

from dicegen.core.faces import Face, Kind
from dicegen.core.mark import Mark
from dicegen.marks import dots, labels
from dicegen.marks.emblems import reroll_arrow
from dicegen.marks.figure import GAP, Figure
from dicegen.marks.fonts import Font
from dicegen.marks.outline import Drawing
from dicegen.marks.turning import with_bar, with_dot
from dicegen.marks.weight import Weight, weighted

_SMALL_NUMERAL = 0.7


class Lettering(NamedTuple):
    """How a set's labels are written.

    The barred texts are those that could be read upside down, and `six_nine` is what they get:
    "bar", "dot" or "none".
    """

    font: Font
    barred_labels: frozenset[str] = frozenset()
    barred_ranks: frozenset[str] = frozenset()
    ranks_are_numerals: bool = False
    six_nine: str = "bar"


class Arrangement(NamedTuple):
    """One way to arrange marks, of which a die takes whichever suits its faces.

    `stacked` fractions and words take several lines.
    """

    rank_above: bool = True
    stacked: bool = True
    pips: dots.Pattern = dots.Pattern.GRID


@lru_cache(maxsize=2048)
def compose(
    face: Face,
    lettering: Lettering,
    arrangement: Arrangement,
    weight: Weight,
    artwork: Drawing = (),
) -> Figure:
    """The mark of a face that has one, centred on the origin. A numeral is 1 tall."""
    (mark,) = face.marks
    label = draw(mark, lettering, arrangement, weight, artwork)
    if mark.kind is Kind.PIPS:
        return label
    # A bar under a small rank would read as a fraction's, so the label's bar serves both.
    doubtful_rank = lettering.ranks_are_numerals and str(face.dots) in lettering.barred_ranks
    written = face.kind in (Kind.NUMERAL, Kind.TEXT)
    if lettering.six_nine != "none" and (
        doubtful_rank or (written and face.text in lettering.barred_labels)
    ):
        label = with_dot(label) if lettering.six_nine == "dot" else with_bar(label)
    return _ranked(label, face.dots, lettering, arrangement, weight) if face.dots else label


def draw(
    mark: Mark, lettering: Lettering, arrangement: Arrangement, weight: Weight, artwork: Drawing
) -> Figure:
    """One mark, centred on the origin. Each kind of mark has a case here."""
    match mark.kind:
        case Kind.PIPS:
            return dots.pips(mark.dots, arrangement.pips)
        case Kind.ARTWORK:
            return weighted(artwork, weight)
        case Kind.REROLL:
            return reroll_arrow()
        case Kind.NUMERAL:
            return labels.numeral(mark.text, lettering.font, weight, arrangement.stacked)
        case _:
            return labels.words(mark.text, lettering.font, weight, arrangement.stacked)


def _ranked(
    label: Figure, rank: int, lettering: Lettering, arrangement: Arrangement, weight: Weight
) -> Figure:
    if lettering.ranks_are_numerals:
        numeral = labels.line(str(rank), lettering.font, weight.at(_SMALL_NUMERAL))
        badge, gap = numeral.moved((0, 0), _SMALL_NUMERAL), 2 * GAP
    else:
        badge, gap = dots.rank_dots(rank), 1.3 * GAP
    if arrangement.rank_above:
        return badge.over(label, gap).centred((0, 1))
    if lettering.ranks_are_numerals:
        rise = label.high[1] - badge.high[1]
    else:
        rise = label.high[1] - 0.5 - (badge.low[1] + badge.high[1]) / 2
    return label.joined(badge.moved((label.high[0] + gap - badge.low[0], rise))).centred((1, 0))
