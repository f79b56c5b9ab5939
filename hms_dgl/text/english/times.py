"""Times of day in English: `9:30 a.m.`, `14:05`, `half past two`, `noon`. The text is in lower case."""

import re

from hms_dgl.text.english.amounts import MEASURES, WORDS, ends_phrase, next_word, read_cardinal
from hms_dgl.text.found import Clock, Found, clock_at

_NAMED, _CUES, _AFTERNOON = WORDS.values("named_time"), WORDS.words("before_time"), WORDS.words("afternoon")
_COUNT = r"(?:\d\d?|@cardinal(?:[ -]@cardinal)?)"
_TIME = WORDS.pattern(
    rf"(?:(?P<offset>half|(?:a )?quarter|{_COUNT})(?P<unit> minutes?)?[ -](?P<side>past|after|to|till|before)[ -])?"
    r"(?:(?:12(?::00)? |twelve )?(?P<named>@named_time)\b"
    r"|(?P<hour>\d\d?|@cardinal\b)(?:(?P<mark>[:.])(?P<digits>[0-5]\d)| (?P<words>@cardinal(?:[ -]@cardinal)?)\b)?"
    r"(?![.,:/]?\d)(?P<oclock> ?o' ?clock| oclock)?(?: ?(?P<half>@morning|@afternoon)(?![a-z]))?)"
)
_RANGE = re.compile(r" ?(?:-|to|until|till|and) ?")
_RATIO = WORDS.pattern(r"\b@ratio\b")


def read_time(text: str, start: int, before: str, typed: str) -> Found | None:
    """`before` is the word before, and `typed` the text with its capitals."""
    match = _TIME.match(text, start)
    if not match or text[start - 1 : start] == ":":
        return None
    if match.lastgroup == "hour" and not match["offset"] and not _RANGE.match(text, match.end()):
        return None
    offset = _offset(match, before) if match["offset"] else 0
    if offset is None:  # as in "from 9 to 11 a.m."
        match, offset = _TIME.match(text, start, match.end("offset")), 0
    if not match or not (clock := _clock(match, before, offset)):
        return None
    end = match.end()
    # The last stop of "p.m." may also end the sentence.
    if text[end - 1] == "." and re.match(r"\s+(?:[A-Z](?![a-z]+day)|\Z)|\Z", typed[end : end + 12]):
        end -= 1
    is_bare = match["mark"] == ":" and not (match["half"] or match["oclock"] or before in _CUES or clock.marked)
    doubtful = is_bare and (before in ("in", "for", "took") or not re.search(r"time|hour|minute|long", text))
    return Found(start, end, " noon ", doubtful, clock)


def _count(words: str) -> int:
    amount = read_cardinal(words, 0)
    return int(amount.value) if amount and amount.end == len(words) else 99


def _offset(match: re.Match[str], before: str) -> int | None:
    """The minutes of "ten past" or "quarter to", if that is what it is."""
    offset, side = match["offset"].removeprefix("a "), match["side"]
    minutes = {"half": 30, "quarter": 15}.get(offset) or _count(offset)
    if not (match["half"] or match["oclock"] or ends_phrase(next_word(match.string, match.end())) or side == "past"):
        return None
    if side in ("after", "before") and match["unit"]:  # a sum to be done
        return None
    is_plain = side == "past" or offset == "quarter" or match["unit"] or (minutes % 5 == 0 and _is_cued(match, before))
    if not is_plain or minutes >= 60 or match["digits"]:
        return None
    return minutes if side in ("past", "after") else -minutes


def _is_cued(match: re.Match[str], before: str) -> bool:
    """In "from five to six pm" there are two times."""
    return before == "at" or (
        before in ("is", "was") and bool(match["half"] or match["oclock"] or "time" in match.string)
    )


def _clock(match: re.Match[str], before: str, offset: int) -> Clock | None:
    if match["named"]:
        return Clock((_NAMED[match["named"]] * 60 + offset) % 1440, True)
    text, half = match.string, match["half"]
    hour, minutes = _count(match["hour"]), int(match["digits"] or 0) or _count(match["words"] or "0")
    if hour > 24 or minutes > 59 or before == "$":
        return None
    is_clear = match["mark"] == ":" or match["oclock"] or offset or before in ("at", "until", "till")
    if half and len(half) > 4 and not is_clear:  # "she sold 5 in the morning"
        return None
    if half or match["oclock"] or offset:
        return clock_at(hour, minutes + offset, half.replace(" ", "_") in _AFTERNOON if half else None)
    link = _RANGE.match(text, match.end())
    until = link and _TIME.match(text, link.end())
    is_range = link and (link[0] != " and " or before == "between" or match["digits"])
    if is_range and until and until["half"] and len(until["half"]) < 5 and not until["offset"] and hour <= 12:
        return clock_at(hour, minutes, until["half"] in _AFTERNOON and hour % 12 <= _count(until["hour"]) % 12)
    if match["mark"] != ":" or next_word(text, match.end()) in MEASURES - {"h", "hrs", "hours"} or _RATIO.search(text):
        return None
    return clock_at(hour, minutes, False if match["hour"].startswith("0") else None)
