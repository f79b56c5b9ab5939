"""DeepMind's generator, mended in memory so that it runs on today's libraries and repeats from a seed.

This changes other packages and their random state for the whole process, so only workers import it.
"""

import itertools
import random
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

_entities = itertools.count()


class _Array(np.ndarray):
    def itemset(self, index: Any, value: Any) -> None:
        self[index] = value


class _OldNumpy:
    """What the generator's polynomials use and NumPy has dropped: `np.object` and `ndarray.itemset`."""

    object = object

    def __getattr__(self, name: str) -> Any:
        found = getattr(np, name)
        return (lambda *given, **named: found(*given, **named).view(_Array)) if name in ("zeros", "empty") else found


def seed(value: int) -> None:
    global _entities
    _entities = itertools.count()
    random.seed(value)
    np.random.seed(value % 2**32)
    import_module("sympy.core.random").seed(value)


@cache
def modules(split: str) -> dict[str, Callable[[], Any]]:
    """Each module's sampler, for `train`, `interpolate` or `extrapolate`. Training mixes all difficulties."""
    library = _mended()
    areas = {"train": lambda: library.train(tuple), "interpolate": library.test, "extrapolate": library.test_extra}
    return {f"{area}__{name}": sampler for area, own in areas[split]().items() for name, sampler in own.items()}


@cache
def _mended() -> Any:
    moved = import_module("sympy.solvers.diophantine.diophantine").base_solution_linear
    vars(import_module("sympy.solvers.diophantine"))["base_solution_linear"] = moved
    vars(import_module("mathematics_dataset.sample.polynomials"))["np"] = _OldNumpy()
    vars(random)["randint"] = _randint
    _order_sets(import_module("mathematics_dataset.util.composition"))
    return import_module("mathematics_dataset.modules.modules")


def _randint(low: Any, high: Any) -> int:
    """The generator gives whole numbers as floats, which Python refuses from 3.12 on."""
    return random.randrange(int(low), int(high) + 1)


def _order_sets(composition: Any) -> None:
    """The generator draws from two sets, whose order follows string hashes and memory addresses."""

    def free_letter(context: Any) -> str:
        taken = context.relation_symbols | context.self_symbols | context.child_symbols
        letter: str = random.choice(sorted(composition._ALLOWED_SYMBOLS - taken))
        context.mark_used(letter)
        return letter

    def numbered(kind: type, *_: Any, **__: Any) -> Any:
        entity: Any = object.__new__(kind)
        entity.serial = next(_entities)
        return entity

    composition.Context.pop = free_letter
    composition.Entity.__new__ = staticmethod(numbered)
    composition.Entity.__hash__ = lambda entity: entity.serial
