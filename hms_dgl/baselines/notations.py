"""Templates, which are in prefix order, as the infix and postfix sequences that the baselines write."""

from collections.abc import Collection, Sequence

from hms_dgl.expressions.operators import OPERATORS
from hms_dgl.expressions.templates import Template, fold

_RANKS = {symbol: operator.rank for symbol, operator in OPERATORS.items()}
_LEAF_RANK = max(_RANKS.values()) + 1


def to_postfix(template: Template) -> list[str]:
    return fold(template, lambda symbol: [symbol], lambda symbol, left, right: [*left, *right, symbol])


def from_postfix(symbols: Sequence[str], operators: Collection[str] = OPERATORS) -> Template | None:
    stack: list[Template] = []
    for symbol in symbols:
        if symbol not in operators:
            stack.append((symbol,))
        elif len(stack) < 2:
            return None
        else:
            stack[-2:] = [(symbol, *stack[-2], *stack[-1])]
    return stack[0] if len(stack) == 1 else None


def to_bracketed(template: Template) -> list[str]:
    """Infix, with the fewest brackets that keep the tree. Every operator groups leftwards."""

    def joined(symbol: str, *sides: tuple[list[str], int]) -> tuple[list[str], int]:
        rank = _RANKS[symbol]
        left, right = (side if own >= rank + at else ["(", *side, ")"] for at, (side, own) in enumerate(sides))
        return [*left, symbol, *right], rank

    return fold(template, lambda symbol: ([symbol], _LEAF_RANK), joined)[0]


def from_bracketed(symbols: Sequence[str]) -> Template | None:
    """The brackets must be balanced."""
    postfix: list[str] = []
    waiting: list[str] = []
    for symbol in ("(", *symbols, ")"):
        if symbol in OPERATORS or symbol == ")":
            while waiting[-1] != "(" and _RANKS[waiting[-1]] >= _RANKS.get(symbol, 0):
                postfix.append(waiting.pop())
        if symbol == ")":
            waiting.pop()
        else:
            (waiting if symbol in (*OPERATORS, "(") else postfix).append(symbol)
    return from_postfix(postfix)
