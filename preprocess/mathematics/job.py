"""From a selection of modules to questions that train, choose and test."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from hms_dgl.errors import DataError
from hms_dgl.mathematics.questions import Questions
from preprocess.mathematics.generated import Generated
from preprocess.mathematics.modules import EXTRAPOLATIONS
from preprocess.mathematics.released import Released
from preprocess.mathematics.selection import GENERATED_QUESTIONS, GENERATED_TESTS, Selection
from preprocess.options import DataOptions

_MOST_VALIDATION = 200  # of each module, and never over a tenth
_REGENERATED = "The questions were regenerated with the authors' generator, and are not the released test set."


@dataclass(frozen=True)
class QuestionSets:
    splits: dict[str, Questions]  # train, validation, interpolate, and extrapolate if a module has that test
    caveats: list[str]

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for _, questions in sorted(self.splits.items()):
            for texts in (questions.texts, questions.answers):
                digest.update(texts.codes.data)
                digest.update(texts.runs.counts.data)
        return digest.hexdigest()[:12]


def load_questions(selection: Selection, options: DataOptions) -> QuestionSets:
    """Validation is cut from training. No training question is also one of those, or of any test."""
    tests = [(module, "interpolate") for module in selection.modules]
    tests += [(EXTRAPOLATIONS[module], "extrapolate") for module in selection.modules if module in EXTRAPOLATIONS]
    source = _source(selection, options, tests)
    parts, tested = defaultdict(list), set[str]()
    for module, split in tests:
        pairs = source.pairs(module, split)
        parts[split].append(Questions.of(module, pairs))
        tested.update(question for question, _ in pairs)
    for module in selection.modules:
        pairs = [pair for pair in source.pairs(module, "train") if pair[0] not in tested]
        validation = pairs[:: max(10, len(pairs) // _MOST_VALIDATION)][:_MOST_VALIDATION]
        held = {question for question, _ in validation}
        training = [pair for pair in pairs if pair[0] not in held]
        if not training:
            raise DataError(f"{module} has too few training questions: {len(pairs)}")
        parts["validation"].append(Questions.of(module, validation))
        parts["train"].append(Questions.of(module, training))
    splits = {split: Questions.join(own) for split, own in parts.items()}
    return QuestionSets(splits, [] if selection.released else [_REGENERATED])


def _source(selection: Selection, options: DataOptions, tests: list[tuple[str, str]]) -> Released | Generated:
    questions, tested = selection.questions, selection.test_questions
    if selection.released:
        return Released(selection.released, {"train": questions, "interpolate": tested, "extrapolate": tested})
    counts = dict.fromkeys(("interpolate", "extrapolate"), tested or GENERATED_TESTS)
    generated = Generated(options.cache_dir / "mathematics", counts | {"train": questions or GENERATED_QUESTIONS})
    generated.prepare([*tests, *((module, "train") for module in selection.modules)], options.workers)
    return generated
