"""Find the labelled lists of a text: the options of multiple choice, or an exercise's numbered parts."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from hms_dgl.text.sheet import NUMBER, Sheet
from hms_dgl.text.traced import Span

_SERIES = [list(letters) for letters in ("ABCDEFGH", "abcdefgh", "FGHJK", "fghjk")]
_SERIES += [["i", "ii", "iii", "iv", "v", "vi"], [str(number) for number in range(1, 41)]]
_SERIES += [[bullet] * 8 for bullet in "○◯☐"]
_LONGEST_OPTION = 60
_ENDS = " \t\r\n.,;、，；。．"
_OPERATION = re.compile(r"[\d)]\s*+[-+*/×÷x−=]|=")
_LAST_OPTION = re.compile(r"\s*+[^\n]*?(?=\n|\.\s+[A-Z]|\s(?:Answer|答案?)\s*:|\Z)")
_NAME = r"[A-Ka-k]|i{2,3}|iv|vi?|\d\d?"
_LABEL = re.compile(
    rf"""
      (?P<ring> [①-⑳⑴-⒇Ⓐ-Ⓚⓐ-ⓚ] ) [.、]?
    | [(\[] \s? (?P<brackets> {_NAME} ) \s? [)\]] (?! \s?[班组号] ) (?: [.、:] (?!\d) )?
    | (?<![A-Za-z]) (?i:part|question|问题) \s? (?P<part> {_NAME} ) \s? [.:)]
    | (?<![A-Za-z(]) (?P<letter> [A-Ka-k]|i{{2,3}}|iv|vi? ) (?: \) | [、:] | \.(?![a-z]\.) )
    | (?<![^\s?:;.]) (?<!\d[.:]) (?: (?=\d\d?\)) | (?<![\w,][ ]) ) (?P<digit> \d\d? ) (?: \) | [.、](?!\d) )
    | (?<!\S) (?P<dashed> [A-K] ) [ ] [-–—] (?= [ ] [$£€¥]? \d )
    | (?<!\S) (?P<bare> [A-K] ) (?= \s++ [-$£€¥\w] )
    | (?<=\n) [^\S\n]*+ (?P<bullet> [○◯☐] ) (?= [ ] [$\w] )
    """,
    re.VERBOSE,
)


class Item(NamedTuple):
    label: str
    start: int  # of the label
    body: int
    end: int


def lists_in(text: str) -> list[list[Item]]:
    """Each run of two or more labels that have one style and count up from the first. The last item takes the rest."""
    runs: list[tuple[str | None, list[str], list[tuple[str, int, int]]]] = []
    for match in _LABEL.finditer(text):
        style, label = match.lastgroup, unicodedata.normalize("NFKC", match[match.lastgroup or 0]).strip("()")
        found = label, match.start(), match.end()
        # A label continues the latest run that expects it, so that "Plan A: ... A. 6 B. 7" starts at the second A.
        for own, series, run in reversed(runs[-20:]):
            if own == style and series[len(run) : len(run) + 1] == [label]:
                run.append(found)
                break
        else:
            runs += [(style, series, [found]) for series in _SERIES if series[0] == label]
    return [
        [Item(*one, end) for one, end in zip(run, [*(start for _, start, _ in run[1:]), len(text)], strict=True)]
        for _, _, run in runs
        if len(run) > 1
    ]


def are_questions(sheet: Sheet, items: list[Item]) -> bool:
    """Numbered parts start sentences, and two at least ask something."""
    before = sheet.text[: items[0].start].rstrip(" ")
    if before[-1:].isalnum() and sheet.text[items[0].start].isalnum() and not sheet.words.lead_in.search(before):
        return False
    return sum(sheet.sets_a_task(item.body, item.end) for item in items) > 1


def complete_the_stem(sheet: Sheet, items: list[Item]) -> bool:
    """As in "Find (a) the area (b) the perimeter", and in a list of bare sums."""
    stem, words = sheet.text[: items[0].start].rstrip(), sheet.words
    bodies = [sheet.text[item.body : item.end].strip(_ENDS) for item in items]
    if words.chooses.search(stem) or not all(0 < len(body) <= _LONGEST_OPTION for body in bodies):
        return False
    if not NUMBER.search(stem) and all(map(_OPERATION.search, bodies)):
        return True
    is_open = bool(words.lead_in.search(stem)) and not words.blank.search(stem)
    return is_open and not items[0].label.isupper() and not all(map(NUMBER.fullmatch, bodies))


def between_options(sheet: Sheet, span: Span, lists: list[list[Item]]) -> Iterator[tuple[Span, dict[str, str]]]:
    """Each stretch that is no list of options, with the options that follow it. Bullets get numbers for labels."""
    start, end = span
    for items in lists:
        if start < items[0].start and items[-1].start < end:
            line = _LAST_OPTION.match(sheet.text, items[-1].body, end)
            own = [*items[:-1], items[-1]._replace(end=line.end() if line else end)]
            if _are_options(sheet, own, start, end):
                options = {
                    item.label if item.label.isalnum() else str(place): sheet.typed[item.body : item.end].strip(_ENDS)
                    for place, item in enumerate(own, 1)
                }
                yield (start, own[0].start), options
                start = own[-1].end
    yield (start, end), {}


def _are_options(sheet: Sheet, items: list[Item], start: int, end: int) -> bool:
    """Options are short and ask nothing. They follow something that asks, or else are numbers that end the text."""
    text, words = sheet.text, sheet.words
    bodies = [text[item.body : item.end].strip(_ENDS) for item in items]
    if not all(0 < len(body) <= _LONGEST_OPTION and "?" not in body for body in bodies):
        return False
    if any(map(words.asks.search, bodies)):
        return False
    stem = text[start : items[0].start]
    if sheet.sets_a_task(start, items[0].start) or words.chooses.search(stem) or words.unfinished.search(stem):
        return True
    is_all = not text[items[-1].end : end].strip(_ENDS)
    return is_all and len(items) > 2 and all(len(NUMBER.findall(body)) == 1 for body in bodies)
