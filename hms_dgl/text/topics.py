"""Does a problem name an operation that + - * / ^ cannot write? The models would guess at it, and with confidence."""

import re

from hms_dgl.text.typed import Reading

# Words with an everyday sense too, such as log, tan, 积分 and 对数, count only in their mathematical company.
_ENGLISH = (
    r"(?:square|cube) roots?|sqrt|logarithms?|(?:log|ln|sin|cos|tan)(?= ?(?:\(|[\d.]++(?! ?[a-z])|x\b|base\b))"
    r"|sine|cosine|tangent of|integral of|derivative|factorial|determinant|absolute value|median|standard deviation"
    r"|(?:greatest|highest|least|lowest) common (?:factor|divisor|multiple|denominator)|gcd|lcm|divisors"
    r"|prime (?:numbers?|factors?)"
    r"|remainder (?:when|of \d+ (?:divided|/))|permutations|combinations|how many (?:different )?ways"
)
_CHINESE = (
    "[平立]方根|根号|定积分|导数|的对数|[正余][弦切]|阶乘|行列式|绝对值|中位数|众数|标准差|(?<![平立地对双])方差"
    "|公[因约倍]数|质因数|(?:多少|几)个(?:质数|素数|合数|因数|约数)|余数是(?:多少|几)"
)
_BEYOND = re.compile(rf"\b(?:{_ENGLISH})\b|{_CHINESE}|[√∫]", re.IGNORECASE)


def beyond_arithmetic(reading: Reading) -> str:
    """The first such term, or nothing."""
    found = _BEYOND.search(reading.tidy_text)
    return found[0] if found else ""
