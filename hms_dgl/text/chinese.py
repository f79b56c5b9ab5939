"""Rewrite typed Chinese as Math23K writes it: simplified, with each quantity in digits and nothing else."""

import re
from fractions import Fraction
from functools import cache

import cn2an
import opencc
import rjieba

from hms_dgl.text.numerals import read_numeral, write_value
from hms_dgl.text.traced import Traced, rules

_HAN = "[\u4e00-\u9fff]"
_DIGIT = "[一二两三四五六七八九]"
# 千 of 千克 belongs to the unit. A last 万 is left for `_scaled`, since it may too.
_PLACE = "(?:[十百](?!分之|分点)|千(?![克米瓦卡])|[万亿](?=零|[一二两三四五六七八九]千))"
_NUMERAL = (
    rf"(?:(?:{_DIGIT}|十|零(?=点))(?:{_PLACE}|(?<=[十百千万亿零])(?:{_DIGIT}(?!半)|零))*"
    rf"(?:点[零一二三四五六七八九]+(?![十刻]))?)"
)
_NUMBER = rf"(?:\d+(?:\.\d+)?|{_NUMERAL})"
_MEASURE = (
    "(?:小时|分钟|公[里斤顷]|[千厘分毫][米克升]|[平立]方|星期|周(?!岁)|[万亿]|年(?!级)|角(?![形板尺])|分(?![之队店厂校])"
    "|[个人天倍吨页本棵只名台箱套张克辆袋件次段筐岁支盒条块根朵行瓶位层升秒排枝份包道盆节双把圈册枚户颗粒组篇杯题幅"
    "盏批亩顶片株桶束间副斤场筒匹捆座元米碗盘堆串箩篮封艘架])"
)
_INSIDE = r"\d.点零一二三四五六七八九十百千万"  # no numeral starts after one of these
_DISCOUNT = rf"(?<![{_INSIDE}])[一二三四五六七八九1-9][.点]?[一二三四五六七八九1-9]?折(?![叠纸成合了])"
_STOPS = "，。．；,.;"
_COUNTED = "棵根层楼盆盏页"  # positions in a row of these are counted with, so 第5层 is a quantity
_UNITS = {"km": "千米", "m": "米", "dm": "分米", "cm": "厘米", "mm": "毫米", "kg": "千克", "g": "克", "mg": "毫克"}
_UNITS |= {"t": "吨", "l": "升", "ml": "毫升", "h": "小时", "min": "分钟", "s": "秒"}
_MARKS = {",": "，", ".": "．", "。": "．", ";": "；", "?": "？", "!": "！", ":": "："}


def _value(number: str) -> Fraction:
    if number[0].isdigit():
        return read_numeral(number)[0]
    whole, _, decimals = number.partition("点")
    digits = "".join(str("零一二三四五六七八九".index(digit)) for digit in decimals)
    try:
        return Fraction(f"{int(cn2an.cn2an(whole, 'smart'))}.{digits or 0}")
    except KeyError as error:  # what cn2an makes of some malformed numerals
        raise ValueError(f"{number} is not a number") from error


def _digits(match: re.Match[str]) -> str:
    try:
        return write_value(_value(match[0]))
    except ValueError:  # such as 十十
        return match[0]


def _fraction(match: re.Match[str]) -> str:
    whole, denominator, numerator = match.groups()
    if denominator == "百":
        return f"{numerator}%"
    return f"{whole or ''}({numerator}/{ {'千': 1000, '万': 10000}.get(denominator, denominator) })"


def _tenths(match: re.Match[str]) -> str:
    """八折, 八五折, 8.5折 and 85折; 三成 and 三成五."""
    digits = [str(_value(digit)) for digit in match[0] if digit not in ".点折成"]
    return f"{''.join(digits):0<2}%"


def _scaled(match: re.Match[str]) -> str:
    """万 stays a unit, as in 万元, unless the question counts in ones."""
    if not match[3] and (
        re.search(f"[少几] ?{match[2]}", match.string) or not re.search(f"(?:多少|几){_MEASURE}", match.string)
    ):
        return match[0]
    scale = 10**4 if match[2] == "万" else 10**8
    return write_value((_value(match[1]) + Fraction(int(match[3] or 0), 10)) * scale)


def _label(match: re.Match[str]) -> str:
    return str(cn2an.an2cn(match[0].strip("()")))


def _unit(match: re.Match[str]) -> str:
    return {"2": "平方", "3": "立方", "": ""}[match[2]] + _UNITS[match[1].lower()]


_LAYOUT = rules(
    (r"(?<=[，。．；？！,.;?!：:、])\n", ""),
    (r"\n", "，"),
    (r"(?<=[^ -~]) | (?=[^ -~])", ""),
    (r"\(\(\(\)\)/\(\(\)\)\)|\(\)/\(\)", "几分之几"),
    (r"(?:\( *\)|_{2,}|\[ *\])(%?)", lambda match: "百分之几" if match[1] else "多少"),
    (rf"(?i)(?:(?<=[\d)少几/])|(?<=\d ))({'|'.join(_UNITS)})([23]?)(?![a-z\d])", _unit),
    (r"¥(\d+(?:\.\d+)?)元?", r"\1元"),
    ("〇", "零"),
)
_SHARES = rules(
    # Math23K never says 打八折, but 按原价的80%出售.
    (rf"(?:打|按(?:[原标定]价的?)?)(?={_DISCOUNT})", ""),
    (rf"(?={_DISCOUNT})", "按原价的"),
    (rf"({_DISCOUNT})(?:出售|销售|优惠|促销|卖出)?", r"\1出售"),
    (rf"{_DISCOUNT}|(?<![{_INSIDE}分第]){_DIGIT}成(?:{_DIGIT}(?!{_MEASURE}))?(?![绩本员品])", _tenths),
    (rf"{_NUMERAL}(?=又{_NUMBER}分之|又[\d(]|分之[^几多])|(?<=分之){_NUMERAL}", _digits),
    (r"(?:(\d+)又)?(\d+|[百千万])分之(\d+(?:\.\d+)?)", _fraction),
    (r"(\d+)又\(?(\d+/\d+)\)?", r"\1(\2)"),
    (r"(?<![另这])一半", "(1/2)"),
)
_COUNTS = rules(
    (rf"(?<=第)(?!一){_NUMERAL}(?=[{_COUNTED}])", _digits),
    (
        rf"(?<![{_INSIDE}第])(?={_DIGIT}{_PLACE}|十{_DIGIT}|.点[零一二三四五六七八九])(?>{_NUMERAL})(?![级月日届]|年级)",
        _digits,
    ),
    # A numeral of one character counts only before a measure word, and 一 and 两 are often mere articles.
    (rf"(?<![{_INSIDE}第期周初高])(?:二(?![人组])|[三四五六七八九十])(?={_MEASURE})", _digits),
    (rf"(?<![{_INSIDE}第这那前后每乙丙B慢小邻的])两(?={_MEASURE})(?!人|位数)", "2"),
    (rf"(?<=[了掉走剩多少出来去])一(?={_MEASURE}(?:[{_STOPS}]|$|半))|(?<!第)一(?=[万亿]{_MEASURE}|个半)", "1"),
    (rf"(?<=[有是加减乘以于剩])[二三四五六七八九十](?=[{_STOPS}加减乘除等的]|$)|\A{_DIGIT}(?=[加减乘除])", _digits),
    (r"(\d+)个半", r"\1.5"),
    (r"(\d+)(小时|年|天|斤|米)半", r"\1.5\2"),
    (r"半(?=个?小时)", "0.5"),
    (r"(\d+(?:\.\d+)?)([万亿])(?:(\d)千)?", _scaled),
    (r"(\d+)元(\d)角(?:(\d)分)?", r"\1.\2\3元"),
)
# Ordinals and the names of classes and months go the other way, out of digits.
_LABELS = rules(
    (rf"(?<=[^排数是]第)\d{{1,3}}(?![\d.{_COUNTED}，,．。])|(?<=\A第)\d{{1,3}}(?![\d.{_COUNTED}])", _label),
    (r"(?<![\d.])\d(?=年级|\(\d\)班)|\(\d\d?\)(?=班)|(?<=[初高])\d(?=班)|(?<=星期)\d|(?<![\d.])\d\d?(?=月份)", _label),
)
_PUNCTUATION = rules((r"(?<!\d)[,.]|[,.](?!\d)|[。;?!:]", lambda match: _MARKS[match[0]]))
_SPACES_AS_COMMAS = rules((rf"(?<={_HAN}) (?={_HAN})", "，"))


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


def rewrite(traced: Traced) -> Traced:
    traced = _in_simplified_characters(traced)
    pieces = re.split(rf"(?<={_HAN}) (?={_HAN})", traced.text)
    # Spaces between whole phrases stand for commas. Those between words come from a segmenter.
    if len(traced.text) > 5 * len(pieces) and not re.search(r"[，。．；]|[,.;](?!\d)", traced.text[:-1]):
        traced = traced.rewritten(_SPACES_AS_COMMAS)
    return traced.rewritten(_LAYOUT + _SHARES + _COUNTS + _LABELS + _PUNCTUATION)


def _in_simplified_characters(traced: Traced) -> Traced:
    simplified: str = _simplifier().convert(traced.text)
    return Traced(simplified, traced.origins) if len(simplified) == len(traced.text) else traced


def segment(run: str) -> list[str]:
    """By the dictionary alone. Guessing at new words would glue common ones into rare ones."""
    words: list[str] = rjieba.cut(run, False)
    return words
