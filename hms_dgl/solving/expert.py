"""One language's model, with its parser and its calibration."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path
from threading import Lock

import numpy as np

from hms_dgl.errors import ParserError
from hms_dgl.expressions.dimensions import Measures
from hms_dgl.expressions.templates import Template, fill, places_of, subtrees_of
from hms_dgl.expressions.tree import Expression, to_infix
from hms_dgl.networks.protocols import Network
from hms_dgl.networks.stored import Origin
from hms_dgl.parsers.choice import find_parser
from hms_dgl.parsers.trees import NoParser, Parser
from hms_dgl.problems.corpus import Corpus, Example
from hms_dgl.search.prediction import Prediction
from hms_dgl.search.sense import as_asked, ranked_by_sense
from hms_dgl.solving.confidence import Calibration
from hms_dgl.solving.display import Style
from hms_dgl.solving.evidence import shares
from hms_dgl.solving.explanation import Explanation, explain
from hms_dgl.solving.solution import OUT_OF_PLACE, Alternative, FoundQuantity, Solution, as_number
from hms_dgl.solving.steps import Conversions, steps_of
from hms_dgl.text.implied import implied_by
from hms_dgl.text.problem import Problem, Quantity
from hms_dgl.text.reasons import Reason
from hms_dgl.text.scope import asks_for_a_number, mentions_figure, reckons_with_times
from hms_dgl.text.topics import beyond_arithmetic
from hms_dgl.text.typed import Reading

_NEVER_CERTAIN = 0.999  # a confidence of 1 is for what is computed exactly


class Expert:
    def __init__(self, network: Network, origin: Origin, folder: Path, parser: str, threshold: float) -> None:
        self._network, self.origin = network, origin
        self._calibration, self._threshold = Calibration.load(folder), threshold
        # A model that learned without parses gains nothing from them, so a parser would only draw its explanations.
        self._parses_late = parser == "auto" and not origin.needs_parser
        self.parser = _working_parser("none" if self._parses_late else parser, origin)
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
        if not beam:
            refusal = Solution.refusal(text, Reason("no_expression"), reading.language)
            return refusal.changed(quantities=_found(text, reading, quantities, ()))
        measures = Measures(replace(reading.problem, quantities=quantities), reading.language)
        written, beam = beam, as_asked(beam, measures, quantities)
        as_written = {new.template: old.template for new, old in zip(beam, written, strict=True)}
        beam = ranked_by_sense(beam, measures)
        best = beam[0]
        (_, share), *others = shares(beam).items()
        confidence, doubt = (
            self._calibration.judge(corpus, place, beam) if self._calibration else (share, Reason("uncalibrated"))
        )
        doubt = self._doubt_of_text(reading) or next(iter(measures.faults(best.template, best.value)), doubt)
        confidence = round(min(confidence, OUT_OF_PLACE if doubt else _NEVER_CERTAIN), 3)
        if not doubt and confidence < self._threshold:
            doubt = Reason("low_confidence", threshold=f"{self._threshold:.0%}")
        templates = {prediction.value: prediction.template for prediction in reversed(beam)}
        expression = fill(best.template, quantities)
        # The runners-up share what is left, but the right answer may be none of them.
        scale = min(1, (1 - confidence) / (1 - share)) if share < 1 else 0
        asked = measures.answered(best.template)
        numbers = [one.text for one in (*reading.problem.quantities, *reading.problem.times)]
        form = "amount" if asked.form == "time" and "times" not in self._network.implied else asked.form
        style = Style.of(text, numbers, reading.language, form, asked.text)
        solution = Solution(
            text,
            "solved",
            None,
            reading.language,
            as_number(best.value),
            str(best.value),
            to_infix(expression),
            steps_of(expression, style, _conversions(best.template, quantities, measures)),
            confidence,
            _found(text, reading, quantities, best.template),
            [
                _alternative(value, fill(templates[value], quantities), min(confidence, round(own * scale, 3)))
                for value, own in others
            ],
            unit=style.unit,
            display=style.answer(best.value),
        ).explained_by(partial(self._explain, corpus, place, as_written[best.template]))
        return solution.because(doubt) if doubt else solution

    def _doubt_of_text(self, reading: Reading) -> Reason | None:
        if reading.doubtful:
            return Reason("doubtful_number", text=reading.doubtful[0])
        if term := beyond_arithmetic(reading, self._network.operators):
            return Reason("beyond_arithmetic", term=term)
        if reading.problem.times and "times" not in self._network.implied and reckons_with_times(reading):
            return Reason("needs_times")
        if not asks_for_a_number(reading):
            return Reason("no_question")
        return Reason("mentions_figure") if mentions_figure(reading) else None

    def _explain(self, corpus: Corpus, place: int, template: Template) -> Explanation:
        problem = corpus.select(np.array([place]))
        attention = self._network.glances(problem, template)
        if not self._parses_late:
            return explain(problem, template, attention, self.parser.name)
        with self._lock:
            parsed = Corpus.parsed(problem.language, problem.examples, [problem.problem(0)], self._late_parser)
        return explain(parsed, template, attention, self._late_parser.name)

    @cached_property
    def _late_parser(self) -> Parser:
        return _working_parser("auto", self.origin)


def _alternative(value: Fraction, expression: Expression, confidence: float) -> Alternative:
    return Alternative(as_number(value), str(value), to_infix(expression), confidence)


def _found(text: str, reading: Reading, quantities: Sequence[Quantity], template: Template) -> list[FoundQuantity]:
    """An implied value counts only where the answer uses it."""
    used = {places[0] for places in map(places_of, template) if places}
    shown = (one for place, one in enumerate(quantities) if not one.implied or place in used)
    spans = sorted((reading.spans[quantity.word], quantity.value) for quantity in shown)
    return [FoundQuantity(text[slice(*span)], as_number(value), span) for span, value in spans]


def _conversions(template: Template, quantities: Sequence[Quantity], measures: Measures) -> Conversions:
    return {
        fill(subtrees_of(template)[place].symbols, quantities): units
        for place, units in measures.conversions(template).items()
    }


def _working_parser(choice: str, origin: Origin) -> Parser:
    """`auto` is the parser that the model learned from, or failing that the first that works."""
    if choice != "auto":
        return _tried_parser(choice, origin)
    for candidate in sorted(("stanza", "spacy"), key=lambda name: name != origin.parser):
        with suppress(ParserError):
            return _tried_parser(candidate, origin)
    return NoParser()


def _tried_parser(choice: str, origin: Origin) -> Parser:
    """With its models loaded, so that a fault shows now."""
    parser = find_parser(choice, origin.language)
    if parser.name != "conllu":
        parser.parse([("1",)])
    return parser
