"""A saved model: a folder with `model.safetensors` and `model.json`. Nothing in it is pickled."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from hms_dgl.errors import StorageError
from hms_dgl.expressions.operators import PAPER_OPERATORS
from hms_dgl.storage import read_json, sha256_of, write_bytes, write_json
from hms_dgl.text.problem import Language

FORMAT_VERSION = 2
WEIGHTS = "model.safetensors"


@dataclass(frozen=True)
class Origin:
    """What a model is, and how the text that it learned from was read."""

    model: str
    language: Language
    parser: str
    parser_version: str
    unparsed: float = 0.0  # the share of problems that it saw with no parse, though it had a parser

    @property
    def needs_parser(self) -> bool:
        return self.parser != "none" and self.unparsed < 0.5


@dataclass(frozen=True)
class StoredModel:
    origin: Origin
    members: int
    description: dict[str, Any]

    def write(self, folder: Path, weights: bytes) -> None:
        """The JSON goes last and holds the weights' checksum, so a folder that has it is whole."""
        write_bytes(folder / WEIGHTS, weights)
        write_json(folder / "model.json", FORMAT_VERSION, {"sha256": sha256_of(folder / WEIGHTS), **asdict(self)})

    @classmethod
    def read(cls, folder: Path) -> "StoredModel":
        """In today's format, and with its weights found sound."""
        content, weights = read_json(folder / "model.json", FORMAT_VERSION), folder / WEIGHTS
        try:
            if not weights.is_file() or sha256_of(weights) != content["sha256"]:
                raise StorageError(f"{weights} is missing or damaged: restore it from a copy, or train again")
            if content["format_version"] == 1:
                _from_version_1(content["description"])
            return cls(Origin(**content["origin"]), content["members"], content["description"])
        except (KeyError, TypeError) as error:
            raise damaged(folder) from error


def damaged(folder: Path) -> StorageError:
    return StorageError(f"{folder / 'model.json'} is damaged: it does not describe its weights")


def _from_version_1(description: dict[str, Any]) -> None:
    """HMS and its subclasses, the only ones with a plausibility, did not record what they could write."""
    if "plausibility" in description:
        description["settings"] |= {"operators": " ".join(PAPER_OPERATORS), "implied": "", "by_clause": False}
