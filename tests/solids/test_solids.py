"""Every shape's geometry, landings and fairness, measured on the STL."""

import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import trimesh
from scipy.spatial import SphericalVoronoi

from dicegen.model.errors import CannotBeMet
from dicegen.solids.catalogue import SHAPES, solid_for
from dicegen.solids.forms import Polyhedron
from dicegen.solids.solid import solid_of
from dicegen.solids.stability import check_landings, fair_by_symmetry
from tests.solids.specimen import PARALLEL, Specimen

PHI = (1 + 5**0.5) / 2
# Faces, corners, and the one angle at which the faces meet, in degrees.
CLASSICAL = {
    "tetrahedron": (4, 4, 70.529),
    "cube": (6, 8, 90),
    "octahedron": (8, 6, 109.471),
    "dodecahedron": (12, 20, 116.565),
    "icosahedron": (20, 12, 138.190),
    "triakis-tetrahedron": (12, 8, 129.521),
    "rhombic-dodecahedron": (12, 14, 120),
    "triakis-octahedron": (24, 14, 147.350),
    "tetrakis-hexahedron": (24, 14, 143.130),
    "deltoidal-icositetrahedron": (24, 26, 138.118),
    "pentagonal-icositetrahedron": (24, 38, 136.309),
    "rhombic-triacontahedron": (30, 32, 144),
    "disdyakis-dodecahedron": (48, 26, 155.082),
    "triakis-icosahedron": (60, 32, 160.613),
    "pentakis-dodecahedron": (60, 32, 156.719),
    "deltoidal-hexecontahedron": (60, 62, 154.121),
    "pentagonal-hexecontahedron": (60, 92, 153.179),
    "disdyakis-triacontahedron": (120, 62, 164.888),
}
EXAMPLES = [(name, n) for name, row in SHAPES.items() for n in row.examples if name != "coin"]
EXAMPLES += [("prism", 3), ("shard", 6), ("flat-prism", 5), ("flat-prism", 9), ("sphere", 20)]
UNFAIR = {"sphere", "cuboctahedron", "flattened-octahedron", "flat-prism", "cuboid"}


@pytest.fixture
def sharp(made):
    return lambda shape, sides: made(f"1..{sides}", shape=shape, edge="sharp")


def results(die, faces):
    """For each flat that it can rest on, the results that point up then."""
    ups = np.array([face["up"] for face in faces])
    return {
        flat: [faces[i]["text"] for i in np.flatnonzero(ups @ die.normals[flat] < -PARALLEL)]
        for flat in die.resting
    }


def is_fair(die, faces):
    kinds = die.kinds()
    shares = {face["text"]: Counter() for face in faces}
    for flat, (text,) in results(die, faces).items():
        shares[text][kinds[flat]] += 1
    return all(share == shares["1"] for share in shares.values())


@pytest.mark.parametrize("shape", CLASSICAL)
def test_the_platonic_and_catalan_solids(sharp, shape):
    faces, corners, angle = CLASSICAL[shape]
    die = sharp(shape, faces)
    assert die.corners.shape == (corners, faces)
    angles = np.degrees(np.arccos(-(die.normals @ die.normals.T)[die.touching]))
    assert angles == pytest.approx(angle, abs=0.002)
    assert die.offsets == pytest.approx(die.entry["size_mm"] / (4 if faces == 4 else 2), abs=1e-3)


@pytest.mark.parametrize(
    ("shape", "options", "volume"),
    [
        ("tetrahedron", {}, 3**0.5 / 8),
        ("octahedron", {}, 3**0.5 / 2),
        ("icosahedron", {}, 5 * 3**0.5 / 2 / PHI**4),
        ("rhombic-dodecahedron", {}, 0.5**0.5),
        ("cuboctahedron", {}, 5 / 6),
        ("flattened-octahedron", {"cut": 0.3}, 3**0.5 / 2 * (1 - 0.3**3)),
        ("coin", {"length": 0.2}, np.pi / 4 * 0.2),
        ("cuboid", {"size": "20x24x30"}, 1.2 * 1.5),
    ],
)
def test_volumes_against_closed_forms(made, shape, options, volume):
    die = made("blank,blank", **{"shape": shape, "edge": "sharp", "size": 20, **options})
    assert die.mesh.volume == pytest.approx(volume * 20**3, rel=1e-3 if shape == "coin" else 1e-5)


@pytest.mark.parametrize(("shape", "sides"), EXAMPLES)
def test_it_rests_on_one_flat_for_each_result_and_on_no_other(sharp, shape, sides):
    die = sharp(shape, sides)
    shown = results(die, die.entry["faces"])
    assert sorted(shown.values()) == sorted([face["text"]] for face in die.entry["faces"])
    for face in die.entry["faces"]:
        rest = (die.normals @ face["up"]).argmin()
        assert (face["opposite"] is None) == (die.opposite(rest) not in die.resting)


def test_a_crystal_with_a_broken_tip_rests_where_it_gives_no_result(sharp):
    die = sharp("prism", 6)
    points = die.mesh.vertices - die.centre
    tip = points[np.linalg.norm(points, axis=1).argmax()]
    broken = Specimen(trimesh.convex.convex_hull(points[points @ tip < 0.9 * tip @ tip]))
    assert [] in results(broken, die.entry["faces"]).values()


def test_the_product_s_own_check_refuses_such_solids():
    box = Polyhedron.from_planes(np.vstack([np.eye(3), -np.eye(3)]), [0.5, 0.5, 1] * 2)
    with pytest.raises(CannotBeMet, match="can rest on 2 of its faces that give no result"):
        check_landings(solid_of("prism", box, 16, 0.05, [0, 1, 3, 4]))
    crystal = solid_for("prism", 4)
    on_a_cap = crystal.landings[0]._replace(rest=4)
    with pytest.raises(CannotBeMet, match="cannot rest on 1 of its faces"):
        check_landings(replace(crystal, landings=(*crystal.landings, on_a_cap)))


@pytest.mark.parametrize(("shape", "sides"), EXAMPLES)
def test_fairness_is_what_a_search_of_all_symmetries_finds(sharp, shape, sides):
    die = sharp(shape, sides)
    fair = is_fair(die, die.entry["faces"])
    assert fair == (shape not in UNFAIR or (shape, sides) == ("sphere", 20))
    assert die.entry["fair_by_symmetry"] == fair
    assert any("not fair by symmetry" in note for note in die.entry["notes"]) != fair


def test_fairness_follows_the_proportions_and_not_the_name(made):
    for options, fair in (
        ({"shape": "cuboid", "size": "16x16x16"}, True),
        ({"shape": "cuboid", "size": "16x16x16.1"}, False),
        ({"shape": "flat-prism", "length": 1}, True),
        ({"shape": "flat-prism", "length": 1.01}, False),
    ):
        die = made("1..6", edge="sharp", **options)
        assert die.entry["fair_by_symmetry"] == is_fair(die, die.entry["faces"]) == fair


def test_a_truncated_d4_is_fair_only_with_each_number_on_both_kinds_of_face():
    solid = solid_for("truncated-tetrahedron", 4)
    assert fair_by_symmetry(solid, [0, 1, 2, 3] * 2)
    assert not fair_by_symmetry(solid, [0, 0, 1, 1, 2, 2, 3, 3])


@pytest.mark.parametrize("flats", [50, 70])
def test_a_ball_s_flats_are_paired_equal_and_evenly_spread(sharp, flats):
    die = sharp("sphere", flats)
    assert sorted(map(die.opposite, range(flats))) == list(range(flats))
    assert np.ptp(die.offsets) < 1e-3
    shares = SphericalVoronoi(die.normals).calculate_areas() / (4 * np.pi)
    assert shares == pytest.approx(1 / flats, rel=0.01)


def test_a_coin_reports_its_rim_and_is_still_made(made):
    die = made("1,2", shape="coin")
    assert sorted(die.numbers) == [1, 2]
    assert die.mesh.extents[:2] == pytest.approx(die.entry["size_mm"], abs=0.03)
    assert "stop on its rim" in " ".join(die.entry["notes"])


def test_list_shapes_agrees_with_the_dice(run, sharp):
    rows = {row["name"]: row for row in json.loads(run("list", "shapes", "--json").out)}
    assert set(rows) == {"coin", *CLASSICAL, *UNFAIR, *(shape for shape, _ in EXAMPLES)}
    assert {name for name, row in rows.items() if not row["fair_by_symmetry"]} == UNFAIR
    assert all(rows[name]["sides"] == str(row[0]) for name, row in CLASSICAL.items())
    table = run("list", "shapes").out
    for shape, sides in EXAMPLES:
        assert sharp(shape, sides).entry["reading"] in rows[shape]["reading"]
        assert shape in table
