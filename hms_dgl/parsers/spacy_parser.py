"""spaCy, with our words and clauses forced on it."""

import json
from functools import cache
from importlib import metadata, util
from pathlib import Path
from typing import Any

from hms_dgl.errors import ParserError
from hms_dgl.parsers.trees import ROOT, UNLABELLED, Parser, Tree
from hms_dgl.text.problem import Clause, Language


class SpacyParser(Parser):
    name = "spacy"

    def __init__(self, language: Language, model: str = "") -> None:
        """`model` is an installed model's name or a folder; by default the language's small model."""
        if util.find_spec("spacy") is None:
            raise ParserError("spaCy is not installed: pip install spacy spacy-pkuseg")
        self._model = model or f"{language}_core_web_sm"
        package = util.find_spec(self._model) if self._model.isidentifier() else None
        folder = Path(package.origin).parent if package and package.origin else Path(self._model)
        if not (folder / "meta.json").is_file():
            raise ParserError(
                f"spaCy has no model {self._model}: python -m spacy download {language}_core_web_sm, "
                "or name a model's folder as --parser spacy:FOLDER"
            )
        if not package and not (folder / "config.cfg").is_file():  # a package's folder holds the model's own
            self._model = str(next(folder.glob("*/config.cfg"), folder / "config.cfg").parent)
        meta = json.loads((folder / "meta.json").read_bytes())
        if meta["lang"] != language:
            raise ParserError(f"spaCy's model {self._model} is for {meta['lang']}, and the problems are in {language}")
        self.version = f"{metadata.version('spacy')} {meta['lang']}_{meta['name']} {meta['version']}"

    def _parse(self, clauses: list[Clause]) -> list[Tree]:
        from spacy.tokens import Doc

        pipeline = _load(self._model)
        documents = (
            Doc(pipeline.vocab, words=list(clause), sent_starts=[True] + [False] * (len(clause) - 1))
            for clause in clauses
        )
        return [
            Tree(
                tuple(ROOT if word.head.i == word.i else word.head.i for word in document),
                tuple(word.dep_.lower() or UNLABELLED for word in document),
                tuple(word.pos_ or UNLABELLED for word in document),
            )
            for document in pipeline.pipe(documents, batch_size=256)
        ]


@cache
def _load(model: str) -> Any:
    import spacy

    try:
        pipeline = spacy.load(model, exclude=["ner", "lemmatizer", "senter"])
    except (OSError, ImportError, ValueError) as error:
        raise ParserError(f"spaCy cannot load {model}: {str(error).splitlines()[0]}") from error
    if not pipeline.has_pipe("parser"):
        raise ParserError(f"spaCy's model {model} has no dependency parser")
    return pipeline
