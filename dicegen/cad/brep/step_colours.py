"""Colours in a STEP file. OpenCASCADE would list them in the order of memory addresses."""

import re
from collections.abc import Sequence

_SOLID = re.compile(r"^(#\d+) = (?:MANIFOLD_SOLID_BREP|BREP_WITH_VOIDS)\(", re.MULTILINE)
_CONTEXT = re.compile(r"^(#\d+) = \( GEOMETRIC_REPRESENTATION_CONTEXT\(3\)", re.MULTILINE)
_FACE = re.compile(r"^(#\d+) = ADVANCED_FACE\(", re.MULTILINE)


def coloured(step: str, solids: Sequence[str], faces: Sequence[str | None] = ()) -> str:
    """Give each solid its colour, and any faces their own, in the order of the shape's."""
    lines: list[str] = []
    last = max(map(int, re.findall(r"^#(\d+) =", step, re.MULTILINE)))

    def entity(text: str) -> str:
        lines.append(f"#{last + len(lines) + 1} = {text};\n")
        return f"#{last + len(lines)}"

    styles = {}
    for colour in dict.fromkeys(filter(None, [*solids, *faces])):
        channels = ",".join(f"{channel / 255:.6f}" for channel in bytes.fromhex(colour[1:]))
        style = entity(f"COLOUR_RGB('',{channels})")
        for wrapper in (
            "FILL_AREA_STYLE_COLOUR('',{})",
            "FILL_AREA_STYLE('',({}))",
            "SURFACE_STYLE_FILL_AREA({})",
            "SURFACE_SIDE_STYLE('',({}))",
            "SURFACE_STYLE_USAGE(.BOTH.,{})",
            "PRESENTATION_STYLE_ASSIGNMENT(({}))",
        ):
            style = entity(wrapper.format(style))
        styles[colour] = style
    targets = [*_SOLID.findall(step), *(_FACE.findall(step) if faces else ())]
    items = ",\n  ".join(
        entity(f"STYLED_ITEM('color',({styles[colour]}),{target})")
        for target, colour in zip(targets, [*solids, *faces], strict=True)
        if colour
    )
    context = _CONTEXT.findall(step)[0]
    entity(f"MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',({items}),{context})")
    data, end, rest = step.rpartition("ENDSEC;")
    return data + "".join(lines) + end + rest
