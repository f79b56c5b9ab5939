"""Draw one shard of questions, in a worker."""

import hashlib
import itertools
import signal
from dataclasses import dataclass
from typing import Any

from hms_dgl.errors import DataError, TextError
from hms_dgl.mathematics.alphabet import MAX_ANSWER, MAX_QUESTION, check_text
from hms_dgl.mathematics.questions import Pair

_SECONDS_FOR_A_DRAW = 30  # of the processor's time; a usual one takes milliseconds
_MOST_FAILURES = 20


@dataclass(frozen=True)
class Order:
    module: str
    split: str
    shard: int
    count: int


def draw(order: Order) -> tuple[list[Pair], int]:
    """And how many draws failed. Each has its own seed, so one that fails or is cut short changes no other."""
    from preprocess.mathematics import adapter

    sampler, pairs, failures = adapter.modules(order.split)[order.module], list[Pair](), 0
    signal.signal(signal.SIGVTALRM, _time_is_up)
    for number in itertools.count():
        if len(pairs) == order.count:
            break
        label = f"{order.module} {order.split} {order.shard} {number}"
        adapter.seed(int.from_bytes(hashlib.blake2b(label.encode(), digest_size=8).digest()))
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS_FOR_A_DRAW)
            question, answer = map(str, sampler())
            check_text(question, "question", MAX_QUESTION)
            check_text(answer, "answer", MAX_ANSWER)
            pairs.append((question, answer))
        except TextError:  # too long, which the release redraws too
            continue
        except Exception as error:  # sympy can raise anything
            failures += 1
            if failures > _MOST_FAILURES:
                raise DataError(f"the generator keeps failing on {order.module}: {error!r}") from None
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return pairs, failures


def _time_is_up(*_: Any) -> None:
    raise TimeoutError(f"a draw took {_SECONDS_FOR_A_DRAW} seconds")
