"""Stanza, on pre-tokenised clauses. Importing it takes seconds, so its models are looked for without it."""

import hashlib
import json
import os
import urllib.request
from functools import cache
from importlib import metadata, util
from pathlib import Path
from typing import Any

import platformdirs

from hms_dgl.errors import ParserError
from hms_dgl.parsers.trees import UNLABELLED, Parser, Tree
from hms_dgl.text.problem import Clause, Language

_CODES = {"en": "en", "zh": "zh-hans"}
_PROCESSORS = "tokenize,pos,lemma,depparse"
_RESOURCES_URL = "https://raw.githubusercontent.com/stanfordnlp/stanza-resources/main"
_PATIENCE_SECONDS = 3


class StanzaParser(Parser):
    name = "stanza"

    def __init__(self, language: Language, folder: str = "", gpu: bool = False) -> None:
        """`gpu` lets it take one if there is any, which pays for a data set and not for the solver's few problems."""
        self._code, self._folder, self._gpu = _CODES[language], _models_folder(folder), gpu
        if not has_models(language, folder):
            raise ParserError(
                f"Stanza has no {language} models in {self._folder}: "
                f"python -c \"import stanza; stanza.download('{self._code}')\""
            )
        files = sorted((self._folder / self._code).glob("*/*.pt"))
        listing = repr([(file.parent.name, file.name, file.stat().st_size) for file in files])
        self.version = f"{metadata.version('stanza')} {self._code} {hashlib.sha256(listing.encode()).hexdigest()[:8]}"

    def _parse(self, clauses: list[Clause]) -> list[Tree]:
        document = _load(self._code, self._folder, self._gpu)([list(clause) for clause in clauses])
        return [
            Tree(
                tuple(word.head - 1 for word in sentence.words),
                tuple(word.deprel or UNLABELLED for word in sentence.words),
                tuple(word.upos or UNLABELLED for word in sentence.words),
            )
            for sentence in document.sentences
        ]


def has_models(language: Language, folder: str = "") -> bool:
    """With the word vectors and character models that they need, which a download fetches last."""
    root, code = _models_folder(folder), _CODES[language]
    try:
        listed = json.loads((root / "resources.json").read_bytes())[code]
        models = [(processor, listed["packages"]["default"][processor]) for processor in ("pos", "lemma", "depparse")]
        models = [(processor, package) for processor, package in models if package != "identity"]
        needs = [need for processor, package in models for need in listed[processor][package].get("dependencies", [])]
    except (OSError, ValueError, KeyError):
        return False
    models += [(need["model"], need["package"]) for need in needs]
    return all((root / code / kind / f"{package}.pt").is_file() for kind, package in models)


def download_models(language: Language, folder: str = "") -> None:
    """Fetch Stanza's models, giving up within seconds where there is no network."""
    target = _models_folder(folder)
    url = os.environ.get("STANZA_RESOURCES_URL", _RESOURCES_URL)
    try:
        urllib.request.urlopen(f"{url}/resources_{_resources_version()}.json", timeout=_PATIENCE_SECONDS).close()
        import stanza

        stanza.download(
            _CODES[language], str(target), processors=_PROCESSORS, resources_url=url, logging_level="WARNING"
        )
    except Exception as error:  # Stanza asserts its checksums, and each of its HTTP libraries has errors of its own
        raise ParserError(
            f"Stanza's {language} models cannot be downloaded ({error}): "
            f"run stanza.download('{_CODES[language]}') on another machine and copy its folder to {target}"
        ) from error


def _resources_version() -> str:
    major, minor, *_ = metadata.version("stanza").split(".")
    return os.environ.get("STANZA_RESOURCES_VERSION", f"{major}.{minor}.0")


def _models_folder(folder: str) -> Path:
    if util.find_spec("stanza") is None:
        raise ParserError("Stanza is not installed: pip install stanza")
    own = platformdirs.user_cache_path("stanza", "StanfordNLP", _resources_version()) / "resources"
    return Path(folder or os.environ.get("STANZA_RESOURCES_DIR") or own)


@cache
def _load(code: str, folder: Path, gpu: bool) -> Any:
    import stanza

    try:
        return stanza.Pipeline(
            code,
            dir=str(folder),
            processors=_PROCESSORS,
            tokenize_pretokenized=True,
            download_method=None,
            use_gpu=gpu,
            logging_level="ERROR",
        )
    except Exception as error:  # a bad model file surfaces as any of a dozen types
        raise ParserError(f"Stanza cannot load its models from {folder}: {str(error).splitlines()[:1]}") from error
