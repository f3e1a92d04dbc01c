"""Marks that look like others when turned, and the bar or dot that shows which way is up."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import TypeVar
from unicodedata import normalize

import numpy as np

from dicegen.engraving.marks.labels import bar, bar_thickness, least_gap
from dicegen.engraving.repair.minimum_widths import AS_DRAWN, MinWidths
from dicegen.outlines.figure import Figure, dots_at
from dicegen.outlines.fonts import braille
from dicegen.solids.vectors import Points, as_complex

Key = TypeVar("Key")

# Characters that read as themselves when upside down, and pairs that read as each other.
_SYMMETRIC = "018/ HINOSXZlosxz٠١۰۱०〇一二三十ОНИХЖФΗΙΝΟΧΖΘΦ"
_PAIRS = ("69", "MW", "bq", "dp", "nu", "٧٨", "۷۸")
_TURNED = dict(zip(_SYMMETRIC, _SYMMETRIC, strict=True))
_TURNED |= {
    first: second for pair in _PAIRS for first, second in zip(pair, pair[::-1], strict=True)
}
_ALIKE_ON_THEIR_SIDES = ("NZ", "8∞", "X+", "x+", "I-", "I−")
_DOT_RADIUS = 0.115
# Outlines are alike if neither strays further than this from the other, as a share of its radius.
_LIKENESS = 0.13
_QUARTER_TURNS = np.array([1j, -1, -1j])
_TURNS = np.exp(1j * np.radians(sorted({*range(30, 360, 30), *range(45, 360, 45)})))
_MOST_POINTS = 300


def confusable(labels: Iterable[str]) -> frozenset[str]:
    """Return the labels that read as another of them when turned: 6 and 9, IX and XI, N and Z."""
    # Full-width and mathematical digits turn as plain ones do.
    plain = {label: normalize("NFKC", label) for label in labels}
    texts = set(plain.values())
    turned = {
        text: "".join(_TURNED[character] for character in reversed(text))
        for text in texts
        if set(text) <= _TURNED.keys()
    }
    found = {text for text, other in turned.items() if other != text and other in texts}
    found = found.union(*(pair for pair in _ALIKE_ON_THEIR_SIDES if texts >= set(pair)))
    return frozenset(label for label, text in plain.items() if text in found)


def look_alikes(
    figures: Mapping[Key, Figure], upright_too: bool = False, letters: bool = False
) -> set[Key]:
    """Return the keys of figures that match another when turned and scaled, such as ▲ and ▼.

    With `upright_too`, outlines that are alike as they stand count as well. `letters` are compared
    at quarter turns only, as nobody reads a letter at a slant.
    """
    outlines = {key: _normalised(figure) for key, figure in figures.items()}
    # Distances from the middle do not change in a turn, and so rule out most pairs quickly.
    radii = {key: np.sort(np.abs(points)) for key, points in outlines.items()}
    spreads = {key: r[np.linspace(0, len(r) - 1, 9).astype(int)] for key, r in radii.items()}
    found: set[Key] = set()
    turns = _QUARTER_TURNS if letters else _TURNS
    for a, b in combinations(outlines, 2):
        if {a, b} <= found or np.abs(spreads[a] - spreads[b]).max() > _LIKENESS:
            continue
        if _alike(outlines[a], outlines[b]):
            found |= {a, b} if upright_too else set()
        elif any(_alike(outlines[a] * turn, outlines[b]) for turn in turns):
            found |= {a, b}
    return found


def with_bar(label: Figure, min_widths: MinWidths, thickness: float) -> Figure:
    """Return the mark with a bar under it, and the two centred together."""
    (left, bottom), right, gap = label.low, label.high[0], least_gap(min_widths)
    under = bar(max(right - left - 0.06, 0.4), min_widths, thickness)
    both = label.joined(under.moved(((left + right) / 2, bottom - gap - under.high[1])))
    return both.moved((0, gap / 2 + under.high[1]))


def with_dot(label: Figure, min_widths: MinWidths) -> Figure:
    """Return the label with a dot after it."""
    radius = max(min(_DOT_RADIUS, 0.9 * bar_thickness(label)), 0.07, 0.55 * min_widths.stroke)
    dot = dots_at(np.array([[0, label.low[1] + radius]]), radius)
    both = label.joined(dot.moved((label.clearing(dot, least_gap(min_widths)), 0)))
    return both.moved(((label.high[0] - both.high[0]) / 3, 0))


def barred_braille(text: str) -> Figure:
    """Return Braille cells with a bar that is far enough below them to be felt apart."""
    cells = braille.cells_on_line(text)
    length = (len(text) - 1) * braille.CELL_PITCH + braille.DOT_PITCH + braille.DOT_WIDTH
    under = bar(length / braille.CELL_HEIGHT, AS_DRAWN)
    top = min(cells.low[1], -0.5) - braille.DOT_WIDTH / braille.CELL_HEIGHT
    both = cells.joined(under.moved((0, top - under.high[1])))
    return both.moved((0, -(both.low[1] + 0.5) / 2))


def _normalised(figure: Figure) -> Points:
    """Return points of the outline about its centroid, scaled to a radius of 1."""
    points = as_complex(figure.points - figure.middle)[:: 1 + len(figure.points) // _MOST_POINTS]
    scaled: Points = points / np.abs(points).max()
    return scaled


def _alike(first: Points, second: Points) -> bool:
    """Return whether the Hausdorff distance between two outlines is small."""
    apart = np.abs(first[:, None] - second)
    return bool(max(apart.min(axis=0).max(), apart.min(axis=1).max()) < _LIKENESS)
