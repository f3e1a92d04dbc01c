"""`dicegen check` on dice that were made, and broken, without dicegen."""

import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold

import dicegen
from dicegen.formats.reading import read_bodies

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


def write_3mf(path, resources, build='<item objectid="1"/>', unit="millimeter"):
    model = f'<model unit="{unit}"><resources>{resources}</resources><build>{build}</build></model>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", RELS)
        archive.writestr("3D/m.model", model)


def object_xml(mesh):
    points = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in mesh.vertices)
    faces = "".join(f'<triangle v1="{a}" v2="{b}" v3="{c}"/>' for a, b, c in mesh.faces)
    content = f"<vertices>{points}</vertices><triangles>{faces}</triangles>"
    return f'<object id="1"><mesh>{content}</mesh></object>'


BROKEN = {
    "open edges": lambda: with_faces(lambda faces: faces[1:]),
    "wound differently": lambda: with_faces(lambda f: np.vstack([f[:3, ::-1], f[3:]])),
    "facing inward": lambda: with_faces(lambda faces: faces[:, ::-1]),
    "degenerate": lambda: with_faces(lambda faces: np.vstack([faces, [0, 0, 1]])),
    "2 shells": lambda: as_trimesh(CUBE + CUBE.translate([20, 0, 0])),
    "genus 1": lambda: as_trimesh(CUBE - Manifold.cylinder(20, 1, center=True)),
    "differ by 3.0%": lambda: as_trimesh(CUBE.scale([1, 0.97, 1])),
    "off centre": lambda: as_trimesh(CUBE - Manifold.sphere(4).translate([3, 0, 0])),
    "stroke of 0.20 mm": lambda: as_trimesh(CUBE - slot(0.2)),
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
    loop = '<object id="1"><components><component objectid="1"/></components></object>'
    write_3mf("loop.3mf", loop)
    assert "nested too deeply" in run("check", "loop.3mf").err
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
