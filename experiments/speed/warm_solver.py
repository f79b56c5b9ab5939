"""Time a warm solver on the texts in a JSON file. It is run by its path, so that any checkout's solver can be timed."""

import json
import sys
from functools import partial
from pathlib import Path
from statistics import median
from timeit import repeat, timeit

from hms_dgl import Solver

_SINGLES, _ROUNDS = 200, 3

if __name__ == "__main__":
    texts, solver = json.loads(Path(sys.argv[1]).read_bytes()), Solver.load(parser=sys.argv[2])
    collecting = "import gc; gc.enable()"  # as in any program
    solver.solve_many(texts[:_SINGLES])
    one = median(timeit(partial(solver.solve, text), collecting, number=1) for text in texts[:_SINGLES])
    many = median(repeat(partial(solver.solve_many, texts), collecting, repeat=_ROUNDS, number=1))
    print(json.dumps({"one_problem_ms": 1000 * one, "many_ms_each": 1000 * many / len(texts)}))
