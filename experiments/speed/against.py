"""Time the steps of a default run in this checkout and in another, with the same model."""

import argparse
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from experiments.speed.throughput import Effort, summary
from experiments.training.memory import joint_memory_mb
from hms_dgl.errors import SettingError

_STOPWATCH = Path(__file__).resolve().with_name("stopwatch.py")
# Releases differ in what `paper` holds, so the work that only some have is switched off.
_SAME_MODEL = {
    "study": "",
    "paper": "layers=2 stacked=false by_clause=false leak=0 fresh_masks=false l2=0 word2vec=false",
}
_PASSED_ON = ("parser", "data_dir", "device", "precision", "kernels", "threads")


def time_against(arguments: argparse.Namespace, effort: Effort) -> dict[str, Any]:
    if not (arguments.against / "experiments/run.py").is_file():
        raise SettingError(f"--against {arguments.against}: it is not a checkout of this project")
    dataset = arguments.dataset or "math23k"
    words = ["--dataset", str(Path(dataset).resolve()) if Path(dataset).is_file() else dataset]
    words += [f"--{name.replace('_', '-')}={value}" for name in _PASSED_ON if (value := getattr(arguments, name))]
    checkouts = {
        "other": (arguments.against.resolve(), arguments.against_cache or arguments.cache_dir / "other"),
        "this": (_STOPWATCH.parents[2], arguments.cache_dir),
    }
    parts, ratios = {}, {}
    for preset, settings in _SAME_MODEL.items():
        rates = []
        for name, (checkout, cache) in checkouts.items():
            print(f"Timing {preset} in {checkout}", file=sys.stderr)
            counts = str(effort.warm_up // 2), str(effort.rounds * effort.steps)
            figures = _timed(checkout, [*counts, settings, *words, f"--preset={preset}", f"--cache-dir={cache}"])
            parts[f"{preset}_in_{name}_checkout"] = summary([figures])
            rates.append(figures["problems_per_second"])
        ratios[f"{preset}_times_as_fast"] = rates[1] / rates[0]
    return {"dataset": dataset, "parser": arguments.parser, **ratios, "parts": parts}


def _timed(checkout: Path, words: list[str]) -> dict[str, float]:
    """Memory is that of all the run's processes together, sampled every second."""
    peak = 0.0
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-P", str(_STOPWATCH), *words, "--no-test", f"--out={folder}/run"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(checkout), os.environ.get("PYTHONPATH", "")])}
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as run:
            while run.poll() is None:
                with suppress(psutil.Error, subprocess.TimeoutExpired):
                    parent = psutil.Process(run.pid)
                    peak = max(peak, joint_memory_mb([parent, *parent.children(recursive=True)]))
                    run.wait(1)
            output = run.communicate()[0]
    if run.returncode:
        raise SettingError(f"the run in {checkout} failed")
    return {"problems_per_second": float(output.split()[-1]), "peak_memory_mb": peak}
