"""Read typed English in one pass, so that each quantity is in digits and nothing else is."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

from hms_dgl.text.digits import Amount, is_plain
from hms_dgl.text.english_amounts import (
    MEASURES,
    PARTS,
    SCALES,
    WORDS,
    ends_phrase,
    next_word,
    read_amount,
    read_cardinal,
    with_fraction,
)
from hms_dgl.text.english_times import read_time
from hms_dgl.text.found import Found, in_digits, scan
from hms_dgl.text.traced import Traced, rules

_TIMES, _MULTIPLYING = WORDS.values("times"), WORDS.spellings("multiplying")
_SHORT_SCALES = WORDS.values("short_scale")
_ARTICLES, _DETERMINERS, _TRANSFERS = WORDS.words("article"), WORDS.words("determiner"), WORDS.words("transfer")
_LABELS, _ORDERED, _MONTHS = WORDS.words("label"), WORDS.words("ordered"), WORDS.words("month")
_BEFORE_PRONOUN, _STORY_TIMES = WORDS.words("before_pronoun"), WORDS.words("story_time")
_BEFORE_NAMED_HALF, _BEFORE_SIGN = WORDS.words("before_named_half"), WORDS.words("before_sign")
_BEFORE_YEAR, _HOLDING, _DESCRIBING = WORDS.words("before_year"), WORDS.words("holding"), WORDS.words("describing")
_BEFORE_COUNT = WORDS.words("holding", "transfer", "function") - {"on", "in", "by", "at", "from", "until"}
_AFTER_NUMERAL = WORDS.words(
    "function", "scale", "part", "money", "cardinal", "month", "named_time", "short_scale", "ending"
)
_AFTER_NUMERAL |= {f"{word}s" for word in WORDS.words("part", "scale")}
_AFTER_BARE_SHARE = WORDS.words("after_bare_share")
_NOT_NOUNS = WORDS.words("function", "determiner", "holding", "transfer", "opener")
_SIGNS, _MONEY = WORDS.words("negative"), WORDS.words("money")

_START = WORDS.pattern(
    r"\d+|(?<![^\s$(])(?:\.\d|-\$? ?(?=\.?\d))|(?<!\d)\((?=\d+/)|(?<=\$)-|\b(?:(?:@cardinal|@part|@article|@negative"
    r"|@times|@multiplying|@vague|@scale|@named_time|@name|first|second)\b|[a-z]+ty[a-z]+|[xvi]{2,}\b)"
)
_ORDINARY = re.compile(r"(?<= )(\d{1,3}) ([a-z]{3,})\b(?! and a | below| under| ?°)")
_BEFORE = re.compile(r"[a-z\d']+|\S")
_AFTER_ARTICLE = WORDS.pattern(r"[ -](?:@part|@scale)")
_NAME = WORDS.pattern(r"@name\b")
_VAGUE = WORDS.pattern(r"@vague\b(?! (?:place|digit|column|\$?\d))|a score of (?=[a-z]+s\b)|[xvi]{2,}(?= [a-z]{3,}s\b)")
_SIGN = WORDS.pattern(r"(?:-|@negative )(\$?)")
_TAG = WORDS.pattern(r"\d{1,4}[a-z]?\b(?![.,/:]\d| ?%|-[a-z])|@cardinal\b(?!-)")
_ORDINAL = WORDS.pattern(r"(?:(\d+)(?:st|nd|rd|th)|(@part|first|second))\b( @position\b)?")
_PERIOD = re.compile(r"quarter of (?:the (?:year|game|match)|\d{4})")
_NUMBERED = WORDS.pattern(r"\d+\b( @naming\b)?")
_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d\b(?![.,]\d)")
_DATE = WORDS.pattern(r"\b@month\.? \d\d?\b|\b\d\d? @month\b")
_ELAPSED = WORDS.pattern(r"\b@elapsed\b")
_COUNTED_IN = WORDS.pattern(r"\b(?:how many(?: more)?|in|per|each|number of) (@scale)s?\b|\d an? (dozen)\b")
_PERCENT = WORDS.pattern(r" ?(?:%|(‰)|-?@percent\b)")
_CENTS = re.compile(r"( dollars?| euros?)?,?(?: and)? (?=\w)")
_BELOW_ZERO = WORDS.pattern(r"( ?(?:degrees?|°) ?(?:[cf]|celsius|fahrenheit)?)? @below_zero\b")
_NOUN = re.compile(r" [a-z]+")
_GLUED = re.compile(r"[a-z]+\b| grand\b(?! [a-z]+s\b| (?:prize|total|piano))")
_MARKED_OUT_OF = WORDS.pattern(r" (?:marks|points|(?:on|in|for) (?:an?|the|his|her|their) (?:[a-z]+ )?@marks)\b")
_RANGE = re.compile(r"-\d+ [a-z]+s\b")
_ASKED_CLASS = WORDS.pattern(r"how many (?:pieces of )?(@class)\b")
_PHRASE = re.compile(r" ([a-z]+)(?: ([a-z]+))?")
_LISTED = re.compile(r"(?:\d|\ban?) (?:[a-z]+ )?[a-z]+(?:,|,? and) \Z")

_LAYOUT = rules(
    (WORDS.expand(r"(?<![a-z])(?=\S{1,4} ?-?\d)(?:@currency\.? ?(?=-?\d)|\$ (?=\d))"), "$"),
    (r"(?<=\d) ?€", " euros"),
    (r"(?<=\d) ?¢", " cents"),
    (r"\bno\. ?(?=\d)|#(?=\d)", "No "),
    (r"_{2,}|\( *\)|\[ *\]|□", " how many "),
    (WORDS.expand(r"\b(?=[a-z]{2,6}\.)(@abbreviation)\.(?= (?-i:[a-z\d]))"), r"\1"),
    flags=re.I,
)
_UNPUNCTUATED = rules(
    (r"\n", " . "),
    (r"(?i)(?<=\w) (?=how (?:many|much|long|far|old|tall|fast)\b|what (?:is|was|are|will)\b)", " . "),
)
_PUNCTUATED = re.compile(r"(?<![ap]\.m)(?<!\b[ap])[,.;?!](?!\d|\Z)|\.m\. [A-Z]")


def laid_out(traced: Traced) -> Traced:
    traced = traced.rewritten(_LAYOUT)
    return traced if _PUNCTUATED.search(traced.text) else traced.rewritten(_UNPUNCTUATED)


def find_numbers(text: str) -> Iterator[Found]:
    reader = _Reader(text)
    return scan(reader.text, _START, reader.read)


class _Reader:
    def __init__(self, typed: str) -> None:
        self.typed, self.text = typed, typed.replace("İ", "I").lower()  # the one letter that would change length

    def read(self, start: int) -> Found | None:
        text = self.text
        before = ["", "", "", *_BEFORE.findall(text, max(0, start - 32), start)][-3:]
        word = next_word(text, start) if text[start] != "-" else "-"
        if (plain := _ORDINARY.match(text, start)) and self._is_ordinary(before[-1], plain):
            return Found(start, plain.end(1))
        if name := _NAME.match(text, start):
            return self._name(start, name.end())
        if word in _TIMES:
            return Found(start, start + len(word), f" {_TIMES[word]} times ")
        if word in _MULTIPLYING:
            return self._multiplying(start, word, before[-1])
        if word in _SIGNS or word == "-":
            return self._negative(start, word, before[-1])
        if vague := _VAGUE.match(text, start):
            is_unit = self._unit or before[-1] in ("many", "nearest") or before[-1].isdigit()
            return Found(start, vague.end(), doubtful=not is_unit)
        if word in _ARTICLES and not _AFTER_ARTICLE.match(text, start + len(word)):
            return self._article(start, word, before)
        return (
            self._label(start, before)
            or read_time(text, start, before[-1], self.typed)
            or self._ordinal(start, before)
            or self._quantity(start, word, before)
            or self._article(start, word, before)
        )

    @cached_property
    def _unit(self) -> str:
        """Millions or dozens stay a unit where the problem counts in them."""
        counted = _COUNTED_IN.search(self.text)
        return (counted[1] or counted[2]) if counted else ""

    def _is_ordinary(self, before: str, plain: re.Match[str]) -> bool:
        """Most numbers are a few digits between two common words, and need no more thought."""
        return before in _BEFORE_COUNT and plain[2] not in _AFTER_NUMERAL

    def _name(self, start: int, end: int, doubtful: bool = False) -> Found:
        """A label is written as a name, like mp3, which is no quantity."""
        typed = self.typed[start:end]
        digits = re.sub(r"\D", "", typed)
        if not digits or (typed[0].isalpha() and typed.isalnum()):
            return Found(start, end, doubtful=doubtful)
        return Found(start, end, f" {re.sub('[^A-Za-z]', '', typed) or 'No'}{digits} ", doubtful)

    def _label(self, start: int, before: list[str]) -> Found | None:
        """Day 1, Class 5B, March 3, and a year that enters no sum."""
        text, noun = self.text, before[-1]
        if text[start - 1 : start].isalpha() and (tag := _TAG.match(text, start)):  # B12, but "has5"
            noun = noun.lstrip("0123456789")
            is_name = noun in MEASURES - {"l"} or noun in _LABELS or self.typed[start - 1].isupper()
            return Found(start, tag.end(), doubtful=not is_name)
        is_dated = noun in _MONTHS or noun in _BEFORE_YEAR or before[-2] in _MONTHS or before[-3] in _MONTHS
        is_label = noun in _LABELS or self._is_numbered(start, noun)
        if not (is_label or is_dated or noun == "on") or not (tag := _TAG.match(text, start)):
            return None
        following, first = next_word(text, tag.end()), start - len(noun) - 1
        counts = following in MEASURES or following in SCALES or not (ends_phrase(following) or following[-1] != "s")
        if _YEAR.fullmatch(tag[0]) and is_dated:
            is_name = not counts and len(_YEAR.findall(text)) == 1 and not _ELAPSED.search(text)
            return self._name(start, tag.end()) if is_name else Found(start, tag.end())
        if text[first : start - 1] != noun:
            return None
        is_title = self.typed[first].isupper() and not self.typed[:40].isupper()
        if (noun in _MONTHS and is_title and not counts and following != "people") or following in _MONTHS:
            is_day = tag[0].isdigit() and int(tag[0]) < 32 and len(_DATE.findall(text)) == 1
            if not is_day or "days" in text:
                return Found(start, tag.end()) if tag[0].isdigit() and following.isdigit() else None
            return self._name(start, tag.end(), not ends_phrase(following) and self.typed[tag.end() + 1].islower())
        if not is_label or before[-2] in _DETERMINERS or before[-2][:1].isdigit() or before[-2].endswith("'s"):
            return None
        if noun in _ORDERED and tag[0] != "1" and text.count(text[first : tag.end()]) == 1 and self._in_question(start):
            return None
        is_word, has_letter = tag[0].isalpha(), tag[0][0].isdigit() and tag[0][-1].isalpha()
        if has_letter and tag[0].lstrip("0123456789") in MEASURES and not is_title:
            return None
        stands_alone = (ends_phrase(following) and following not in ("of", "more", "less", "fewer")) or (
            following.endswith("ed") or following in _TRANSFERS or following in _HOLDING - {"of"}
        )
        if (is_title and following not in MEASURES) or has_letter or (stands_alone and self._opens_phrase(before[-2])):
            return Found(start, tag.end()) if is_word else self._name(first, tag.end())
        return None

    def _is_numbered(self, start: int, noun: str) -> bool:
        """Whether a word with a capital takes a number as its name: "Shelf 2 holds", or "Farm 1" beside "Farm 2"."""
        word = self.typed[start - len(noun) - 1 : start - 1]
        if not word.istitle() or noun in _NOT_NOUNS or not (numbered := _NUMBERED.match(self.text, start)):
            return False
        return bool(numbered[1]) or all(
            re.search(rf"{word} {one}\b(?![.,/]?\d| [a-z]{{3,}}s\b)", self.typed) for one in "12"
        )

    @staticmethod
    def _opens_phrase(word: str) -> bool:
        return ends_phrase(word) or word == "during"

    def _in_question(self, at: int) -> bool:
        return not re.search(r"[.?!] \w", self.text[at:])

    def _ordinal(self, start: int, before: list[str]) -> Found | None:
        """A place in a line is counted with, and so is that of "every third"."""
        if not (ordinal := _ORDINAL.match(self.text, start)) or ordinal[2] == "half":
            return None
        end = ordinal.start(3) if ordinal[3] else ordinal.end()
        place = int(ordinal[1] or 0) or PARTS.get(ordinal[2]) or (2 if ordinal[2] == "second" else 1)
        following = next_word(self.text, end)
        climbs = following == "floor" and before[-2] in ("from", "to") and " from the " in self.text
        repeats = before[-1] == "every" and not ends_phrase(following)
        is_placed = ordinal[3] and (following != "term" or place > 2)
        if ordinal[2] != "quarter" and (is_placed or climbs or repeats):
            return Found(start, end, f" {place} th ")
        if (
            ordinal[2] in PARTS and following == "of" and before[-1] != "the" and not _PERIOD.match(self.text, start)
        ):  # "the last third of the trip"
            return Found(start, end, in_digits(Fraction(1, place), "fraction"))
        return Found(start, end)

    def _multiplying(self, start: int, word: str, before: str) -> Found:
        end = start + len(word)
        following, factor = next_word(self.text, end), in_digits(Fraction(_MULTIPLYING[word]), "fraction")
        is_noun = (
            before in _DETERMINERS - {"that", "which"}
            or before.isdigit()
            or before in ("into", "two", "three", "both", "many")
        )
        if self.text[end : end + 1] == "-" or (is_noun and not word.endswith("ed")):
            return Found(start, end)
        if word.endswith("le") and following in ("the", "that", "his", "her", "their", "what", "as", "of"):
            return Found(start, end, f"{factor}times ")
        if word.endswith(("ed", "ing")) or ends_phrase(following) or self.typed[end + 1 : end + 2].isupper():
            return Found(start, end, f" multiplied by{factor}")
        return Found(start, end, doubtful=word.endswith("s"))

    def _negative(self, start: int, word: str, before: str) -> Found | None:
        sign = _SIGN.match(self.text, start)
        if not sign or (word == "minus" and before not in _BEFORE_SIGN and before not in ("", ".", ",")):
            return None
        amount = read_amount(self.text, sign.end(), self._unit, bool(sign[1]))
        if not amount or (word == "-" and before.isdigit()):
            return None
        found = self._completed(start, amount._replace(value=-amount.value), bool(sign[1]) or before == "$")
        return found._replace(words=f" {sign[1]}{found.words}")

    def _quantity(self, start: int, word: str, before: list[str]) -> Found | None:
        text, money = self.text, before[-1] == "$"
        if word in _ARTICLES and before[-1].isdigit() and next_word(text, start + len(word)) == "dozen":
            return Found(start, text.index("dozen", start) + 5, " per dozen ")
        if not (amount := read_amount(text, start, self._unit, money)):
            if word not in SCALES or word == self._unit or before[-1] in ("nearest", "ten"):
                return None
            is_counted = not ends_phrase(next_word(text, start + len(word)))  # "the hundred pupils"
            return Found(start, start + len(word), f" {SCALES[word]} " if is_counted else None)
        end, following = amount.end, next_word(text, amount.end)
        if end == start + len(word) and not self._counts(word, before, following):
            return Found(start, end)
        if before[-1] == "nearest" and not word.isdigit():
            return Found(start, end)
        doubtful = amount.doubtful
        if word.isdigit():
            if glued := _GLUED.match(text, end):
                if found := self._with_letters(start, amount, glued, money):
                    return found
            elif start == 0 and self.typed[end + 1 : end + 2].isupper() and self.typed[end + 2 : end + 3].islower():
                if "." in text[:end] and following not in MEASURES:  # the number of an exercise
                    return Found(start, end, "")
                doubtful |= following[-1] != "s"
            if doubtful and re.fullmatch(r"\d\d? \d{3}", text[start:end]) and before[-1] in _HOLDING:
                doubtful = not (ends_phrase(following) or following[-1] == "s" or following == "people")
            doubtful |= self._reads_two_ways(start, amount)
        found = self._completed(start, amount._replace(doubtful=doubtful), money)
        return found._replace(words=None) if is_plain(text, start, found.end) and not self._unit else found

    def _counts(self, word: str, before: list[str], following: str) -> bool:
        """Not so the words of "each one", "One day, ..." and "the first half"."""
        if word == "one":
            opens_story = before[-1] in ("", ".", "!", "?") and following in _STORY_TIMES
            return before[-1] not in _BEFORE_PRONOUN and not opens_story
        return word != "half" or before[-1] not in _BEFORE_NAMED_HALF or before[-2] not in _DETERMINERS

    def _with_letters(self, start: int, amount: Amount, letters: re.Match[str], money: bool) -> Found | None:
        """$200K, a 5k, and 5B, which is a class."""
        suffix, is_capital = letters[0].strip(), self.typed[letters.start()].isupper()
        is_clear = money or suffix == "grand" or next_word(self.text, letters.end()) in _MONEY | {"people", "views"}
        if suffix in _SHORT_SCALES and (is_clear or suffix in ("k", "bn", "mn") or (suffix == "m" and is_capital)):
            scaled = Amount(amount.value * _SHORT_SCALES[suffix], letters.end(), doubtful=not is_clear)
            return self._completed(start, scaled, money)
        if len(suffix) == 1 and is_capital and suffix not in MEASURES and self.text[start : amount.end].isdigit():
            if next_word(self.text, letters.end()) in _HOLDING | _TRANSFERS:
                return self._name(start, letters.end())
            return Found(start, letters.end(), doubtful=suffix not in "cfvw" and "=" not in self.text)
        return None

    def _reads_two_ways(self, start: int, amount: Amount) -> bool:
        """A range, a mark out of twenty, three half-pound bags, and minutes with their seconds."""
        text, end = self.text, amount.end
        if amount.kind == "fraction":
            is_attribute = " " in text[start:end] and re.match(r"-[a-z]+ [a-z]+s\b", text[end : end + 40])
            return bool(is_attribute or _MARKED_OUT_OF.match(text, end))
        return bool(_RANGE.match(text, end) or re.match(r":\d\d (?:min|sec)", text[end : end + 8]))

    def _completed(self, start: int, amount: Amount, money: bool) -> Found:
        """With what follows the numeral and changes its value."""
        text, (value, end, kind, doubtful), after = self.text, amount, ""
        if percent := _PERCENT.match(text, end):
            if kind == "fraction" and re.fullmatch(r"\d+/\d+", text[start:end]) and value >= 1:  # 20/5% divides
                return Found(start, percent.end())
            value, end, kind = value / (1000 if percent[1] else 100), percent.end(), "percent"
        elif cold := _BELOW_ZERO.match(text, end):
            value, end, after = -abs(value), cold.end(), cold[1] or ""
        elif (link := _CENTS.match(text, end)) and (link[1] or money) and (cents := self._cents(link)):
            value, end, after = value + cents.value / (100 if value >= 0 else -100), cents.end, link[1] or ""
        elif (noun := _NOUN.match(text, end)) and (more := self._half_more(amount, noun)):
            value, end, kind, after = more.value, more.end, more.kind, noun[0]
        elif self._unit not in ("", "dozen") and abs(value) >= 1000 and next_word(text, end) != self._unit:
            value, after = value / SCALES[self._unit], self._unit
        elif kind == "fraction" and value < 1 and text[start].isalpha() and next_word(text, end) in _AFTER_BARE_SHARE:
            after = "" if text.endswith((" in ", " by "), 0, start) else "of them"  # else it reads as half an apple
        return Found(start, end, f"{in_digits(value, kind)}{after} ", doubtful)

    def _cents(self, link: re.Match[str]) -> Amount | None:
        """Of "5 dollars and 20 cents" and "a dollar fifty"."""
        cents = read_cardinal(self.text, link.end())
        if not cents or cents.value >= 100 or cents.kind == "fraction":
            return None
        if (word := next_word(self.text, cents.end)) in ("cent", "cents"):
            return cents._replace(end=self.text.index(word, cents.end) + len(word))
        return cents if link[0] == f"{link[1]} " and cents.value >= 10 and word in (".", ",", "each", "and") else None

    def _half_more(self, whole: Amount, noun: re.Match[str]) -> Amount | None:
        """`2 hours and a half`, but not `2 pies and a half gallon of milk`."""
        if not self.text.startswith((" and a half", " and a quarter"), noun.end()):
            return None
        more = with_fraction(self.text, whole._replace(end=noun.end()))
        following = next_word(self.text, more.end)
        if more.value == whole.value or following in MEASURES or following in SCALES:
            return None
        is_measure = noun[0][1:] in MEASURES
        return more if is_measure or (ends_phrase(following) and self.text[: more.end].endswith("half")) else None

    def _article(self, start: int, word: str, before: list[str]) -> Found | None:
        """An article counts a thing that changes hands, or is in a list, where the problem counts such things."""
        end = start + len(word)
        if word == "another" and before[-1] in _TRANSFERS and next_word(self.text, end) in (".", ",", "to", "and"):
            return Found(start, end, " 1 more ")
        if word not in _ARTICLES or not (phrase := _PHRASE.match(self.text, end)):
            return None
        if phrase[1] in _MONEY and (before[-1] in _TRANSFERS | _HOLDING | {"paid", "pays", "spent", "spends", "for"}):
            return self._completed(start, Amount(Fraction(1), end), False)
        noun = _NOUN.match(self.text, end)
        if noun and self._half_more(one := Amount(Fraction(1), end), noun):
            return self._completed(start, one, False)
        if phrase[1] in MEASURES or ends_phrase(phrase[1]) or _START.match(self.text, end + 1):
            return None
        last = 1 if not phrase[2] or ends_phrase(phrase[2]) else 2
        if next_word(self.text, phrase.end(last)) in _DESCRIBING | _HOLDING:
            return None
        if re.match(r"s \$?\d", self.text[phrase.end(last) - 1 :][:4]):  # "a box holds 6"
            return None
        plural = re.sub(r"(?<![aeiou])y$", "(?:y|i)", phrase[last]) + "e?s"
        if before[-1] in _TRANSFERS or (
            before[-2] in _TRANSFERS and before[-1] not in _DESCRIBING | {"in", "to", "on"}
        ):
            counts = bool(re.search(rf"how many (?:[a-z]+ )?{plural}\b", self.text))
            counts |= self._asks_for_a_class
        else:
            counts = self._asks_for_a_class and bool(_LISTED.search(self.text, max(0, start - 40), start))
        return Found(start, end, " 1 " if word != "another" else " 1 more ") if counts else None

    @cached_property
    def _asks_for_a_class(self) -> bool:
        """Such as fruits or pets, of which the story names only the members."""
        asked = _ASKED_CLASS.search(self.text)
        return bool(asked and self.text.count(asked[1][:-1]) == 1)
