"""The solver."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from threading import Lock
from typing import TYPE_CHECKING

from hms_dgl.errors import SettingError, TextError
from hms_dgl.solving.defaults import THRESHOLD, model_folder
from hms_dgl.solving.exercise import Exercise
from hms_dgl.solving.solution import Solution
from hms_dgl.text.problem import LANGUAGE_NAMES, Language
from hms_dgl.text.reasons import Reason
from hms_dgl.text.scope import check_scope
from hms_dgl.text.typed import Reading, read_typed

if TYPE_CHECKING:  # imported late, so that a bare sum or a refusal waits for no network
    from hms_dgl.solving.characters import CharacterExpert
    from hms_dgl.solving.expert import Expert

_BATCH_SIZE = 32  # its vectors stay in a core's cache
_BATCH_CHARACTERS = _BATCH_SIZE * 300  # with padding, which is what takes the memory
_MOST_THREADS = 4  # only the networks run side by side, so more would wait for the interpreter


class Solver:
    """Solves word problems as people type them. One solver is safe to share between threads.

    >>> Solver.load().solve("A pen costs $1.50. How much do 4 pens cost?").answer
    6
    """

    writes_expressions = True

    def __init__(self, experts: "dict[Language, Expert | None]", parser: str, threshold: float) -> None:
        """Use `load`. A language with no expert yet gets the bundled one when it is first needed."""
        self._experts, self._parser, self._threshold, self._lock = experts, parser, threshold, Lock()

    @classmethod
    def load(
        cls,
        model: str | os.PathLike[str] = "bundled",
        *,
        parser: str = "auto",
        threshold: float = THRESHOLD,
        trust: str = "",
    ) -> "Solver":
        """Nothing is downloaded.

        model: `bundled` for both languages, `en` or `zh` for one, or the folder of a model or a run.
        parser: `auto`, `stanza`, `spacy` or `none`.
        threshold: an answer with less confidence is `unsure`.
        trust: allows the import of a model's own code, named as `your_package:YourModel`.
        """
        if not 0 <= threshold <= 1:
            raise SettingError(f"threshold {threshold}: choose from 0 to 1")
        if model == "bundled":
            return cls(dict.fromkeys(LANGUAGE_NAMES), parser, threshold)
        from hms_dgl.networks.opening import open_model
        from hms_dgl.networks.protocols import Writer
        from hms_dgl.solving.characters import CharacterExpert
        from hms_dgl.solving.expert import Expert

        network, origin = open_model(folder := model_folder(model), trust)
        if isinstance(network, Writer):
            return _CharacterSolver(CharacterExpert(network, threshold))
        return cls({origin.language: Expert(network, origin, folder, parser, threshold)}, parser, threshold)

    @property
    def languages(self) -> list[Language]:
        return list(self._experts)

    def parser_for(self, language: Language) -> str:
        """The name of the parser that this language is solved with. Asking loads it and the model."""
        return self._expert(language).parser.name

    def solve(self, text: str) -> Solution:
        """A text that cannot be solved gives a `refused` solution, and raises nothing."""
        return self.solve_many([text])[0]

    def solve_many(self, texts: Iterable[str]) -> list[Solution]:
        """In order, and several times faster than one at a time."""
        if isinstance(texts, str):
            raise TypeError("solve_many takes a list of texts; for one text, use solve")
        texts = list(texts)
        if strange := [text for text in texts if not isinstance(text, str)]:
            raise TypeError(f"a problem is a str, not {type(strange[0]).__name__}")
        return self._solve_all(texts)

    def _solve_all(self, texts: list[str]) -> list[Solution]:
        batches = list(_batches(texts))
        if len(batches) < 2:
            return self._solve_batch(texts)
        from concurrent.futures import ThreadPoolExecutor

        # One more than the cores, since a thread often waits for the interpreter.
        with ThreadPoolExecutor(min(_MOST_THREADS, (os.cpu_count() or 1) + 1)) as pool:
            solved = pool.map(self._solve_batch, ([texts[place] for place in places] for places in batches))
            solutions = dict(zip(chain.from_iterable(batches), chain.from_iterable(solved), strict=True))
        return [solutions[place] for place in range(len(texts))]

    def _solve_batch(self, texts: list[str]) -> list[Solution]:
        exercises = list(map(Exercise, texts))
        answers = iter(self._solve_stories([story for exercise in exercises for story in exercise.stories]))
        return [exercise.solution(answers) for exercise in exercises]

    def _solve_stories(self, texts: list[str]) -> list[Solution]:
        solutions: dict[int, Solution] = {}
        by_language: dict[Language, dict[int, Reading]] = defaultdict(dict)
        for place, text in enumerate(texts):
            try:
                reading = self._read(text)
                by_language[reading.language][place] = reading
            except TextError as error:
                solutions[place] = Solution.refusal(text, Reason.of(error))
        for language, readings in by_language.items():
            places = list(readings)
            for batch in _batches([texts[place] for place in places]):  # one text may have made many stories
                own = [places[at] for at in batch]
                solved = self._expert(language).solve([texts[at] for at in own], [readings[at] for at in own])
                solutions.update(zip(own, solved, strict=True))
        return [solutions[place] for place in range(len(texts))]

    def _read(self, text: str) -> Reading:
        reading = read_typed(text)
        check_scope(reading)
        if reading.language not in self._experts:
            raise TextError(Reason(f"needs_{LANGUAGE_NAMES[reading.language].lower()}_model"))
        return reading

    def _expert(self, language: Language) -> "Expert":
        with self._lock:
            if (expert := self._experts[language]) is None:
                bundled = Solver.load(language, parser=self._parser, threshold=self._threshold)
                expert = self._experts[language] = bundled._expert(language)
        return expert


def _batches(texts: list[str]) -> Iterator[list[int]]:
    """The places of texts of like length."""
    batch: list[int] = []
    for length, place in sorted((len(text), place) for place, text in enumerate(texts)):
        if len(batch) == _BATCH_SIZE or (batch and (len(batch) + 1) * length > _BATCH_CHARACTERS):
            yield batch
            batch = []
        batch.append(place)
    if batch:
        yield batch


class _CharacterSolver(Solver):
    """For a model of the Mathematics Dataset, which reads no words and writes no expression."""

    writes_expressions = False

    def __init__(self, expert: "CharacterExpert") -> None:
        super().__init__({"en": None}, "none", 0)
        self._reader = expert

    def parser_for(self, language: Language) -> str:
        return "none"

    def _solve_all(self, texts: list[str]) -> list[Solution]:
        starts = range(0, len(texts), _BATCH_SIZE)
        return [solution for start in starts for solution in self._reader.solve(texts[start : start + _BATCH_SIZE])]
