import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.judges.soundness import manifest_of, sound_solids

DICEGEN = [sys.executable, "-m", "dicegen"]


@pytest.mark.parametrize(
    ("words", "status", "named"),
    [
        ("d6 --font missing.ttf", 2, "missing.ttf"),
        ("--faces 1,漢", 2, "漢"),
        ("--faces 1,2,Supercalifragilistic --size 16", 1, "Supercalifragilistic"),
        ("d20 --size 20 --depth 9", 1, "meet"),
        ("d6 --depth 0.1", 1, "0.1"),
        ("d6 --size 16 --radius 9", 1, "radius"),
        ("2d6 --without 13", 2, "13"),
        ("d0", 2, "d0"),
        ("d1000000", 2, "1000000"),
        ("999999d999999", 2, "999999"),
        ("d6 --size nan", 2, "nan"),
        ("d6 --size 1e9", 2, "1e9"),
        ("d6 --size -3", 2, "-3"),
        ("d6 --edge blunt", 2, "blunt"),
        ("d6 --shape cueb", 2, "'cube'"),
        ("d7 --shape cube", 2, "cube"),
        ("d6 --format stp", 2, "'step'"),
        ("d6 --wrong", 2, "--wrong"),
        ("", 2, "d20"),
    ],
)
def test_a_refusal_names_the_value_and_writes_nothing(run, tmp_path, words, status, named):
    result = run("make", "--format", "stl", *words.split())
    assert (result.status, result.out) == (status, "")
    assert result.err.startswith("error: ") and named in result.err
    assert not list(tmp_path.iterdir())


def test_json_is_the_manifest_and_nothing_else(run):
    result = run("make", "--faces", "-1,0,1", "--format", "stl", "--json", "-o", "x")
    assert json.loads(result.out) == manifest_of("x")
    assert manifest_of("x")["distribution"] == {"-1": "1/3", "0": "1/3", "1": "1/3"}


def test_a_shape_goes_to_the_dice_that_it_can_carry(run):
    result = run("make", "d6", "d8", "--shape", "cube", "--format", "stl", "-o", "x")
    assert [die["shape"] for die in manifest_of("x")["dice"]] == ["cube", "octahedron"]
    assert "keeps its octahedron" in result.out


def test_the_picture_shows_body_and_marks_in_their_colours(run):
    colours = ("--colour", "#00f", "--mark-colour", "#f00")
    assert run("make", "d6", "--format", "png", *colours).status == 0
    counts = {c: n for n, c in Image.open("output/d6/d6.png").getcolors(1 << 20)}
    assert counts[0, 0, 255] > 20_000 and counts[255, 0, 0] > 5_000


def test_a_name_stays_text_in_step(run):
    name = "it's \\X2\\ é🎲');"
    design = {"format": 1, "name": "set", "dice": [{"name": name, "faces": [1, 2]}]}
    Path("set.json").write_text(json.dumps(design))
    assert run("make", "set.json", "--format", "step", "-o", "x").status == 0
    path = Path("x", manifest_of("x")["dice"][0]["files"]["step"])
    assert len(sound_solids(path)) == 1

    from OCP.STEPControl import STEPControl_Reader
    from OCP.TCollection import TCollection_ExtendedString

    reader = STEPControl_Reader()
    reader.ReadFile(str(path))
    model = reader.StepModel()
    entities = (model.Value(number + 1) for number in range(model.NbEntities()))
    product = next(e for e in entities if type(e).__name__ == "StepBasic_Product")
    assert TCollection_ExtendedString(product.Name().ToCString(), True).IsEqual(
        TCollection_ExtendedString(name, True)
    )


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [
        ("make rpg --format stl", {"cadquery", "OCP", "trimesh", "scipy", "PIL", "fontTools"}),
        ("odds tatham", {"numpy", "manifold3d", "cadquery", "OCP"}),
        ("--help", {"numpy"}),
        ("make --help", {"numpy"}),
    ],
)
def test_heavy_libraries_load_only_when_needed(tmp_path, words, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "dicegen", *words.split()]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "dicegen.cli.main" in imported and not imported & unwanted


@pytest.mark.parametrize(("words", "status"), [("", 0), ("--jobs 1", 0), ("--format step", 1)])
def test_without_libgl_step_is_an_error_only_if_it_was_asked_for(tmp_path, words, status):
    (tmp_path / "OCP.py").write_text("raise ImportError('libGL.so.1: cannot open shared object')")
    command = [*DICEGEN, "make", "d6", *words.split()]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == status and "apt install libgl1" in result.stdout + result.stderr
    if status:
        assert not (tmp_path / "output").exists()
    else:
        assert result.stdout.startswith("warning: No STEP file")
        assert sorted(path.name for path in tmp_path.glob("output/d6/d6.*")) == ["d6.png", "d6.stl"]
        assert manifest_of(tmp_path / "output/d6")["dice"][0]["files"] == {"stl": "d6.stl"}


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_a_console_that_is_not_utf_8(tmp_path, encoding):
    environment = os.environ | {"PYTHONIOENCODING": encoding, "NO_COLOR": "1"}
    for words in (["odds", "--faces", "♠,♥"], ["odds", "4dF"], ["list"], ["make", "--help"]):
        result = subprocess.run([*DICEGEN, *words], env=environment, capture_output=True)
        assert (result.returncode, result.stderr) == (0, b"")
        assert result.stdout and b"\x1b" not in result.stdout


def test_a_pipe_that_closes_early():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*DICEGEN, "odds", "100d20"], **pipes) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_flag_must_be_spelled_out_and_the_nearest_is_named(run):
    result = run("make", "d6", "--form", "stl")
    assert result.status == 2
    assert "The nearest is '--format'" in result.err


def test_a_note_that_holds_for_several_dice_says_so_of_each(run):
    out = run("make", "2d6", "--profile", "fdm", "--format", "stl", "--jobs", 1).out
    assert "each of d6-1 and d6-2: print it as it lies" in out
    words = ("sicherman", "--logo", "icon:crown", "--format", "stl", "--jobs", 1)
    assert "warning: low, high: the same picture" in run("make", *words).out


def test_making_meshes_loads_no_other_job(tmp_path):
    code = (
        "import sys; from dicegen.cli.main import main; "
        "main(['make', 'd6', '--format', 'stl', '--jobs', '1', '-o', sys.argv[1]]); "
        "print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, tmp_path], capture_output=True, text=True, check=True
    )
    others = "simulation|checking|pictures|pdf|html.page|questions.answers|searches.found|PIL|OCP"
    assert [name for name in done.stdout.split() if re.search(others, name)] == []
