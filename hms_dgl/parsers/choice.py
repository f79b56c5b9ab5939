"""From what the user wrote after --parser to a parser."""

from contextlib import suppress
from pathlib import Path

from hms_dgl.errors import ParserError
from hms_dgl.parsers.trees import NoParser, Parser
from hms_dgl.text.problem import Language

CHOICES = "auto, stanza, stanza:FOLDER, spacy, spacy:MODEL, none, or a CoNLL-U file"


def find_parser(choice: str, language: Language) -> Parser:
    """Never downloads. Only `auto` falls back: a parser asked for by name is there, or this fails."""
    if choice == "none":  # the usual case, which waits for none of these imports
        return NoParser()
    from hms_dgl.parsers.conllu_parser import ConlluParser
    from hms_dgl.parsers.spacy_parser import SpacyParser
    from hms_dgl.parsers.stanza_parser import StanzaParser

    name, _, location = choice.partition(":")
    if name == "stanza":
        return StanzaParser(language, location)
    if name == "spacy":
        return SpacyParser(language, location)
    if choice == "auto":
        for candidate in (StanzaParser, SpacyParser):
            with suppress(ParserError):
                return candidate(language)
        return NoParser()
    if Path(choice).suffix or Path(choice).is_file():
        return ConlluParser(Path(choice))
    raise ParserError(f"unknown parser {choice!r}: choose {CHOICES}")
