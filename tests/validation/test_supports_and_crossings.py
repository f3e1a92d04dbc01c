"""`dicegen check` recognises print supports, and finds a surface that passes through itself."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold

import dicegen
from dicegen.cad.mesh import Mesh
from dicegen.validation.self_intersections import crossing_triangles
from tests.validation.solids import CASES, CUBE, as_trimesh


def codes(mesh):
    mesh.export("die.stl")
    (report,) = dicegen.check("die.stl")
    return {finding.code: finding.level for finding in report.findings}


def on_posts(die, radius, raft, lift=4):
    """Return the die on a corner, over posts that are separate shells, as a slicer adds them."""
    die = die.rotate([35, 40, 0])
    die = die.translate([0, 0, lift - die.bounding_box()[2]])
    places = [(x, y) for x in (-5, 0, 5) for y in (-5, 0, 5)]
    posts = [Manifold.cylinder(12, radius).translate([*at, 0.1]) for at in places]
    slab = [Manifold.cube([20, 20, raft]).translate([-10, -10, 0])] if raft else []
    return trimesh.util.concatenate([as_trimesh(each) for each in (die, *posts, *slab)])


def test_a_cube_on_fins_is_judged_as_a_mesh_only(run):
    result = run("check", CASES / "cube-on-fins.stl", "--json")
    (report,) = json.loads(result.out)
    assert result.status == 0 and "flats" not in report
    assert [(f["code"], f["level"]) for f in report["findings"]] == [("on-supports", "info")]


@pytest.mark.parametrize(("radius", "raft", "lift"), [(0.4, 1, 4), (1.2, 3, 6), (0.6, 0, 0.5)])
@pytest.mark.parametrize("up", ["z", "y"])
def test_posts_of_a_slicer_are_recognised(run, radius, raft, lift, up):
    mesh = on_posts(CUBE, radius, raft, lift)
    if up == "y":
        mesh.apply_transform(trimesh.transformations.rotation_matrix(-np.pi / 2, [1, 0, 0]))
    found = codes(mesh)
    assert "on-supports" in found and "warning" not in found.values()


@pytest.mark.parametrize(("die", "shape"), [("d4", None), ("d20", None), ("d6", "crystal")])
def test_our_own_fins_are_recognised_without_their_manifest(run, die, shape):
    dicegen.make(die, "x", "stl", fins=True, shape=shape, profile="resin", jobs=1)
    (report,) = dicegen.check(Path(f"x/{die}.stl").rename("alone.stl"))
    assert report.sound and "on-supports" in [finding.code for finding in report.findings]


def test_supports_may_pass_through_each_other_but_the_die_on_them_may_not(run):
    post = Manifold.cube([0.8, 0.8, 8])
    braces = [as_trimesh(each.translate([3, 3, 0.5])) for each in (post, post.rotate([5, 5, 30]))]
    assert "self-intersection" in codes(braces[0] + braces[1])
    assert "warning" not in codes(on_posts(CUBE, 0.4, 1) + braces[0] + braces[1]).values()
    pocket = CUBE - Manifold.cube([2, 2, 2], True).translate([1, 2, 8])
    pierced = pocket.warp(lambda at: (at[0], at[1], -8.5 if at[2] == 7 else at[2]))
    assert {"on-supports", "self-intersection"} <= set(codes(on_posts(pierced, 0.4, 1)))


def test_a_broken_mesh_on_supports_is_still_faulty(run):
    mesh = trimesh.load(CASES / "cube-on-fins.stl")
    assert codes(trimesh.Trimesh(mesh.vertices, mesh.faces[1:]))["broken-surface"] == "warning"


def test_dice_that_only_look_sparse_are_judged_as_dice(run):
    bars = [Manifold.cube(np.roll([13, 13, 26], at), True) for at in range(3)]
    spikes = [Manifold.cube(np.roll([2, 2, 26], at), True) for at in range(3)]
    cage, spiked = CUBE - bars[0] - bars[1] - bars[2], CUBE + spikes[0] + spikes[1] + spikes[2]
    hollow_on_a_corner = (CUBE - Manifold.sphere(6).translate([1, 0, 0])).rotate([35, 40, 0])
    for solid in (cage, cage + Manifold.sphere(10), spiked, hollow_on_a_corner):
        assert "on-supports" not in codes(as_trimesh(solid))


def test_a_thin_wall_far_from_the_bed_is_no_support(run):
    foot, head = (Manifold.cube([20, 20, 15]).translate([0, 0, z]) for z in (0, 25))
    assert "on-supports" not in codes(as_trimesh(foot + head + Manifold.cube([1, 20, 40])))


def test_a_pocket_that_goes_through_the_opposite_face_is_a_fault(run):
    mesh = as_trimesh(CUBE - Manifold.cube([2, 2, 2], True).translate([1, 2, 8]))
    assert codes(mesh) == {}
    mesh.vertices[mesh.vertices[:, 2] == 7, 2] = -8.5
    assert codes(mesh)["self-intersection"] == "warning"


def test_a_hollow_that_breaks_out_is_a_fault_but_overlapping_solids_are_not(run):
    ball = as_trimesh(Manifold.sphere(2).translate([7, 1, 0]))
    assert codes(as_trimesh(CUBE) + ball)["overlapping-shells"] == "info"
    ball.invert()
    assert codes(as_trimesh(CUBE) + ball)["self-intersection"] == "warning"


def pierces(triangle, other):
    """Return whether a side of one triangle goes through the other, by solving for the point."""
    for start, end in zip(triangle, np.roll(triangle, 1, axis=0), strict=True):
        matrix = np.column_stack([other[1] - other[0], other[2] - other[0], start - end])
        u, v, t = np.linalg.solve(matrix, start - other[0])
        if min(u, v, 1 - u - v, t, 1 - t) > 0:
            return True
    return False


@pytest.mark.parametrize("count", [1, 2, 64, 75])
def test_the_crossings_of_random_triangles_are_those_of_brute_force(count):
    random = np.random.default_rng(count)
    corners = 1000 * (random.random((count, 1, 3)) + 0.6 * random.random((count, 3, 3)))
    mesh = Mesh.plain(corners.reshape(-1, 3), np.arange(3 * count).reshape(-1, 3))
    pairs = combinations(range(count), 2)
    expected = [p for p in pairs if pierces(*corners[[*p]]) or pierces(*corners[[*p[::-1]]])]
    assert sorted(map(tuple, np.sort(crossing_triangles(mesh)).tolist())) == expected
    assert count < 10 or len(expected) > 10


@pytest.mark.parametrize(("side", "pierced"), [(3000, False), (1500, True)])
def test_the_faces_of_a_cube_hide_no_crossing(side, pierced):
    random = np.random.default_rng(0)
    inside = 1000 * (random.random((40, 1, 3)) + 0.6 * random.random((40, 3, 3)) - 0.8)
    cube = as_trimesh(Manifold.cube([side] * 3, True).translate([100, 0, 0])).triangles
    corners = np.concatenate([cube, inside])
    mesh = Mesh.plain(corners.reshape(-1, 3), np.arange(corners.size // 3).reshape(-1, 3))
    pairs = (pair for pair in combinations(range(len(corners)), 2) if pair[1] >= len(cube))
    expected = [p for p in pairs if pierces(*corners[[*p]]) or pierces(*corners[[*p[::-1]]])]
    assert sorted(map(tuple, np.sort(crossing_triangles(mesh)).tolist())) == expected
    assert any(first < len(cube) for first, _ in expected) == pierced
    assert len(expected) > 5


def test_the_fix_of_an_unfair_die_accepts_it(run):
    as_trimesh(Manifold.cube([13, 20, 23])).export("die.stl")
    (finding,) = dicegen.check("die.stl")[0].findings
    assert dicegen.check("die.stl", **finding.fixes[0].changes)[0].sound
