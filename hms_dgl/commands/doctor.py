"""hms doctor"""

import argparse
import platform
from collections.abc import Callable
from functools import partial

from hms_dgl.errors import HmsError, ParserError, SettingError
from hms_dgl.installation import missing_for_training, require_training
from hms_dgl.text.problem import LANGUAGE_NAMES, Language

_PROBLEMS: dict[Language, str] = {
    "en": "Jo has 8 figs and eats 3 of them. How many figs are left?",
    "zh": "小雨有8个苹果，吃了3个，还剩多少个？",
}
_ANSWER = 5


def run(_: argparse.Namespace) -> None:
    needed = {"Python": platform.python_version, "ONNX Runtime": _onnx_runtime}
    needed |= {f"{name} model": partial(_solve, language, "none") for language, name in LANGUAGE_NAMES.items()}
    broken = [label for label, check in needed.items() if not _report(label, check, "BROKEN")]
    if broken:
        raise HmsError(f"the solver cannot run, because of: {', '.join(broken)}")
    for parser, title in (("spacy", "spaCy"), ("stanza", "Stanza")):
        for language, name in LANGUAGE_NAMES.items():
            _report(f"{title}, {name}", partial(_solve, language, parser), "absent")
    training = {"training": _training, "torch": _torch, "DGL": _dgl, "device": _device}
    trains = all(_report(label, check, "absent") for label, check in training.items())
    print("The solver works. It needs no parser; one adds dependency arcs, and training wants one.")
    if not trains and not missing_for_training():
        raise HmsError("training is installed, but cannot run")


def _report(label: str, check: Callable[[], str], failure: str) -> bool:
    try:
        verdict, detail = "ok", check()
    except (ParserError, SettingError) as error:
        verdict, detail = failure, str(error)
    except Exception as error:  # a broken library may raise anything, and saying so is this command's job
        verdict, detail = "BROKEN", f"{str(error).partition(chr(10))[0]}. Install hms-dgl again, in a new environment."
    print(f"{verdict:<8}{label:<17}{detail}", flush=True)
    return verdict == "ok"


def _onnx_runtime() -> str:
    import onnxruntime

    return str(onnxruntime.__version__)


def _training() -> str:
    require_training("it")
    return "its libraries are installed"


def _torch() -> str:
    import torch

    return f"{torch.__version__}, {torch.get_num_threads()} threads"


def _dgl() -> str:
    import numpy as np
    import torch

    from hms_dgl.graph.backend import dgl
    from hms_dgl.ops.attention import attend
    from hms_dgl.ops.transfer import as_tensors
    from hms_dgl.problems.edges import Edges

    mean = attend(as_tensors(Edges.of(np.arange(2), np.array([2]), 2)), torch.zeros(2), torch.tensor([[1.0], [3.0]]))
    if mean.item() != 2:
        raise HmsError(f"DGL {dgl.__version__} passes messages wrongly with this torch")
    return str(dgl.__version__)


def _device() -> str:
    import torch

    if not torch.cuda.is_available():
        return "the CPU. To train on a GPU, install a CUDA build of torch."
    (torch.ones(2, 2, device="cuda") @ torch.ones(2, device="cuda")).tolist()
    return f"{torch.cuda.get_device_name()} for training; solving uses the CPU"


def _solve(language: Language, parser: str) -> str:
    from hms_dgl.solving.solver import Solver

    solution = Solver.load(language, parser=parser).solve(_PROBLEMS[language])
    if solution.answer != _ANSWER:
        raise HmsError(f"it answers {solution.answer}, not {_ANSWER}")
    return f"{solution.expression} = {solution.answer}"
