"""A mix trains on its sources' training splits and validates on their validation splits. It has no test split."""

import hashlib
import sys
import tomllib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from hms_dgl.errors import DataError, SettingError, StorageError
from hms_dgl.problems.records import Record
from hms_dgl.settings import Settings
from hms_dgl.storage import cache_lock, read_json, sha256_of, write_json
from preprocess.corpora.dataset import Dataset
from preprocess.digests import code_digest
from preprocess.options import DataOptions
from preprocess.twins import have_twins

FORMAT_VERSION = 1
MIXES = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}

_CODE = ["preprocess/*.py", "preprocess/corpora/*.py", "preprocess/mixes/*.py", "preprocess/generator/*.*"]
_CODE += ["preprocess/curriculum/**/*.py", "preprocess/curriculum/**/*.txt"]


class Mix(Settings):
    sources: dict[str, Annotated[float, Field(gt=0)]] = Field(min_length=1)
    unseen: dict[str, list[Literal["train", "validation", "test"]]] = Field(default_factory=dict)


def read_mix(path: Path, options: DataOptions, read: Callable[[str], Dataset]) -> Dataset:
    """Weights are no part of what is cached, so trying others costs nothing."""
    try:
        mix = Mix.checked(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (ValueError, SettingError) as error:
        raise DataError(f"{path} is not a mix: {error}") from error
    names = [*mix.sources, *mix.unseen]
    if inner := [name for name in names if name in MIXES or name.endswith(".toml")]:
        raise DataError(f"{path} names the mix {inner[0]}: list its sources instead")
    files = [sha256_of(Path(name)) for name in names if Path(name).is_file()]
    recipe = code_digest(_CODE), list(mix.sources), mix.unseen, files, options.columns
    cached = options.cache_dir / "mixes" / path.stem / f"{hashlib.sha256(repr(recipe).encode()).hexdigest()[:20]}.json"
    content = None
    with cache_lock(cached.parent):
        with suppress(StorageError):
            content = read_json(cached, FORMAT_VERSION)
        if content is None:
            content = _gathered(mix, read)
            for stale in cached.parent.glob("*.json"):
                stale.unlink()
            write_json(cached, FORMAT_VERSION, content)
    train, validation = (
        [Record(**row, weight=mix.sources[row["source"]]) for row in content[split]]
        for split in ("train", "validation")
    )
    return Dataset.of_splits(content["language"], train, validation)


def _gathered(mix: Mix, read: Callable[[str], Dataset]) -> dict[str, Any]:
    """Training keeps no twin of anything held out, and validation none of a test split or an unseen bank."""
    print(f"Mixing {', '.join(mix.sources)}", file=sys.stderr)
    sets = {name: read(name) for name in {**mix.sources, **mix.unseen}}
    if len(languages := {dataset.language for dataset in sets.values()}) > 1:
        raise DataError(
            "a mix has one language: " + ", ".join(f"{name} is {one.language}" for name, one in sets.items())
        )
    if folded := [name for name in mix.sources if len(sets[name].folds) > 1]:
        raise DataError(f"{folded[0]} is cross-validated, so it has no training split to mix")

    def of_sources(split: str) -> list[Record]:
        return [
            replace(one, id=f"{name}/{one.id}", source=name, columns=one.columns | {"source": name})
            for name in mix.sources
            for one in sets[name].split(split)
        ]

    train, validation = of_sources("train"), of_sources("validation")
    unseen = of_sources("test") + [
        one for name, splits in mix.unseen.items() for split in splits for one in sets[name].split(split)
    ]
    kept = {"train": _without_twins(train, unseen + validation), "validation": _without_twins(validation, unseen)}
    print(f"Left out {len(train) + len(validation) - sum(map(len, kept.values())):,} twins", file=sys.stderr)
    fields = ("id", "text", "equation", "answer", "source", "columns")
    rows = {split: [{name: getattr(one, name) for name in fields} for one in own] for split, own in kept.items()}
    return {"language": languages.pop(), **rows}


def _without_twins(problems: list[Record], others: list[Record]) -> list[Record]:
    return list(compress(problems, ~have_twins([one.text for one in problems], [one.text for one in others])))
