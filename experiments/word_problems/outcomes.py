"""What a model made of each problem: the rows of `predictions.jsonl`."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from hms_dgl.expressions.templates import Template, fill
from hms_dgl.expressions.tree import to_infix
from hms_dgl.problems.corpus import Corpus, Example
from hms_dgl.search.prediction import Prediction, is_right


@dataclass(frozen=True)
class Outcome:
    id: str
    fold: int  # counted from 1
    text: str
    gold: str | None  # None if the equation cannot be read
    gold_value: float | None
    predicted: str | None  # None if the search found nothing with a value
    predicted_value: float | None
    right: bool
    in_beam: bool
    twin: bool  # whether a training problem has the same words, numbers aside
    clauses: int
    words: int
    symbols: int | None


def fingerprints(corpus: Corpus) -> list[str]:
    """Twins share a fingerprint."""
    texts = ("".join(corpus.graphs.masked_words(problem)) for problem in range(len(corpus)))
    return [hashlib.blake2b(text.encode(), digest_size=6).hexdigest() for text in texts]


def judge(corpus: Corpus, beams: Sequence[list[Prediction]], fold: int, seen: Collection[str]) -> list[Outcome]:
    """`seen` has the fingerprints of the training split."""
    sizes = corpus.graphs.problem_clauses.counts.tolist(), corpus.graphs.problem_words.counts.tolist()
    rows = zip(corpus.examples, beams, fingerprints(corpus), *sizes, strict=True)
    return [
        Outcome(
            id=example.id,
            fold=fold,
            text=example.text,
            gold=_infix(example.template, example) if example.template else None,
            gold_value=None if example.answer is None else float(example.answer),
            predicted=_infix(beam[0].template, example) if beam else None,
            predicted_value=float(beam[0].value) if beam else None,
            right=is_right(beam, example),
            in_beam=any(is_right([prediction], example) for prediction in beam),
            twin=fingerprint in seen,
            clauses=clauses,
            words=words,
            symbols=len(example.template) if example.template else None,
        )
        for example, beam, fingerprint, clauses, words in rows
    ]


def _infix(template: Template, example: Example) -> str:
    return to_infix(fill(template, example.quantities))


def equation(expression: str | None, value: float | None) -> str:
    return "none" if value is None else f"{expression or '?'} = {value:.10g}"
