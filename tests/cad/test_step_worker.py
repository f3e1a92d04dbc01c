import os
from contextlib import closing
from fractions import Fraction

import pytest

from dicegen.cad.step_worker import KernelFailure, StepWorker


def test_answers_errors_and_crashes_all_come_back():
    with closing(StepWorker(files=2)) as worker:
        jobs = [worker.run("die", Fraction, 1, n) for n in range(5)]
        assert [job.result() for job in jobs[1:]] == [Fraction(1, n) for n in range(1, 5)]
        with pytest.raises(KernelFailure, match="'die': ZeroDivisionError"):
            jobs[0].result()
        assert worker.run("die", print, "chatter").result() is None
        with pytest.raises(KernelFailure, match="crashed"):
            worker.run("die", os._exit, 3).result()
