"""The output folder under failure, interruption and competition."""

import errno
import os
import signal
import subprocess
import sys
import time
from hashlib import sha256
from pathlib import Path

import pytest

import dicegen
from dicegen.formats.file_names import Stems, safe_stem
from tests.judges.soundness import manifest_of

STL = ("--format", "stl", "-o", "out")
COMMAND = [sys.executable, "-m", "dicegen", "make"]


def snapshot(folder="out"):
    return {str(path): path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def assert_matches_manifest(folder="out"):
    recorded = manifest_of(folder)["sha256"]
    visible = {path.name for path in Path(folder).glob("[!.]*")}
    assert visible == {*recorded, "manifest.json"}
    for name, checksum in recorded.items():
        assert sha256(Path(folder, name).read_bytes()).hexdigest() == checksum


@pytest.fixture
def before(run):
    assert run("make", "d6", *STL).status == 0
    return snapshot()


def test_a_refusal_on_a_later_die_changes_nothing(run, before):
    assert run("make", "d6", "d20", "--size", "10", *STL).status == 1
    assert snapshot() == before


@pytest.mark.parametrize("moves", range(8))
def test_ctrl_c_at_any_move_changes_nothing(run, before, monkeypatch, moves):
    replace, calls = Path.replace, iter(range(100))

    def interrupted(source, target):
        replace(source, target)
        if next(calls) == moves:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    assert run("make", "d8", *STL).status == 130
    assert snapshot() == before


def test_a_full_disk_changes_nothing(run, before, monkeypatch):
    opened = Path.open

    def full(path, mode="r", *rest, **options):
        if "w" in mode and path.name == "1":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return opened(path, mode, *rest, **options)

    monkeypatch.setattr(Path, "open", full)
    result = run("make", "d8", *STL)
    assert result.status == 1 and "No space left" in result.err
    assert snapshot() == before


def test_a_killed_run_leaves_the_earlier_files_and_the_next_run_tidies_up(run, before):
    process = subprocess.Popen([*COMMAND, "rpg", "-o", "out"])
    while not list(Path("out").glob(".*/0")):
        assert process.poll() is None
        time.sleep(0.01)
    process.kill()
    process.wait()
    assert_matches_manifest()
    assert run("make", "d6", *STL).status == 0
    assert snapshot() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_changes_nothing(before, name):
    process = subprocess.Popen([*COMMAND, "rpg", "-o", "out"], stderr=subprocess.PIPE, text=True)
    while not list(Path("out").glob(".*/0")):
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(getattr(signal, name))
    assert "Traceback" not in process.communicate()[1]
    assert snapshot() == before


def test_runs_into_one_folder_take_turns(run):
    sizes = ("16", "18", "20", "3")
    runs = [subprocess.Popen([*COMMAND, "d6", "d8", "--size", size, *STL]) for size in sizes]
    assert [process.wait() for process in runs] == [0, 0, 0, 1]
    assert_matches_manifest()


def test_only_our_own_stale_files_are_removed(run, before):
    Path("out/notes.txt").write_text("mine")
    result = run("make", "d8", *STL)
    assert "d6.stl" in result.out and not Path("out/d6.stl").exists()
    assert Path("out/notes.txt").read_text() == "mine"


def test_edited_files_are_kept(run, before):
    Path("out/card.txt").write_text("my card")
    Path("out/d6.stl").write_text("my die")
    assert "card.edited-1.txt" in run("make", "d8", *STL).out
    assert Path("out/card.edited-1.txt").read_text() == "my card"
    assert Path("out/d6.stl").read_text() == "my die"


@pytest.mark.parametrize("name", ["d6.stl", "manifest.json"])
def test_a_file_of_the_users_is_never_overwritten(run, name):
    Path("out").mkdir()
    Path("out", name).write_text("{}")
    result = run("make", "d6", *STL)
    assert result.status == 1 and name in result.err
    assert snapshot() == {str(Path("out", name)): b"{}"}


def test_a_manifest_cannot_have_a_file_outside_its_folder_removed(run, before):
    Path("victim").write_text("x")
    listing = f'{{"sha256": {{"../victim": "{sha256(b"x").hexdigest()}"}}}}'
    Path("out/manifest.json").write_text(listing)
    run("make", "d6", *STL)
    assert Path("victim").exists()


@pytest.mark.parametrize("folder", ["file", "file/below"])
def test_a_folder_that_cannot_be_written(run, folder):
    Path("file").write_text("mine")
    result = run("make", "d6", "--format", "stl", "-o", folder)
    assert result.status == 2 and folder in result.err and "-o" in result.err


@pytest.mark.parametrize(
    "name", ["../x", "CON", "a/b", "..", "C:\\x", "nul.txt", "♠" * 300, "é" * 300]
)
def test_any_name_stays_inside_the_folder(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    die = dicegen.Die(name, dicegen.dice("d6").dice[0].faces)
    made = dicegen.make(dicegen.DiceSet.of(name, [die]), formats="stl,png")
    assert made.folder.resolve().parent == tmp_path / "output"
    assert made.manifest["dice"][0]["name"] == name
    assert_matches_manifest(made.folder)
    assert safe_stem(name).upper() not in ("CON", "NUL") and "." not in safe_stem(name)


def test_names_that_differ_only_in_case_get_different_files():
    stems = Stems()
    assert [stems.claim(name) for name in ("a b", "A/B", "a-b-2")] == ["a-b", "A-B-2", "a-b-2-2"]
