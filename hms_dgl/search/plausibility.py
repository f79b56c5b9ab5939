"""Prefer answers of the kind that problems have: seldom negative, and seldom 14/3 where the text has no fraction."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.templates import Template, fill, slot
from hms_dgl.expressions.tree import evaluate
from hms_dgl.problems.corpus import Example
from hms_dgl.text.numerals import decimal_places
from hms_dgl.text.problem import Quantity

_MAX_EXAMPLES = 5000  # plenty for a few dozen counts


@dataclass(frozen=True)
class Plausibility:
    """For each kind of answer to each kind of text, the log of how much commoner it is when right than when wrong.

    The wrong answers come from the training split's own expressions with one symbol changed.
    """

    log_ratios: dict[str, float]

    @classmethod
    def learn(cls, examples: Sequence[Example]) -> "Plausibility":
        chance = random.Random(0)
        right: Counter[str] = Counter()
        wrong: Counter[str] = Counter()
        for example in chance.sample(examples, min(len(examples), _MAX_EXAMPLES)):
            if example.template is None or example.answer is None or not example.quantities:
                continue
            try:
                slip = evaluate(fill(_slipped(example.template, len(example.quantities), chance), example.quantities))
            except ExpressionError:
                continue
            if slip != example.answer:
                right[_kind(example.answer, example.quantities)] += 1
                wrong[_kind(slip, example.quantities)] += 1
        return cls({kind: math.log((right[kind] + 1) / (wrong[kind] + 1)) for kind in sorted(right | wrong)})

    def of(self, answer: Fraction, quantities: Sequence[Quantity]) -> float:
        return self.log_ratios.get(_kind(answer, quantities), 0.0)


def _slipped(template: Template, quantity_count: int, chance: random.Random) -> Template:
    place = chance.randrange(len(template))
    symbol = chance.choice("+-*/") if template[place] in OPERATORS else slot(chance.randrange(quantity_count))
    return (*template[:place], symbol, *template[place + 1 :])


def _kind(answer: Fraction, quantities: Sequence[Quantity]) -> str:
    kinds = {quantity.kind for quantity in quantities if not quantity.implied}
    text = next((kind for kind in ("fraction", "decimal", "percent") if kind in kinds), "integer")
    if answer <= 0:
        return f"{text} text, not positive"
    places = decimal_places(answer)
    shape = "whole" if places == 0 else "short" if places and places <= 3 else "endless"
    return f"{text} text, {shape}{' under 1' if answer < 1 else ''}"
