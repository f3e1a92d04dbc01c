"""One line of text as blocks: glyphs that touch or belong together, each moved as a whole."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple
from unicodedata import bidirectional, category

import numpy as np

from dicegen.core.errors import BadInput, quoted
from dicegen.marks.figure import GAP
from dicegen.marks.fonts import Font, Glyph, symbol_font
from dicegen.marks.outline import Contour, Drawing, bounds, placed

# Latin, Greek and Cyrillic end here. In later scripts, a part above a letter is no accent.
_LAST_ACCENTED = "\u052f"


class Block(NamedTuple):
    drawing: Drawing
    x: float
    y: float


def borrowed(text: str, font: Font) -> list[str]:
    """The symbols that the font lacks and the bundled symbol font has."""
    lacking = (c for c in text if category(c)[0] == "S" and not font.has(c))
    return [character for character in lacking if symbol_font().has(character)]


@lru_cache(maxsize=2048)
def blocks(text: str, font: Font) -> tuple[Block, ...]:
    """From left to right, where the font puts them."""
    found: list[Block] = []
    pen = 0.0
    for run, is_symbol, right_to_left in _runs(text, font):
        glyphs, length = (symbol_font() if is_symbol else font).shaped(run, right_to_left)
        groups: list[list[Glyph]] = []
        for _, members in groupby(glyphs, lambda glyph: glyph.cluster):
            cluster = list(members)
            # Digits that happen to touch are not a connected script.
            if groups and run[cluster[0].cluster].isalpha() and _touch(groups[-1], cluster):
                groups[-1] += cluster
            else:
                groups.append(cluster)
        for group in groups:
            drawing, x, y = _united(group, text, font)
            if (first := run[group[0].cluster]).isalpha() and first <= _LAST_ACCENTED:
                drawing = _with_accents_clear(drawing)
            found.append(Block(_full_height(drawing) if is_symbol else drawing, pen + x, y))
        pen += length
    if not found:
        raise BadInput(
            f"the label {quoted(text)} draws nothing in the font {quoted(font.name)}",
            "Write blank for an empty face, or choose another --font",
            "font",
            code="missing-glyph",
        )
    return tuple(found)


def _runs(text: str, font: Font) -> list[tuple[str, bool, bool]]:
    """Stretches of one font and one direction, from left to right."""
    if text.isascii():
        return [(text, False, False)]
    symbols = borrowed(text, font)
    classes = [bidirectional(character) for character in text]
    backward = next((kind != "L" for kind in classes if kind in ("L", "R", "AL")), False)
    strong = [{"R": True, "AL": True, "L": False, "EN": False, "AN": False}.get(c) for c in classes]
    runs: list[tuple[str, bool, bool]] = []
    for index, character in enumerate(text):
        before = next((way for way in strong[index::-1] if way is not None), backward)
        after = next((way for way in strong[index:] if way is not None), backward)
        kind = (character in symbols, before if before == after else backward)
        if runs and (kind == runs[-1][1:] or category(character) in ("Mn", "Mc", "Me", "Cf")):
            runs[-1] = (runs[-1][0] + character, *runs[-1][1:])
        else:
            runs.append((character, *kind))
    return runs[::-1] if backward else runs


def _drawn(glyphs: list[Glyph]) -> list[Drawing]:
    return [placed(glyph.drawing, (glyph.x, glyph.y)) for glyph in glyphs]


def _touch(left: list[Glyph], right: list[Glyph]) -> bool:
    from dicegen.marks import areas

    first, second = (areas.area_of(sum(_drawn(side), ())) for side in (left[-4:], right))
    if second.bounds()[0] > first.bounds()[2] + areas.HAIRLINE:
        return False
    return not (first ^ areas.grown(second, areas.HAIRLINE)).is_empty()


def _united(glyphs: list[Glyph], text: str, font: Font) -> Block:
    if len(glyphs) == 1:
        return Block(*glyphs[0][:3])
    from dicegen.marks import areas

    x = glyphs[0].x
    drawing = placed(sum(_drawn(glyphs), ()), (-x, 0))
    loops = [loop for region in drawing for loop in region.loops]
    contours = [loop for loop in loops if isinstance(loop, Contour)]
    try:
        if len(contours) == len(loops):
            return Block(areas.tidied(contours), x, 0.0)
        return Block(areas.drawing_of(areas.welded(areas.area_of(drawing))), x, 0.0)
    except areas.TooIntricate as refusal:
        raise BadInput(
            f"cannot engrave {quoted(text)} in the font {quoted(font.name)}: {refusal}",
            "Choose a plainer --font or a shorter label",
            "font",
            code="bad-font",
        ) from None


@lru_cache(maxsize=512)
def _with_accents_clear(drawing: Drawing) -> Drawing:
    """Fonts set accents, and the dot of an i, closer to their letters than can be printed."""
    if len(drawing) == 1:
        return drawing
    lows, highs = np.array([bounds((region,)) for region in drawing])[:, :, 1].T
    letter = (highs - lows).argmax()
    shifts = np.zeros(len(drawing))
    for sign, gaps in ((1, lows - highs[letter]), (-1, lows[letter] - highs)):
        if (gaps > 0).any():
            # With room for the strokes of a light font to be thickened.
            shifts[gaps > 0] = sign * max(1.3 * GAP - gaps[gaps > 0].min(), 0)
    moves = zip(drawing, shifts, strict=True)
    return tuple(region.moved(np.eye(2), (0, shift)) for region, shift in moves)


@lru_cache(maxsize=512)
def _full_height(symbol: Drawing) -> Drawing:
    """A borrowed symbol as large as a numeral, and level with it."""
    low, high = bounds(symbol)
    scale = 1.05 / float((high - low).max())
    return placed(symbol, (-scale * low[0], 0.5 - scale * (low[1] + high[1]) / 2), scale)
