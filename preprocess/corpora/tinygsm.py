"""TinyGSM's Python programs as expressions. They are read, and never run."""

import ast
import operator
import re
import warnings
from collections.abc import Iterator
from fractions import Fraction
from functools import partial, reduce

from hms_dgl.errors import ExpressionError
from hms_dgl.expressions.equations import MAX_SYMBOLS
from hms_dgl.expressions.tree import Expression, Number, Operation, evaluate, to_infix
from hms_dgl.problems.records import Record, json_objects, reader

_FUNCTION = re.compile(r"^def \w+\(\).*?(?=^```|\Z)", re.MULTILINE | re.DOTALL)
_OPERATORS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "^",
    ast.FloorDiv: "floor",
    ast.Mod: "mod",
}
_COMPARISONS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
_COMPARISONS |= {ast.Eq: operator.eq, ast.NotEq: operator.ne}
_OF_MANY = {"sum": "+", "min": "min", "max": "max", "gcd": "gcd", "lcm": "lcm"}
_ONE = Number(Fraction(1))


@reader
def read_tinygsm(content: str) -> Iterator[Record]:
    """Those whose program is arithmetic with a positive value."""
    for number, row in enumerate(json_objects(content)):
        if equation := program_equation(row["assistant"]):
            yield Record(str(number), row["user"].strip(), equation, "")


def program_equation(reply: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):  # of odd escapes in docstrings
            match ast.parse(_FUNCTION.findall(reply)[-1]).body[0]:
                case ast.FunctionDef(body=body):
                    result = _Program().returned(body)
        return to_infix(result) if isinstance(result, Operation) and evaluate(result) > 0 else ""
    except (SyntaxError, ValueError, LookupError, ExpressionError, RecursionError):
        return ""


class _Program:
    """What it cannot follow raises a LookupError or an ExpressionError."""

    def __init__(self) -> None:
        self._names: dict[str, Expression] = {}
        self._lists: dict[str, list[Expression]] = {}

    def returned(self, statements: list[ast.stmt]) -> Expression | None:
        for statement in statements:
            match statement:
                case ast.Assign([ast.Name(name)], ast.List() as value):
                    self._lists[name] = self._items(value)
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                    self._assign(name, value)
                case ast.AugAssign(ast.Name(name) as target, sign, value):
                    self._assign(name, ast.BinOp(target, sign, value))
                case ast.If(test, body, otherwise):
                    if result := self.returned(body if self._holds(test) else otherwise):
                        return result
                case ast.Return(ast.expr() as value):
                    return self._value(value)
                case ast.Expr(ast.Constant()) | ast.Import() | ast.ImportFrom():
                    pass
                case _:
                    raise ExpressionError("not arithmetic")
        return None

    def _assign(self, name: str, value: ast.expr) -> None:
        self._names[name] = self._value(value)
        if len(to_infix(self._names[name])) > 2 * MAX_SYMBOLS:
            raise ExpressionError("too long")

    def _holds(self, test: ast.expr) -> bool:
        match test:
            case ast.Compare(left, [sign], [right]):
                return bool(_COMPARISONS[type(sign)](evaluate(self._value(left)), evaluate(self._value(right))))
        raise ExpressionError("not a comparison")

    def _value(self, node: ast.expr) -> Expression:
        match node:
            case ast.Constant(int() | float() as number):
                return Number(Fraction(str(number)))
            case ast.Name(name):
                return self._names[name]
            case ast.Attribute(attr="pi"):
                return Number(Fraction("3.14"))
            case ast.BinOp(left, sign, right):
                return _simplest(_OPERATORS[type(sign)], self._value(left), self._value(right))
            case ast.IfExp(test, body, otherwise):
                return self._value(body if self._holds(test) else otherwise)
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [_, *_] as arguments):
                return self._call(name, [item for argument in arguments for item in self._items(argument)])
        raise ExpressionError("not arithmetic")

    def _items(self, node: ast.expr) -> list[Expression]:
        if isinstance(node, ast.Name) and node.id in self._lists:
            return self._lists[node.id]
        return [self._value(item) for item in (node.elts if isinstance(node, ast.List) else [node])]

    def _call(self, name: str, arguments: list[Expression]) -> Expression:
        match name, arguments:
            case ("float", [value]) | ("round", [value, _]):  # programs round money, whether asked to or not
                return value
            case "len", _:
                return Number(Fraction(len(arguments)))
            case "abs", [Operation("-", left, right) as value]:
                return value if evaluate(value) >= 0 else Operation("-", right, left)
            case "int" | "floor" | "ceil" | "round", [value] if evaluate(value).denominator == 1:
                return value
            case "round", [value]:
                return Operation("roundto", value, _ONE)
            case "int" | "floor" | "ceil", [value]:
                is_division = isinstance(value, Operation) and value.operator == "/"
                sides = (value.left, value.right) if isinstance(value, Operation) and is_division else (value, _ONE)
                return Operation("ceil" if name == "ceil" else "floor", *sides)
            case "max", [Number(value=0), value] | [value, Number(value=0)]:  # a guard, and no part of the story
                return value
        return reduce(partial(Operation, _OF_MANY[name]), arguments)


def _simplest(symbol: str, left: Expression, right: Expression) -> Expression:
    """Programs divide with `//` out of habit, and round up as `(a + b - 1) // b`."""
    if symbol == "floor":
        match left:
            case Operation("-", Operation("+", amount, size), one) if (size, one) == (right, _ONE):
                symbol, left = "ceil", amount
        if evaluate(Operation("mod", left, right)) == 0:
            symbol = "/"
    return Operation(symbol, left, right)
