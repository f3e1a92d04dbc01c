import pickle
from dataclasses import FrozenInstanceError, field, replace

import pytest

from dicegen.core.record import record


@record
class Pip:
    x: float
    y: float = 0.0
    notes: list = field(default_factory=list)


def test_a_record_is_built_copied_and_pickled_as_a_dataclass_is():
    pip = replace(Pip(1, notes=["a"]), y=2)
    assert repr(pip) == repr(pickle.loads(pickle.dumps(pip))) == "Pip(x=1, y=2, notes=['a'])"
    assert Pip(1).notes == [] and Pip(1).notes is not Pip(1).notes and Pip(1) != Pip(1)
    with pytest.raises(FrozenInstanceError):
        pip.x = 3


@pytest.mark.parametrize(("ordered", "named"), [((), {}), ((1, 2, [], 4), {}), ((1,), {"z": 1})])
def test_wrong_arguments_are_refused(ordered, named):
    with pytest.raises(TypeError):
        Pip(*ordered, **named)
