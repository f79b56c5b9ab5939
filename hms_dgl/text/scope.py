"""Which problems the solver takes on: those that ask for one number, and give all that is needed in their text."""

import re

from hms_dgl.errors import TextError
from hms_dgl.text.typed import Reading

MAX_QUANTITIES = 40
MAX_CLAUSES = 60

_PICTURE = r"(?:figure|diagram|picture|image|table|chart|graph|map|drawing|shape|number line|grid)"
_QUESTION = r"\b(?:how (?:many|much|long|far|old)|what)\b"
_IN_CLAUSE = "[^，。．?？]"
_HOW_MANY = "(?:多少|[几幾])"
_SIGNS = {
    "this is multiple choice: leave out the options": (
        r"(?<![A-Za-z、])A[.．、:：)] ?(?!B)[^，]{1,40}?(?<![A-Za-z])B[.．、:：)] ?(?!C)[^，]{1,40}?C[.．、:：)]",
        r"(?<![A-Za-z])[Aa][.．)] ?\$?\d[^?？]{0,15}?(?<![A-Za-z])[Bb][.．)] ?\$?\d[^?？]*\Z",
        r"(?i:which (?:one )?of (?:the following|these)\b)",
        rf"(?:下列|以下|下面){_IN_CLAUSE}{{0,12}}(?:哪|正[确確]的|[错錯][误誤]的)",
    ),
    "it needs a figure or table that the text does not have": (
        r"[如见見看][上下左右]?[图圖](?![书書画畫作])|[上下左右][图圖](?![书書])|[图圖]中[阴陰]影",
        r"[如见見][上下左右]?表|下表(?![面示演])",
        rf"(?i:\b{_PICTURE} (?:below|above|shown|shows|(?:on|to|at) the (?:left|right))\b)",
        rf"(?i:\b(?:see|use|using|following|look at|refer to|according to) (?:the |this )?{_PICTURE}\b(?! to make))",
        r"(?i:\bas (?:shown|pictured)\b|\bshown (?:below|above)\b|\bshaded (?:area|region|part)\b)",
        r"(?i:\bin the (?:figure|diagram)\b|\bfig(?:ure|\.) ?\d)",
        r"(?i:<img\b|!\[[^\]]*\]\(|\[(?:image|figure|asy)\]|\\includegraphics)",
    ),
    "it has several questions: give them one at a time": (
        rf"(?i:{_QUESTION}[^.?]*(?:\?.*|\band ){_QUESTION})",
        rf"{_HOW_MANY}[^，。．“”]{{0,60}}[?？](?!(?:列式：)?多少．)[^”]*(?:{_HOW_MANY}|呢)",
        rf"多少{_IN_CLAUSE}{{0,3}}[，,]{_IN_CLAUSE}{{0,12}}多少{_IN_CLAUSE}{{0,3}}[?？。．]?\Z",
        rf"[和与與、]{_IN_CLAUSE}{{0,12}}(?:各|分[别別]){_IN_CLAUSE}{{0,4}}{_HOW_MANY}",
        r"\(1\)(?!班).+\(2\)(?!班)|\ba\).+\bb\)",  # numbered parts
        r"(?:\( *\)|__)[^_)/].*(?:\( *\)|__)(?<!/\(\(\))",  # two blanks, other than a fraction's
    ),
}
_OUT_OF_SCOPE = {cause: re.compile("|".join(signs), re.DOTALL) for cause, signs in _SIGNS.items()}
_AMOUNT = (
    "total|sum|difference|product|quotient|numbers?|amount|value|cost|price|change|profit|loss|area|perimeter|volume"
    "|length|width|height|depth|distance|weight|mass|speed|rate|average|mean|score|age|fraction|percent|percentage"
    "|balance|bill|temperature|population|capacity|size|share|discount|tax|tip|interest|pay|salary|income|radius"
)
_ASKS_FOR_A_NUMBER = re.compile(
    r"(?i)\bhow (?:many|much|long|far|old|tall|high|deep|wide|fast|heavy|big|large)\b"
    rf"|\b(?:what|find|give|calculate|compute|determine|work out)\b[^.?]*\b(?:{_AMOUNT})\b"
    r"|\bwhat (?:is|'s|was) (?:\(?\d|left\b)|\bwhat remains\b"
    r"|多少|几(?![点号月何乎]|年级)|多(?:[长大高远重宽深厚久快])|求|=|是？$"
)


def check_scope(reading: Reading) -> None:
    problem = reading.problem
    for cause, pattern in _OUT_OF_SCOPE.items():
        if pattern.search(reading.plain_text):
            raise TextError(cause)
    if not problem.quantities:
        raise TextError("the text has no numbers")
    for name, count, limit in (
        ("quantities", len(problem.quantities), MAX_QUANTITIES),
        ("clauses", len(problem.clauses), MAX_CLAUSES),
    ):
        if count > limit:
            raise TextError(f"the text has too many {name}: {count}, and the limit is {limit}")


def asks_for_a_number(reading: Reading) -> bool:
    return bool(_ASKS_FOR_A_NUMBER.search(reading.tidy_text))
