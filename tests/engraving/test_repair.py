"""Repair of random drawings, and the judge that measures them."""

import numpy as np
import pytest
from manifold3d import CrossSection

from dicegen.cad.blueprint import Pocket
from dicegen.engraving.pockets import without_slivers
from dicegen.engraving.repair.minimum_widths import MinWidths, repaired, repaired_figure
from dicegen.outlines.contours import Circle, Contour, Region, flatten, nest_contours
from dicegen.outlines.curve_crossings import remove_crossings
from dicegen.solids.vectors import circle_points
from tests.judges.widths import narrowest


def box(left, bottom, right, top):
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)], float)


def scribble(seed):
    """Three strokes of any weight, less one slit."""
    random = np.random.default_rng(seed)

    def stroke(low, high):
        bar = CrossSection.square((random.uniform(0.5, 0.9), random.uniform(low, high)), True)
        return bar.rotate(random.uniform(0, 180)).translate(random.uniform(-0.25, 0.25, 2))

    area = stroke(0.01, 0.05) + stroke(0.01, 0.2) + stroke(0.2, 0.4) - stroke(0.01, 0.04)
    loops = area.to_polygons()
    return nest_contours([Contour.polygon(loop) for loop in loops])


def test_random_drawings_keep_their_parts_and_most_reach_the_width():
    reached = 0
    for seed in range(40):
        drawing = scribble(seed)
        result, claimed = repaired(drawing, 0.07, 0.07)
        loops = flatten(result, 0.001)
        solid = [r for r in drawing if CrossSection(r.polygons(0.001)).area() > 0.011**2]
        assert len(CrossSection(loops).decompose()) == len(solid), seed
        if claimed.narrowest >= 0.069:
            assert narrowest(loops, 0.01) >= 0.068, seed
            reached += 1
    assert reached >= 30


def test_a_drawing_with_no_narrow_place_is_left_as_it_is():
    result, found = repaired((Region(Contour.polygon(box(0, 0, 1, 1))),), 0.07, 0.07)
    assert CrossSection(flatten(result)).area() == pytest.approx(1)
    assert found.narrowest >= 0.07


def test_a_curve_that_hooks_across_its_neighbour_is_untangled():
    hook = [(0, 0), (0.45, 0.94), (0.66, 1.5), (0.626, 1.685)]
    back = [(0.626, 1.685), (0.63, 1.62), (0.77, 1.29), (1.05, 0.7)]
    segments = np.array([hook, back, np.linspace(back[-1], hook[0], 4)])
    contour = Contour(segments, np.array([False, False, True]))
    assert len(CrossSection.even_odd([contour.flattened(1e-6)]).to_polygons()) == 2
    (plain,) = remove_crossings([contour], 0.08)
    assert len(CrossSection.even_odd([plain.flattened(1e-6)]).to_polygons()) == 1


def test_pixels_that_meet_at_a_corner_get_a_neck():
    pixels = tuple(Region(Contour.polygon(box(at, at, at + 0.5, at + 0.5))) for at in (0, 0.5))
    (outline,) = flatten(repaired_figure(pixels, MinWidths(0.1, 0.1)).drawing, 0.001)
    assert 0.1 <= narrowest([outline], 0.01) < 0.14


def test_pinholes_in_crowded_rings_are_not_turned_inside_out():
    random = np.random.default_rng(0)
    for _ in range(4):
        loops = []
        for x in np.arange(6) * 0.13:
            radius = random.uniform(0.008, 0.03)
            loops += [size * circle_points(8) + (x, 0) for size in (radius + 0.03, radius)]
        result, _ = repaired(nest_contours([Contour.polygon(loop) for loop in loops]), 0.15, 0.15)
        assert CrossSection(flatten(result, 0.001)).num_contour() == 12


def test_a_small_dot_grows_and_stays_a_circle():
    (dot,), _ = repaired((Region(Circle(np.zeros(2), 0.02)),), 0.1, 0.1)
    assert isinstance(dot.outer, Circle)
    assert 0.05 <= dot.outer.radius < 0.06


def test_pockets_that_touch_are_joined():
    boxes = (box(0, 0, 1, 1), box(1, 1, 2, 2), box(1.005, -1, 2, 0.5))
    pockets = [Pocket(0, Region(Contour.polygon(corners)), 0.8) for corners in boxes]
    (joined,) = without_slivers(pockets)
    assert narrowest(joined.outline.polygons(0.008)) > 0.01


@pytest.mark.parametrize(
    ("loops", "width"),
    [
        ([box(0, 0, 5, 0.3)], 0.3),
        ([box(0, 0, 5, 5), box(1, 1, 4, 1.2)[::-1]], 0.2),
        ([box(0, 0, 2, 2), box(2.3, 2.4, 5, 5)], 0.5),
        ([np.array([(0, 0), (4, 0), (4, 4), (2.1, 4), (2.1, 2), (2, 2), (2, 4), (0, 4)])], 0.1),
        # A nick that is as wide as it is deep is no gap.
        ([np.array([(0, 0), (4, 0), (4, 4), (2.1, 4), (2.1, 3.9), (2, 3.9), (2, 4), (0, 4)])], 3.9),
    ],
)
def test_the_judge_measures_known_shapes(loops, width):
    assert narrowest(loops) == pytest.approx(width)
