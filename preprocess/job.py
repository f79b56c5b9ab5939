"""From a data set's name to its graphs and folds."""

import hashlib
import sys
from dataclasses import dataclass
from importlib import util
from pathlib import Path

from hms_dgl.errors import ParserError, SettingError
from hms_dgl.parsers.choice import find_parser
from hms_dgl.parsers.conllu_parser import ConlluParser
from hms_dgl.parsers.stanza_parser import StanzaParser, download_models, has_models
from hms_dgl.parsers.trees import NoParser, Parser
from hms_dgl.problems.corpus import Corpus
from hms_dgl.storage import write_bytes
from hms_dgl.text.problem import Language
from preprocess.cache import cached_corpus
from preprocess.corpora.dataset import Dataset
from preprocess.datasets import is_file_name, read_dataset
from preprocess.options import DataOptions
from preprocess.splits import Fold, cross_validation, folds_of_twins


@dataclass(frozen=True)
class Data:
    corpus: Corpus
    folds: list[Fold]
    parser: Parser
    caveats: list[str]
    own_split: Fold | None = None  # if the user gave it


def load_data(name: str, options: DataOptions, folds: int | None = None) -> Data:
    """Preprocess whatever is missing or stale. `folds` replaces the data set's own protocol by cross-validation."""
    dataset = read_dataset(name, options)
    splits = dataset.folds
    if folds is not None and options.held_out:
        raise SettingError(f"--folds makes its own splits: leave out --{min(options.held_out)}")
    if folds is not None:
        splits = (
            folds_of_twins(dataset.twins, folds) if dataset.twins else cross_validation(len(dataset.records), folds)
        )
    parser = choose_parser(dataset, options)
    if is_file_name(name):
        name = f"file-{hashlib.sha256(repr((Path(name).resolve(), options.columns)).encode()).hexdigest()[:12]}"
    folder = options.cache_dir / "graphs" / f"{Path(name).stem}-{parser.name}"
    corpus = cached_corpus(folder, dataset.records, dataset.language, parser, options.workers, dataset.typed)
    own_split = splits[0] if dataset.has_own_split and not folds else None
    caveats = [dataset.caveat] if dataset.caveat and (own_split or not dataset.has_own_split) else []
    if isinstance(parser, NoParser):
        caveats.append(
            "With no dependency parses this is not the full HMS. To get a parser: "
            f"pip install spacy spacy-pkuseg && python -m spacy download {dataset.language}_core_web_sm"
        )
    return Data(corpus, splits, parser, caveats, own_split)


def choose_parser(dataset: Dataset, options: DataOptions) -> Parser:
    if options.parser == "auto" and dataset.parses:
        return ConlluParser(dataset.parses)
    name, _, folder = options.parser.partition(":")
    if name in ("auto", "stanza") and util.find_spec("stanza"):
        if not has_models(dataset.language, folder):
            if name == "stanza":
                download_models(dataset.language, folder)
            else:
                _try_stanza_once(dataset.language, options)
        if has_models(dataset.language, folder):
            return StanzaParser(dataset.language, folder, gpu=True)
    return find_parser(options.parser, dataset.language)


def _try_stanza_once(language: Language, options: DataOptions) -> None:
    """Trying at every run would slow each start, and could change the parser under a run that is resuming."""
    marker = options.cache_dir / f"stanza-{language}-tried"
    if not marker.exists():
        try:
            download_models(language)
        except ParserError as error:
            print(f"{error}. Only --parser stanza will try again.", file=sys.stderr)
        write_bytes(marker, b"")
