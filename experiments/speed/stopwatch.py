"""python stopwatch.py WARM_UP STEPS SETTINGS WORDS...: start a real run, print how fast it steps, and stop it.

It is a script, so that it can time any checkout that is on the path. Of the settings it gives those that one has.
"""

import multiprocessing
import sys
import time
from collections.abc import Iterator, Sequence
from typing import Any

from experiments import run
from experiments.training.trainer import Trainer


def main(warm_up: int, timed: int, settings: Sequence[str], words: Sequence[str]) -> None:
    steps, ends = Trainer.steps, [(time.perf_counter(), 0)]  # of each step, with its problems

    def watched(trainer: Trainer, plan: Sequence[Any], first_step: int) -> Iterator[Any]:
        for batch, loss in zip(plan, steps(trainer, plan, first_step), strict=True):
            ends.append((time.perf_counter(), len(batch)))
            if len(ends) > warm_up + timed and not multiprocessing.parent_process():
                print(sum(count for _, count in ends[-timed:]) / (ends[-1][0] - ends[warm_up][0]))
                sys.exit()
            yield loss

    Trainer.steps = watched  # type: ignore[method-assign, assignment]
    known = run.describe_settings()  # type: ignore[attr-defined]
    own = [one for one in (*settings, f"epoch_steps={warm_up + timed}") if f" {one.partition('=')[0]}=" in known]
    run.main([*words, *(f"--set={one}" for one in own)])


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3].split(), sys.argv[4:])
