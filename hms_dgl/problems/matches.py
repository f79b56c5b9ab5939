"""Which words recur in a problem. It ties a clause to the question even where the words themselves are unknown."""

import numpy as np

from hms_dgl.problems.indices import Indices, owners, positions
from hms_dgl.problems.table import GraphTable

# A word of the question counts its uses before it. Any other says too whether the question has it.
MATCHES = ("once", "again", "once, asked", "twice, asked", "often, asked", "asks, new", "asks, once", "asks, often")
_STEM = 5  # letters; enough to join "apple" and "apples", or "weighs" and "weighed"


def matches(graphs: GraphTable) -> Indices:
    """Each word's place in MATCHES. The question is the last clause."""
    group = _groups(graphs)
    clauses = graphs.problem_clauses.counts
    asks = (positions(clauses) == clauses.repeat(clauses) - 1).repeat(graphs.clause_words.counts)
    asked, before = (np.bincount(group[part], minlength=len(group))[group] for part in (asks, ~asks))
    return np.where(asks, 5 + np.minimum(before, 2), np.where(asked, 1 + np.minimum(before, 3), before > 1))


def echoes(graphs: GraphTable) -> Indices:
    """(2, words) each word's use before it in its problem, and its use after; one past the last word for none."""
    group = _groups(graphs)
    order = np.argsort(group, kind="stable")
    recurs = group[order[:-1]] == group[order[1:]]
    earlier, later, found = order[:-1][recurs], order[1:][recurs], np.full((2, len(group)), len(group))
    found[0, later], found[1, earlier] = earlier, later
    return found


def _groups(graphs: GraphTable) -> Indices:
    """The words of one problem and one stem share a number."""
    distinct, places = np.unique(graphs.words["word"], return_inverse=True)
    stems = [graphs.strings[string].lower()[:_STEM].removesuffix("s") for string in distinct.tolist()]
    stem = np.unique(stems, return_inverse=True)[1][places]
    return np.unique(owners(graphs.problem_words.counts) * len(stems) + stem, return_inverse=True)[1]
