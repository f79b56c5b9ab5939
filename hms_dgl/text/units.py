"""The table of units, `words/units.toml`: find a unit by its spelling, and the factor between two."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from importlib.resources import files
from typing import Any

from hms_dgl.text.problem import Language


@dataclass(frozen=True, slots=True, eq=False)
class Unit:
    name: str  # the English singular
    plural: str = field(repr=False)
    kind: str = field(repr=False)  # length, area, volume, mass, time, money or count
    system: str = field(repr=False)  # metric, customary, chinese or coin
    root: str = field(repr=False)  # the unit that `size` is in; its square for an area, and its cube for a volume
    size: Fraction = field(repr=False)
    spellings: dict[Language, tuple[str, ...]] = field(repr=False)  # the usual short form is first

    @property
    def is_thing(self) -> bool:
        """A coin or a cup may be counted as well as measured with."""
        return self.system == "coin" or self.name == "cup"


def find_unit(spelling: str, kind: str | None = None) -> Unit | None:
    """The unit that `Feet`, `sq. cm`, `cm²`, `$` or `公斤` usually means; or the one of that kind, as for 分."""
    return next((unit for unit in units_spelled(spelling) if kind in (None, unit.kind)), None)


def units_spelled(spelling: str) -> tuple[Unit, ...]:
    """Every unit that is written so, the usual one first."""
    return spellings().get(" ".join(spelling.lower().replace(".", " ").split()), ())


@cache
def factor(source: Unit, target: Unit) -> Fraction | None:
    """How many of the target make one of the source: 60 from hours to minutes. None if they do not convert."""
    if source.kind != target.kind:
        return None
    if source.root == target.root:
        return source.size / target.size
    if source.kind != "time":
        return None
    if target.root == "month":
        inverse = factor(target, source)
        return inverse and 1 / inverse
    table = units()
    long = table["year" if source.size >= table["year"].size else "month"]
    short = table["week" if target.size >= table["week"].size else "day"]
    return (
        source.size / long.size * int(words_file("units")["calendar"][long.name][short.name]) * short.size / target.size
    )


@cache
def units() -> dict[str, Unit]:
    """Every unit, by its name."""
    table: dict[str, Unit] = {}
    for kind, entries in words_file("units")["kinds"].items():
        for name, entry in entries.items():
            count, _, other = entry.get("is", "").partition(" ")
            root, size = (table[other].root, table[other].size * Fraction(count)) if other else (name, Fraction(1))
            plural = entry.get("plural", f"{name}s")
            spelled = (*entry.get("en", ()), name, plural), tuple(entry.get("zh", ()))
            unit = Unit(name, plural, kind, entry.get("system", "metric"), root, size, _by_language(*spelled))
            table |= {one.name: one for one in (unit, *(_powers_of(unit) if kind == "length" else ()))}
    return table


@cache
def spellings() -> dict[str, tuple[Unit, ...]]:
    """Every spelling in both languages, with its units. `ounces` is the ounce before it is the fluid ounce."""
    found: dict[str, tuple[Unit, ...]] = {}
    for unit in sorted(units().values(), key=lambda unit: " " in unit.name):
        for spelling in dict.fromkeys(unit.spellings["en"] + unit.spellings["zh"]):
            found[spelling] = (*found.get(spelling, ()), unit)
    return found


def _powers_of(length: Unit) -> Iterator[Unit]:
    for kind, power in words_file("units")["powers"].items():
        spelled = (
            tuple(form.format(spelling) for form in power[language] for spelling in own)
            for language, own in length.spellings.items()
        )
        name, plural = (f"{power['name']} {word}" for word in (length.name, length.plural))
        size = length.size ** int(power["exponent"])
        yield Unit(name, plural, kind, length.system, length.root, size, _by_language(*spelled))


def _by_language(english: tuple[str, ...], chinese: tuple[str, ...]) -> dict[Language, tuple[str, ...]]:
    return {"en": english, "zh": chinese}


@cache
def words_file(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "words" / f"{name}.toml").read_text(encoding="utf-8"))
