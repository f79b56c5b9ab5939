"""Does a problem measure one thing in two units? The models have not learned to convert them."""

import re

from hms_dgl.text.problem import Problem

# Units that belong together, each with its spellings.
_FAMILIES = (
    ("hours?|hrs?|小时", "minutes?|mins?|分钟", "seconds|秒"),
    ("kilomet(?:er|re)s?|km|千米|公里", "met(?:er|re)s?|米", "分米", "centimet(?:er|re)s?|cm|厘米", "mm|毫米"),
    ("yards?", "f(?:ee|oo)t|ft", "inch(?:es)?"),
    ("tonnes?|吨", "kilograms?|kg|千克|公斤", "grams?|克"),
    ("pounds?|lbs?", "ounces?|oz"),
    ("lit(?:er|re)s?|升", "millilit(?:er|re)s?|ml|毫升"),
    ("dollars?", "cents?"),
)
_MEASURED = r"(?:#|每|多少|几|\b(?:per|an?|each|every|many)) ?"
_PATTERNS = [[re.compile(rf"{_MEASURED}(?:{unit})(?![a-z])") for unit in family] for family in _FAMILIES]


def mixes_units(problem: Problem) -> bool:
    numbers = {quantity.word for quantity in problem.quantities}
    text = " ".join("#" if at in numbers else word.lower() for at, word in enumerate(problem.words))
    text = text.replace("$ #", "# dollars")
    return any(sum(bool(unit.search(text)) for unit in family) > 1 for family in _PATTERNS)
