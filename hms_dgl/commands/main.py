"""The flags of `hms`."""

import argparse
import io
import sys
from importlib import import_module
from pathlib import Path

from hms_dgl import __version__
from hms_dgl.banks.columns import Columns
from hms_dgl.errors import run_command
from hms_dgl.solving.defaults import THRESHOLD

_FORMATS = "a file of problems: CSV, TSV, xlsx, JSON, JSON Lines, or text with one a line"


def main(words: list[str] | None = None) -> None:
    arguments = _command().parse_args(words)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal may lack Chinese
        sys.stdout.reconfigure(errors="backslashreplace")
    run_command(lambda: import_module(f"hms_dgl.commands.{arguments.command}").run(arguments), resumable=False)


def _command() -> argparse.ArgumentParser:
    command = argparse.ArgumentParser(
        prog="hms", description="Solve math word problems in English and Chinese, offline."
    )
    command.add_argument("--version", action="version", version=f"hms-dgl {__version__}")
    commands = command.add_subparsers(dest="command", required=True)

    solve = commands.add_parser("solve", help="solve a problem, or a file of them", parents=[_solver_flags()])
    solve.add_argument("text", nargs="*", metavar="TEXT", help="the problem; with none, or -, standard input")
    solve.add_argument("--file", type=Path, metavar="F", help=_FORMATS)
    solve.add_argument("--localize", action="store_true", help="say reasons in the problem's language")
    _add_file_flags(solve)

    check = commands.add_parser("check", help="list the answer keys that are probably wrong", parents=[_solver_flags()])
    check.add_argument("file", type=Path, metavar="F", help=_FORMATS)
    _add_file_flags(check)

    serve = commands.add_parser("serve", help="serve a web page and a JSON API", parents=[_solver_flags()])
    serve.add_argument("--host", default="127.0.0.1", help="by default only this machine can connect")
    serve.add_argument("--port", type=int, default=8000, help="8000 by default; 0 takes any that is free")

    commands.add_parser("doctor", help="say what works on this machine, and how to get the rest")
    return command


def _add_file_flags(command: argparse.ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print each solution as one line of JSON")
    command.add_argument("--out", type=Path, metavar="F", help="write every row to this .jsonl, .csv, .tsv or .xlsx")
    command.add_argument("--overwrite", action="store_true", help="let --out replace a file")
    Columns.add_arguments(command)


def _solver_flags() -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(add_help=False)
    flags.add_argument("--model", default="bundled", help="bundled, en, zh, or the folder of a model or a run")
    flags.add_argument("--parser", default="auto", help="auto, stanza, stanza:FOLDER, spacy, spacy:MODEL or none")
    flags.add_argument(
        "--threshold", type=float, default=THRESHOLD, help=f"less confidence is unsure; {THRESHOLD} by default"
    )
    flags.add_argument("--trust", default="", metavar="PACKAGE:CLASS", help="allow the import of a model's own code")
    return flags
