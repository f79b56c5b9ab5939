"""Tidy typed Chinese before its numbers are read, into the way Math23K writes it."""

import re
from collections.abc import Callable
from functools import cache

from hms_dgl.text.chinese.amounts import WORDS
from hms_dgl.text.chinese.idioms import DISCOUNT, has_discount
from hms_dgl.text.traced import Traced, rules

_HAN = "[\u4e00-\u9fff]"
_UNITS, _FORMAL = WORDS.spellings("unit"), str.maketrans(WORDS.spellings("formal"))


def _unit(match: re.Match[str]) -> str:
    return {"2": "平方", "3": "立方", "": ""}[match[2]] + _UNITS[match[1].lower()]


_LAYOUT = rules(
    (r"(?<=[，。．；？！,.;?!：:、])\n", ""),
    (r"\n", "，"),
    (r" (?:(?<=[^ -~] )|(?=[^ -~]))", ""),
    (r"\(\(\(\)\)/\(\(\)\)\)|\(\)/\(\)", "几分之几"),
    (r"(?:\( *\)|__+|\[ *\])(%?)", lambda match: "百分之几" if match[1] else "多少"),
    (WORDS.expand(r"(?i)(?=[a-z])(?:(?<=[\d)少几/])|(?<=\d ))(@unit)([23]?)(?![a-z\d])"), _unit),
    (r"¥(\d+(?:\.\d+)?)元?", r"\1元"),
    ("〇", "零"),
    (
        WORDS.expand(
            r"(?:@formal(?:@formal|[零万亿])+|(?<![队大内着])[壹贰叁肆伍陆柒捌玖](?=[元圆角分])|[廿卅]|(?<!收)拾(?=[元圆]))圆?"
        ),
        lambda match: match[0].translate(_FORMAL).replace("圆", "元"),
    ),
)
# Math23K never says 打八折, but 按原价的80%出售.
_DISCOUNTS = rules(
    (rf"(?:打了?|按(?:[原标定]价的?)?)(?={DISCOUNT}|对折|半价)", ""),
    (rf"(?={DISCOUNT})", "按原价的"),
    (rf"({DISCOUNT})(?:出售|销售|优惠|促销|卖出)?", r"\1出售"),
)
_SPACES_AS_COMMAS = rules((rf"(?<={_HAN}) (?={_HAN})", "，"))


def laid_out(traced: Traced) -> Traced:
    traced = _in_simplified_characters(traced)
    # Spaces between whole phrases stand for commas. Those between words come from a segmenter.
    is_unpunctuated = " " in traced.text and not re.search(r"[，。．；]|[,.;](?!\d)", traced.text[:-1])
    if is_unpunctuated and len(traced.text) > 5 * len(re.split(rf"(?<={_HAN}) (?={_HAN})", traced.text)):
        traced = traced.rewritten(_SPACES_AS_COMMAS)
    traced = traced.rewritten(_LAYOUT)
    return traced.rewritten(_DISCOUNTS) if has_discount(traced.text) else traced


@cache
def _simplifier() -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC("t2s").convert
    return convert


def _in_simplified_characters(traced: Traced) -> Traced:
    text = traced.text
    # GB 2312 has the simplified characters, and only these few of the traditional ones.
    if text.encode("gb2312", "replace").count(b"?") == text.count("?") and not re.search("[後於乾麽夥徵]", text):
        return traced
    simplified = _simplifier()(text)
    return Traced(simplified, traced.origins) if len(simplified) == len(text) else traced
