"""A label as a figure: a numeral, a stacked fraction, or words on one line or several."""

from functools import lru_cache
from itertools import combinations, pairwise

import numpy as np

from dicegen.marks.figure import GAP, Figure
from dicegen.marks.fonts import Font
from dicegen.marks.outline import Contour, Region
from dicegen.marks.typesetting import blocks
from dicegen.marks.weight import Weight, weighted

BAR_THICKNESS = 0.15
_FRACTION_SCALE = 0.68
_LINE_GAP = 0.28
_MOST_LINES = 3


def numeral(text: str, font: Font, weight: Weight, stacked: bool) -> Figure:
    """A number such as `12`, `-0.5` or `1/6`, centred on the origin."""
    if not stacked or "/" not in text:
        return line(text.replace("-", minus_sign(font)), font, weight)
    weight = weight.at(_FRACTION_SCALE)
    top, bottom = (
        line(part, font, weight).centred((1, 0)) for part in text.lstrip("+-").split("/")
    )
    rule = bar(2 * max(top.high[0], bottom.high[0]) + 0.2)
    fraction = top.over(rule.over(bottom, GAP), GAP).centred()
    if text[0] in "+-":
        sign = line(text[0].replace("-", minus_sign(font)), font, weight)
        fraction = sign.joined(fraction.moved((sign.high[0] + 1.5 * GAP - fraction.low[0], 0)))
    return fraction.centred().moved((0, 0), _FRACTION_SCALE)


def words(text: str, font: Font, weight: Weight, stacked: bool) -> Figure:
    """Stacked, they break at whichever spaces leave the smallest block."""
    if text == "-":
        text = minus_sign(font)
    rows = [line(row, font, weight) for row in (_broken(text) if stacked else [text])]
    if len(rows) == 1:
        return rows[0]
    block = rows.pop()
    while rows:
        block = rows.pop().over(block, _LINE_GAP)
    return block.centred((0, 1))


def minus_sign(font: Font) -> str:
    return next((sign for sign in "−–" if font.has(sign)), "-")


@lru_cache(maxsize=2048)
def line(text: str, font: Font, weight: Weight) -> Figure:
    """The text 1 tall, with the origin where the eye puts its centre."""
    whole, *others = (weighted(b.drawing, weight).moved(b[1:]) for b in blocks(text, font))
    push = 0.0
    for block in others:
        push += weight.added
        push += whole.clearing(block.moved((push, 0)), GAP)
        whole = whole.joined(block.moved((push, 0)))
    x, y = (whole.low + whole.high) / 2
    letters = [character for character in text if character.isalnum()]
    # Numerals and capitals share a baseline from face to face.
    on_baseline = letters and all(c.isascii() and not c.islower() for c in letters)
    # A 1 or a 7 looks off centre in its box: lean toward where the ink is.
    lean = np.clip(0.35 * (whole.middle[0] - x), -0.05, 0.05)
    return whole.moved((-x - lean, -0.5 if on_baseline and abs(y - 0.5) < 0.2 else -y))


@lru_cache(maxsize=256)
def bar(length: float) -> Figure:
    x, y = length / 2, BAR_THICKNESS / 2
    return Figure.of((Region(Contour.polygon([(-x, -y), (x, -y), (x, y), (-x, y)])),))


def _broken(text: str) -> list[str]:
    parts = [part for part in text.split(" ") if part]
    choices = [
        [" ".join(parts[start:end]) for start, end in pairwise([0, *breaks, len(parts)])]
        for lines in range(_MOST_LINES)
        for breaks in combinations(range(1, len(parts)), lines)
    ]
    # A letter is about 0.85 wide.
    return min(choices, key=lambda rows: max(0.85 * max(map(len, rows)), 1.3 * len(rows)))
