"""What the offline job says about a data set."""

from collections.abc import Sequence
from statistics import fmean

from hms_dgl.errors import TextError
from hms_dgl.expressions.keys import read_key
from hms_dgl.models.hms import Hms
from hms_dgl.networks.hms_settings import HmsSettings
from hms_dgl.problems.corpus import NO_EQUATION, Corpus
from hms_dgl.problems.records import Record
from preprocess.splits import Fold


def statistics(corpus: Corpus) -> dict[str, float]:
    """The paper's Table 1."""
    return {
        "problems": len(corpus),
        "words per problem": float(corpus.graphs.problem_words.counts.mean()),
        "clauses per problem": float(corpus.graphs.problem_clauses.counts.mean()),
        "symbols per expression": fmean([len(one.template) for one in corpus.examples if one.template] or [0]),
    }


def unusable(corpus: Corpus, folds: Sequence[Fold]) -> dict[str, str]:
    """Why HMS, with its default settings, cannot train on a problem in some fold or can never get it right."""
    models = [Hms.prepare(HmsSettings(hidden=1, embedding=1), corpus.select(fold.train)) for fold in folds]
    return {
        example.id: reason
        for example in corpus.examples
        for model in models
        if (reason := model.obstacle(example)) and reason != NO_EQUATION
    }


def disagreements(corpus: Corpus, records: Sequence[Record]) -> list[str]:
    """The problems whose equation does not give their stated answer."""
    ids = []
    for example, record in zip(corpus.examples, records, strict=True):
        try:
            if record.answer and example.template and not example.is_answered_by(read_key(record.answer).values[0]):
                ids.append(example.id)
        except TextError:
            ids.append(example.id)
    return ids
