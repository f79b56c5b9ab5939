"""python -m experiments.study"""

import argparse
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from experiments.recipes.seeds import add_seeds, seeds_of
from experiments.report.published import TABLE_2
from hms_dgl.errors import HmsError, run_command
from hms_dgl.storage import write_bytes
from preprocess.options import core_count, positive

# The gaps between these are small enough to need several seeds.
_SEEDED = {"hms": None, "gts": None, "hms-no-pointer": "math23k"}  # on every data set, or on this one
_HMS_ALONE = ("paper", "best", "fast")  # presets that run once on a data set, the longest first


@dataclass(frozen=True)
class Job:
    dataset: str
    model: str
    preset: str
    seed: int = 0

    @property
    def name(self) -> str:
        return f"{Path(self.dataset).stem}/{self.model}-{self.preset}" + f"-seed{self.seed}" * bool(self.seed)

    @property
    def flags(self) -> list[str]:
        words = [word for name, value in vars(self).items() for word in (f"--{name}", str(value))]
        # The report gives the authors' protocol beside ours.
        return [*words, "--set", "watch_test=true"] if self.preset == "paper" else words

    def carry_out(self, runs: Path, results: Path, flags: Sequence[str]) -> bool:
        """As a process of its own, so that one failure spoils no other run."""
        folder, log = runs / self.name, runs / f"{self.name}.log"
        log.parent.mkdir(parents=True, exist_ok=True)
        print(f"{self.name}: running; see {log}", flush=True)
        with log.open("a") as output:
            command = [sys.executable, "-m", "experiments.run", *self.flags, "--out", str(folder), *flags]
            status = subprocess.run(command, stdout=output, stderr=subprocess.STDOUT, check=False).returncode
        if status:
            last = log.read_text(errors="replace").strip().rpartition("\n")[2]
            print(f"{self.name}: stopped with status {status}: {last}", flush=True)
            return False
        write_bytes(results / f"{self.name}.json", (folder / "metrics.json").read_bytes())
        print(f"{self.name}: finished", flush=True)
        return True


def jobs_of(datasets: Sequence[str], models: Sequence[str], presets: Sequence[str], seeds: Sequence[int]) -> list[Job]:
    """The longest first."""
    alone = [preset for preset in _HMS_ALONE if preset in presets and "hms" in models]
    jobs = [Job(dataset, "hms", preset) for preset in alone for dataset in datasets]
    if "study" in presets:
        for model in reversed(models):
            jobs += [
                Job(dataset, model, "study", seed)
                for seed in seeds
                for dataset in datasets
                if seed == seeds[0] or _SEEDED.get(model, "") in (None, dataset)
            ]
    return jobs


def main(words: list[str] | None = None) -> None:
    arguments, flags = _command().parse_known_args(words)
    jobs = jobs_of(arguments.datasets, arguments.models, arguments.presets, seeds_of(arguments))
    left = [job for job in jobs if not (arguments.results / f"{job.name}.json").exists()]
    print(f"{len(jobs) - len(left)} of {len(jobs)} runs have a result in {arguments.results}", flush=True)
    if arguments.jobs > 1:
        flags = ["--threads", str(max(1, core_count() // arguments.jobs)), *flags]
    with ThreadPoolExecutor(arguments.jobs) as pool:
        finished = list(pool.map(lambda job: job.carry_out(arguments.runs, arguments.results, flags), left))
    if not all(finished):
        raise HmsError(f"{finished.count(False)} runs did not finish: the same command carries on with them")
    print(f"Tables and figures: python -m experiments.report --results {arguments.results}")


def _command() -> argparse.ArgumentParser:
    command = argparse.ArgumentParser(
        prog="python -m experiments.study",
        description="Run the HMS paper's whole study. A run that has a result is skipped, and one that was "
        "interrupted carries on. Any other flag, such as --parser or --device, goes to each run.",
        allow_abbrev=False,
    )
    command.add_argument("--datasets", nargs="+", default=["math23k", "mawps"], metavar="D")
    command.add_argument("--models", nargs="+", default=list(TABLE_2), metavar="M", help="by default Table 2's")
    command.add_argument(
        "--presets",
        nargs="+",
        default=["study", "paper"],
        choices=["study", *_HMS_ALONE],
        help="by default study and paper; all but study run HMS alone, with one seed",
    )
    add_seeds(command, default=["3"])
    command.add_argument("--jobs", type=positive, default=1, help="runs at a time")
    command.add_argument("--runs", type=Path, default=Path("runs/study"), metavar="DIR", help="for the runs' folders")
    command.add_argument("--results", type=Path, default=Path("results"), metavar="DIR", help="for their metrics")
    return command


if __name__ == "__main__":
    run_command(main)
