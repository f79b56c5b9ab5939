"""Times of day in Chinese: `上午8时30分`, `下午3点半`, `8:30`; but not a duration or a ratio."""

import re

from hms_dgl.text.chinese.amounts import MEASURE, WORDS, read_cardinal
from hms_dgl.text.found import Clock, Found, clock_at

_AFTERNOON, _MIDDAY = WORDS.words("afternoon"), WORDS.words("midday")
_COUNT = r"(?:\d\d?(?![\d.%/])|[一二三四五]?十[一二三四五六七八九]?|零?[一二两三四五六七八九]|零)"
_TIME = re.compile(
    rf"(?P<hour>{_COUNT})(?:[:：](?P<digits>[0-5]\d)(?![\d%]|[:：.]\d)"
    rf"|(?P<mark>[时点])(?:(?P<half>半)|(?P<quarters>[一三13])刻|(?P<sharp>[钟整])"
    rf"|零?(?P<minutes>{_COUNT})(?:(?P<unit>分)(?![钟之米])|(?!{MEASURE}|[共起直])))?)"
)
_HALF = WORDS.pattern(r"(?:@morning|@afternoon|@midday)(?=的?\Z)")
_CUE_BEFORE, _CUE_AFTER = WORDS.pattern(r"(?<![达增加少高])@before_time\Z"), WORDS.pattern("@after_time")
_LASTING, _RATIO = WORDS.pattern(r"@lasting\Z"), WORDS.pattern(r"@ratio|=")
_OF_TIME = re.compile("时间|分钟|小时|几[时点]|多久|出发|开始|结束|[上下]午")


def read_time(text: str, start: int) -> Found | None:
    if not (match := _TIME.match(text, start)) or (start > 1 and re.match(r"\d[:：]", text[start - 2 : start])):
        return None
    hour = _count(match["hour"])
    minutes = 30 if match["half"] else 15 * _count(match["quarters"]) + _count(match["digits"] or match["minutes"])
    before = text[max(0, start - 4) : start]
    half = _HALF.search(before)
    if hour > 24 or minutes > 59 or not (half or _is_time(match, before)):
        return None
    if half and hour == 12 and half[0][-1] != "午" and half[0] in _AFTERNOON:  # 晚上12点
        clock = Clock(minutes, True)
    elif half and (half[0] in _MIDDAY or half[0] == "上午"):
        clock = clock_at(hour, minutes, hour == 12 or (half[0] in _MIDDAY and hour < 10))
    elif half:
        clock = clock_at(hour, minutes, half[0] in _AFTERNOON)
    else:
        clock = clock_at(hour, minutes, None)
    return Found(start, match.end(), " 时刻 ", clock=clock)


def _count(numeral: str | None) -> int:
    amount = read_cardinal((numeral or "").lstrip("零"), 0)
    return int(amount.value) if amount else 0


def _is_time(match: re.Match[str], before: str) -> bool:
    """For one with no 上午 or the like."""
    text = match.string
    is_cued = bool(_CUE_BEFORE.search(before) or _CUE_AFTER.match(text, match.end()))
    if match["digits"]:
        near = (max(0, match.start() - 10), match.end() + 1) if is_cued else (0, len(text))
        is_cued |= match["digits"][0] == "0"
        return (is_cued or bool(_OF_TIME.search(text))) and not _RATIO.search(text, *near)
    if match["mark"] == "点":
        if match["minutes"] and match["minutes"][0] in "一二三四五六七八九" and "十" not in match["minutes"]:
            return False  # 三点五
        if re.match("[零一二三四五六七八九]", text[match.end() :][:1]) and match["hour"] == "零":
            return False
        is_bare = match.end() == match.end("mark")
        return not is_bare or (is_cued and (match["hour"] != "一" or bool(_OF_TIME.search(text))))
    if _LASTING.search(before) or "每时" in text or "/时" in text:
        return False
    return bool(match["unit"] or match["sharp"]) or (is_cued and bool(_OF_TIME.search(text) or text.count("时") > 1))
