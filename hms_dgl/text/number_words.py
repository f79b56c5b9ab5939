"""English numbers written in words, through the one call that text2num 2 and 3 share: Intel Macs have only 2."""

import re
from functools import lru_cache

from text_to_num import text2num

_ORDINAL = re.compile(r"(first|second|third|fifth|eighth|ninth|twelfth)|(\w+)ieth|(\w+)th")
_IRREGULAR = {"first": "one", "second": "two", "third": "three", "fifth": "five", "eighth": "eight", "ninth": "nine"}
_IRREGULAR |= {"twelfth": "twelve"}


def find_number_words(words: list[str]) -> list[tuple[int, int, str]]:
    """The start, the end and the digits of each cardinal, such as `twenty - four` or `one hundred and five`."""
    words, found, end = [word.lower() for word in words], [], 0
    for start, word in enumerate(words):
        if start >= end and _value(word) is not None:
            end, digits = _number_at(words, start)
            found += [(start, end, digits)] * bool(digits)
    return found


def _number_at(words: list[str], start: int) -> tuple[int, str]:
    """Its end and its digits, of which an ordinal such as `twenty first` has none."""
    said, end, decimals, after_point = words[start], start + 1, "", False
    for place in range(end, len(words)):
        word = words[place]
        if word == "-" or (word == "and" and not after_point):
            continue
        if after_point:
            if (digit := _value(word)) is None or digit > 9:
                break
            decimals += str(digit)
        elif word == "point":
            after_point = True
            continue
        elif _value(word) is not None and _value(f"{said} {word}") is not None:
            said += f" {word}"
        elif (cardinal := _cardinal_of(word)) and _value(f"{said} {cardinal}") is not None:
            return place + 1, ""
        else:
            break
        end = place + 1
    return end, f"{_value(said)}.{decimals}".rstrip(".")


def _cardinal_of(ordinal: str) -> str:
    match = _ORDINAL.fullmatch(ordinal)
    return (_IRREGULAR[match[1]] if match[1] else match[3] or f"{match[2]}y") if match else ""


@lru_cache(maxsize=2**15)
def _value(words: str) -> int | None:
    if words == "o" or not words[:1].isalpha():  # text2num takes a lone "o" for zero, as in a telephone number
        return None
    try:
        return int(text2num(words, "en"))
    except ValueError:
        return None
