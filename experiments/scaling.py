"""python -m experiments.scaling: how time and memory grow with the data. About twenty minutes on two cores."""

import argparse
import json
import multiprocessing
import re
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from experiments.recipes.presets import resolve
from experiments.speed.timing import seconds
from experiments.training.hardware import Hardware
from experiments.training.memory import joint_memory_mb
from experiments.training.trainer import Trainer
from experiments.training.world import World
from experiments.word_problems.task import WordProblems, new_model
from hms_dgl.errors import run_command
from hms_dgl.problems.corpus import Corpus
from hms_dgl.problems.records import Record
from preprocess.cache import cached_corpus
from preprocess.datasets import read_dataset
from preprocess.job import choose_parser
from preprocess.options import DataOptions, positive

FORMAT_VERSION = 1
_WHOLE_NUMBER = re.compile(r"(?<![\d.])\d+(?![\d.])")


def repeated(records: list[Record], copies: int) -> Iterator[Record]:
    """Each copy adds its own amount to every whole number over 1, in the text and the equation alike."""
    for copy in range(copies):

        def shifted(number: re.Match[str], amount: int = copy) -> str:
            return str(int(number[0]) + amount) if amount and int(number[0]) > 1 else number[0]

        for record in records:
            text, equation = (_WHOLE_NUMBER.sub(shifted, part) for part in (record.text, record.equation))
            yield replace(record, id=f"{record.id}-{copy}", text=text, equation=equation, answer="")


def _stages(arguments: argparse.Namespace, copies: int) -> dict[str, float]:
    hardware, options = Hardware.from_arguments(arguments), DataOptions.from_arguments(arguments)
    dataset = read_dataset(arguments.dataset, options)
    records, parser = list(repeated(dataset.records, copies)), choose_parser(dataset, options)
    options.cache_dir.mkdir(parents=True, exist_ok=True)
    corpora: list[Corpus] = []

    def load() -> None:
        corpora.append(cached_corpus(Path(folder), records, dataset.language, parser, options.workers))

    def train() -> None:
        model_settings, settings = resolve("hms", "fast", {})
        model = new_model("hms", model_settings, corpora[0], 0, Path(folder))
        task = WordProblems(model, corpora[0], corpora[0].select(np.arange(1)), settings)
        trainer = Trainer(model, task, settings, 0, hardware, World())
        trainer.on_all_cores(lambda _: sum(trainer.steps(trainer.plan(0), 0)))

    with tempfile.TemporaryDirectory(dir=options.cache_dir) as folder:
        figures = {"problems": len(records), "preprocessing_seconds": seconds(load, hardware.device)}
        loads = []
        for _ in range(3):
            corpora.clear()
            loads.append(seconds(load, hardware.device))
        figures["loading_seconds"] = float(np.median(loads))
        if not arguments.no_epoch:
            figures["epoch_seconds"] = seconds(train, hardware.device)
    return figures


def _measure(arguments: argparse.Namespace, copies: int) -> dict[str, float]:
    """In a fresh process. Memory is the greatest sum over it and its workers, sampled twice a second."""
    peak, finished = 0.0, threading.Event()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        result = process.submit(_stages, arguments, copies)
        result.add_done_callback(lambda _: finished.set())
        while not finished.wait(0.5):
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, joint_memory_mb(psutil.Process().children(recursive=True)))
        return result.result() | {"peak_memory_mb": peak}


def main(words: list[str] | None = None) -> None:
    command = argparse.ArgumentParser(prog="python -m experiments.scaling", description=__doc__.partition(": ")[2])
    command.add_argument("--dataset", default="math23k")
    command.add_argument("--copies", type=positive, default=10)
    command.add_argument("--no-epoch", action="store_true", help="time preprocessing and loading only")
    DataOptions.add_arguments(command)
    Hardware.add_arguments(command)
    arguments = command.parse_args(words)
    machine = Hardware.from_arguments(arguments).describe()
    once, many = _measure(arguments, 1), _measure(arguments, arguments.copies)
    figures = {name: {"once": once[name], "copies": many[name], "ratio": many[name] / once[name]} for name in once}
    heading = {
        "format_version": FORMAT_VERSION,
        "dataset": arguments.dataset,
        "parser": arguments.parser,
        "hardware": machine,
    }
    print(json.dumps(heading | figures, indent=1))


if __name__ == "__main__":
    run_command(main)
