"""What speaks for or against the best answer of a beam, as numbers that a calibration weighs."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from hms_dgl.expressions.templates import constants_of, places_of
from hms_dgl.problems.corpus import Corpus
from hms_dgl.search.prediction import Prediction
from hms_dgl.solving.familiarity import Familiarity

_NEAR_CERTAIN = 1e-4


def shares(beam: Sequence[Prediction]) -> dict[Fraction, float]:
    """Each answer's part of the beam's score, best first."""
    peak = max(prediction.score for prediction in beam)
    weights = dict.fromkeys((prediction.value for prediction in beam), 0.0)
    for prediction in beam:
        weights[prediction.value] += math.exp(prediction.score - peak)
    total = sum(weights.values())
    return {value: weight / total for value, weight in weights.items()}


def evidence_for(
    problems: Corpus, problem: int, beam: Sequence[Prediction], familiarity: Familiarity
) -> dict[str, float]:
    """Stored calibrations weigh these by name, so a name never changes its meaning."""
    best, quantities = beam[0], problems.examples[problem].quantities
    same = [one for one in beam if one.value == best.value]
    probability = sum(math.exp(one.log_probability) for one in same)
    by_member = [sum(own) for own in zip(*(one.by_member for one in same), strict=True)]
    slots = Counter(symbol for symbol in best.template if places_of(symbol))
    used = {place for symbol in slots for place in places_of(symbol)}
    unused = [quantity.implied for place, quantity in enumerate(quantities) if place not in used]
    return {
        "share": logit(shares(beam)[best.value]),
        "probability": logit(probability),
        "least_probability": logit(min(by_member, default=probability)),
        "bonus": max(-6, best.bonus),
        "unused_quantities": min(2, unused.count("")),
        "unused_conversion": "units" in unused,
        "repeated_quantities": min(2, sum(count > len(places_of(symbol)) for symbol, count in slots.items())),
        "constants": min(2, sum(constant != "1" for constant in constants_of(best.template))),
        "one_quantity": len(used) < 2,
        "length": math.log(len(best.template)),
        "words": math.log(problems.graphs.problem_words.counts[problem]),
        **vars(familiarity.strangeness(problems.graphs, problem)),
    }


def logit(probability: float) -> float:
    return math.log((probability + _NEAR_CERTAIN) / (max(0, 1 - probability) + _NEAR_CERTAIN))
