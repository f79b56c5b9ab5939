"""What the commands that look inside a transformer share: the run, the head, and the questions."""

import argparse
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure

from experiments.folders.rows import read_rows
from experiments.folders.run_folder import PREDICTIONS
from experiments.mathematics.scores import Attempt
from experiments.scoring.plots import save
from hms_dgl.errors import SettingError
from hms_dgl.mathematics.alphabet import MAX_QUESTION, check_text
from hms_dgl.mathematics.inspection import HeadView, look
from hms_dgl.mathematics.transformer import Transformer
from hms_dgl.models.saving import load_learner
from hms_dgl.solving.defaults import model_folder
from preprocess.options import positive

_USUAL_MODULE = "arithmetic__mixed"  # the one that Schlag et al. (2019) show


def command_for(name: str, description: str) -> argparse.ArgumentParser:
    command = argparse.ArgumentParser(prog=f"python -m experiments.mathematics.{name}", description=description)
    command.add_argument("folder", metavar="RUN", help="the folder of a finished run on --dataset mathematics")
    command.add_argument("texts", nargs="*", metavar="QUESTION", help="by default, the run's validation questions")
    command.add_argument("--module", help=f"of those questions; by default {_USUAL_MODULE}, or else the run's first")
    command.add_argument("--layer", type=positive, help="of the encoder, from 1; by default the last")
    command.add_argument("--head", type=positive, default=1, help="from 1")
    command.add_argument("--out", type=Path, metavar="F", help=f"the figure; by default {name}.png in the run's folder")
    command.set_defaults(name=name)
    return command


@dataclass(frozen=True)
class Analysis:
    model: Transformer
    layer: int  # this and the head count from 1
    head: int
    folder: Path
    out: Path

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> "Analysis":
        model, origin = load_learner(folder := model_folder(arguments.folder))
        if not isinstance(model, Transformer):
            raise SettingError(f"{folder} holds {origin.model}, and this needs a run on --dataset mathematics")
        layer, out = arguments.layer or model.settings.layers, arguments.out or folder / f"{arguments.name}.png"
        for name, asked, most in (
            ("layer", layer, model.settings.layers),
            ("head", arguments.head, model.settings.heads),
        ):
            if asked > most:
                raise SettingError(f"--{name} {asked}: the model has {most}")
        if out.suffix not in (".png", ".svg", ".pdf"):
            raise SettingError(f"--out {out}: end it in .png, .svg or .pdf")
        for text in arguments.texts:
            check_text(text, "question", MAX_QUESTION)
        return cls(model, layer, arguments.head, folder, out)

    def validation_questions(self, module: str | None) -> list[str]:
        attempts = read_rows(self.folder / PREDICTIONS["validation"], Attempt)
        modules = list(dict.fromkeys(attempt.module for attempt in attempts))
        module = module or (_USUAL_MODULE if _USUAL_MODULE in modules else modules[0])
        if module not in modules:
            raise SettingError(f"--module {module}: the run has {', '.join(modules)}")
        return [attempt.text for attempt in attempts if attempt.module == module]

    def view(self, question: str) -> HeadView:
        return look(self.model, question, self.layer - 1, self.head - 1)

    def write(self, figure: Figure, title: str) -> None:
        figure.suptitle(f"{title}: encoder layer {self.layer}, head {self.head}")
        save(figure, self.out)
        print(f"Wrote {self.out}")
