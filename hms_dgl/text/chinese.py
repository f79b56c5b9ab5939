"""Read typed Chinese in one pass, into the way Math23K writes it: simplified, with quantities alone in digits."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, cached_property

import rjieba

from hms_dgl.text.chinese_amounts import DIGITS, MEASURE, PLACES, WORDS, read_amount
from hms_dgl.text.chinese_times import read_time
from hms_dgl.text.digits import Amount, is_plain
from hms_dgl.text.found import Found, in_digits, scan
from hms_dgl.text.traced import Traced, rules

MARKS = {",": "，", ".": "．", "。": "．", ";": "；", "?": "？", "!": "！", ":": "："}

_HAN = "[\u4e00-\u9fff]"
_DIGIT = "[一二三四五六七八九1-9]"
_NUMERALS = r"\d.点零一二两三四五六七八九十百千万"
_STOP = r"(?:[，。．；;？?！!、]|[,.](?!\d)|\Z)"
_UNITS, _IDIOMS, _WITH_MEASURE = WORDS.spellings("unit"), WORDS.spellings("idiom"), WORDS.values("with_measure")
_FORMAL = str.maketrans(WORDS.spellings("formal"))
_CHANGES, _HAVING, _POINTING = WORDS.words("change"), WORDS.words("having"), WORDS.words("pointing")
_WEAK_MEASURES = WORDS.words("weak_measure")

_START = WORDS.pattern(
    r"@name|@idiom|@sign|\d+|\((?=\d+[/)])|@digit|[十半翻俩仨]|[百千万](?=分之)|[几数上](?=[十百千万])"
)
_MEASURE = re.compile(MEASURE)
_NAME, _BEFORE_NAME = WORDS.pattern("@name"), WORDS.pattern(rf"(?<![{_NUMERALS}每])@before_name\Z|[高大](?=\Z)")
_AFTER_NAME = WORDS.pattern(r"@after_name|[、,，至到和~-]?[一二三四五六七八九]|\(\d+\)|\d+班|[)”\"]")
_IDIOM = WORDS.pattern(r"@idiom(?:出售|销售|优惠)?|翻了?([一两二三四1-4])[番倍]")
_PRICE, _SIGN = WORDS.pattern("@price"), WORDS.pattern("@sign")
_DISCOUNT = rf"(?<![{_NUMERALS}])({_DIGIT})[.点]?({_DIGIT})?折(?![叠纸成合了])"
_TENTHS = re.compile(
    rf"{_DISCOUNT}|(?<![分第])([两一二三四五六七八九1-9])成(半|{_DIGIT}(?![\d.%]|{MEASURE}|共))?(?![绩本员品人年为正反比])"
)
_VAGUE = re.compile(
    rf"[几数上][十百千万](?![克米瓦]|分之)|(?:两三|三[四五]|四五|五六|六七|七八|八九|一两)(?=[十百千万]|{MEASURE})(?!年|组)"
)
_ABOUT = re.compile(rf"(?:几|[多余来](?!少))(?={MEASURE}|[万亿])")
_LABEL = WORDS.pattern(
    r"(?:(?<=[^排数是]第)|(?<=\A第))\d{1,3}(?![\d.，,．。]|@row)|\d(?=年级|\(\d\)班)|\(\d\d?\)(?=班)|(?<=[初高级])\d(?=班)"
    r"|(?<=星期)\d(?!\d)|\d\d?(?=月份)|(?<=双)1[12](?!\d)|\d{1,3}(?=号[楼线车仓池箱桌选运])"
)
_YEAR = re.compile("[一二][零一二三四五六七八九]{3}(?=年)")
_LOOSE_ENDING = re.compile(rf"{MEASURE}(?<![第月行排号年])[1-9一二三四五六七八九]{_STOP}")
_COMPOUND = WORDS.pattern(r"@larger_unit零?[\d二两三四五六七八九十百]+@smaller_unit(?![钱之])")
# Most numbers are digits before a measure word that nothing is added to, and need no more thought.
_ORDINARY = re.compile(rf"(?<!第)(?<!星期)\d+(?:\.\d\d?)?(?={MEASURE}(?![{_NUMERALS}半之]))")
_ROW = WORDS.pattern("@row")
_HALF_MORE = WORDS.pattern(r"(?:个|(@halved))半(?![径圆价])")
_SMALL = r"([\d零一二两三四五六七八九])"
_CHANGE_OF_MONEY = re.compile(
    rf"[元块]零?(?:{_SMALL}[角毛](?![形板尺巾线])(?:{_SMALL}(?:分|(?={_STOP})))?|{_SMALL}分(?!钟))钱?"
)
_LAST_DIGITS = re.compile(
    rf"([元块米毛角])(\d\d?|零?[一二三四五六七八九]{{1,2}}?)(?=(?P<clear>{_STOP}|钱|[一每]{MEASURE}|[的高长买])|(?![{_NUMERALS}%/(:：共]|{MEASURE}|[a-z*+=半起角]))"
)
_DOZEN = WORDS.pattern("打(?!@after_verb_da|[一二三四五六七八九\\d对])")
_ASKED = re.compile(rf"(?:多少|几) ?([万亿]|千(?![克米瓦卡])|)({MEASURE}|钱|字)?")
_SCALED = re.compile(rf"[\d十百千一二两三四五六七八九]([万亿]?)({MEASURE})")
_PERCENT = re.compile(r" ?(?:%|(‰))")
_COMMA_IN_NUMBER = re.compile(rf"(?<!\d[，、])\d{{1,3}}，\d{{3}}{MEASURE}{_STOP}")
_COUNTS_ALONE = re.compile(rf"{_STOP}|[加减乘除等的比和与]")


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
    (rf"(?:打|按(?:[原标定]价的?)?)(?={_DISCOUNT}|对折|半价)", ""),
    (rf"(?={_DISCOUNT})", "按原价的"),
    (rf"({_DISCOUNT})(?:出售|销售|优惠|促销|卖出)?", r"\1出售"),
)
_SPACES_AS_COMMAS = rules((rf"(?<={_HAN}) (?={_HAN})", "，"))


def laid_out(traced: Traced) -> Traced:
    traced = _in_simplified_characters(traced)
    # Spaces between whole phrases stand for commas. Those between words come from a segmenter.
    is_unpunctuated = " " in traced.text and not re.search(r"[，。．；]|[,.;](?!\d)", traced.text[:-1])
    if is_unpunctuated and len(traced.text) > 5 * len(re.split(rf"(?<={_HAN}) (?={_HAN})", traced.text)):
        traced = traced.rewritten(_SPACES_AS_COMMAS)
    traced = traced.rewritten(_LAYOUT)
    return traced.rewritten(_DISCOUNTS) if _has_discount(traced.text) else traced


def find_numbers(text: str) -> Iterator[Found]:
    return scan(text, _START, _Reader(text).read)


def segment(run: str) -> list[str]:
    """By the dictionary alone. Guessing at new words would glue common ones into rare ones."""
    words: list[str] = rjieba.cut(run, False)
    return words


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


def _has_discount(text: str) -> bool:
    """A rope or a sheet of paper is folded with the same word."""
    return "半价" in text or ("折" in text and (bool(_PRICE.search(text)) or not re.search("[绳纸线丝带]", text)))


def _in_characters(number: int) -> str:
    if number < 10:
        return "零一二三四五六七八九"[number]
    import cn2an

    return str(cn2an.an2cn(number))


def _digit(character: str | None) -> int:
    return 5 if character == "半" else DIGITS[character] if character in DIGITS else int(character or 0)


def _is_ending(last: re.Match[str]) -> bool:
    """The 5 of 3块5 is one. That of 96米2 is a lost superscript."""
    if last[0] in ("米2", "米3") and re.search("[面体容]积|[平立]方", last.string):
        return False
    return last["clear"] is not None or last[2][0] != "一"


class _Reader:
    def __init__(self, text: str) -> None:
        self.text = text

    def read(self, start: int) -> Found | None:
        text = self.text
        if (plain := _ORDINARY.match(text, start)) and not self._mixes_scales:
            return Found(start, plain.end())
        if label := _LABEL.match(text, start):  # these go the other way, out of digits
            return Found(start, label.end(), _in_characters(int(label[0].strip("()"))))
        if not text[start].isdigit() and (found := self._word(start)):
            return found
        if tenths := _TENTHS.match(text, start):
            if tenths[1] and not _has_discount(text):
                return Found(start, start + 1, f" {_digit(tenths[1])} ") if not tenths[2] else None
            share = 10 * _digit(tenths[1] or tenths[3]) + _digit(tenths[2] or tenths[4])
            return Found(start, tenths.end(), f" {share}% ")
        if time := read_time(text, start):
            return time
        sign = _SIGN.match(text, start)
        try:
            amount = read_amount(text, sign.end() if sign else start)
        except ValueError:
            if text[start].isdigit() or text[start] == "(":
                raise
            return Found(start, start + 2, doubtful=True)
        if not amount:
            return None
        if sign:
            is_loss = sign[0] == "负" and "胜" in text
            return None if is_loss else self._completed(start, amount._replace(value=-amount.value))
        if text[start].isdigit() or text[start] == "(":
            return self._in_digits(start, amount)
        return self._in_characters(start, amount)

    def _word(self, start: int) -> Found | None:
        """A name with a numeral in it, or a word that holds a number."""
        text, before = self.text, self.text[start - 1 : start]
        if name := _NAME.match(text, start):
            is_measure = name[0][0] == "张" and before and re.match(f"[{_NUMERALS}每这]", before)
            return Found(start, start + 1 if is_measure else name.end())
        if idiom := _IDIOM.match(text, start):
            if idiom[1]:
                return Found(
                    start,
                    idiom.end(),
                    f"是原来的 {2 ** _digit(idiom[1])} 倍",
                    idiom[0][-1] == "倍" and _digit(idiom[1]) > 1,
                )
            is_folding = idiom[0] == "对折" and not (_has_discount(text) and _PRICE.search(text))
            return Found(start, idiom.end(), None if is_folding else _IDIOMS[idiom[0][:2]])
        if vague := _VAGUE.match(text, start):
            return Found(
                start, vague.end(), doubtful=vague[0][0] not in "数上" and not text.startswith(("几万", "几千"), start)
            )
        if text[start] in _WITH_MEASURE:
            counts = not before or before not in "们他她它我你咱哥姐弟妹子女爷娘妻友"
            measure = "" if _MEASURE.match(text, start + 1) else "个"
            return Found(start, start + 1, f" {_WITH_MEASURE[text[start]]} {measure}" if counts else None)
        if text.startswith("一半", start) and not text.startswith("径", start + 2):
            return Found(start, start + 2, None if before and before in "另这" else " (1/2) ")
        if year := _YEAR.match(text, start):
            return Found(start, year.end(), f" {''.join(str(DIGITS[digit]) for digit in year[0])} ")
        if text[start] == "半":
            if _DOZEN.match(text, start + 1):
                return self._completed(start, Amount(Fraction(1, 2), start + 1))
            if text.startswith(("小时", "个小时"), start + 1):
                return Found(start, start + 1, " 0.5 ")
            if (
                _MEASURE.match(text, start + 1)
                and before not in ("上", "下", "前", "后")
                and text[start + 1] not in "年夜周场"
            ):
                return Found(start, start + 1, " 0.5 ", before == "大")
            return Found(
                start, start + 1, doubtful=bool(re.match("[过大]半(?![径圆])|.半数", before + text[start : start + 2]))
            )
        return None

    def _in_digits(self, start: int, amount: Amount) -> Found:
        text = self.text
        doubtful = amount.doubtful or bool(_COMMA_IN_NUMBER.match(text, start))
        found = self._completed(start, amount._replace(doubtful=doubtful))
        return found._replace(words=None) if is_plain(text, start, found.end) and not self._mixes_scales else found

    def _in_characters(self, start: int, amount: Amount) -> Found:
        """A numeral of one character is as often a part of a word or a name."""
        text, end = self.text, amount.end
        before, numeral, unread = text[start - 1 : start], text[start:end], Found(start, end)
        if before == "第":
            return self._completed(start, amount) if amount.value > 1 and _ROW.match(text, end) else unread
        if amount.kind != "decimal":
            return self._completed(start, amount)
        if len(numeral) > 1:
            is_name = re.match("[级月日届号]|年级", text[end : end + 2]) or before in ("双", "初")
            return unread if is_name else self._completed(start, amount)
        if _BEFORE_NAME.search(text, max(0, start - 2), start) and not (
            before in "高大" and _MEASURE.match(text, end) and text[end] not in "年"
        ):
            return unread
        found = self._completed(start, amount)
        if found.end > end or found.doubtful:
            return found
        if (before == "买" and text[end : end + 1] in ("送", "赠")) or (
            before in ("送", "赠") and "买" in text[:start][-6:]
        ):
            return found
        if measure := _MEASURE.match(text, end):
            return found if self._counts(start, measure) else unread
        if numeral in "一两零":
            is_term = (
                numeral != "两"
                and before
                and before in "加减乘以于比"
                and re.match(f"{_STOP}|[加减乘除等]", text[end:][:1])
            )
            return (
                found
                if is_term or (numeral == "一" and re.match(r"[比加减乘][\d一二三四五六七八九十]", text[end:][:2]))
                else unread
            )
        if (
            _COUNTS_ALONE.match(text, end)
            and text[end : end + 1] != "、"
            and (not before or before in "有是加减乘以于剩比了为，和与")
        ):
            return found if not re.match("[和与][一二三四五六七八九][年班]", text[end:][:3]) else unread
        if _AFTER_NAME.match(text, end) or (before and before in "、一二三四五六七八九"):
            return unread
        if before in _CHANGES or before == "有":
            return found._replace(doubtful=True)
        return Found(start, end, doubtful=numeral in segment(text[max(0, start - 3) : end + 3]))

    def _counts(self, start: int, measure: re.Match[str]) -> bool:
        """Whether one character before a measure word is a quantity. 一 and 两 are often mere articles."""
        text, numeral, before = self.text, self.text[start], self.text[start - 1 : start]
        follows_verb = before in _CHANGES or before in _HAVING
        if measure[0] == "倍":
            return True
        if measure[0] in ("毛", "角") and _PRICE.search(text):
            return True
        if numeral == "一":
            return self._one_counts(start, measure)
        if numeral == "零" or (before and before in "、一二三四五六七八九"):
            return False
        if numeral + measure[0] in ("十分", "四周"):  # also "very" and "all around"
            return before in _CHANGES and bool(re.match(f"{_STOP}|时间|的时间", text[measure.end() :][:3]))
        if measure[0] in _WEAK_MEASURES or numeral + measure[0] in ("两人", "二人", "二组"):
            is_kind = numeral == "两" and measure[0] in "种项列" and self._asked[1] != measure[0]
            return (follows_verb and not is_kind) or (numeral not in "两二" and measure[0] in "周分度头里")
        return numeral != "两" or before not in _POINTING

    def _one_counts(self, start: int, measure: re.Match[str]) -> bool:
        """It does where it comes or goes, or is listed, and the problem counts such things."""
        text, before = self.text, self.text[start - 1 : start]
        rest = re.split(_STOP, text[measure.end() : measure.end() + 20])[0]
        if before in _CHANGES and not rest:
            return before not in "上下" and measure[0] not in "种项次遍步对"
        if _COMPOUND.match(text, start + 1):
            return True
        is_asked = self._asked[1] == measure[0]
        if not is_asked or not (
            before in _CHANGES or before in ("有", "和", "、") or "给" in text[max(0, start - 4) : start]
        ):
            return False
        if re.search(r"[和与][\d二两三四五六七八九十]", rest) or before in "和、":
            return not re.search(r"\d+元|[用要需共]", rest) and bool(
                re.search(rf"[\d两三四五六七八九]{measure[0]}", text[max(0, start - 10) : start + 12])
            )
        if re.search(r"\d|多少|几|[要需用]", rest) or before in "上下":
            return False
        return not rest or bool(re.search(rf"[\d少几两三四五六七八九十]{measure[0]}{re.escape(rest[:2])}", text))

    def _completed(self, start: int, amount: Amount) -> Found:
        """With what follows the numeral and changes its value."""
        text, (value, end, kind, doubtful), after = self.text, amount, ""
        is_whole, sign = value.denominator == 1 and kind == "decimal", -1 if value < 0 else 1
        if percent := _PERCENT.match(text, end):
            if kind == "fraction" and re.fullmatch(r"\d+/\d+", text[start:end]) and value >= 1:  # 20/5% divides
                return Found(start, percent.end())
            value, end, kind = value / (1000 if percent[1] else 100), percent.end(), "percent"
        elif is_whole and (more := _HALF_MORE.match(text, end)):
            value, end, after = value + Fraction(sign, 2), more.end(), more[1] or ""
        elif is_whole and (change := _CHANGE_OF_MONEY.match(text, end)):
            cents = 10 * _digit(change[1]) + _digit(change[2] or change[3])
            value, end, after = value + Fraction(sign * cents, 100), change.end(), "元"
        elif is_whole and (last := _LAST_DIGITS.match(text, end)) and _is_ending(last):
            decimals = Fraction("0." + "".join(str(_digit(digit)) for digit in last[2]))
            value, end, after = value + sign * decimals, last.end(), {"块": "元", "毛": "角"}.get(last[1], last[1])
            doubtful |= last["clear"] is None
        elif _DOZEN.match(text, end) and not re.search("(?:每|多少|几)打|一打[^，]{0,4}\\d", text):
            value, end, after = value * 12, end + 1, "个"
        elif (_ABOUT.match(text, end) and value % 10 == 0) or _LOOSE_ENDING.match(text, end):
            doubtful = True
        elif kind == "decimal":
            return self._scaled(start, amount)
        return Found(start, end, f"{in_digits(value, kind)}{after}", doubtful)

    def _scaled(self, start: int, amount: Amount) -> Found:
        """万 stays a unit, as in 万元, unless the question counts in ones or the text also does."""
        text, (value, end, kind, doubtful), (asked, asked_measure) = self.text, amount, self._asked
        scale = next((character for character in "亿万" + asked if character in text[start:end]), "")
        if (scale or asked) and self._mixes_scales:
            scale = (
                asked
                if asked and (text.startswith(asked_measure, end) or (not _MEASURE.match(text, end) and scale))
                else ""
            )
        elif scale:
            scale = asked if asked else "" if asked_measure else scale
        return Found(start, end, f"{in_digits(value / PLACES.get(scale, 1), kind)}{scale}", doubtful)

    @cached_property
    def _asked(self) -> tuple[str, str]:
        """The scale and the measure word of the question."""
        asked = _ASKED.findall(self.text)
        return next((one for one in asked if one[0]), None) or next((one for one in asked if one[1]), ("", ""))

    @cached_property
    def _mixes_scales(self) -> bool:
        if "万" not in self.text and "亿" not in self.text:
            return False
        scales = defaultdict(set)
        for scale, measure in _SCALED.findall(self.text):
            scales[measure].add(scale)
        is_compound = re.search(r"[万亿][\d零二三四五六七八九]", self.text) and not self._asked[0]
        is_bare = re.search(rf"\d[万亿]{_STOP}", self.text) and re.search(r"\d{4}(?![\d年万亿])", self.text)
        return bool(is_compound or is_bare) or any(len(found) > 1 for found in scales.values())
