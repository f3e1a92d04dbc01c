"""Labels that could be read upside down, and the bar or dot that shows which way is up."""

from collections.abc import Iterable

import numpy as np

from dicegen.marks.dots import dots_at
from dicegen.marks.figure import GAP, Figure
from dicegen.marks.labels import BAR_THICKNESS, bar

_ALIKE = "018/ HINOSXZlosxz"
_TURNED = dict(zip(_ALIKE + "69MWbqdpnu", _ALIKE + "96WMqbpdun", strict=True))
_DOT_RADIUS = 0.115


def confusable(labels: Iterable[str]) -> frozenset[str]:
    """The labels that, turned over, read as another of them: 6 and 9, 16 and 91, IX and XI."""
    texts = set(labels)
    turned = {
        text: "".join(_TURNED[character] for character in reversed(text))
        for text in texts
        if set(text) <= _TURNED.keys()
    }
    return frozenset(text for text, other in turned.items() if other != text and other in texts)


def with_bar(label: Figure) -> Figure:
    """The label rises by half of what the bar adds, so that the two are centred together."""
    (left, bottom), right = label.low, label.high[0]
    under = bar(max(right - left - 0.06, 0.4))
    both = label.joined(under.moved(((left + right) / 2, bottom - GAP - BAR_THICKNESS / 2)))
    return both.moved((0, (GAP + BAR_THICKNESS) / 2))


def with_dot(label: Figure) -> Figure:
    dot = dots_at(np.array([[0, label.low[1] + _DOT_RADIUS]]), _DOT_RADIUS)
    both = label.joined(dot.moved((label.clearing(dot, GAP), 0)))
    return both.moved(((label.high[0] - both.high[0]) / 3, 0))
