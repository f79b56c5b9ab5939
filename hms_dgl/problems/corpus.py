"""Problems ready for a model: their graphs, and what is known of their answers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import islice

import numpy as np

from hms_dgl.errors import ExpressionError, TextError
from hms_dgl.expressions.alignment import in_text_order, to_template
from hms_dgl.expressions.equations import read_equation
from hms_dgl.expressions.keys import TOLERANCE, read_key
from hms_dgl.expressions.restating import restated
from hms_dgl.expressions.templates import Template, copying
from hms_dgl.expressions.tree import evaluate
from hms_dgl.parsers.trees import Parser
from hms_dgl.problems.indices import Indices, Runs
from hms_dgl.problems.labels import meant_expression, meant_key, stated_answer
from hms_dgl.problems.records import Record
from hms_dgl.problems.table import GraphTable
from hms_dgl.text.implied import implied_by
from hms_dgl.text.problem import Language, Problem, Quantity
from hms_dgl.text.reader import read_problem
from hms_dgl.text.typed import read_typed

NO_EQUATION = "it has no equation"


@dataclass(frozen=True, slots=True)
class Example:
    id: str
    text: str
    quantities: tuple[Quantity, ...]
    template: Template | None  # None if the equation cannot be read
    answer: Fraction | None  # the equation's value or, failing that, the stated answer
    fault: str = ""  # why the equation cannot be read
    key: str = ""  # then, the stated answer as it is written
    implied: tuple[Quantity, ...] = ()  # what its words imply, which only some models take as quantities
    source: str = ""  # in a mix, the data set that it came from
    weight: float = 1.0  # how often an epoch draws it, on average

    def is_answered_by(self, value: Fraction) -> bool:
        """With no equation at all, the key may be rounded, or have a remainder."""
        if self.answer is not None and self.fault == NO_EQUATION and self.key:
            return read_key(self.key).matches(value)
        return self.answer is not None and abs(value - self.answer) < TOLERANCE

    def with_implied(self, families: Collection[str]) -> "Example":
        """These implied values follow the stated quantities, and the template copies them in place of constants."""
        added = tuple(one for one in self.implied if one.implied in families)
        if not added:
            return self
        template = self.template and copying(self.template, added, len(self.quantities))
        return replace(self, quantities=self.quantities + added, template=template, implied=())


@dataclass(frozen=True)
class Corpus:
    language: Language
    examples: Sequence[Example]
    graphs: GraphTable

    def __len__(self) -> int:
        return len(self.examples)

    @classmethod
    def build(cls, records: Sequence[Record], language: Language, parser: Parser, typed: bool = False) -> "Corpus":
        """`typed` texts are read as the solver reads them. Others are tidy already, as a published data set's are."""
        examples, problems = zip(*(_read(record, language, typed) for record in records), strict=True)
        return cls.parsed(language, list(examples), problems, parser)

    @classmethod
    def parsed(
        cls, language: Language, examples: Sequence[Example], problems: Sequence[Problem], parser: Parser
    ) -> "Corpus":
        trees = parser.parse([clause for problem in problems for clause in problem.clauses])
        return cls(language, examples, GraphTable.build(problems, trees))

    @classmethod
    def join(cls, parts: Sequence["Corpus"]) -> "Corpus":
        examples = [example for part in parts for example in part.examples]
        return cls(parts[0].language, examples, GraphTable.join([part.graphs for part in parts]))

    def select(self, problems: Indices) -> "Corpus":
        examples = [self.examples[problem] for problem in problems.tolist()]
        return Corpus(self.language, examples, self.graphs.select(problems))

    def with_implied(self, families: Collection[str]) -> "Corpus":
        return replace(self, examples=[example.with_implied(families) for example in self.examples])

    def quantity_words(self) -> tuple[Indices, Runs]:
        """Each quantity's row among all the words, and each problem's quantities."""
        counts = np.array([len(example.quantities) for example in self.examples])
        places = np.array([one.word for example in self.examples for one in example.quantities], dtype=np.int64)
        return places + np.repeat(self.graphs.problem_words.starts, counts), Runs(counts)

    def problem(self, place: int) -> Problem:
        graphs = self.graphs
        words = (graphs.strings[word] for word in graphs.words["word"][graphs.problem_words.run(place)].tolist())
        sizes = graphs.clause_words.counts[graphs.problem_clauses.run(place)].tolist()
        return Problem(tuple(tuple(islice(words, size)) for size in sizes), self.examples[place].quantities)


def _read(record: Record, language: Language, typed: bool) -> tuple[Example, Problem]:
    """A typed text that the solver would refuse cannot be trained on, and counts as wrong if it is held out."""
    try:
        problem = read_record(record, language, typed)
    except TextError as error:
        if not typed:
            raise
        blank = Problem((("?",),), ())
        return replace(to_example(record, blank), template=None, answer=None, fault=str(error.__cause__)), blank
    return to_example(record, problem, language if typed else None, implied_by(problem, language)), problem


def read_record(record: Record, language: Language, typed: bool) -> Problem:
    try:
        return read_typed(record.text, language).problem if typed else read_problem(record.text, language)
    except TextError as error:
        raise TextError(f"problem {record.id}: {error}") from error


def to_example(
    record: Record, problem: Problem, typed: Language | None = None, implied: tuple[Quantity, ...] = ()
) -> Example:
    """The labels of a problem `typed` in a language are read in the light of its text. A benchmark's stand."""
    example = partial(
        Example, record.id, record.text, problem.quantities, implied=implied, source=record.source, weight=record.weight
    )
    try:
        expression = read_equation(record.equation)
    except ExpressionError as error:
        fault = str(error) if record.equation.strip() else NO_EQUATION
        key = meant_key(record, problem, typed) if typed else record.answer
        return example(None, stated_answer(replace(record, answer=key)), fault, key)
    if typed:
        expression = restated(meant_expression(expression, record, problem, typed), problem.quantities + implied)
    template = to_template(expression, problem.quantities)
    return example(in_text_order(template) if typed else template, evaluate(expression))


def gold_answer(record: Record) -> Fraction | None:
    """The equation's value or, failing that, the stated answer."""
    try:
        return evaluate(read_equation(record.equation))
    except ExpressionError:
        return stated_answer(record)
