"""The numbers that a model can write although the text lacks them."""

from collections import Counter
from collections.abc import Collection

from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.templates import constants_of
from hms_dgl.problems.corpus import Corpus, Example
from hms_dgl.problems.word_settings import WordSettings


def common_constants(training: Corpus, settings: WordSettings) -> list[str]:
    counts = Counter(constant for example in training.examples for constant in constants_of(example.template or ()))
    return sorted(constant for constant, count in counts.items() if count >= settings.min_constant_count)


def obstacle_to(example: Example, known: Collection[str]) -> str:
    """Why a model that knows these operators and constants cannot write this example's equation, if it cannot."""
    if example.template is None:
        return example.fault
    for symbol in example.template:
        if symbol[0] != "#" and symbol not in known:
            return f"needs the {'operator' if symbol in OPERATORS else 'rare constant'} {symbol}"
    return ""
