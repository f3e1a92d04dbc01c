"""`dicegen check` on dice that were made, and broken, without dicegen."""

import json
from pathlib import Path

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold

import dicegen
from tests.validation.solids import CASES, CUBE, as_trimesh, slot, with_faces

BROKEN = {
    "open edges": lambda: with_faces(lambda faces: faces[1:]),
    "wound differently": lambda: with_faces(lambda f: np.vstack([f[:3, ::-1], f[3:]])),
    "facing inward": lambda: with_faces(lambda faces: faces[:, ::-1]),
    "more than two": lambda: with_faces(lambda faces: np.vstack([faces, faces[:1]])),
    "2 shells": lambda: as_trimesh(CUBE + CUBE.translate([20, 0, 0])),
    "differ by 3.0%": lambda: as_trimesh(CUBE.scale([1, 0.97, 1])),
    "off centre": lambda: as_trimesh(CUBE - Manifold.sphere(4).translate([3, 0, 0])),
    "stroke of 0.20 mm on the face toward (0.": lambda: as_trimesh(CUBE - slot(0.2)),
    "gap of 0.30 mm": lambda: as_trimesh(CUBE - slot(1, -0.65) - slot(1, 0.65)),
    "inches": lambda: as_trimesh(CUBE.scale(1 / 25.4)),
    "is metres": lambda: as_trimesh(CUBE.scale(0.001)),
    "it is flat": lambda: trimesh.Trimesh([[0, 0, 0], [9, 0, 0], [0, 9, 0]], [[0, 1, 2]]),
    "not alike": lambda: as_trimesh(Manifold.cylinder(16, 8, quality=5)),
}


@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_die_is_caught(run, fault):
    turn = trimesh.transformations.rotation_matrix(0.7, [1, 2, 3], [5, 0, 0])
    BROKEN[fault]().apply_transform(turn).export("die.stl")
    result = run("check", "die.stl", "--json")
    assert result.status == 1
    assert fault in " ".join(json.loads(result.out)[0]["faults"])


def test_an_uneven_die_passes_only_when_it_is_meant(run):
    as_trimesh(Manifold.cube([13, 20, 23])).export("die.stl")
    assert run("check", "die.stl").status == 1
    assert run("check", "die.stl", "--unfair").status == 0


def test_unlike_flats_are_fair_if_every_result_has_the_same_ones(run):
    run("make", "d2", "--shape", "cuboctahedron", "--format", "stl", "-o", "x")
    assert run("check", "x").status == 0
    manifest = json.loads(Path("x/manifest.json").read_text())
    faces = manifest["dice"][0]["faces"]
    # Now one result has all six squares.
    for index, face in enumerate(faces):
        face["text"] = face["value"] = "1" if index in (0, 1, 2, 3, 7, 8, 9) else "2"
    Path("x/manifest.json").write_text(json.dumps(manifest))
    result = run("check", "x")
    assert result.status == 1
    assert "not alike" in result.out


def test_chamfers_wide_enough_to_rest_on_are_reported(run):
    words = ("make", "d6", "--edge", "chamfer", "--format", "stl", "-o", "x")
    assert "may stop on a chamfer" not in run(*words).out
    assert "no result" not in run("check", "x").out
    assert "may stop on a chamfer" in run(*words, "--radius", 3.3).out
    result = run("check", "x")
    assert result.status == 0
    assert "12 flats that give no result" in result.out


def test_a_folder_is_held_to_its_manifest(run):
    assert run("make", "tatham", "--format", "stl", "-o", "x").status == 0
    assert run("check", "x").status == 0
    Path("x/d5.stl").write_bytes(Path("x/d6.stl").read_bytes())
    Path("x/card.txt").unlink()
    result = run("check", "x")
    assert result.status == 1
    assert "d5.stl has changed" in result.out and "card.txt is missing" in result.out
    Path("x/manifest.json").write_text("[")
    assert run("check", "x").status == 2


def report_of(shape, **options):
    (as_trimesh(shape) if isinstance(shape, Manifold) else shape).export("die.stl")
    (report,) = dicegen.check("die.stl", **options)
    return report


def test_the_cases_that_were_misjudged():
    box, sliver, flat, blocked = (
        dicegen.check(CASES / name)[0]
        for name in (
            "box_16x16x6.stl",
            "check-sliver-in-numeral.stl",
            "check-one-flat-triangle.stl",
            "support-blocker.3mf",
        )
    )
    assert "not alike" in box.faults[0]
    assert sliver.sound and sliver.measures["narrowest_stroke_mm"] == pytest.approx(2, abs=0.01)
    assert sliver.notes == ("its engraving has slivers too thin to print on the face toward +z",)
    assert flat.sound and "1 degenerate triangle" in flat.notes[0]
    assert blocked.sound
    assert (blocked.measures["extent_mm"], blocked.measures["shells"]) == ([16, 16, 16], 1)


def cracked():
    corners = as_trimesh(CUBE).triangles.reshape(-1, 3).copy()
    corners[0] += 0.0002
    return trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3), process=False)


def with_shell(shell):
    return trimesh.util.concatenate(as_trimesh(CUBE - slot(2)), as_trimesh(shell))


def touching_pockets():
    pocket = Manifold.cube([3, 3, 2])
    return CUBE - pocket.translate([0, 0, 7]) - pocket.translate([-3, -3, 7])


HARMLESS = {
    "degenerate": lambda: with_faces(lambda faces: np.vstack([faces, [0, 0, 1]])),
    "1 tunnel": lambda: CUBE - Manifold.cylinder(20, 1, center=True),
    "closed hollow": lambda: CUBE - Manifold.sphere(4),
    "hairline cracks": cracked,
    "touches itself": touching_pockets,
    "such as an inlay": lambda: with_shell(
        Manifold.cube([2.2, 8.2, 0.7]).translate([-1.1, -4.1, 7.3])
    ),
    "stroke of 0.30 mm on the face toward +z": lambda: (
        CUBE - slot(3) - Manifold.cube([3, 0.3, 2]).translate([0, 0, 7.2])
    ),
}


@pytest.mark.parametrize("note", HARMLESS)
def test_what_spoils_nothing_is_a_note(run, note):
    report = report_of(HARMLESS[note]())
    assert report.faults == ()
    assert note in " ".join(report.notes)


def corners_of(name):
    ico = trimesh.creation.icosahedron()
    return {
        "d4": np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]) / 3**0.5,
        "d6": trimesh.creation.box([2, 2, 2]).vertices / 3**0.5,
        "d8": np.vstack([np.eye(3), -np.eye(3)]),
        "d12": ico.face_normals,
        "d20": ico.vertices,
    }[name] * 14


def rounded(points, radius):
    ball = as_trimesh(Manifold.sphere(radius, 24)).vertices if radius else np.zeros((1, 3))
    return trimesh.convex.convex_hull((points[:, None] + ball).reshape(-1, 3))


@pytest.mark.parametrize("radius", [0, 1, 3])
@pytest.mark.parametrize("name", ["d4", "d6", "d8", "d12", "d20"])
def test_a_badly_squashed_solid_never_passes(run, name, radius):
    points = corners_of(name)
    assert report_of(rounded(points, radius)).measures["flats"] == int(name[1:])
    assert report_of(rounded(points, radius)).sound
    whole = trimesh.convex.convex_hull(points)
    edge = whole.face_adjacency_edges[whole.face_adjacency_angles.argmax()]
    for axis in (whole.face_normals[0], points[0], whole.vertices[edge].sum(axis=0), [1, 2, 4]):
        axis = np.divide(axis, np.linalg.norm(axis))
        for share in (0.05, 0.2, 0.35):
            squashed = points - (1 - share) * np.outer(points @ axis, axis)
            assert not report_of(rounded(squashed, radius)).sound, (axis, share)


@pytest.mark.parametrize("height", [6, 7, 10, 12, 15])
def test_a_squashed_cube_never_passes_however_round_its_edges(run, height):
    for radius in (0.5, 2, height / 2 - 0.01):
        core = trimesh.creation.box(np.array([16, 16, height]) - 2 * radius).vertices
        assert not report_of(rounded(core, radius)).sound, radius


def test_flats_at_one_distance_are_unlike_if_their_angles_are(run):
    angles = np.radians([0, 50, 120, 180, 230, 300])
    log = Manifold.cube([60, 60, 150], center=True)
    for x, y in zip(np.cos(angles), np.sin(angles), strict=True):
        log = log.trim_by_plane([-x, -y, 0], -8)
    assert "differ by 0.0%" in report_of(log).faults[0]


def test_a_coin_a_long_die_and_wide_chamfers_pass(run):
    assert report_of(Manifold.cylinder(3, 12, quality=48)).sound
    assert report_of(Manifold.cube([10, 10, 60])).measures["flats"] == 4
    assert report_of(Manifold.cube([10, 10, 60])).sound
    run("make", "d6", "--edge", "chamfer", "--radius", 2.6, "--format", "stl", "-o", "x")
    report = report_of(trimesh.load("x/d6.stl"))
    assert report.sound and "12 flats that give no result" in report.notes[0]


def test_a_stretched_die_cannot_rest_on_all_its_marked_faces(run):
    run("make", "d20", "--size", 30, "--format", "stl", "-o", "x")
    die = trimesh.load("x/d20.stl")
    axis = die.vertices[np.linalg.norm(die.vertices - die.center_mass, axis=1).argmax()]
    axis = (axis - die.center_mass) / np.linalg.norm(axis - die.center_mass)
    die.vertices = die.vertices + 2 * np.outer(die.vertices @ axis, axis)
    assert not report_of(die).sound


def test_a_manifest_names_the_faces_and_declares_fine_detail(run):
    run("make", "--faces", "A,B,C,D,E,F", "--format", "stl", "-o", "x")
    manifest = json.loads(Path("x/manifest.json").read_text())
    (entry,) = manifest["dice"]

    def checked(**options):
        Path("x/manifest.json").write_text(json.dumps(manifest))
        return dicegen.check(Path("x", entry["files"]["stl"]), **options)[0]

    entry["profile_width_mm"] = 2.5
    assert all(f"the face '{label}'" in " ".join(checked().faults) for label in "ABCDEF")
    entry["meets_profile"] = False
    assert checked().sound and "the face 'A'" in " ".join(checked().notes)


def test_marks_that_stand_in_a_panel_are_measured(run):
    panel = Manifold.cube([10, 12, 1], center=True).translate([0, 0, 8])
    assert report_of(CUBE - (panel - slot(1))).measures["narrowest_gap_mm"] == pytest.approx(1)
    assert report_of(CUBE - (panel - slot(1))).sound
    assert "gap of 0.20 mm" in report_of(CUBE - (panel - slot(0.2))).faults[0]


def test_a_folder_with_step_files_is_reported_in_the_manifests_order(run):
    dicegen.make(dicegen.dice("d4", "d6"), "x", "stl,step")
    *models, manifest = dicegen.check("x")
    listed = json.loads(manifest.path.read_text())["sha256"]
    assert [report.path.name for report in models] == [n for n in listed if ".st" in n]
    assert all(report.sound for report in models)
    volumes = {report.path.name: report.measures["volume_mm3"] for report in models}
    assert volumes["d6.step"] == pytest.approx(volumes["d6.stl"], rel=0.002)


def test_a_centre_of_mass_that_is_off_along_a_shards_axis_is_only_noted(tmp_path):
    dicegen.make("d6", tmp_path, "stl", shape="shard", frame="line", depth=1.2)
    (report,) = dicegen.check(tmp_path / "d6.stl")
    assert report.sound and "favours no face" in " ".join(report.notes)
