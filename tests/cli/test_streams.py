"""The command where its output has nowhere to go, or its locale has no umlaut."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs sh and /dev/full")


def shell(line, folder, **environment):
    command = line.replace("dicegen", f'"{sys.executable}" -m dicegen')
    options = {"cwd": folder, "env": os.environ | environment, "capture_output": True, "text": True}
    return subprocess.run(command, shell=True, **options)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("dicegen odds d6 > /dev/full", "no space left on device"),
        ("dicegen odds 30d20 --json > /dev/full", "no space left on device"),
        ("dicegen --help > /dev/full", "no space left on device"),
        ("dicegen odds d6 >&-", "it is closed"),
    ],
)
def test_output_that_cannot_be_written_is_an_error(tmp_path, line, cause):
    done = shell(line, tmp_path)
    assert done.returncode == 1
    assert done.stderr == (
        f"error: cannot write to standard output: {cause}. Send the output somewhere else.\n"
    )


def test_a_reader_that_leaves_early_is_no_error(tmp_path):
    done = shell("(dicegen odds 100d100; echo status $? >&2) | true", tmp_path)
    assert done.stderr == "status 0\n"


def test_an_umlaut_under_an_ascii_locale(tmp_path):
    design = 'name = "Würfel"\n[[dice]]\nname = "Größe"\nfaces = [1, "ü"]\n'
    (tmp_path / "würfel.toml").write_text(design, encoding="utf-8")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = shell("dicegen make w*.toml --format stl", tmp_path, **ascii_only)
    assert (done.returncode, done.stderr) == (0, "")
    assert "Würfel" in (tmp_path / "output/Wurfel/card.txt").read_text("utf-8")
