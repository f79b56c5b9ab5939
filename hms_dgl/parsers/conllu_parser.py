"""Parses made elsewhere, as a CoNLL-U file with one sentence for each clause."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import conllu
from conllu.exceptions import ParseException

from hms_dgl.errors import ParserError
from hms_dgl.parsers.trees import UNLABELLED, Parser, Tree
from hms_dgl.storage import sha256_of
from hms_dgl.text.decoding import reading_text
from hms_dgl.text.problem import Clause

# CoreNLP writes brackets by their Penn Treebank names.
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}


class ConlluParser(Parser):
    """Looks each clause up by its words, so the file's order does not matter."""

    name = "conllu"

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise ParserError(f"the CoNLL-U file {path} is missing")
        self._path = path
        self.version = sha256_of(path)[:12]

    def _parse(self, clauses: list[Clause]) -> list[Tree]:
        try:
            return [self._trees[clause] for clause in clauses]
        except KeyError as error:
            raise ParserError(
                f"{self._path} has no sentence with the words {' '.join(error.args[0])!r}: "
                "parse the file from python -m preprocess --export-conllu, keeping its words"
            ) from None

    @cached_property
    def _trees(self) -> dict[Clause, Tree]:
        try:
            with reading_text(self._path.open("rb"), self._path) as file:
                sentences = conllu.parse("\n".join(map(str.strip, file)))
        except ParseException as error:
            raise ParserError(f"{self._path} is not CoNLL-U: {error}") from error
        trees = {}
        for sentence in sentences:
            words = [word for word in sentence if isinstance(word["id"], int)]
            clause = tuple(_BRACKETS.get(word["form"], word["form"]) for word in words)
            if any(word.get("head") is None for word in words):
                raise ParserError(f"{self._path}: a word of {' '.join(clause)!r} has no head")
            trees[clause] = Tree(
                tuple(word["head"] - 1 for word in words),
                tuple((word.get("deprel") or UNLABELLED).lower() for word in words),
                tuple(word["upos"] or UNLABELLED for word in words),
            )
        return trees


def to_conllu(parses: Iterable[tuple[Clause, Tree]]) -> str:
    lines = []
    for clause, tree in parses:
        for number, (word, tag, head, relation) in enumerate(
            zip(clause, tree.tags, tree.heads, tree.relations, strict=True), 1
        ):
            lines.append(f"{number}\t{word}\t_\t{tag}\t_\t_\t{head + 1}\t{relation}\t_\t_\n")
        lines.append("\n")
    return "".join(lines)
