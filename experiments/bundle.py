"""python -m experiments.bundle RUN: make a run's model the bundled one of its language."""

import argparse
from pathlib import Path

from hms_dgl.errors import StorageError, run_command
from hms_dgl.models.saving import load_model, save_model
from hms_dgl.solving.confidence import Calibration
from hms_dgl.solving.defaults import BUNDLED


def main(words: list[str] | None = None) -> None:
    command = argparse.ArgumentParser(
        prog="python -m experiments.bundle", description="Copy a run's model in float16, with its ONNX graphs."
    )
    command.add_argument("folder", type=Path, metavar="RUN", help="a finished run's folder")
    command.add_argument(
        "--out", type=Path, metavar="DIR", help="by default the package's own folder for that language"
    )
    arguments = command.parse_args(words)
    (model, origin), calibration = load_model(arguments.folder), Calibration.load(arguments.folder)
    if calibration is None:
        raise StorageError(f"{arguments.folder} has no calibration: repeat the command that trained it")
    folder = arguments.out or BUNDLED / origin.language
    if folder.resolve() == arguments.folder.resolve():
        raise StorageError("--out is the run's own folder, whose full weights would be lost")
    save_model(folder, model.half(), origin)
    calibration.save(folder)
    print(f"{folder}: {sum(path.stat().st_size for path in folder.iterdir()) / 1e6:.1f} MB")


if __name__ == "__main__":
    run_command(main)
