"""Outlines that the kernels can sew: none crosses or touches another, or itself."""

from collections.abc import Sequence
from dataclasses import replace

from dicegen.cad.blueprint import CHORD_TOLERANCE, Pocket
from dicegen.marks.measure import as_complex, widths
from dicegen.marks.outline import Contour, Drawing, flattened, nested
from dicegen.marks.rings import Rings, crossing_sides
from dicegen.shapes import polygons
from dicegen.shapes.arrays import Floats

# In mm. A narrower stroke or gap could be crossed by the chords of a mesh.
SLIVER = 2.5 * CHORD_TOLERANCE
_ATTEMPTS = 6


def crosses(loops: Sequence[Floats]) -> bool:
    return len(crossing_sides(Rings.of([as_complex(loop) for loop in loops]))) > 0


def without_slivers(pockets: Sequence[Pocket]) -> list[Pocket]:
    """A last resort, for detail that no printer shows: it joins what touches, as polygons."""
    marks: dict[tuple[float, int], list[Pocket]] = {}
    for pocket in pockets:
        if not pocket.bowl:
            marks.setdefault((pocket.depth, pocket.material), []).append(pocket)
    return [pocket for pocket in pockets if pocket.bowl] + [
        replace(alike[0], outline=region)
        for alike in marks.values()
        for region in _joined(tuple(pocket.outline for pocket in alike))
    ]


def _joined(drawing: Drawing) -> Drawing:
    from dicegen.marks import areas

    area = areas.filled(flattened(drawing, CHORD_TOLERANCE / 2))
    for attempt in range(_ATTEMPTS):
        swell = SLIVER * (1 + attempt / 3)
        area = areas.grown(areas.grown(area, 1.2 * swell), -0.6 * swell)
        loops = area.simplify(CHORD_TOLERANCE / 2).to_polygons()
        loops = [loop for loop in loops if abs(polygons.area(loop)) > SLIVER**2]
        if widths(loops).narrowest > SLIVER / 4 and not crosses(loops):
            break
    return nested([Contour.polygon(loop) for loop in loops])
