"""A pocket that is closed with a fan of triangles weighs what a closed form says."""

import numpy as np
import pytest

from dicegen.cad.triangulation import signed_fan


@pytest.mark.parametrize("seed", range(10))
def test_a_fan_has_the_area_and_centroid_of_a_bracket_with_a_hole(seed):
    shift = np.random.default_rng(seed).uniform(-9, 9, 2)
    bracket = np.array([(0, 0), (6, 0), (6, 2), (2, 2), (2, 5), (0, 5)])
    hole = np.array([(3, 0.5), (3, 1.5), (5, 1.5), (5, 0.5)])
    loops = [np.roll(loop, seed, axis=0) + shift for loop in (bracket, hole)]
    corners = np.vstack(loops)[signed_fan(loops)]
    areas = np.linalg.det(corners[:, 1:] - corners[:, :1]) / 2
    # A 6 by 2 foot and a 2 by 3 upright, less the 2 by 1 hole.
    centroid = (12 * np.array([3, 1]) + 6 * np.array([1, 3.5]) - 2 * np.array([4, 1])) / 16
    assert areas.sum() == pytest.approx(16)
    assert areas @ corners.mean(axis=1) / 16 == pytest.approx(centroid + shift)
