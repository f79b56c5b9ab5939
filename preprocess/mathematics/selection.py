"""The flags that choose questions of the Mathematics Dataset."""

import argparse
from dataclasses import dataclass
from pathlib import Path

from hms_dgl.errors import SettingError
from preprocess.mathematics.modules import DEFAULT, checked_modules
from preprocess.options import positive

NAME = "mathematics"
GENERATED_QUESTIONS, GENERATED_TESTS = 50_000, 1000


@dataclass(frozen=True)
class Selection:
    modules: list[str]
    questions: int | None = None
    test_questions: int | None = None
    released: Path | None = None

    @staticmethod
    def add_arguments(command: argparse.ArgumentParser) -> None:
        group = command.add_argument_group(f"with --dataset {NAME}")
        group.add_argument(
            "--modules", nargs="+", default=[], metavar="M", help="their names, or all; by default eight"
        )
        for flag, kind, count in (("", "training", GENERATED_QUESTIONS), ("test-", "a test", GENERATED_TESTS)):
            meaning = f"of each module, for {kind}; by default {count:,}, or all that were released"
            group.add_argument(f"--{flag}questions", type=positive, metavar="N", help=meaning)
        group.add_argument("--released", type=Path, metavar="DIR", help="read the released files, and generate nothing")

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> "Selection":
        modules = checked_modules(arguments.modules)
        selection = cls(modules, arguments.questions, arguments.test_questions, arguments.released)
        if arguments.dataset != NAME and (arguments.modules or selection.flags()):
            raise SettingError(f"{(selection.flags() or ['--modules'])[0]} is for --dataset {NAME}")
        return selection

    def flags(self) -> list[str]:
        given = {"--questions": self.questions, "--test-questions": self.test_questions, "--released": self.released}
        modules = [] if self.modules == DEFAULT else ["--modules", *self.modules]
        return modules + [word for flag, value in given.items() if value for word in (flag, str(value))]
