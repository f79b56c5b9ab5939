"""Numbers and answers as a pupil writes them: `4 buses`, `$4.50`, `25%`, `3 3/4 cups`, `3:50 p.m.`, `33,333.33`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from hms_dgl.expressions.operators import apply
from hms_dgl.text.numerals import decimal_places, write_value
from hms_dgl.text.phrases import phrases
from hms_dgl.text.problem import Language

_FINEST = 10**6  # a decimal with more places is rounded
_LARGEST_FAMILIAR_DENOMINATOR = 12
_DAY = 24 * 60


@dataclass(frozen=True)
class Style:
    """How one problem's numbers are written, which follows how it writes them itself."""

    language: Language = "en"
    form: str = "amount"  # or money, percent, fraction, improper, decimal or time
    unit: str | None = None
    currency: str = "$"
    has_cents: bool = False
    has_fractions: bool = False
    has_decimals: bool = False
    has_commas: bool = False
    marks_half_of_day: bool = False
    counts_to_24: bool = False
    places: int | None = None  # of an answer that was rounded

    @classmethod
    def of(cls, text: str, numbers: Iterable[str], language: Language, form: str, unit: str | None) -> "Style":
        """`numbers` are the problem's own, as an equation has them."""
        words, written = phrases("display", language), " ".join(numbers)
        currency = words.currency.search(text)
        sign = words.entries["currencies"].get(currency.lastgroup, currency[0]) if currency else "$"
        has_clock = ":" in written
        return cls(
            language,
            form,
            sign if unit == "$" else unit,
            sign,
            form == "money" and language == "en" and bool(re.search(r"\.\d\d", written)),
            "/" in written,
            "." in written or "%" in written,
            bool(re.search(r"\d,\d{3}", text)),
            has_clock and bool(words.marks_half_of_day.search(text)),
            has_clock and (language == "zh" or bool(re.search(r"\b(?:1[3-9]|2\d|0\d):\d\d", text))),
        )

    @property
    def words(self) -> dict[str, Any]:
        return phrases("display", self.language).entries

    def answer(self, value: Fraction, in_step: bool = False) -> str:
        """With its unit, and rounded if it has no tidy exact form."""
        if self.form == "time":
            return self.clock(value)
        shown = self.shown(value)
        if self.form == "percent":
            return f"{self._decimal(shown * 100)}%"
        if self._as_fraction(value):
            number = self._fraction(value)
        else:
            cents = 2 if self.form == "money" and self.language == "en" and value.denominator > 1 else 0
            number = self._decimal(shown, self.places or cents)
        if self.unit == self.currency and self.form == "money" and self.language == "en":
            return f"{'-' * (value < 0)}{self.unit}{number.lstrip('-')}"
        return self.amount(number, self.unit, in_step)

    def amount(self, number: str, unit: str | None, in_step: bool = False) -> str:
        if not unit:
            return number
        if number == "1":
            endings = (one for one in self.words.get("singulars", ()) if re.search(one[0], unit))
            plural, singular = next(endings, ("", ""))
            unit = re.sub(plural, singular, unit, count=1)
        return str(
            self.words["step_amount" if in_step else "amount"].format(
                number=number, unit=self.words["after_number"].get(unit, unit)
            )
        )

    def shown(self, value: Fraction) -> Fraction:
        """The value that `answer` writes."""
        if self.form == "time":
            return Fraction(round(value))
        if self._as_fraction(value):
            return value
        scale = 100 if self.form == "percent" else 1
        size = abs(value) * scale
        if _is_short(size) and not (self.form == "money" and size >= 1 and self.places is None):
            return value
        place = Fraction(1, 100)
        while size < 10 * place:
            place /= 10
        return apply("roundto", value, place / scale)

    def number(self, value: Fraction) -> str:
        """Exactly, as a step needs it."""
        if value.denominator > 1 and ((self.has_fractions and not self.has_decimals) or decimal_places(value) is None):
            return self._fraction(value) if self.has_fractions else str(value)
        return self._decimal(value, 2 * (self.has_cents and value.denominator > 1))

    def clock(self, minutes: Fraction) -> str:
        hour, minute = divmod(round(minutes) % _DAY, 60)
        if self.counts_to_24:
            return f"{hour}:{minute:02}"
        half = f" {self.words['halves_of_day'][hour // 12]}" if self.marks_half_of_day else ""
        return f"{hour % 12 or 12}:{minute:02}{half}"

    def _as_fraction(self, value: Fraction) -> bool:
        if value.denominator == 1 or self.places is not None or self.form in ("money", "percent", "decimal"):
            return False
        if self.form in ("fraction", "improper"):
            return True
        if self.has_decimals:
            return self.has_fractions and not _is_short(value) and value.denominator < 100
        if self.has_fractions:
            return value.denominator < 10_000
        return not _is_short(value) and value.denominator <= _LARGEST_FAMILIAR_DENOMINATOR and abs(value) < 100

    def _fraction(self, value: Fraction) -> str:
        whole, rest = divmod(abs(value), 1)
        if not whole or self.form == "improper":
            return str(value)
        return "-" * (value < 0) + str(self.words["mixed"].format(whole=whole, fraction=rest))

    def _decimal(self, value: Fraction, least_places: int = 0) -> str:
        written = write_value(value)
        if "/" in written:  # its decimals end, but far off
            return f"{float(value):.6g}"
        whole, _, decimals = written.lstrip("-").partition(".")
        if self.words["groups_digits"] and (len(whole) > 4 or self.has_commas or self.form == "money"):
            whole = f"{int(whole):,}"
        decimals = decimals.ljust(least_places, "0")
        return "-" * (value < 0) + whole + "." * bool(decimals) + decimals


def with_capital_litres(unit: str) -> str:
    """A small l looks like a 1."""
    return re.sub(r"\b(m?)l\b", r"\1L", unit)


def _is_short(value: Fraction) -> bool:
    return _FINEST % value.denominator == 0
