"""`dicegen check` as a process: signals and closed pipes."""

import os
import signal
import subprocess
import sys

import pytest

from tests.validation.solids import CASES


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
