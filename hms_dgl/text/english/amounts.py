"""The value of a whole English numeral, in digits or words: `two and a half dozen`, `3 fifths`, `1.5 million`.

Every function takes the text in lower case.
"""

import re
from fractions import Fraction

from hms_dgl.text.digits import Amount, read_digits
from hms_dgl.text.lexicon import Lexicon
from hms_dgl.text.number_words import find_number_words

WORDS = Lexicon("en")
PARTS, SCALES = WORDS.values("part"), WORDS.values("scale")
MEASURES, MONEY = WORDS.words("measure"), WORDS.words("money")

_CARDINALS, _FUNCTION_WORDS = WORDS.words("cardinal"), WORDS.words("function")
_NEXT = re.compile(r"[ -]?([a-z']+|\d+|\S|)")
_UNIT = WORDS.pattern(r" ?(?:(?:@measure|@money)\b|[%$])")
# Thousands and above are left for `_scaled`, since the problem may count in them.
_IN_WORDS = WORDS.pattern(r"@cardinal(?:(?:[ -]|(?<=hundred) and | point |(?<=ty))(?:@cardinal|hundred)){0,12}\b")
_ARTICLE = re.compile(r"an?\b(?: (hundred)\b(?:(?: and)? (?=[a-z]))?)?")
_PART = WORDS.pattern(r"([ -])(@part)(s?)\b(?![ -]grade)")
_SCALE = WORDS.pattern(r"(?:[ -]?| (?:of )?an? )(@scale)s?\b(?! (?:place|digit|column))")
_REST = re.compile(r",? (?:and )?")
_EXPONENT = re.compile(r"e([-+]?\d\d?)\b")
_COINS = WORDS.pattern(r"\b@coin\b")


def next_word(text: str, at: int) -> str:
    match = _NEXT.match(text, at)
    return match[1] if match else ""


def ends_phrase(word: str) -> bool:
    """Whether a word after a number cannot be the thing that it counts."""
    return word in _FUNCTION_WORDS or not word.isalpha()


def read_amount(text: str, start: int, unit: str = "", money: bool = False) -> Amount | None:
    """The numeral up to `unit`, a scale that the problem counts in. An article alone is none."""
    amount = _simple(text, start, money)
    if amount is None and (article := _ARTICLE.match(text, start)) and _SCALE.match(text, article.end()):
        amount = Amount(Fraction(1), article.end())
    return amount and _scaled(text, with_fraction(text, amount), unit)


def read_cardinal(text: str, start: int, money: bool = False) -> Amount | None:
    if amount := read_digits(text, start, _UNIT, money):
        if exponent := _EXPONENT.match(text, amount.end):
            return amount._replace(value=amount.value * Fraction(10) ** int(exponent[1]), end=exponent.end())
        return amount
    if (article := _ARTICLE.match(text, start)) and article[1]:
        rest = _in_words(text, article.end())
        return rest._replace(value=rest.value + 100) if rest else Amount(Fraction(100), article.end(1))
    return _in_words(text, start)


def with_fraction(text: str, whole: Amount) -> Amount:
    """Add `and a half` or `and 1/4`, unless that is a share of something else."""
    if whole.kind == "fraction" or whole.value.denominator > 1 or not text.startswith((" and ", "-and-"), whole.end):
        return whole
    part = _simple(text, whole.end + 5, mixed=True)
    if not part or part.kind != "fraction" or part.value >= 1:
        return whole
    if text.startswith((" of ", " as ", " the "), part.end) and not text.startswith(" of a", part.end):
        return whole
    return Amount(whole.value + part.value, part.end, "fraction", whole.doubtful)


def _in_words(text: str, start: int) -> Amount | None:
    if not (run := _IN_WORDS.match(text, start)):
        return None
    words = list(re.finditer("[a-z]+?(?:(?<=ty)|\\b)", run[0]))
    # In "one hundred and two hundred", the second hundred starts a number of its own.
    if len(hundreds := [at for at, word in enumerate(words) if word[0] == "hundred"]) > 1:
        words = words[: hundreds[0] + 1]
    if not (numbers := find_number_words([word[0] for word in words])):
        return None
    _, count, digits = numbers[0]
    end = start + words[count - 1].end()
    # "Twenty five-dollar bills" may be twenty bills, and "two fifty" a price.
    split = count > 1 and text[start + words[count - 1].start() - 1] == " " and text[end : end + 1] == "-"
    runs_on = count < len(words) and words[count][0] in _CARDINALS and ends_phrase(next_word(text, run.end()))
    return Amount(Fraction(digits), end, doubtful=split or runs_on)


def _simple(text: str, start: int, money: bool = False, mixed: bool = False) -> Amount | None:
    """A cardinal or a fraction."""
    if text.startswith("half", start) and not text[start + 4 : start + 5].isalpha():
        return Amount(Fraction(1, 2), start + 4, "fraction")
    count = read_cardinal(text, start, money)
    article = None if count else _ARTICLE.match(text, start)
    if article:
        count = Amount(Fraction(1), article.end())
    if count and count.value.denominator == 1 and (part := _PART.match(text, count.end)):
        is_fraction = mixed or _is_fraction(part, count.value, bool(article))
        if is_fraction is not False:
            return Amount(count.value / PARTS[part[2]], part.end(), "fraction", is_fraction is None)
    return None if article else count


def _is_fraction(part: re.Match[str], count: Fraction, article: bool) -> bool | None:
    """Three quarters may be coins, and a third friend is no share. None where it may be either."""
    text, (dash, name, plural) = part.string, part.groups()
    following = next_word(text, part.end())
    if count > 1 and not plural:  # "two half-hour shows", but "two-third of them"
        return (dash == "-" or following == "of") and name != "half"
    if following in ("of", "as", "the") or following in SCALES or dash == "-" or name == "half":
        return True
    if following in MEASURES:
        return not (article and name != "quarter" and following in ("day", "week", "month", "year"))
    if name == "quarter":
        if count > 3 or _COINS.search(text[: part.start()] + " " + text[part.end() :]):
            return False
        if following in ("full", "empty", "are", "were"):
            return True
        return None if count == 1 or following == "to" else False  # "gives a quarter to Ann"
    if name == "halve":
        return False
    return bool(plural) or not article or (ends_phrase(following) and following not in ("for", "at", "with"))


def _scaled(text: str, amount: Amount, unit: str, below: int = 10**15) -> Amount:
    """Apply a scale, and add what follows it: `2 million 300 thousand and five`, `a dozen and a half`."""
    scale = _SCALE.match(text, amount.end)
    if not scale or scale[1] == unit or (size := SCALES[scale[1]]) >= below:
        return amount
    if amount.kind != "fraction" and " a" in scale[0]:  # "$3 a dozen"
        return amount
    more = with_fraction(text, Amount(amount.value, scale.end(), amount.kind))
    amount = Amount(more.value * size, more.end, "decimal", amount.doubtful)
    if size <= 100:
        amount = _scaled(text, amount, unit, below) if size == 100 else amount
    if size > 12 and (link := _REST.match(text, amount.end)) and (rest := read_cardinal(text, link.end())):
        rest = _scaled(text, rest, "", size)
        in_digits, smaller = text[link.end()].isdigit(), rest.value < size and not _SCALE.match(text, rest.end)
        if smaller and (link[0] != ", " or (rest.value >= 100 and not in_digits)):
            doubtful = amount.doubtful or rest.doubtful or (in_digits and link[0] != " ")  # "2 million and 50 ..."
            return Amount(amount.value + rest.value, rest.end, "decimal", doubtful)
    return amount
