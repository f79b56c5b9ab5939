"""Undo what keyboards, word processors and LaTeX do to a text, in either language."""

import re
import unicodedata

from hms_dgl.text.traced import Traced, rules

# A Chinese comma never groups thousands, so it must not become an ASCII one.
_KEPT = "，。．；？！：、…"
_PLAIN = {"’": "'", "‘": "'", "−": "-", "–": "-", "‑": "-", "⁄": "/", "∕": "/", "×": "*", "÷": " / ", "∶": ":"}
_SUPERSCRIPTS, _SUBSCRIPTS = "[⁰¹²³⁴-⁹]+", "[₀-₉]+"
_COMMANDS = {"times": "*", "cdot": "*", "div": " / ", "pi": "π", "circ": "°", "quad": " ", "qquad": " "}
_FORMULA = r"(?:\\(?:text|mathrm|rm)\s*\{[^{}$]*\}|\\[A-Za-z]++|\\.|[A-Za-z]{1,2}+(?![A-Za-z])|[-+*/=:%^_.,{}()\d ])"


def _plain_character(match: re.Match[str]) -> str:
    character = match[0]
    if unicodedata.category(character) in ("Cf", "Co", "Cs", "Cc", "Mn", "Me") and not character.isspace():
        return ""
    if character.isdecimal():
        return str(int(character))
    return character if character in _KEPT else _PLAIN.get(character) or unicodedata.normalize("NFKC", character)


def _typeset_fraction(match: re.Match[str]) -> str:
    numerator, denominator = re.findall(r"\d+", unicodedata.normalize("NFKC", match["fraction"]))
    return f"{match['whole'] or ''}({numerator}/{denominator})"


def _latex_fraction(match: re.Match[str]) -> str:
    return f"{match[1] or ''}({(match[2] or match[3]).strip()}/{(match[4] or match[5]).strip()})"


_CHARACTERS = rules(
    (r"\x1b\[[\d;]*[A-Za-z]", ""),  # a terminal's colours
    (r"\w[\u0300-\u036f]+", lambda match: unicodedata.normalize("NFC", match[0])),
    (r"\A[\s\ufeff]*[①-⑳⑴-⒛]", ""),
    (rf"(?:(?P<whole>\d+)[ \xa0\u2009]?)?(?P<fraction>[¼-¾⅐-⅞]|{_SUPERSCRIPTS}[/⁄]{_SUBSCRIPTS})", _typeset_fraction),
    (r"(?<=\d)([²³])", r"^\1"),
    (r"[①-⑳]", lambda match: f"({unicodedata.normalize('NFKC', match[0])})"),
    (r"(?<=\d)[\xa0\u2009\u202f'’](?=\d{3}(?!\d))", ""),
    (r"[^ -~\n\u4e00-\u9fff]", _plain_character),
    (r"(?<=\d)．(?=\d)", "."),
)
_LATEX = rules(
    # The dollars of "$5 and $7" enclose no formula.
    (rf"(?<!\\)\$\$?((?=\S){_FORMULA}++)\$\$?(?![\d.]?\d)", r"\1"),
    (r"\\[()\[\]]|\\(?:left|right|displaystyle)\b|\\!", ""),
    (r"\\(?:text|mathrm|rm|mbox|underline)\s*\{([^{}]*)\}", r" \1 "),
    (r"(?:(\d+) ?)?\\[dt]?frac\s*(?:\{([^{}]+)\}|(\d))\s*(?:\{([^{}]+)\}|(\d))", _latex_fraction),
    (rf"\\({'|'.join(_COMMANDS)})(?![A-Za-z])", lambda match: _COMMANDS[match[1]]),
    (r"(?<=\d)(?:\{,\}|\\,)(?=\d{3})", ","),
    (r"\\[,; ]", " "),
    (r"\\(?=[%$_])", ""),
    (r"\^\{(\d+)\}", r"^\1"),
    (r"(?<=m)\^(?=[23])", ""),
)
_LAYOUT = rules(
    (r"[^\S\n](?:[^\S\n]+|(?<! ))", " "),
    (r" ?\n\s*", "\n"),
    (r"\A\s+", ""),
    (r"\s\Z", ""),
    # An exercise's number, and the marks that it is worth.
    (
        r"(?i)\A(?:(?:q|question|problem|exercise|example|ex|no|task)\.? ?#?\d+(?:\.\d+)*[a-z]?(?: ?[.:)：、-]| )"
        r"|[例题題] ?\d+[.．:：、 ]|第 ?\d+ ?[题題][.．:：、 ]|#\d+[.:]?"
        r"|[(\[【](?:\d{1,3}|[a-z])[)\]】]\.?(?! ?班)|(?:\d{1,3}[a-z]?|[a-z])\)"
        r"|\d{1,3}[a-z]?(?:[.．](?!\d)|、(?![\d.]+[、和与]))"
        r"|[一二三四五六七八九十]+、(?![二三四五六七八九十])|[•*·]|- )\s*",
        "",
    ),
    (r"(?i)\A\(\d+ ?分\)|[(\[]\d+ ?(?:marks?|points?|pts)[)\]]\Z|(?<=[?？。.．]) ?\(\d+ ?分\)\Z", ""),
    # Numbers that touch letters, or lie in pieces.
    (r"(\d) ?[xX] ?(?=\d)", r"\1 * "),
    (r"(?<=\d)(k?[mg]|[cdm]m|h|hr|min|ft|lb|[lL])(?=[014-9]|[23]\.?\d|\d(?:[cdm]m|g|in|oz|min))", r"\1 "),
    (r"(?<![\d.])(\d+)-(?=\d/\d)", r"\1 "),
    (r"\.{3,}", "…"),
    (r"\.\.", "."),
    # The space for the answer, after a question.
    (r"(?i)(?<=[?？])\s*(?:(?:答案?|列式|ans(?:wer)?) ?[:：] ?)?(?:_{2,}|\( *\))[^\d?？]{0,12}\Z", ""),
    (r"([?!？！。])[?!？！。]+", r"\1"),
)


# Most texts need only the last rules.
_UNUSUAL = re.compile(r"[^ -&(-~\n\u4e00-\u9fff，。；？！：、](?<![a-z]')(?<!\D．)")
_LIKE_LATEX = re.compile(r"[\\^]|\$[^$]*\$")


def plain(traced: Traced) -> Traced:
    if _UNUSUAL.search(traced.text):
        traced = traced.rewritten(_CHARACTERS)
    if _LIKE_LATEX.search(traced.text):
        traced = traced.rewritten(_LATEX)
    return traced.rewritten(_LAYOUT)
