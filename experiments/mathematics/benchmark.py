"""What `experiments.benchmark` does for --dataset mathematics."""

import sys
from dataclasses import replace
from typing import Any

from experiments.mathematics.task import Mathematics
from experiments.recipes.presets import resolve
from experiments.speed.throughput import Effort, time_training
from experiments.training.hardware import Hardware
from hms_dgl.mathematics.transformer import Transformer
from preprocess.mathematics.job import load_questions
from preprocess.mathematics.selection import NAME, Selection
from preprocess.options import DataOptions

_QUESTIONS, _TESTS = 1000, 10  # of each module: enough for the batches that are timed


def time_transformers(
    selection: Selection, options: DataOptions, choices: dict[str, Hardware], effort: Effort
) -> dict[str, Any]:
    few = replace(
        selection, questions=selection.questions or _QUESTIONS, test_questions=selection.test_questions or _TESTS
    )
    splits, parts = load_questions(few, options).splits, {}
    for precision, hardware in choices.items():
        for name in ("tp-transformer", "transformer"):
            print(f"Timing {name} in {precision}", file=sys.stderr)
            model_settings, settings = resolve(name, "fast", {})
            model = Transformer.restore({"settings": model_settings.model_dump()})
            task = Mathematics(model, splits["train"], splits["validation"])
            parts[f"train_{name}_{precision}"] = time_training(model, task, settings, hardware, effort)
    fraction = parts["train_tp-transformer_float32"]["fraction_of_limit"]["median"]
    return {"dataset": NAME, "parser": "none", "train_fraction_of_limit": fraction, "parts": parts}
