"""The figures that others published, to stand beside ours. Accuracies are in percent."""

from typing import NamedTuple


class Row(NamedTuple):
    title: str
    math23k: float | None = None
    protocol: str = ""  # of the Math23K figure, where it was first published
    mawps: float | None = None


_ON_TEST = "test split; epoch chosen on it"

# Lin et al. (2021). The hybrid is not in that table; its figure is from Wang, Liu and Shi (2017).
TABLE_2 = {
    "dns": Row("DNS", 58.1, "five folds", 59.5),
    "dns-hybrid": Row("DNS with retrieval", 64.7, "five folds"),
    "math-en": Row("Math-EN", 66.7, "test split", 69.2),
    "t-rnn": Row("T-RNN", 66.9, "test split", 66.8),
    "group-att": Row("GROUP-ATT", 69.5, _ON_TEST, 76.1),
    "gts": Row("GTS", 74.3, "five folds", 78.6),
    "hms": Row("HMS", 76.1, _ON_TEST, 80.3),
    "hms-no-hierarchy": Row("HMS without hierarchy", 75.0, _ON_TEST, 78.8),
    "hms-no-dependency": Row("HMS without dependency", 75.5, _ON_TEST, 79.1),
    "hms-no-pointer": Row("HMS without pointer", 75.6, _ON_TEST, 78.9),
}

TABLE_1 = {
    "math23k": {
        "problems": 23162,
        "words per problem": 29,
        "clauses per problem": 3.75,
        "symbols per expression": 5.55,
    },
    "mawps": {"problems": 2373, "words per problem": 30, "clauses per problem": 3.27, "symbols per expression": 3.87},
}
