"""Read an equation, as training files have it, into the expression that answers it."""

import re
import unicodedata
from fractions import Fraction
from functools import partial, reduce

from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.linear import Side, Unknown, combine, solve
from hms_dgl.expressions.operators import OPERATORS, Operator
from hms_dgl.expressions.tree import Expression, Number, Operation, evaluate
from hms_dgl.text.numerals import BRACKETED_FRACTION, DECIMAL, read_numeral, write_value

MAX_SYMBOLS = 250

_MAX_CHARACTERS = 30_000  # more than that many symbols can take, and known before any is read
_NUMERAL = re.compile(rf"{BRACKETED_FRACTION}|{DECIMAL}\s?%?")
_RANKS = {symbol: operator.rank for symbol, operator in OPERATORS.items()}
_CALLS = {f"{symbol}(": operator for symbol, operator in OPERATORS.items() if not operator.rank}
_TOKEN = re.compile(rf"{'|'.join(map(re.escape, _CALLS))}|{_NUMERAL.pattern}|[A-Za-z_]+|\*\*|\S")
_TYPESET = str.maketrans({"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "²": "^2", "³": "^3", "【": "[", "】": "]"})
_CLOSING = {"(": ")", "[": "]", "{": "}"}


def read_equation(text: str) -> Expression:
    """Read `x=12*3`, `12*3`, `12*3=36` or a linear equation such as `x-9=4`. The result has a value."""
    if len(text) > _MAX_CHARACTERS:
        raise ExpressionError(f"too long: an equation may have {_MAX_CHARACTERS:,} characters")
    plain = unicodedata.normalize("NFKC", _spell_out_fractions(text).translate(_TYPESET))
    if any(call in plain for call, operator in _CALLS.items() if not operator.around):
        plain = plain.replace(",", " , ")  # gcd(120,180) has no thousands
    tokens = ["^" if token == "**" else token.strip() for token in _TOKEN.findall(plain)]
    if len(tokens) > MAX_SYMBOLS:
        raise ExpressionError(f"too long: an equation may have {MAX_SYMBOLS} symbols")
    reader = _Reader(tokens)
    sides = reader.sides()
    if len(reader.unknowns) > 1:
        raise ExpressionError(f"more than one unknown: {', '.join(sorted(reader.unknowns))}")
    if len(sides) > (3 if isinstance(sides[0], Unknown) else 2):
        raise ExpressionError("too many equals signs")
    if len(sides) == 3:  # x = 12*3 = 36
        sides = sides[1:]
    known = [side for side in sides if isinstance(side, Number | Operation)]
    if len(known) == len(sides):
        expression = _working(known)
    elif len(sides) == 2:
        expression = solve(*sides)
    else:
        raise ExpressionError("not arithmetic: there is an unknown but no equals sign")
    evaluate(expression)
    return expression


def read_answer(text: str) -> Fraction:
    """The value of an answer written as `0.5`, `1/2`, `((1)/(2))` or `50%`."""
    return evaluate(read_equation(text))


def _spell_out_fractions(text: str) -> str:
    """Turn 2¼ into 2(1/4), which Unicode's normal form would run together as 21/4."""
    return re.sub("[¼-¾⅐-⅞]", lambda sign: f"({unicodedata.normalize('NFKC', sign[0]).replace('⁄', '/')})", text)


def _working(sides: list[Expression]) -> Expression:
    """Of `12*3=36`, the side that does the work. The other may be rounded."""
    if len(sides) == 1:
        return sides[0]
    working, result = sides[::-1] if isinstance(sides[0], Number) else sides
    value, stated = evaluate(working), evaluate(result)
    decimals = re.search(r"\.(\d+)", result.text) if isinstance(result, Number) else None
    if value != stated and not (decimals and abs(value - stated) < Fraction(1, 10 ** len(decimals[1]))):
        raise ExpressionError(f"the two sides differ: {write_value(value)} is not {write_value(stated)}")
    return working


class _Reader:
    """Precedence climbing over the tokens."""

    def __init__(self, tokens: list[str]) -> None:
        self._rest = ["", *reversed(tokens)]  # the empty token marks the end
        self.unknowns: set[str] = set()

    def sides(self) -> list[Side]:
        sides = [self._expression()]
        while (token := self._rest.pop()) == "=":
            sides.append(self._expression())
        if token:
            raise _misplaced(token)
        return sides

    def _expression(self, lowest_rank: int = 1) -> Side:
        left = self._operand()
        while (rank := _RANKS.get(self._rest[-1], 0)) >= lowest_rank:
            operator = self._rest.pop()
            left = combine(operator, left, self._expression(rank + (operator != "^")))
        return left

    def _operand(self) -> Side:
        token = self._rest.pop()
        if token in ("+", "-"):
            operand = self._expression(_RANKS["^"])
            if token == "+":
                return operand
            if isinstance(operand, Number):
                return Number(-operand.value, operand.text)
            return combine("-", Number(Fraction(0)), operand)
        if token in _CLOSING:
            inner = self._expression()
            self._close(_CLOSING[token])
            return inner
        if token in _CALLS:
            return self._call(_CALLS[token])
        if _NUMERAL.fullmatch(token):
            return self._number(token)
        if token.isascii() and token.isidentifier() and self._rest[-1] != "(":
            self.unknowns.add(token.lower())
            return Unknown()
        if not token or token == "=":
            raise ExpressionError("not arithmetic: a number is missing")
        raise _misplaced(token)

    def _close(self, bracket: str) -> None:
        if (end := self._rest.pop()) != bracket:
            raise ExpressionError("unbalanced bracket") if end in ("", "=") else _misplaced(end)

    def _call(self, operator: Operator) -> Side:
        operands = [self._expression()]
        while self._rest[-1] == "," and not operator.around:
            self._rest.pop()
            operands.append(self._expression())
        self._close(")")
        if operator.around:
            match operands[0]:
                case Operation(operator.around, left, right):
                    operands = [left, right]
                case _:
                    operands.append(Number(Fraction(1)))
        if len(operands) < 2 or (len(operands) > 2 and not operator.commutes):
            raise ExpressionError(f"not arithmetic: {operator.symbol} takes two numbers")
        return reduce(partial(combine, operator.symbol), operands)

    def _number(self, token: str) -> Side:
        try:
            number = Number(read_numeral(token)[0], token)
        except ValueError as error:
            raise ExpressionError(str(error)) from error
        if self._rest[-1] in ("x", "X"):  # 3x
            return combine("*", number, self._expression(_RANKS["^"]))
        return number


def _misplaced(token: str) -> ExpressionError:
    if token in _CLOSING.values():
        return ExpressionError("unbalanced bracket")
    return ExpressionError(f"not arithmetic: unexpected {token[:20]!r}")
