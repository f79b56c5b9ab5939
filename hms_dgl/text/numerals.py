"""Numbers written in digits, as both texts and equations have them."""

import re
from fractions import Fraction
from typing import Literal

Kind = Literal["integer", "decimal", "percent", "fraction"]

MAX_DIGITS = 100

DECIMAL = r"(?:\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|\.\d+)"
# Math23K writes 1 5/6 as 1(5/6) in its texts and equations, and as 1((5)/(6)) in its answers.
BRACKETED_FRACTION = r"\d*\((?:\d+/\d+|\(\d+\)/\(\d+\))\)"


def read_numeral(text: str) -> tuple[Fraction, Kind]:
    """The exact value and the kind of `-3`, `1,250.5`, `40%`, `3/4`, `1 1/2` or `1(5/6)`.

    Raises ValueError for a zero denominator, and for more digits than any problem has.
    """
    if len(text) > MAX_DIGITS:
        raise ValueError(f"a number of more than {MAX_DIGITS} digits is too large")
    if text.isdecimal():
        return Fraction(int(text)), "integer"
    sign = -1 if text[0] in "-−" else 1
    if "/" in text:
        *whole, numerator, denominator = map(int, re.findall(r"\d+", text))
        if denominator == 0:
            raise ValueError(f"division by zero in {text}")
        return sign * (sum(whole) + Fraction(numerator, denominator)), "fraction"
    value = sign * Fraction(re.sub(r"[^\d.]", "", text))
    if text[-1] in "%％":
        return value / 100, "percent"
    return value, "integer" if value.denominator == 1 else "decimal"


def decimal_places(value: Fraction) -> int | None:
    """How many decimals the value has, or None if they never end."""
    rest, places = value.denominator, 0
    for prime in (2, 5):
        count = 0
        while rest % prime == 0:
            rest, count = rest // prime, count + 1
        places = max(places, count)
    return places if rest == 1 else None


def write_value(value: Fraction) -> str:
    """Write a value exactly: as a decimal if it has a short one, else as `a/b`."""
    places = decimal_places(value)
    if not places or places > 20:
        return str(value)
    digits = str(abs(value) * 10**places).rjust(places + 1, "0")
    return f"{'-' if value < 0 else ''}{digits[:-places]}.{digits[-places:]}"
