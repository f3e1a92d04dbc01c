from pathlib import Path

import pytest

from tests.sweep.cases import case
from tests.sweep.running import REFUSED, SOUND, UNSOUND, command, outcome


# After the first 40: a collapsed edge on fins, a sphere with bumpers, and a shard a metre long.
@pytest.mark.parametrize("seed", [*range(40), 1203, 1559, 1868])
def test_a_random_request_gives_sound_files_or_a_clear_refusal(seed):
    result, message = outcome(case(seed))
    assert result in (SOUND, REFUSED), f"{command(case(seed))}\n{message}"


def test_the_sweep_would_notice_a_bad_file(monkeypatch):
    from dicegen.export.folder import Staging

    add = Staging.add

    def without_a_triangle(staging, name, data):
        if Path(name).suffix == ".stl":
            data = data[:-50] + data[-100:-50]
        return add(staging, name, data)

    assert outcome(["d6"])[0] == SOUND
    monkeypatch.setattr(Staging, "add", without_a_triangle)
    assert outcome(["d6"])[0] == UNSOUND
