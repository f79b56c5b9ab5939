"""Prefer the expressions that make sense: whose units work out, and whose value could be what is asked for."""

from collections.abc import Sequence
from dataclasses import replace

from hms_dgl.expressions.alignment import to_template
from hms_dgl.expressions.dimensions import Measures
from hms_dgl.expressions.restating import as_share
from hms_dgl.expressions.templates import fill
from hms_dgl.search.prediction import Prediction
from hms_dgl.search.ranking import by_answer
from hms_dgl.text.problem import Quantity

FAULT_COST = 6.0  # in log-probability; on development data, more only turns doubts into wrong answers


def as_asked(beam: Sequence[Prediction], measures: Measures, quantities: Sequence[Quantity]) -> list[Prediction]:
    """In the same order."""
    return [in_shares(one, quantities) for one in beam] if measures.asked.form == "percent" else list(beam)


def ranked_by_sense(beam: Sequence[Prediction], measures: Measures) -> list[Prediction]:
    """Each fault lowers a prediction's bonus."""
    counts = (len(measures.faults(one.template, one.value)) for one in beam)
    return by_answer(
        replace(one, bonus=one.bonus - FAULT_COST * count) if count else one
        for one, count in zip(beam, counts, strict=True)
    )


def in_shares(prediction: Prediction, quantities: Sequence[Quantity]) -> Prediction:
    """An answer to "what percent" as 0.75, where a model learned to write `3 / 4 * 100`."""
    # A 100 that the text states may be a count, unless it multiplies the rest.
    may_be_points = "100" in prediction.template or prediction.template[0] == "*"
    share = as_share(fill(prediction.template, quantities), quantities) if may_be_points else None
    if share is None:
        return prediction
    return replace(prediction, template=to_template(share, quantities), value=prediction.value / 100)
