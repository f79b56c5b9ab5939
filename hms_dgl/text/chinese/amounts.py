"""The value of a whole Chinese numeral, in characters, digits or both: `三十六`, `1万2000`, `两万五`, `八分之三`."""

import re
from fractions import Fraction

from hms_dgl.text.digits import Amount, read_digits
from hms_dgl.text.lexicon import Lexicon

WORDS = Lexicon("zh")
DIGITS, SCALES = WORDS.values("digit"), WORDS.values("scale")
PLACES = {"十": 10, "百": 100, "千": 1000, "万亿": 10**12} | SCALES
MEASURE = WORDS.expand("(?:(?!@not_measure)@measure)")
MEASURED = re.compile(MEASURE)
NUMERALS = r"\d.点零一二两三四五六七八九十百千万"
STOP = r"(?:[，。．；;？?！!、]|[,.](?!\d)|\Z)"

_HAN_DIGIT = WORDS.expand("@digit(?:点[零一二三四五六七八九]+(?![十刻]))?")
# 千 of 千克 belongs to the unit, but not in 一万五千米.
_PLACE = "(?:[十百](?!分点)|千(?![克米瓦卡])|(?<=[万亿][^万亿])千|[万亿])"
_NEXT_DIGIT = rf"(?:\d+(?:\.\d+)?(?![%/(])|(?!一[共半起样直]|两(?!千|百|万)){_HAN_DIGIT})"
_PLACED = re.compile(rf"(?:{_PLACE}+(?:零?{_NEXT_DIGIT})?){{1,12}}")
_FIRST = re.compile(rf"{_HAN_DIGIT}|(?=十)")
_DENOMINATOR = re.compile("[百千万](?=分之)")


def digit_value(character: str | None) -> int:
    """In the place of tenths, 半 is five."""
    return 5 if character == "半" else DIGITS[character] if character in DIGITS else int(character or 0)


def read_cardinal(text: str, start: int) -> Amount | None:
    if head := read_digits(text, start, MEASURED):
        if head.kind == "fraction" and not text.startswith(tuple(SCALES), head.end):
            return head
    elif first := _FIRST.match(text, start):
        head = Amount(_small(first[0] or "一"), first.end())
    else:
        return None
    if not (places := _PLACED.match(text, head.end)):
        return head
    if places[0] in PLACES:
        return head._replace(value=head.value * PLACES[places[0]], end=places.end(), kind="decimal")
    # 2万一台 may be a price for each, and 1万20 lacks its 零.
    two_ways = re.search(r"[万千]一$", places[0]) and MEASURED.match(text, places.end()) and text[places.end()] != "元"
    doubtful = head.doubtful or bool(two_ways or re.search(r"[万亿]\d\d$", places[0]))
    try:
        return Amount(_large(text[start : places.end()]), places.end(), doubtful=doubtful)
    except (ValueError, LookupError):  # what cn2an makes of 十十 and the like
        return head._replace(end=places.end(), doubtful=True)


def read_amount(text: str, start: int) -> Amount | None:
    """A cardinal, a fraction, a mixed number or a percent."""
    amount = _fraction(text, start)
    if amount and amount.kind == "decimal" and text.startswith("又", amount.end):
        part = _fraction(text, amount.end + 1)
        if part and part.kind == "fraction":
            return part._replace(value=amount.value + part.value)
    return amount


def _fraction(text: str, start: int) -> Amount | None:
    bare = _DENOMINATOR.match(text, start)
    first = Amount(Fraction(PLACES[bare[0]]), bare.end()) if bare else read_cardinal(text, start)
    if not first or not text.startswith("分之", first.end):
        return first
    if bare and text.startswith("分之百", first.end):
        return Amount(100 / first.value, first.end + 3, "percent")
    if not first.value or not (top := read_cardinal(text, first.end + 2)):
        return None
    return Amount(top.value / first.value, top.end, "percent" if bare and bare[0] == "百" else "fraction")


def _small(numeral: str) -> Fraction:
    """A digit, with its decimals."""
    return Fraction("".join(str(DIGITS.get(character, ".")) for character in numeral))


def _large(numeral: str) -> Fraction:
    import cn2an  # late, as it takes a tenth of a second

    decimal = re.fullmatch(r"(.+)[点.]([\d零一二三四五六七八九]+)([百千万亿]*)", numeral)
    whole, decimals, scale = decimal.groups() if decimal else (numeral, "0", "")
    value = Fraction(str(cn2an.cn2an(whole.replace(",", ""), "smart")))
    value += Fraction("0." + "".join(str(DIGITS.get(digit, digit)) for digit in decimals))
    for character in scale:
        value *= PLACES[character]
    return value
