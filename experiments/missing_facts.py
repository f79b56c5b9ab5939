"""python -m experiments.missing_facts: delete a clause that holds a needed number, and count what is still `solved`."""

import argparse
import json
import random
from itertools import accumulate

from experiments.word_problems.editing import unpacked
from experiments.word_problems.spoiling import clauses_needed
from hms_dgl.errors import DataError, TextError, run_command
from hms_dgl.parsers.trees import NoParser
from hms_dgl.problems.corpus import Corpus, to_example
from hms_dgl.problems.records import Record
from hms_dgl.solving.solver import Solver
from hms_dgl.text.problem import Language
from hms_dgl.text.typed import read_typed
from preprocess.datasets import held_out_records
from preprocess.options import DataOptions

FORMAT_VERSION = 1


def without_a_fact(record: Record, language: Language, chance: random.Random) -> str | None:
    try:
        reading = read_typed(record.text, language)
    except TextError:
        return None
    problem = reading.problem
    corpus = Corpus.parsed(language, [to_example(record, problem, language)], [problem], NoParser())
    if not (needed := clauses_needed(corpus, 0, unpacked(corpus, 0))):
        return None
    clause, starts = chance.choice(needed), list(accumulate(map(len, problem.clauses), initial=0))
    first, *_, last = sorted(place for span in reading.spans[starts[clause] : starts[clause + 1]] for place in span)
    return record.text[:first] + record.text[last:].lstrip()


def main(words: list[str] | None = None) -> None:
    command = argparse.ArgumentParser(
        prog="python -m experiments.missing_facts", description=__doc__.partition(": ")[2]
    )
    command.add_argument("--dataset", required=True, help="a bank with equations")
    command.add_argument("--model", default="bundled", help="as for hms solve")
    DataOptions.add_arguments(command)
    arguments = command.parse_args(words)
    language, records = held_out_records(arguments.dataset, "validation", DataOptions.from_arguments(arguments))
    chance = random.Random(0)
    if not (texts := [text for record in records if (text := without_a_fact(record, language, chance))]):
        raise DataError(f"{arguments.dataset} has no equation whose number stands in a clause before the question")
    solutions = Solver.load(arguments.model, parser=arguments.parser).solve_many(texts)
    solved = sum(solution.status == "solved" for solution in solutions) / len(texts)
    figures = {"dataset": arguments.dataset, "model": arguments.model, "problems": len(texts), "solved": solved}
    print(json.dumps({"format_version": FORMAT_VERSION, **figures}, indent=1))


if __name__ == "__main__":
    run_command(main)
