"""Tell one of the situations in `situations.toml`, and ask one of its questions."""

import random
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from hms_dgl.errors import DataError, ExpressionError
from hms_dgl.expressions.equations import read_answer
from hms_dgl.problems.records import Record
from hms_dgl.text.numerals import decimal_places, write_value
from preprocess.generator.grammar import Filler, read_table

_NUMBER = re.compile(r"#([a-z])(~?)")
_LETTER = re.compile(r"[a-z]")
_SCALES = (12, 20, 20, 50, 100, 100, 100, 1000, 1000, 10_000, 100_000)  # a problem's greatest count
_DISTRACTING = 0.25  # the chance of telling a fact that the question does not need


def generate(count: int, seed: int = 0) -> Iterator[Record]:
    chance, situations = random.Random(seed), read_table("situations")
    names = chance.choices(list(situations), [situation["weight"] for situation in situations.values()], k=count)
    for number, name in enumerate(names):
        situation = situations[name]
        asks = situation["ask"]
        goal = chance.choices(list(asks), [2] + [1] * (len(asks) - 1))[0]
        hidden, _, formula = goal.partition("=")
        numbers = _numbers(situation, formula, chance)
        filler, needed = Filler(chance), set(_LETTER.findall(formula))
        facts = [filler.fill(fact) for fact in situation["story"]]
        facts = [fact for fact in facts if _is_told(fact, needed, set(hidden), chance)]
        if situation.get("shuffle") and chance.random() < 0.5:
            chance.shuffle(facts)
        text = _joined(facts, filler.fill(asks[goal]), filler, chance)
        text = _NUMBER.sub(lambda match: "some" if match[1] in hidden else numbers[match[1]], text)  # noqa: B023
        yield Record(f"{name}-{number}", text.replace("$some", "some money"), _with_numbers(formula, numbers), "")


def _numbers(situation: dict[str, Any], formula: str, chance: random.Random) -> dict[str, str]:
    """Distinct and positive, as is the answer. Each is of the kind that the situation names, or worked out."""
    kinds = situation.get("numbers", {})
    used = {*re.findall(r"\b[a-z]\b", f"{formula} {list(kinds.values())}"), *re.findall(r"#(.)", repr(situation))}
    free = sorted(used - set(kinds) | {"z"})
    for _ in range(10_000):
        scale = chance.choice(_SCALES)
        numbers: dict[str, str] = {}
        try:
            for letter, kind in (dict.fromkeys(free, "count") | kinds).items():
                numbers[letter] = _drawn(kind, scale, chance) or write_value(read_answer(_with_numbers(kind, numbers)))
            values = [read_answer(text) for text in (*numbers.values(), _with_numbers(formula, numbers))]
        except ExpressionError:
            continue
        if min(values) > 0 and len(set(values[:-1])) == len(numbers):
            return numbers
    raise DataError(f"no numbers fit the generator's formula {formula}")


def _drawn(kind: str, scale: int, chance: random.Random) -> str:
    small = chance.randint(2, chance.choice([9, 9, 12, 25, 60]))
    match kind:
        case "count":
            return str(chance.randint(1, scale))
        case "small":
            return str(small)
        case "some":
            return str(chance.randint(2, min(scale, 500)))
        case "amount":
            hundredths = Fraction(chance.randint(5, 100 * min(scale, 100)), 100)
            return (
                write_value(hundredths)
                if decimal_places(hundredths) and scale in (20, 50)
                else _drawn("some", scale, chance)
            )
        case "percent":
            return f"{5 * chance.randint(1, 19)}%"
        case "fraction":
            return f"({Fraction(chance.randint(1, (parts := chance.choice([2, 3, 4, 5, 6, 8, 10])) - 1), parts)})"
        case "round":
            return str(20 * small)
    return ""


def _with_numbers(formula: str, numbers: dict[str, str]) -> str:
    return _LETTER.sub(lambda letter: numbers[letter[0]], formula)


def _is_told(fact: str, needed: set[str], hidden: set[str], chance: random.Random) -> bool:
    """A fact about a hidden number is left out, unless it is marked `#a~`: then it says "some"."""
    numbers = _NUMBER.findall(fact)
    if not numbers or any(letter in needed or (vague and letter in hidden) for letter, vague in numbers):
        return bool(fact)
    return not any(letter in hidden for letter, _ in numbers) and chance.random() < _DISTRACTING


def _joined(facts: list[str], question: str, filler: Filler, chance: random.Random) -> str:
    """As sentences, or with the last facts inside the question."""
    facts, style = list(facts), chance.random()
    if facts and style < 0.3 and not question.startswith("if "):
        taken = len(facts) if style < 0.04 else min(len(facts), chance.choice([1, 1, 2]))
        condition = " and ".join(facts[-taken:])
        del facts[-taken:]
        question = f"{question} if {condition}" if style < 0.08 else f"if {condition}, {question}"
    sentences = [filler.fill("<opening>")] if chance.random() < 0.3 else []
    for place, fact in enumerate(facts):
        if place and chance.random() < 0.22:
            sentences[-1] += f"{chance.choice([' and', ' and', ', and', ' but', ', while', ';'])} {fact}"
        else:
            sentences += [filler.fill("<aside>")] * (chance.random() < 0.05) + [fact]
    text = " ".join(f"{sentence[0].upper()}{sentence[1:]}." for sentence in [*sentences, question])[:-1] + "?"
    return re.sub(r"[,.;?](?!\d)", "", text) if chance.random() < 0.03 else text
