"""English numbers written in words."""

import re

from text_to_num import Token, find_numbers


class _Word(Token):  # type: ignore[misc]
    def __init__(self, word: str) -> None:
        self._word = word.lower()

    def text(self) -> str:
        # text2num takes a lone "o" for zero, as in a telephone number.
        return "_" if self._word == "o" else self._word


def find_number_words(words: list[str]) -> list[tuple[int, int, str]]:
    """The start, the end and the digits of each cardinal, such as `twenty - four` or `one hundred and five`."""
    found = find_numbers([_Word(word) for word in words], "en", threshold=0)
    return [
        (number.start, number.end, number.text)
        for number in found
        if re.fullmatch(r"\d+(\.\d+)?", number.text)  # not 3rd
    ]
