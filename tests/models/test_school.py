import random

import torch

from hms_dgl.expressions.equations import read_answer
from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.parsers.trees import NoParser
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.records import Record
from tests.support import batch_of, tiny_model

STORIES = {
    "There are {a} pupils . A van holds {b} pupils . How many vans are needed ?": "ceil({a} / {b})",
    "A van holds {b} pupils . There are {a} pupils . How many vans are needed ?": "ceil({a} / {b})",
    "There are {a} pupils . A van holds {b} pupils . How many pupils are left over ?": "mod({a}, {b})",
    "A van holds {b} pupils . There are {a} pupils . How many pupils are left over ?": "mod({a}, {b})",
    "A trip takes {a} hours and {b} minutes . How many minutes is that ?": "{a} * 60 + {b}",
    "A trip takes {a} weeks and {b} days . How many days is that ?": "{a} * 7 + {b}",
}


def exercises(count, large, small):
    chance, records = random.Random(0), []
    for number in range(count):
        story, numbers = chance.choice(list(STORIES)), {"a": chance.choice(large), "b": chance.choice(small)}
        records.append(Record(str(number), story.format(**numbers), STORIES[story].format(**numbers), ""))
    answers = [read_answer(record.equation) for record in records]
    return Corpus.build(records, "en", NoParser()).with_implied(["units"]), answers


def test_a_tiny_model_learns_rounding_up_a_remainder_and_a_conversion():
    training, _ = exercises(300, range(61, 200), range(8, 30))
    sizes = {"hidden": 32, "embedding": 16, "max_symbols": 7, "dropout": 0, "encoder_dropout": 0}
    model = tiny_model(training, operators=" ".join(OPERATORS), implied="units", matches=True, **sizes)
    optimizer = torch.optim.Adam(model.train().parameters(), 0.005)
    for batch in [batch_of(model, training, range(start, start + 20)) for start in range(0, 300, 20)] * 6:
        optimizer.zero_grad()
        model(batch).mean().backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
    new, answers = exercises(60, range(200, 900), range(31, 59))
    with torch.no_grad():
        beams = model.eval().predict(batch_of(model, new, targets=False))
    assert [beam[0].value for beam in beams] == answers
