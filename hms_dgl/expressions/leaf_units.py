"""The units that each of a problem's numbers, and each constant, may have."""

from collections.abc import Iterator, Sequence, Set
from fractions import Fraction
from functools import cached_property
from itertools import pairwise, permutations

from hms_dgl.expressions.scales import PURE, Scale, Term, converting, product, scale_of
from hms_dgl.expressions.templates import places_of
from hms_dgl.text.problem import Problem, Quantity
from hms_dgl.text.reader import CLAUSE_ENDS
from hms_dgl.text.unit_asked import counted_things, pattern
from hms_dgl.text.unit_mentions import Mention, Outline
from hms_dgl.text.units import Unit, factor, units

QUESTION = -1  # stands where a number's word would

# Constants that may convert wherever they stand. Any other converts only between two units of the text.
_FACTORS = frozenset((7, 10, 12, 24, 60, 100, 1000, 3600, 10000, 100000, 1000000))
_LARGEST_IN_FORMULAS = 4  # 2, π and 4 have no unit; a greater constant is a fact that may have any
_MOST_GUESSES = 6  # of units, for a number that has none
_REACH = 20  # words between a rate and its number


class LeafUnits:
    def __init__(
        self, problem: Problem, outline: Outline, mentions: Sequence[Mention], question: tuple[int, int]
    ) -> None:
        self._quantities, self._outline = problem.quantities, outline
        self._terms: dict[str, Term] = {}
        self.things = counted_things(outline)
        self.amounts = {self._number_of(mention): mention for mention in mentions if mention.role == "amount"}
        found = [mention.unit for mention in mentions]
        found += [units()["minute"]] if problem.times else []
        found += [units()["cent"], units()["dollar"]] if any(unit.system == "coin" for unit in found) else []
        self.units = list(dict.fromkeys(found))
        self._factors = {factor(large, small) for large, small in permutations(self.units, 2)}
        self.halves = dict(self._find_halves())
        self.ones = [
            word
            for word in (*self.amounts, *self.things)
            if outline.numbers[word].value == 1 and word not in self.halves
        ]
        # What something is given per. Of two rates of a kind, a number has the one that says "per" or "each".
        rates = [mention for role in ("single", "rate") for mention in mentions if mention.role == role]
        self.own_rates: dict[int | None, dict[str, Unit]] = {}
        for rate in rates:
            self.own_rates.setdefault(self._owner(rate), {})[rate.unit.kind] = rate.unit
        self._mixed = {one.kind for one, other in permutations(self.units, 2) if one.kind == other.kind}
        self._per_one = {scale_of(self.amounts[word].unit) for word in self.ones if word in self.amounts}
        self._per = {scale_of(rate.unit) for rate in rates}
        # "How far in 20 minutes?" asks for no rate.
        given = {
            one.unit.kind
            for word, one in self.amounts.items()
            if one.start in range(*question) and word not in self.own_rates
        }
        self._not_asked_per = {scale_of(rate.unit) for rate in rates if rate.unit.kind in given}
        if found and pattern(outline.language, "speedy").search(outline.text):
            self._per |= {scale_of(unit) for unit in found if unit.kind == "time"}

    def term(self, symbol: str) -> Term:
        if symbol not in self._terms:
            terms = [self._quantity(self._quantities[place]) for place in places_of(symbol)]
            first, *others = terms or [self._constant(Fraction(symbol))]
            for other in others:  # a number that the text has twice
                readings = first.readings and other.readings and first.readings | other.readings
                first = Term(readings, first.bare or other.bare, first.number or other.number)
            self._terms[symbol] = first
        return self._terms[symbol]

    def plain_term(self, symbol: str) -> Term:
        """An amount in its own unit only, though it has a constant's value."""
        words = [self._quantities[place].word for place in places_of(symbol)]
        if not words or words[0] not in self.amounts:
            return self.term(symbol)
        return Term(self.with_rates({scale_of(self.amounts[words[0]].unit)}, words[0]))

    def with_rates(self, scales: Set[Scale], word: int) -> Set[Scale]:
        """A rate goes without saying once it has been said, and may be left out unless its kind has two units."""
        if word not in self.own_rates and word not in self.ones:
            per = self._per - self._not_asked_per if word == QUESTION else self._per
            return scales | (product(scales, per, -1) - {PURE}) | product(scales, self._per_one, -1)
        for kind, unit in self.own_rates.get(word, {}).items():
            scales = product(scales, {scale_of(unit)}, -1) | (set() if kind in self._mixed else scales)
        return scales

    def _quantity(self, quantity: Quantity) -> Term:
        word, value = quantity.word, quantity.value
        if quantity.implied and self._outline.text[self._outline.starts[word]] == "@":
            return Term(self.with_rates({scale_of(units()["minute"])}, word))
        if quantity.implied in ("units", "coins"):
            return Term({converting(value)}, True, value)
        if quantity.implied:
            return self._constant(value)
        if word not in self.amounts and word not in self.things:
            return Term(self._unknown)
        unit = self.amounts[word].unit if word in self.amounts else None
        scales = {scale_of(unit)} if unit else {PURE}
        if unit and (unit.system == "coin" or self._counts_vessels(unit) or self._counts_occasions(unit)):
            scales.add(PURE)
        readings = self.with_rates(scales, word)
        # A model may copy a number that has a constant's value by chance, and be right.
        if value in self._factors and value > 1:
            readings = readings | {converting(value)}
        is_alone = unit is None or unit.kind not in self._mixed
        if value <= (_LARGEST_IN_FORMULAS if is_alone else 1) and value.denominator == 1 and word not in self.halves:
            return Term(readings | {PURE}, value == 1 and is_alone, value)
        return Term(readings)

    @cached_property
    def _unknown(self) -> Set[Scale] | None:
        """A number with no unit may have any, but it does not convert between the text's own."""
        if not self._mixed or len(self.units) > _MOST_GUESSES:
            return None
        scales = {PURE, *map(scale_of, self.units)}
        return {scale for scale in product(scales, scales, -1) if scale[0]} | {PURE}

    def _counts_vessels(self, unit: Unit) -> bool:
        """Cups are a measure only beside pints and the like."""
        return unit.is_thing and sum((one.kind, one.system) == (unit.kind, unit.system) for one in self.units) == 1

    def _counts_occasions(self, unit: Unit) -> bool:
        """Days or weeks may, as in "8 km on each of 4 days", unless a rate needs them converted."""
        if not self.own_rates:
            return [one for one in self.units if _is_long(one)] == [unit]
        spans = {one.unit for one in self.amounts.values() if one.unit.kind == "time" and not _is_long(one.unit)}
        for word, rates in self.own_rates.items():
            rate = rates.get("time", unit)
            if word is None or rate is unit or (word in self.amounts and _is_long(self.amounts[word].unit)):
                continue  # as in "5 days a week"
            if word == QUESTION and scale_of(rate) > scale_of(unit):
                continue
            if _is_long(rate) or not (spans or "@" in self._outline.text):
                return False
        return _is_long(unit)

    def _constant(self, value: Fraction) -> Term:
        whole = 1 / value if 0 < value < 1 else value
        if whole in _FACTORS or (whole > 1 and whole in self._factors):
            return Term({PURE, converting(value)}, True, value)
        if whole > _LARGEST_IN_FORMULAS:
            return Term(None, True, value)
        # It may be so many days of a week.
        long = {scale_of(unit) for unit in self.units if _is_long(unit) and value > 1}
        return Term({PURE} | {share for share in product(long, long, -1) if share[1] < 0}, True, value)

    def _find_halves(self) -> Iterator[tuple[int, int]]:
        """The words of the two numbers of each amount like "2 hours and 15 minutes"."""
        joins = pattern(self._outline.language, "joins")
        for (word, one), (later, other) in pairwise(self.amounts.items()):
            is_joined = joins.fullmatch(self._outline.text, one.end, other.lead)
            if is_joined and not one.unit.is_thing and (factor(one.unit, other.unit) or 0) > 1:
                yield word, later

    def _number_of(self, mention: Mention) -> int:
        word = self._outline.word_at(mention.lead)
        return word if word in self._outline.numbers else word + 1  # after $

    def _owner(self, rate: Mention) -> int | None:
        """The number, or the question, in a rate's clause. English puts a rate after it, and Chinese before."""
        outline, word = self._outline, self._outline.word_at(rate.start)
        before, after = range(word - 1, -1, -1)[:_REACH], range(word, len(outline.words))[:_REACH]
        for way in (before, after) if outline.language == "en" or outline.text[rate.lead] == "/" else (after, before):
            for place in way:
                if place in outline.numbers:
                    return place
                if outline.words[place] in CLAUSE_ENDS:
                    break
                if pattern(outline.language, "asking").match(outline.text, outline.starts[place]):
                    return QUESTION
        return None


def _is_long(unit: Unit) -> bool:
    return unit.kind == "time" and scale_of(unit) >= scale_of(units()["day"])
