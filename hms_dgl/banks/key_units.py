"""Bring a solution's answer into the unit and the scale of a key."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from hms_dgl.errors import TextError
from hms_dgl.expressions.dimensions import Measures
from hms_dgl.expressions.keys import SCALES, Key
from hms_dgl.solving.solution import Solution
from hms_dgl.text.typed import read_typed
from hms_dgl.text.unit_mentions import Outline, find_mentions
from hms_dgl.text.units import Unit, factor, units_spelled

_SCALES = SCALES | {"dozen": 12, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALE = re.compile(rf"({'|'.join(_SCALES)})s?(?: of)? ?")
_PER = re.compile(r" ?/ ?| per | an? |每")


@dataclass(frozen=True)
class Measured:
    """A solution, with what its answer is measured in."""

    solution: Solution

    @cached_property
    def unit(self) -> str:
        """Its own, or else the question's; or else the only one in the text."""
        if self.solution.unit:
            return self.solution.unit
        try:
            reading = read_typed(self.solution.text)
        except TextError:
            return ""
        asked = Measures(reading.problem, reading.language).asked
        if asked.text or asked.form not in ("amount", "money") or asked.kind == "things":
            return asked.text or ""
        mentioned = {mention.unit for mention in find_mentions(Outline(reading.problem, reading.language))}
        fitting = [unit for unit in mentioned if asked.kind in (None, unit.kind)]
        return fitting[0].name if len(fitting) == 1 else ""

    def factors(self, key: Key) -> list[Fraction]:
        """What the answer may be multiplied by to be in the key's terms. Empty if they measure different things."""
        if key.unit == "%":
            return [Fraction(1)]
        if self.unit == "%":
            return [Fraction(1), Fraction(100)]
        if not key.unit and key.scale == 1:
            return [Fraction(1), *[Fraction(10)] * bool(re.search("几[折成]", self.solution.text))]
        scale = _SCALE.match(self.unit)
        ours = self.unit[scale.end() :] if scale else self.unit
        return [one * (_SCALES[scale[1]] if scale else 1) / key.scale for one in _conversions(ours, key.unit)]


def as_one_measure(keys: Sequence[Key]) -> Key | None:
    """`2 hours 30 minutes` is 150 minutes."""
    total, *rest = keys
    for key in rest:
        size = next((one for one in _conversions(total.unit, key.unit) if one > 1), None)
        if size is None:
            return None
        total = replace(key, value=total.value * size + key.value)
    return total


def _conversions(source: str, target: str) -> list[Fraction]:
    """Things that are only counted, and units that the table lacks, are taken to be the same."""
    (source, *source_per), (target, *target_per) = _PER.split(source, 1), _PER.split(target, 1)
    sources, targets = _units(source), _units(target)
    if not sources or not targets or set(sources) & set(targets):
        found = [Fraction(1)]
    else:
        found = [size for one in sources for other in targets if (size := factor(one, other))][:1]
    if source_per and target_per:
        return [size / per for size in found for per in _conversions(source_per[0], target_per[0])]
    return found


def _units(words: str) -> tuple[Unit, ...]:
    """Those that the words start with: `meters long`, `米长`. The "in" of "12 in all" is none."""
    words = words.removeprefix("个")
    ends = [match.end() for match in re.finditer(r"[A-Za-z]+[23]?|\S", words)]
    spelled = (units_spelled(words[:end]) for end in reversed(ends) if words[:end] != "in" or end == len(words))
    return next(filter(None, spelled), ())
