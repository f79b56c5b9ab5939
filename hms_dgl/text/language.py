"""Is a text Chinese, English or neither?"""

import re

from hms_dgl.errors import TextError
from hms_dgl.text.problem import Language
from hms_dgl.text.reasons import Reason

# Common in English problems, and in no neighbouring language. So "a", "in", "is", "was" and "of" are not here.
_ENGLISH = re.compile(
    r"(?i)\b(?:the|and|how|what|which|many|much|have|there|each|she|his|they|with|from|for|if|does|did|find|left|more"
    r"|this|that|it|you|my|to|at|were|please|plus|times|minus|by)\b"
)
# Enough where no word is foreign: a terse problem has few of the words above.
_LIKELY_ENGLISH = re.compile(
    r"(?i)\b(?:calculate|compute|work out|solve|evaluate|simplify|convert|round|add|subtract|multiply|divide|estimate"
    r"|remaining|altogether|of|has|had|are|cost|costs|buys?|bought|sold|sells|gave|gives|eats|ate|price|average|number"
    r"|length|width|speed|sum|equals?|shared?|per cent|[a-z]{3,}(?:ght|ies|ing|ed))\b"
)
_FOREIGN = re.compile(
    r"(?i)\b(?=[bchiknqw])(?:combien|quel(?:le)?|cu[aá]nt[oa]s?|cu[aá]l|quant[oaie]s?|wie ?viele?|hoeveel"
    r"|berapa|kaç|ile|nhiêu|ilan)\b"
)
_KANA_OR_HANGUL = re.compile("[\u3041-\u30fa\uac00-\ud7af]")
_HAN = re.compile("[\u3400-\u9fff]")
_CHINESE_SIGN = re.compile("[\u3400-\u9fff，。．？]")
_LATIN = re.compile("[A-Za-zÀ-ɏ]+")
_LETTERS = re.compile(r"[^\W\d_]+")


def detect_language(text: str) -> Language:
    if text.isascii() and _ENGLISH.search(text) and not _FOREIGN.search(text):
        return "en"
    han, latin = len(_HAN.findall(text)), len(_LATIN.findall(text))
    other = sum(not (_HAN.search(word) or _LATIN.search(word)) for word in _LETTERS.findall(text))
    if len(_KANA_OR_HANGUL.findall(text)) < 2 and other <= han + latin:
        # A sum with few words or none, such as "3m+5m=．", is Chinese by its punctuation.
        if han > latin or (_CHINESE_SIGN.search(text) and not _ENGLISH.search(text) and latin < 5 + han):
            return "zh"
        if len(_ENGLISH.findall(text)) > 2 * len(_FOREIGN.findall(text)) or (
            not _FOREIGN.search(text) and (latin < 5 or _LIKELY_ENGLISH.search(text))
        ):
            return "en"
    raise TextError(Reason("unknown_language"))
