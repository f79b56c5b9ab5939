"""Match an answer with the options of multiple choice."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from hms_dgl.errors import TextError
from hms_dgl.expressions.keys import Key, read_keys
from hms_dgl.solving.exact import solve_exactly
from hms_dgl.solving.solution import Solution
from hms_dgl.text.phrases import guess_language, phrases
from hms_dgl.text.reasons import Reason


def with_choice(solution: Solution, options: Mapping[str, str]) -> Solution:
    """If no option is the answer itself, one may be its rounding, where its decimals run on."""
    if solution.exact is None:
        is_about_them = solution.reason_code == "no_numbers"
        return solution.because(Reason("about_options")) if is_about_them else solution
    answer = Fraction(solution.exact)
    keys = {label: key for label, option in options.items() if (key := _key(option, solution.unit))}
    runs_on = (answer * 100).denominator > 1
    labels = [label for label, key in keys.items() if key.value == answer and not key.remainder] or [
        label for label, key in keys.items() if (runs_on or key.period or key.remainder) and key.matches(answer)
    ]
    if len(labels) == 1:
        return solution.changed(choice=labels[0])
    return solution.doubted(Reason("several_options" if labels else "no_option"))


def _key(option: str, unit: str | None) -> Key | None:
    """An option is read as an answer key is, but a sum is worked out and a measure is put in the answer's unit."""
    if phrases("questions", guess_language(option)).vague.search(option):
        return None
    stated, key = option.rpartition("=")[2], None
    with suppress(TextError):
        keys = read_keys(stated)
        key = keys[0] if len(keys) == 1 else None
    if key and unit == "%" and not key.unit and key.value > 1:
        return replace(key, value=key.value / 100, step=key.step / 100)
    for text in (f"0 {unit} + {stated} = ? {unit}", f"0 + {stated} = ?"):
        computed = solve_exactly(text)
        if computed and computed.reason_code == "not_convertible":
            return None
        if computed and computed.exact and not computed.parts:
            return key if key and key.value == Fraction(computed.exact) else Key(Fraction(computed.exact))
    return key
