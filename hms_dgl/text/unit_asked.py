"""What a question asks for, and what each number counts. The words are in `words/unit_asked.toml`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from hms_dgl.text.problem import Language
from hms_dgl.text.unit_mentions import Mention, Outline
from hms_dgl.text.units import Unit, words_file

Form = Literal["amount", "money", "percent", "fraction", "time"]


@dataclass(frozen=True, slots=True)
class Asked:
    form: Form = "amount"
    text: str | None = None  # in the problem's words: buses, cm², 元, $
    unit: Unit | None = None
    kind: str | None = None  # a unit's kind, "speed", or "things" that are counted; known more often than the unit

    @property
    def is_open(self) -> bool:
        """Whether it could be any kind of thing."""
        return self.kind is None and self.form == "amount"


def question_span(outline: Outline) -> tuple[int, int]:
    """Where the question is in the outline; at its end, if nothing asks."""
    text, stops = outline.text, words_file("unit_asked")[outline.language]["stops"]
    last = max((match.start() for match in pattern(outline.language, "asking").finditer(text)), default=len(text))
    ends = (text.find(stop, last) + 1 for stop in stops)
    return max(text.rfind(stop, 0, last) for stop in stops) + 1, min(filter(None, ends), default=len(text))


def find_asked(outline: Outline, mentions: Sequence[Mention], span: tuple[int, int]) -> Asked:
    language, question = outline.language, outline.text[slice(*span)].strip()
    if pattern(language, "forms", "percent").search(question):
        return Asked("percent", "%")
    if "@" in outline.text and pattern(language, "forms", "time").search(question):
        return Asked("time", kind="time")
    own = [mention for mention in mentions if span[0] <= mention.start < span[1]]
    told = [one for one in mentions if one in own or outline.text.startswith("answer", one.lead)]
    if mention := next((mention for mention in told if mention.role == "asked"), None):
        return asked_in(mention.unit, outline, mentions, mention)
    if pattern(language, "forms", "fraction").search(question):
        return Asked("fraction")
    how_many = next(reversed([*pattern(language, "how_many").finditer(question)]), None)
    if how_many and (thing := pattern(language, "thing").match(question, how_many.end())):
        return Asked(text=thing["thing"].replace(" - ", "-"), kind="things")
    if how_many and (label := pattern(language, "label").match(question, how_many.end())):
        return Asked(text=label[0])
    if mention := next(
        (mention for mention in reversed(own) if mention.role == "named" and not mention.unit.is_thing), None
    ):
        return asked_in(mention.unit, outline, mentions, mention)
    kinds = words_file("unit_asked")[language]["kinds"]
    if kind := next((kind for kind in kinds if pattern(language, "kinds", kind).search(question)), None):
        return Asked(kind=kind)
    if how_many and language == "en" and all(mention.unit.kind in ("time", "money") for mention in mentions):
        return _unnamed_things(outline, mentions)
    return Asked()


def _unnamed_things(outline: Outline, mentions: Sequence[Mention]) -> Asked:
    """For "How many are left?". They are named only if the text counts nothing else."""
    measured = {outline.word_at(mention.lead) for mention in mentions}
    things = {word: thing for word, thing in counted_things(outline).items() if thing and word not in measured}
    if not things:
        return Asked()
    is_plain = len(set(things.values())) == 1 and not re.search(r"\b(?:each|every|per|among|between)\b", outline.text)
    return Asked(text=things.get(min(outline.numbers)) if is_plain else None, kind="things")


def asked_in(unit: Unit, outline: Outline, mentions: Sequence[Mention], mention: Mention | None = None) -> Asked:
    """That unit, spelled as the text spells it, or as it spells the length whose square or cube it is."""
    if unit.name == "dollar" and outline.language == "en":
        return Asked("money", "$", unit, unit.kind)
    side = unit.name.partition(" ")[2]
    mention = mention or next((one for one in mentions if one.unit is unit and one.role != "rate"), None)
    if mention:
        text = outline.typed(mention.start, mention.end)
        text = re.sub(r"(?<=[a-z])[23]$", lambda match: "²³"[int(match[0]) - 2], text)
        if outline.language == "zh" and outline.text[mention.start - 1] == "个" and text != "小时":
            text = f"个{text}"
    elif outline.language == "zh":
        text = (unit.spellings["zh"] or unit.spellings["en"])[0]
    else:
        is_short = any(one.unit.name == side and one.end - one.start < 3 for one in mentions)
        text = unit.spellings["en"][0] if is_short else unit.plural
    return Asked(
        "money" if unit.name == "yuan" else "amount", unit.plural if text == unit.name else text, unit, unit.kind
    )


def counted_things(outline: Outline) -> dict[int, str]:
    """What each number counts, by its word. It is "" for a number that plainly has no unit, as in "3 times"."""
    thing, pure = pattern(outline.language, "thing"), pattern(outline.language, "pure")
    found = {}
    for word, quantity in outline.numbers.items():
        after = outline.starts[word + 1]
        if quantity.kind == "percent" or pure.match(outline.text, after):
            found[word] = ""
        elif match := thing.match(outline.text, after):
            found[word] = match["thing"]
        elif quantity.kind == "fraction" or (word and outline.words[word - 1] in ":："):
            found[word] = ""
    return found


@cache
def pattern(language: Language, *keys: str) -> re.Pattern[str]:
    words = words_file("unit_asked")[language]
    for key in keys:
        words = words[key]
    return re.compile(words)
