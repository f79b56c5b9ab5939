"""python -m tests.fuzz TARGET [MINUTES] [SEED]: look for a crash or a hang in one parser. CI does not run this."""

import csv
import random
import signal
import sys
import time
import traceback
from fractions import Fraction
from pathlib import Path

from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.tree import Number, Operation
from tests.properties import EQUATION_PIECES, KEY_PIECES, TEXT_PIECES, check_equation, check_key, check_text, check_tree

_HANG_SECONDS = 1.0  # of the processor's time, so that a busy machine raises no alarm

with (Path(__file__).parent.parent / "examples/exercises.csv").open(encoding="utf-8-sig") as file:
    TEXTS = [max(row, key=len) for row in csv.reader(file)]
TEXTS += ["一本书有240页，小雨看了八分之三，看了多少页？", "（1）一件上衣3元5角，打八五折，第2天卖了一半，还剩(  )件。"]
EQUATIONS = ["x=12*3", "12*3=36", "3x-9=4+x/2", "x=(1-40%)*2(1/4)/[3^2-0.5]", "x=((1)/(3))**2=0.11"]
KEYS = ["12元", "9 (apples)", "x = 3.33", "1 1/2", "twenty-one", "7余2", "7 r 2", "1.250", "3万", "2e5", "2024-1-2"]
KEYS += [
    "20-8=12（米）答：还剩12米。",
    "3.(3)",
    "3.5 ± 0.1",
    "(1) 7 (2) 3",
    "C. 8",
    "3:50 p.m.",
    "2 h 30 min",
    "1+2=3\n#### 3",
]


def mutated(chance, seeds, pieces):
    """Repeating a stretch is what finds a slow regular expression."""
    text = chance.choice([*seeds, ""])
    for _ in range(chance.choice([1, 2, 3, 5, 20])):
        start = chance.randint(0, len(text))
        end, draw = start + chance.choice([0, 0, 1, 2, 5, 30]), chance.random()
        new = "".join(chance.choices(pieces, k=chance.randint(0, 4)))
        if draw < 0.03:
            new = (new or text[start:end]) * chance.choice([5, 30, 90, 600])
        elif draw < 0.15:
            new = chr(chance.randrange(chance.choice([0x80, 0x3400, 0x10000, 0x110000])))
        text = text[:start] + new + text[end:]
    return text


def random_tree(chance, depth):
    if not depth or chance.random() < 0.25:
        size = 10 ** chance.choice([0, 1, 1, 1, 3, 20, 90])
        value = Fraction(chance.randint(-size, size), chance.choice([1, 1, 1, 2, 3, 100, size + 1]))
        return Number(value, chance.choice(["", "", "%", "/"]))
    return Operation(chance.choice(list(OPERATORS)), random_tree(chance, depth - 1), random_tree(chance, depth - 1))


TARGETS = {
    "text": (check_text, lambda chance: mutated(chance, TEXTS, TEXT_PIECES)),
    "equation": (check_equation, lambda chance: mutated(chance, EQUATIONS, EQUATION_PIECES)),
    "key": (check_key, lambda chance: mutated(chance, KEYS, KEY_PIECES)),
    "tree": (check_tree, lambda chance: random_tree(chance, chance.randint(0, 6))),
}


def hang(*_):
    raise TimeoutError


def main(target, minutes="10", seed="0"):
    (check, draw), chance, faults, count = TARGETS[target], random.Random(seed), set(), 0
    check_text(TEXTS[-1])  # loads the dictionaries
    signal.signal(signal.SIGVTALRM, hang)
    end = time.process_time() + 60 * float(minutes)
    while time.process_time() < end:
        case, count = draw(chance), count + 1
        signal.setitimer(signal.ITIMER_VIRTUAL, _HANG_SECONDS)
        try:
            check(case)
        except Exception as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name != "hang"]
            if (fault := f"{type(error).__name__} at {frames[-1].filename}:{frames[-1].lineno}") not in faults:
                faults.add(fault)
                print(f"{fault}\n  {case!r}", flush=True)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    print(f"{count:,} inputs, {len(faults)} kinds of fault")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main(*sys.argv[1:])
