"""A spreadsheet's number formats, such as `00000`, `"$"#,##0.00`, `# ?/?` and `dd/mm/yyyy`."""

import calendar
import datetime
import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

_TOKEN = re.compile(r'(?ai)"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|上午/下午|e[-+]|y+|m+|d+|h+|s+|.')
_CLOCK = re.compile(r"(?ai)h+|s+|\[(h+|m+|s+)\]")
_CALENDAR = re.compile(r"(?ai)y+|m+|d+")
_DIGITS = ("0", "#", "?")
_HALVES = {"am/pm": ("AM", "PM"), "上午/下午": ("上午", "下午")}
_DAY_ZERO = datetime.datetime(1899, 12, 30)
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)

_Tokens = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Formatted:
    """A number with its format. A date is a number of days."""

    value: int | float
    code: str

    @property
    def is_moment(self) -> bool:
        """A date, a time or a duration."""
        return _is_moment(_sections(self.code)[0]) and 0 <= self.value < 2_958_465

    def meaning(self) -> str:
        """A percent sign scales the number, unless it is quoted. A date is in ISO's form, unlike any fraction."""
        tokens = _sections(self.code)[0]
        if not self.is_moment:
            return f"{100 * self.value:.12g}%" if "%" in tokens else f"{self.value:.15g}"
        return str(_moment(self.value)).removesuffix(" 00:00:00") if has_date(self.code) else self.shown()

    def shown(self) -> str:
        sections = _sections(self.code)
        if self.is_moment:
            return _show_moment(self.value, sections[0])
        if _is_moment(sections[0]) or re.search(r"\[[<>=]", self.code):  # out of range, or with conditions
            return f"{self.value:.15g}"
        place = 1 if self.value < 0 and len(sections) > 1 else 2 if self.value == 0 and len(sections) > 2 else 0
        return "-" * (self.value < 0 and not place) + _show_number(abs(self.value), sections[place]).strip()


def has_date(code: str) -> bool:
    return any(token.lower().startswith(("y", "d", "mmm")) for token in _sections(code)[0])


@lru_cache(maxsize=256)
def _sections(code: str) -> list[_Tokens]:
    """For positive numbers, negative ones and zero."""
    sections: list[_Tokens] = [()]
    for token in _TOKEN.findall(code[:255]):
        if token == ";":
            sections.append(())
        else:
            sections[-1] += (token,)
    return sections


@lru_cache(maxsize=256)
def _is_moment(tokens: _Tokens) -> bool:
    return any(_CLOCK.fullmatch(token) or _CALENDAR.fullmatch(token) for token in tokens)


def _literal(token: str) -> str:
    if token.startswith("["):  # a currency as in [$€-407], or a colour
        return token[2:-1].partition("-")[0] * token.startswith("[$")
    return {'"': token[1:-1], "\\": token[1:], "_": "", "*": ""}.get(token[0], token)


def _show_number(value: float, tokens: _Tokens) -> str:
    places = [at for at, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return "".join(f"{value:.15g}" if token.lower() in ("general", "@") else _literal(token) for token in tokens)
    start, end = places[0] - (tokens[places[0] - 1 : places[0]] == (".",)), places[-1] + 1
    while end < len(tokens) and (tokens[end] == "," or tokens[end] == "/" or tokens[end].isdecimal()):
        end += 1
    before, picture, after = (
        "".join(map(_literal, part)) for part in (tokens[:start], tokens[start:end], tokens[end:])
    )
    return before + _fill(Decimal(f"{value:.15g}") * 100 ** tokens.count("%"), picture) + after


def _fill(value: Decimal, picture: str) -> str:
    if fraction := re.fullmatch(r"([0#?,]+ +)?[0#?]+/([0#?]+|\d+)", picture):
        whole, rest = divmod(Fraction(value), 1) if fraction[1] else (0, Fraction(value))
        fixed = int(fraction[2]) if fraction[2].isdecimal() else 0
        under = fixed or rest.limit_denominator(10 ** len(fraction[2]) - 1).denominator
        over = round(rest * under)
        return f"{whole or ''} {over}/{under}".strip() if over % under else str(whole + over // under)
    if scientific := re.fullmatch(r"(?ai)[0#]+\.?([0#]*)e[-+][0#]+", picture):
        return f"{float(value):.{len(scientific[1])}E}"
    value /= 1000 ** (len(picture) - len(picture := picture.rstrip(",")))
    left, _, right = picture.partition(".")
    decimals = sum(map(right.count, _DIGITS))
    digits, _, tail = f"{_ROUNDING.quantize(value, Decimal(10) ** -decimals):f}".partition(".")
    digits, tail = digits.lstrip("0").zfill(left.count("0")), tail.rstrip("0").ljust(right.count("0"), "0")
    if "," in left and digits:
        digits = f"{int(digits):,}"
    elif left.strip("0#?,"):  # as in 000-0000
        spare = list(digits)
        filled = [mark if mark not in _DIGITS else spare.pop() if spare else "" for mark in reversed(left)]
        digits = "".join(spare + filled[::-1])
    return digits + f".{tail}" * bool(tail)


def _moment(days: float) -> datetime.datetime:
    return _DAY_ZERO + datetime.timedelta(seconds=round(days * 86_400))


def _show_moment(days: float, tokens: _Tokens) -> str:
    moment, codes = _moment(days), [token.lower() for token in tokens]
    hour = (moment.hour % 12 or 12) if _HALVES.keys() & set(codes) else moment.hour
    fields = [code.strip("[]")[0] for code in codes if _CLOCK.fullmatch(code) or _CALENDAR.fullmatch(code)]
    shown, at = [], 0
    for token, code in zip(tokens, codes, strict=True):
        if not (_CLOCK.fullmatch(code) or _CALENDAR.fullmatch(code)):
            shown.append(_HALVES[code][moment.hour >= 12] if code in _HALVES else _literal(token))
            continue
        field, width = fields[at], len(code.strip("[]"))
        is_minute = field == "m" and (fields[at - 1 : at] == ["h"] or fields[at + 1 : at + 2] == ["s"])
        at += 1
        if code.startswith("["):
            shown.append(f"{round(days * 86_400) // {'h': 3600, 'm': 60, 's': 1}[field]:0{width}}")
        elif field in "md" and width > 2:
            name = calendar.month_name[moment.month] if field == "m" else calendar.day_name[moment.weekday()]
            shown.append(name if width > 3 else name[:3])
        else:
            year, month = moment.year % (100 if width < 3 else 10_000), moment.minute if is_minute else moment.month
            number = {"y": year, "m": month, "d": moment.day, "h": hour, "s": moment.second}[field]
            shown.append(f"{number:0{min(width, 2)}}")
    return "".join(shown)
