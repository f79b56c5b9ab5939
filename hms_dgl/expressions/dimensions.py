"""Does an expression's unit work out to the one that is asked for, and could its value be the answer?

Counted things have no dimension, and a number whose unit the text does not give may have any. An expression is at fault
only if no reading of its numbers works out.
"""

import re
from collections.abc import Set
from fractions import Fraction
from functools import cached_property
from itertools import count, permutations

from hms_dgl.expressions.leaf_units import QUESTION, LeafUnits
from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.scales import PURE, Scale, Term, converting, joined, product, scale_of, shared
from hms_dgl.expressions.shares import Shares
from hms_dgl.expressions.templates import Template, fold, places_of
from hms_dgl.text.problem import Language, Problem
from hms_dgl.text.reasons import Reason
from hms_dgl.text.unit_asked import Asked, asked_in, find_asked, pattern, question_span
from hms_dgl.text.unit_mentions import Outline, find_mentions
from hms_dgl.text.units import Unit, factor, units, words_file

_MOST_UNITS = 10  # no exercise has more, and their readings would take too long


class Measures:
    """The units of one problem's quantities and of its question."""

    def __init__(self, problem: Problem, language: Language) -> None:
        self._quantities, self._outline = problem.quantities, Outline(problem, language)
        self._mentions = list(find_mentions(self._outline))
        self._span = question_span(self._outline)
        self._leaves = LeafUnits(problem, self._outline, self._mentions, self._span)
        named = {*self._leaves.amounts, *(word for word, thing in self._leaves.things.items() if thing)}
        self._shares = Shares(problem.quantities, self._outline, named)
        self.asked = find_asked(self._outline, self._mentions, self._span)
        self._answers = self._possible_units()
        if self.asked.kind and self.asked == Asked(kind=self.asked.kind) and len(self._answers) == 1:
            self.asked = asked_in(self._answers[0], self._outline, self._mentions)

    def faults(self, template: Template, value: Fraction) -> tuple[Reason, ...]:
        found = {
            "unit_mismatch": self._leaves.units and (self._mismatches(template) or self._splits_an_amount(template)),
            "share_as_amount": self._shares.meets_an_amount(template),
            "fractional_count": value.denominator > 1 and self._counts_whole_things(),
            "negative_amount": value < 0 and not self._may_be_negative(),
        }
        return tuple(Reason(code) for code, is_found in found.items() if is_found)

    def answered(self, template: Template) -> Asked:
        """`asked`, with the expression's own unit where the question names none: "How much is left?"."""
        if self.asked.text or self.asked.form != "amount" or len(self._leaves.units) > _MOST_UNITS:
            return self.asked
        readings = fold(template, self._leaves.plain_term, joined).readings or set()
        fitting = [
            unit
            for unit in self._answers
            if shared(readings, self._leaves.with_rates({scale_of(unit)}, QUESTION) - {PURE})
        ]
        if len(fitting) != 1 or (PURE in readings and not self.asked.kind):
            return self.asked
        return asked_in(fitting[0], self._outline, self._mentions)

    def conversions(self, template: Template) -> dict[int, tuple[Unit, Unit]]:
        """For the place of each operator that only converts, the unit before it and the unit after."""
        found, places = {}, count(len(template) - 1, -1)
        stops = (units()[name] for name in words_file("implied")["stops"])
        known = dict.fromkeys([*self._leaves.units, *self._answers, *stops])

        def leaf(symbol: str) -> Term:
            next(places)
            return self._leaves.term(symbol)

        def node(symbol: str, left: Term, right: Term) -> Term:
            place = next(places)
            by, amount = (left, right) if left.bare and symbol == "*" else (right, left)
            if symbol in ("*", "/") and by.bare and by.number and by.number != 1 and amount.readings:
                wanted = by.number if symbol == "*" else 1 / by.number
                for source, target in permutations(known, 2):
                    if factor(source, target) == wanted and shared(amount.readings, {scale_of(source)}):
                        found[place] = source, target
                        return Term({scale_of(target)})
            return joined(symbol, left, right)

        fold(template, leaf, node)
        return found

    def _mismatches(self, template: Template) -> bool:
        if len(self._leaves.units) > _MOST_UNITS:
            return True
        readings, bare, _ = fold(template, self._leaves.term, joined)
        if readings is None or bare:
            return False
        if not readings:
            return True
        if not self._wanted or shared(readings, self._wanted):
            return False
        # A question that names no unit may ask for any kind of thing, but not in a unit that the text lacks.
        return not self.asked.is_open or not {one for one, _ in readings}.isdisjoint(one for one, _ in self._wanted)

    @cached_property
    def _wanted(self) -> Set[Scale]:
        """The readings that answer the question."""
        asked, leaves = self.asked, self._leaves
        scales = set(map(scale_of, self._answers))
        if asked.kind == "speed" or asked.is_open:
            pairs = permutations(leaves.units, 2)
            scales |= {one for a, b in pairs if a.kind != b.kind for one in product({scale_of(a)}, {scale_of(b)}, -1)}
        if asked.form in ("percent", "fraction"):
            scales = {PURE, converting(100)}
        elif asked.kind in ("things", None) or (asked.unit and asked.unit.is_thing):
            scales.add(PURE)
        wanted = leaves.with_rates(scales, QUESTION)
        # A 1 is often left out of the working: a pill a day, or cubes of 1 cm.
        ones = {scale_of(mention.unit) for mention in self._mentions if mention.role == "whole"}
        for word in leaves.ones:
            ones |= leaves.with_rates({scale_of(leaves.amounts[word].unit) if word in leaves.amounts else PURE}, word)
        return wanted | {scale for power in (1, -1, -2, -3) for scale in product(scales, ones, power)}

    def _splits_an_amount(self, template: Template) -> bool:
        """Whether it takes only one half of "2 hours 15 minutes". A 1 may be left out beside its factor."""
        for word, later in self._leaves.halves.items():
            slots = [{self._quantities[place].word for place in places_of(symbol)} for symbol in template]
            used = set[int]().union(*slots)
            has_factor = any(self._leaves.term(symbol).bare for symbol in template if symbol not in OPERATORS)
            is_implied = has_factor and self._outline.numbers[word].value == 1
            if ({word} in slots and later not in used) or ({later} in slots and word not in used and not is_implied):
                return True
        return False

    def _counts_whole_things(self) -> bool:
        """Not so in an average or a rate, nor where the text itself has a fraction of the thing."""
        outline, thing = self._outline, self.asked.text or ""
        if self.asked.kind != "things" or QUESTION in self._leaves.own_rates:
            return False
        stem = re.sub("(?:[iv]?e)?s$", "", thing)
        parts = (
            pattern(outline.language, "part").match(outline.text, outline.starts[word + 1])
            for word, quantity in outline.numbers.items()
            if quantity.value.denominator > 1 and quantity.kind != "percent"
        )
        return not (
            pattern(outline.language, "averaged").search(outline.text, *self._span)
            or (
                pattern(outline.language, "divisible").fullmatch(thing)
                and not pattern(outline.language, "whole").search(outline.text, *self._span)
            )
            or any(outline.text.startswith(stem, at) for part in parts if part for at in part.span())
        )

    def _may_be_negative(self) -> bool:
        """A mere number may be, and so may a temperature or a balance."""
        return bool(
            not (self.asked.kind or self._mentions or any(self._leaves.things.values()))
            or any(quantity.value < 0 for quantity in self._quantities)
            or pattern(self._outline.language, "signed").search(self._outline.text)
        )

    def _possible_units(self) -> list[Unit]:
        """Those that the answer may be in."""
        if self.asked.unit or self.asked.form == "time":
            return [self.asked.unit or units()["minute"]]
        known = [unit for unit in self._leaves.units if unit.system != "coin"]
        for unit in self._leaves.units:
            power, _, side = unit.name.partition(" ")
            if unit.kind == "length":
                known += [units()[f"square {unit.name}"], units()[f"cubic {unit.name}"]]
            elif power in ("square", "cubic"):
                known.append(units()[side])
        return [unit for unit in dict.fromkeys(known) if self.asked.kind in (None, unit.kind)]
