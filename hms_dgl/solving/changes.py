"""A model that has hardly met a verb guesses whether it is a gain or a loss, and is as sure as ever."""

from collections.abc import Iterator
from itertools import accumulate, pairwise

from hms_dgl.expressions.templates import Template, fold, places_of
from hms_dgl.problems.corpus import Corpus
from hms_dgl.solving.familiarity import Familiarity


def guessed_change(problems: Corpus, problem: int, template: Template, familiarity: Familiarity) -> str | None:
    """A rare word beside a number that the answer adds or takes away.

    The first number is what there is to begin with. A word that the rest of the text has too can be matched
    without being understood.
    """
    quantities, graphs = problems.examples[problem].quantities, problems.graphs
    terms = fold(template, places_of, lambda symbol, left, right: left + right if symbol in ("+", "-") else [])
    changes = {quantities[place].word for place in terms if place and not quantities[place].implied}
    if len(template) == 1 or not changes:
        return None
    words = graphs.masked_words(problem)
    clause_sizes = graphs.clause_words.counts[graphs.problem_clauses.run(problem)].tolist()
    phrases = [range(start, end) for start, number, end in _phrases(words, clause_sizes) if number in changes]
    within = {place for phrase in phrases for place in phrase}
    rest = {word for place, word in enumerate(words) if place not in within}
    rare = (word for phrase in phrases for word in familiarity.rare(words[phrase.start : phrase.stop], rest))
    return next(rare, None)


def _phrases(words: list[str], clause_sizes: list[int]) -> Iterator[tuple[int, int, int]]:
    """Around each number, as far as its clause's ends or the next numbers."""
    for start, end in pairwise([0, *accumulate(clause_sizes)]):
        bounds = [start - 1, *(place for place in range(start, end) if words[place] == "NUM"), end]
        yield from zip((one + 1 for one in bounds), bounds[1:], bounds[2:], strict=False)
