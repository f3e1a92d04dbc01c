"""The fonts that `.ci/run` installs."""

import os
from pathlib import Path

import pytest


def installed(name):
    """Without the font a user's run skips, and CI fails."""
    path = next(Path("/usr/share/fonts").resolve().rglob(name), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path
