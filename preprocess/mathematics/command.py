"""What `python -m preprocess` does for the Mathematics Dataset."""

import argparse

from hms_dgl.errors import SettingError
from preprocess.mathematics.job import load_questions
from preprocess.mathematics.selection import NAME, Selection
from preprocess.options import DataOptions


def prepare_questions(arguments: argparse.Namespace, options: DataOptions) -> None:
    if arguments.export_conllu:
        raise SettingError(f"--export-conllu is for word problems: {NAME} is not parsed")
    sets = load_questions(Selection.from_arguments(arguments), options)
    for split, questions in sets.splits.items():
        print(split, *(f"  {module:<44}{count:>10,}" for module, count in questions.modules.items()), sep="\n")
    print(f"Checksum: {sets.digest}", *sets.caveats, sep="\n")
