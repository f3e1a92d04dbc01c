"""The whole sweep: `python -m tests.sweep [--cases 2000] [--first 0] [SEED]...`. Needs fork."""

import argparse
import multiprocessing
import os
import sys
import time
from collections import Counter
from multiprocessing.connection import wait
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from tests.sweep.cases import case, formats
from tests.sweep.running import CRASHED, REFUSED, SOUND, STOPPED, UNSOUND, command, outcome

PATIENCE_S = 600
CASES_PER_PROCESS = 25


class Worker:
    """A forked process that judges the seeds that it is given, one at a time."""

    def __init__(self, judge):
        context = multiprocessing.get_context("fork")
        self.pipe, far = context.Pipe()
        self.process = context.Process(target=self.serve, args=(far, judge))
        self.process.start()
        far.close()
        self.cases = 0

    @staticmethod
    def serve(pipe, judge):
        while True:
            pipe.send(judge(pipe.recv()))

    def start(self, seed):
        self.seed, self.due, self.cases = seed, time.monotonic() + PATIENCE_S, self.cases + 1
        self.pipe.send(seed)

    def result(self):
        try:
            return self.pipe.recv() if self.pipe.poll() else (CRASHED, "it hung")
        except EOFError:
            return CRASHED, "the process died"

    def close(self):
        self.process.kill()
        self.process.join()


def outcomes(seeds, processes, judge):
    """The cases run in other processes, so that a crash or a hang is counted too."""
    waiting, idle, busy = list(seeds)[::-1], [], []
    while waiting or busy:
        while waiting and len(busy) < processes:
            busy.append(idle.pop() if idle else Worker(judge))
            busy[-1].start(waiting.pop())
        ready = wait([worker.pipe for worker in busy], 10)
        for worker in [each for each in busy if each.pipe in ready or each.due < time.monotonic()]:
            busy.remove(worker)
            result, message = worker.result()
            if waiting and result != CRASHED and worker.cases < CASES_PER_PROCESS:
                idle.append(worker)
            else:
                worker.close()
            yield worker.seed, result, message
    for worker in idle:
        worker.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", type=int)
    parser.add_argument("--cases", type=int, default=2000)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    parser.add_argument("--corpus", type=Path, help="a folder of real fonts and artwork")
    parser.add_argument("--step-every", type=int, default=1, help="STEP for every Nth seed only")
    arguments = parser.parse_args()
    folder = arguments.corpus and arguments.corpus.resolve()

    def judge(seed):
        return outcome(case(seed, folder), formats(seed, not seed % arguments.step_every))

    # Whatever these import or find is then there for every forked case.
    case(0, folder)
    words = ["d6", "--logo", "svg:star.svg", "--fins", "--profile", "resin"]
    outcome(words, "stl,step,svg,stickers,3mf,png")
    seeds = arguments.seeds or range(arguments.first, arguments.first + arguments.cases)
    counts = Counter(dict.fromkeys((SOUND, REFUSED, STOPPED, UNSOUND, CRASHED), 0))
    for seed, result, message in outcomes(seeds, arguments.processes, judge):
        counts[result] += 1
        if result != SOUND:
            print(f"{seed} {result}: {command(case(seed, folder))}\n    {message}", flush=True)
        if counts.total() % 500 == 0:
            print(f"{counts.total()} of {len(seeds)} done", flush=True)
    print(", ".join(f"{count} {result}" for result, count in counts.items()))
    return int(bool(counts[STOPPED] or counts[UNSOUND] or counts[CRASHED]))


if __name__ == "__main__":
    sys.exit(main())
