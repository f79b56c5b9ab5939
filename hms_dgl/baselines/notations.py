"""Templates, which are in prefix order, as the infix and postfix sequences that the baselines write."""

from collections.abc import Collection, Sequence

from hms_dgl.expressions.templates import Template
from hms_dgl.expressions.tree import OPERATORS, PRECEDENCE

_LEAF_RANK = max(PRECEDENCE.values()) + 1


def to_postfix(template: Template) -> list[str]:
    stack: list[list[str]] = []
    for symbol in reversed(template):
        stack.append([*stack.pop(), *stack.pop(), symbol] if symbol in OPERATORS else [symbol])
    return stack.pop()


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
    stack: list[tuple[list[str], int]] = []
    for symbol in reversed(template):
        if symbol not in OPERATORS:
            stack.append(([symbol], _LEAF_RANK))
            continue
        rank, sides = PRECEDENCE[symbol], (stack.pop(), stack.pop())
        left, right = (side if own >= rank + at else ["(", *side, ")"] for at, (side, own) in enumerate(sides))
        stack.append(([*left, symbol, *right], rank))
    return stack.pop()[0]


def from_bracketed(symbols: Sequence[str]) -> Template | None:
    """The brackets must be balanced."""
    postfix: list[str] = []
    waiting: list[str] = []
    for symbol in ("(", *symbols, ")"):
        if symbol in OPERATORS or symbol == ")":
            while waiting[-1] != "(" and PRECEDENCE[waiting[-1]] >= PRECEDENCE.get(symbol, 0):
                postfix.append(waiting.pop())
        if symbol == ")":
            waiting.pop()
        else:
            (waiting if symbol in (*OPERATORS, "(") else postfix).append(symbol)
    return from_postfix(postfix)
