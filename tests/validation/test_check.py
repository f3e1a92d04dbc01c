"""`dicegen check` on dice that were made, and broken, without dicegen."""

import json
import os
import random
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold

import dicegen
from dicegen.formats.reading import read_bodies

CASES = Path(__file__).with_name("cases")
CUBE = Manifold.cube([16, 16, 16], center=True)
RELS = '<Relationships><Relationship Target="/3D/m.model" Type="x/3dmodel"/></Relationships>'


def as_trimesh(solid):
    mesh = solid.to_mesh()
    return trimesh.Trimesh(mesh.vert_properties, mesh.tri_verts, process=False)


def slot(width, x=0.0):
    return Manifold.cube([width, 8, 1.6], center=True).translate([x, 0, 8])


def with_faces(change):
    mesh = as_trimesh(CUBE.refine(2))
    return trimesh.Trimesh(mesh.vertices, change(np.array(mesh.faces)), process=False)


def write_3mf(path, resources, build='<item objectid="1"/>', unit="millimeter", **others):
    model = f'<model unit="{unit}"><resources>{resources}</resources><build>{build}</build></model>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", RELS)
        archive.writestr("3D/m.model", model)
        for name, text in others.items():
            archive.writestr(f"Metadata/{name}.config", text)


def object_xml(mesh, number=1, kind="model"):
    points = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in mesh.vertices)
    faces = "".join(f'<triangle v1="{a}" v2="{b}" v3="{c}"/>' for a, b, c in mesh.faces)
    content = f"<vertices>{points}</vertices><triangles>{faces}</triangles>"
    return f'<object id="{number}" type="{kind}"><mesh>{content}</mesh></object>'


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


@pytest.mark.parametrize("kind", ["stl", "stl_ascii", "obj", "3mf", "step"])
def test_a_sound_die_passes_in_every_format(run, kind):
    name, mesh = f"DIE.{kind[:3].upper()}", as_trimesh(CUBE - slot(0.7))
    if kind == "3mf":
        write_3mf(name, object_xml(mesh.apply_scale(1 / 25.4)), unit="inch")
    elif kind == "step":
        import cadquery

        die = cadquery.Workplane().box(16, 16, 16).faces(">Z").rect(0.7, 8).cutBlind(-0.8)
        die.export(name := "die.step")
    else:
        mesh.export(name, file_type=kind)
    result = run("check", name, "--json")
    (report,) = json.loads(result.out)
    assert (result.status, report["flats"], report["flats_with_opposite"]) == (0, 6, 6)
    assert report["narrowest_stroke_mm"] == pytest.approx(0.7, abs=0.002)
    assert report["volume_mm3"] == pytest.approx(16**3 - 0.7 * 8 * 0.8, abs=0.02)
    assert run("check", name, "--profile", "sls").status == 1
    assert "sound" in run("check", name).out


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


def test_a_polygon_that_is_not_convex_is_read(tmp_path):
    corners = [(0, 0), (9, 0), (9, 9), (6, 9), (6, 3), (3, 3), (3, 9), (0, 9)]
    lines = [f"v {x} {y} {z}" for z in (0, 9) for x, y in corners]
    lines += ["f 8 7 6 5 4 3 2 1", "f " + " ".join(f"{n}/1/1" for n in range(-8, 0))]
    lines += [f"f {n + 1} {(n + 1) % 8 + 1} {(n + 1) % 8 + 9} {n + 9}" for n in range(8)]
    (tmp_path / "u.obj").write_text("\r\n".join(lines), encoding="utf-16")
    ((mesh,),) = (body.parts for body in read_bodies(tmp_path / "u.obj"))
    assert trimesh.Trimesh(mesh.vertices, mesh.triangles).area == pytest.approx(2 * 63 + 48 * 9)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    dicegen.make(dicegen.dice("d6"), folder, "stl,step")
    mesh = as_trimesh(CUBE - slot(0.7))
    mesh.export(folder / "text.stl", file_type="stl_ascii")
    mesh.export(folder / "d6.obj")
    write_3mf(folder / "d6.3mf", object_xml(mesh))
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["d6.stl", "text.stl", "d6.obj", "d6.3mf", "d6.step"])
def test_a_file_that_cannot_be_read(run, files, name):
    for content in (b"", files[name][: len(files[name]) // 3], b"just some words\n" * 20):
        Path(name).write_bytes(content)
        result = run("check", name)
        assert result.status == 2 and name in result.err
    assert run("check", "missing.stl").status == run("check", ".").status == 2


@pytest.mark.parametrize(
    ("name", "rounds"),
    [("d6.stl", 15), ("text.stl", 80), ("d6.obj", 80), ("d6.3mf", 80), ("d6.step", 2)],
)
def test_random_damage_never_gives_a_traceback(run, files, name, rounds):
    chance = random.Random(name)
    for _ in range(rounds):
        data = bytearray(files[name])
        for _ in range(chance.randint(1, 12)):
            data[chance.randrange(len(data))] = chance.choice([*b"0123456789-e. \n", 0x7F, 0xFF])
        Path(name).write_bytes(data)
        assert run("check", name).status in (0, 1, 2)


def test_a_3mf_past_the_limits_is_refused(run):
    group = '<object id="{}"><components><component objectid="{}"/></components></object>'
    write_3mf("loop.3mf", group.format(1, 1))
    assert "not a valid 3MF" in run("check", "loop.3mf").err
    chain = "".join(group.format(number + 1, number) for number in range(1, 40))
    write_3mf("deep.3mf", object_xml(as_trimesh(CUBE)) + chain, '<item objectid="40"/>')
    assert "nested too deeply" in run("check", "deep.3mf").err
    with (
        zipfile.ZipFile("huge.3mf", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("3D/m.model", "w") as model,
    ):
        for _ in range(257):
            model.write(bytes(2**20))
    assert "unpacks to more than" in run("check", "huge.3mf").err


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


@pytest.mark.parametrize("slicer", ["prusa", "bambu"])
@pytest.mark.parametrize(
    ("prusa", "bambu", "volume"),
    [
        ("ParameterModifier", "modifier_part", 16**3),
        ("SupportEnforcer", "support_enforcer", 16**3),
        ("SupportBlocker", "support_blocker", 16**3),
        ("NegativeVolume", "negative_part", 16**3 - 2 * 8 * 0.8),
    ],
)
def test_a_slicers_own_volumes_are_not_solid(run, slicer, prusa, bambu, volume):
    cube, other = as_trimesh(CUBE), as_trimesh(slot(2))
    if slicer == "prusa":
        run_xml = (
            '<volume firstid="{}" lastid="{}"><metadata key="volume_type" value="{}"/></volume>'
        )
        runs = run_xml.format(0, 11, "ModelPart") + run_xml.format(12, 23, prusa)
        config = f'<config><object id="1">{runs}</object></config>'
        write_3mf("die.3mf", object_xml(cube + other), Slic3r_PE_model=config)
    else:
        group = '<components><component objectid="1"/><component objectid="2"/></components>'
        parts = f'<part id="1" subtype="normal_part"/><part id="2" subtype="{bambu}"/>'
        write_3mf(
            "die.3mf",
            f'{object_xml(cube)}{object_xml(other, 2, "other")}<object id="3">{group}</object>',
            '<item objectid="3"/>',
            model_settings=f'<config><object id="3">{parts}</object></config>',
        )
    (report,) = dicegen.check("die.3mf")
    assert report.sound and report.measures["extent_mm"] == [16, 16, 16]
    assert report.measures["volume_mm3"] == pytest.approx(volume, abs=0.01)


def test_a_3mf_with_its_mesh_in_another_part_and_a_collapsed_triangle(run):
    """Laid out as Bambu Studio saves a project."""
    spaces = (
        'xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" requiredextensions="p" '
        'xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06"'
    )
    mesh = object_xml(with_faces(lambda faces: np.vstack([[0, 0, 1], faces])))
    mirrored = 'transform="-1 0 0 0 1 0 0 0 2 0 0 0"'
    part = f'<component p:path="/3D/Objects/o.model" objectid="1" {mirrored}/>'
    group = f'<object id="2"><components>{part}</components></object>'
    with zipfile.ZipFile("die.3mf", "w") as archive:
        archive.writestr("_rels/.rels", RELS)
        archive.writestr("3D/_rels/m.model.rels", RELS.replace("/m.", "/Objects/o."))
        for name, resources, build in (
            ("m", group, '<item objectid="2"/>'),
            ("Objects/o", mesh, ""),
        ):
            content = f"<resources>{resources}</resources><build>{build}</build>"
            archive.writestr(f"3D/{name}.model", f"<model {spaces}>{content}</model>")
    (report,) = dicegen.check("die.3mf", unfair=True)
    assert report.sound and report.measures["volume_mm3"] == 2 * 16**3


def test_an_obj_with_relative_indices_tabs_and_materials(run, monkeypatch):
    lines = ["mtllib die.mtl"]
    for number, corners in enumerate(as_trimesh(CUBE).triangles):
        lines += [f"  v\t{x} {y} {z} 1 0 0 # red" for x, y, z in corners]
        lines += [f"usemtl m{number % 2}", "f -3//1 -2//1 -1//1"]
    Path("die.obj").write_text("\n".join(lines))
    Path("die.mtl").write_text("newmtl m0")
    monkeypatch.setattr("trimesh.exchange.obj.parse_mtl", lambda *_, **__: lines.clear())
    (report,) = dicegen.check("die.obj")
    assert report.sound and report.measures["volume_mm3"] == 16**3
    assert lines


def test_a_pointer_to_a_large_file_is_named(run):
    Path("die.stl").write_text(
        "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 684\n"
    )
    assert "git lfs pull" in run("check", "die.stl").err


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_sigterm_stops_a_check_that_is_inside_a_library():
    script = """
import hashlib
import dicegen.cli.check
from dicegen.cli.main import run
def slow(*_):
    print(flush=True)
    hashlib.pbkdf2_hmac("sha256", b"", b"", 2**31 - 1)
dicegen.cli.check.check = slow
run()
"""
    words = [sys.executable, "-c", script, "check", "die.stl"]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            process.terminate()
            assert process.wait(30) == -signal.SIGTERM
        finally:
            process.kill()


def test_a_faulty_file_exits_1_into_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    words = [sys.executable, "-m", "dicegen", "check", CASES / "box_16x16x6.stl"]
    with os.fdopen(writer, "wb") as closed:
        done = subprocess.run(words, stdout=closed, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, done.stderr) == (1, b"")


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
