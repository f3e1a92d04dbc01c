"""Options for the surface of the faces: patterns, borders and raised dots."""

import re
from pathlib import Path
from typing import Any, Generic

from dicegen.model.errors import suggest
from dicegen.model.options.declaration import (
    InvalidValue,
    NumberReader,
    Unset,
    name,
    option,
    option_group,
    switch,
)
from dicegen.model.options.logos import _logo as artwork_value

# The built-in patterns, which `outlines/patterns.py` draws.
PATTERNS = {
    "scales": "overlapping scales, as of a dragon or a fish",
    "feathers": "pointed feathers, or the plates of a suit of armour",
    "hexagons": "a honeycomb",
    "lines": "straight diagonal grooves",
    "waves": "wavy grooves",
    "chevrons": "zigzag grooves",
    "diamonds": "a lattice of tall diamonds",
    "triangles": "a lattice of triangles",
    "cubes": "stacked cubes",
    "bricks": "a brick wall",
    "weave": "a basket weave",
    "stones": "irregular paving stones",
    "dots": "round dimples",
    "rays": "a sunburst from the middle of each face",
    "rings": "circles round the middle of each face",
}
LEAST_PATTERN_SCALE, MOST_PATTERN_SCALE = 0.3, 8.0


def _pattern(value: Any) -> Path | str:
    """Return a built-in pattern's name, `none`, `icon:NAME`, or the path of a file."""
    if not isinstance(value, str) or re.search(r"[:./\\]", value):
        return artwork_value(value)
    if (word := name(value)) not in (*PATTERNS, "none"):
        choices = f"Give an SVG, PNG or JPEG file, icon:NAME, or one of: {', '.join(PATTERNS)}"
        raise InvalidValue("there is no such pattern", suggest(word, PATTERNS, choices))
    return word


@option_group
class PatternOptions(Generic[Unset]):
    """patterns and touch"""

    pattern: Path | str | None = option(
        _pattern,
        "PATTERN",
        "a shallow pattern round the marks: a name from 'dicegen list patterns', "
        "an SVG, PNG or JPEG file or icon:NAME to repeat, or none",
    )
    pattern_scale: float | Unset = option(
        NumberReader(LEAST_PATTERN_SCALE, MOST_PATTERN_SCALE),
        "FACTOR",
        "make the pattern finer or coarser",
        default=1.0,
    )
    pattern_depth: float | None = option(
        NumberReader(0.05, 50, "mm"),
        "MM",
        "the depth of the pattern and the face art, less than the marks' (default: by profile)",
    )
    face_art: Path | str | None = option(
        artwork_value,
        "ART",
        "an SVG, PNG or JPEG file, or icon:NAME, that covers each face round the marks",
    )
    tactile: bool | Unset = switch("raised, domed pips or Braille, to be read by touch")
