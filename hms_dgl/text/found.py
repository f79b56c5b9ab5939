"""What a language's reader finds in its one pass over a text."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from hms_dgl.text.digits import Amount
from hms_dgl.text.numerals import Kind, write_value


class Clock(NamedTuple):
    minutes: int  # since midnight
    marked: bool  # with a.m., 下午 or the like


class Found(NamedTuple):
    """A whole numeral, or something like one."""

    start: int
    end: int
    words: str | None = None  # what the model reads in its place, if not the same
    doubtful: bool = False
    clock: Clock | None = None


def scan(text: str, starts: re.Pattern[str], read: Callable[[int], Found | None]) -> Iterator[Found]:
    """Read wherever a number may start. No character is read twice, so no numeral is built from another's pieces."""
    done = 0
    while start := starts.search(text, done):
        found = read(start.start())
        done = found.end if found else start.end()
        if found and (found.words is not None or found.doubtful):
            yield found


def in_digits(value: Fraction, kind: Kind = "decimal") -> str:
    """As one word that `reader.py` takes for this value, set apart from its neighbours."""
    written = write_value(value * 100 if kind == "percent" else value)
    if "/" not in written and (kind != "fraction" or value.denominator == 1):
        return f" {written}{'%' * (kind == 'percent')} "
    whole, rest = divmod(abs(value), 1)
    return f" {'-' * (value < 0)}{whole or ''}({rest}) "


def as_percent(start: int, amount: Amount, sign: re.Match[str]) -> Found:
    if amount.value >= 1 and re.fullmatch(r"\d+/\d+", sign.string[start : amount.end]):  # 20/5% divides
        return Found(start, sign.end())
    share = amount.value / (1000 if "‰" in sign[0] else 100)
    return Found(start, sign.end(), in_digits(share, "percent"), amount.doubtful)


def clock_at(hour: int, minutes: int, afternoon: bool | None) -> Clock:
    """`afternoon` is None where the text does not say. The minutes are negative for "ten to five"."""
    if afternoon is None or hour > 12:
        return Clock((hour * 60 + minutes) % 1440 if minutes < 0 else hour * 60 + minutes, hour > 12 or hour == 0)
    return Clock(((hour % 12 + 12 * afternoon) * 60 + minutes) % 1440, True)


def settled(clocks: Sequence[Clock]) -> list[int]:
    """In minutes. An unmarked time is in the afternoon if it would else come an hour or more before the first."""
    times: list[int] = []
    for minutes, marked in clocks:
        if times and not marked and minutes < 720 and minutes <= times[0] - 60:
            minutes += 720
        times.append(1440 if times and not minutes else minutes)  # "until midnight" ends the day
    return times
