"""What a whole text says about each of its numbers."""

import re
from collections import defaultdict
from functools import cached_property

from hms_dgl.text.chinese.amounts import MEASURE, STOP

_ASKED = re.compile(rf"(?:多少|几) ?(万亿|[万亿]|千(?![克米瓦卡])|)({MEASURE}|钱|字)?")
_SCALED = re.compile(rf"[\d十百千一二两三四五六七八九](万?亿?)({MEASURE})")


class Text:
    def __init__(self, typed: str) -> None:
        self.typed = typed

    @cached_property
    def asked(self) -> tuple[str, str]:
        """The scale and the measure word of the question."""
        asked = _ASKED.findall(self.typed)
        return next((one for one in asked if one[0]), None) or next((one for one in asked if one[1]), ("", ""))

    @cached_property
    def mixes_scales(self) -> bool:
        """Whether it counts one thing both in 万 and in ones, or in 亿."""
        text = self.typed
        if "万" not in text and "亿" not in text:
            return False
        scales = defaultdict(set)
        for scale, measure in _SCALED.findall(text):
            scales[measure].add(scale)
        is_compound = re.search(r"[万亿][\d零二三四五六七八九]", text) and not self.asked[0]
        is_bare = re.search(rf"\d[万亿]{STOP}", text) and re.search(r"\d{4}(?![\d年万亿])", text)
        return bool(is_compound or is_bare) or any(len(found) > 1 for found in scales.values())
