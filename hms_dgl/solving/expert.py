"""One language's model, with its parser and its calibration."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Lock

import numpy as np

from hms_dgl.errors import ParserError
from hms_dgl.expressions.templates import Template, fill
from hms_dgl.expressions.tree import steps_of, to_infix
from hms_dgl.networks.protocols import Network
from hms_dgl.networks.stored import Origin
from hms_dgl.parsers.choice import find_parser
from hms_dgl.parsers.trees import NoParser, Parser
from hms_dgl.problems.corpus import Corpus, Example, implied_by
from hms_dgl.search.prediction import Prediction
from hms_dgl.solving.confidence import Calibration
from hms_dgl.solving.evidence import shares
from hms_dgl.solving.explanation import Explanation, explain
from hms_dgl.solving.solution import Alternative, FoundQuantity, Solution, as_number
from hms_dgl.text.problem import Problem
from hms_dgl.text.scope import asks_for_a_number
from hms_dgl.text.topics import beyond_arithmetic
from hms_dgl.text.typed import Reading
from hms_dgl.text.units import mixes_units

_UNCALIBRATED = "the model has no calibration: repeat the command that trained it"
_OUT_OF_PLACE = 0.5  # the most confidence in an answer to a text that the calibration does not cover


class Expert:
    def __init__(self, network: Network, origin: Origin, folder: Path, parser: str, threshold: float) -> None:
        self._network, self.origin = network, origin
        self._calibration, self._threshold = Calibration.load(folder), threshold
        self.parser = _working_parser(parser, self.origin)
        self._lock = Lock()  # neither spaCy nor Stanza promises to be safe between threads

    def solve(self, texts: Sequence[str], readings: Sequence[Reading]) -> list[Solution]:
        """As one batch."""
        problems = [reading.problem for reading in readings]
        examples = [self._example(text, problem) for text, problem in zip(texts, problems, strict=True)]
        with self._lock:
            corpus = Corpus.parsed(self.origin.language, examples, problems, self.parser)
            beams = self._network.beams(corpus)
        return [self._solution(corpus, place, readings[place], beam) for place, beam in enumerate(beams)]

    def _example(self, text: str, problem: Problem) -> Example:
        families = self._network.implied
        implied = implied_by(problem, self.origin.language) if families else ()
        return Example("", text, problem.quantities, None, None, implied=implied).with_implied(families)

    def _solution(self, corpus: Corpus, place: int, reading: Reading, beam: list[Prediction]) -> Solution:
        text, quantities = corpus.examples[place].text, corpus.examples[place].quantities
        spans = sorted((reading.spans[quantity.word], quantity.value) for quantity in quantities)
        found = [FoundQuantity(text[slice(*span)], as_number(value), span) for span, value in spans]
        if not beam:
            return Solution(text, "refused", "no expression with a value was found", reading.language, quantities=found)
        best = beam[0]
        (_, share), *others = shares(beam).items()
        confidence, doubt = (
            self._calibration.judge(corpus, place, beam) if self._calibration else (share, _UNCALIBRATED)
        )
        doubt = str(doubt or "")
        if reading.doubtful:
            doubt = f"'{reading.doubtful[0]}' may not be read as it was meant"
        elif term := beyond_arithmetic(reading):
            doubt = f"the text speaks of '{term}', and the model knows only arithmetic"
        elif not asks_for_a_number(reading):
            doubt = "the text does not seem to ask for a number"
        elif mixes_units(reading.problem):
            doubt = "the text mixes units, and the model does not convert them"
        confidence = round(min(confidence, _OUT_OF_PLACE) if doubt else confidence, 3)
        if not doubt and confidence < self._threshold:
            doubt = f"the confidence is under {self._threshold:.0%}"
        ways = {prediction.value: fill(prediction.template, quantities) for prediction in reversed(beam)}
        # The runners-up share what is left, but the right answer may be none of them.
        scale = min(1, (1 - confidence) / (1 - share)) if share < 1 else 0
        return Solution(
            text,
            "unsure" if doubt else "solved",
            doubt or None,
            reading.language,
            as_number(best.value),
            str(best.value),
            to_infix(ways[best.value]),
            steps_of(ways[best.value]),
            confidence,
            found,
            [
                Alternative(as_number(value), str(value), to_infix(ways[value]), min(confidence, round(own * scale, 3)))
                for value, own in others
            ],
        ).explained_by(partial(self._explain, corpus, place, best.template))

    def _explain(self, corpus: Corpus, place: int, template: Template) -> Explanation:
        with self._lock:
            return explain(self._network, corpus.select(np.array([place])), template, self.parser.name)


def _working_parser(choice: str, origin: Origin) -> Parser:
    """`auto` is the parser that the model learned from, or failing that the first that works."""
    if choice != "auto":
        return _tried_parser(choice, origin)
    for candidate in (origin.parser, "stanza", "spacy"):
        with suppress(ParserError):
            return _tried_parser(candidate, origin)
    return NoParser()


def _tried_parser(choice: str, origin: Origin) -> Parser:
    """With its models loaded, so that a fault shows now."""
    parser = find_parser(choice, origin.language)
    if parser.name != "conllu":
        parser.parse([("1",)])
    return parser
