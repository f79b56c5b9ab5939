"""Which column is which."""

import argparse
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from itertools import count
from typing import Any

from hms_dgl.errors import DataError

# In order of preference, and as `_plain` writes them.
_USUAL = {
    "text": "originaltext squestion text question problem questiontext problemtext wordproblem exercise prompt stem "
    "题目 題目 题干 問題 问题 试题 题目内容 应用题 segmentedtext",
    "equation": "equation formula lequations expression 算式 方程 列式 表达式",
    "answer": "answer ans lsolutions key answerkey correctanswer result solution 答案 参考答案 正确答案 结果",
    "id": "id iindex no number questionid problemid 编号 序号 题号",
    "split": "split subset 划分",
}


@dataclass(frozen=True)
class Columns:
    """What the user named. The rest is found by its usual names."""

    sheet: str = ""
    text: str = ""
    equation: str = ""
    answer: str = ""
    id: str = ""
    split: str = ""

    @staticmethod
    def add_arguments(command: argparse.ArgumentParser) -> None:
        group = command.add_argument_group("a file of problems")
        group.add_argument("--sheet", default="", help="an xlsx sheet's name or number")
        for role in _USUAL:
            explanation = "its name, if that is unusual; or its number, if the file has no header"
            group.add_argument(f"--{role}-column", default="", metavar="NAME", help=explanation)

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> "Columns":
        return cls(arguments.sheet, *(getattr(arguments, f"{role}_column") for role in _USUAL))

    def flags(self) -> list[str]:
        named = {one.name: getattr(self, one.name) for one in fields(self)}
        pairs = ((f"--{role}{'-column' * (role != 'sheet')}", name) for role, name in named.items() if name)
        return [word for pair in pairs for word in pair]

    def roles_in(self, names: Iterable[str]) -> dict[str, str]:
        """Each role that one of these names has, with that name."""
        known = {_plain(name): name for name in reversed(list(names))}
        roles = {}
        for role, usual in _USUAL.items():
            wanted = [_plain(own)] if (own := getattr(self, role)) else usual.split()
            if found := [known[name] for name in wanted if name in known]:
                roles[role] = found[0]
        return roles

    def check(self, names: Sequence[str], origin: str) -> None:
        roles = self.roles_in(names)
        for role in _USUAL:
            if role not in roles and ((own := getattr(self, role)) or role == "text"):
                lack = f"no column {own!r}" if own else "no column of problems: name it with --text-column"
                raise DataError(f"{origin} has {lack}. Its columns are: {', '.join(name[:30] for name in names[:20])}")


def named(name: str, names: Iterable[str]) -> str | None:
    """The one of these names that is `name`, whatever its case and punctuation."""
    names = list(names)
    return name if name in names else next((one for one in names if _plain(one) == _plain(name)), None)


def _plain(name: str) -> str:
    """`Answer (cm):` is `answer`."""
    name = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"(?<=\w) ?\((?!\d+\)).*\)|[\W_]", "", name) or name.strip()


def unique_names(header: Sequence[Any]) -> list[str]:
    """A column with no name is called by its number, and a name's second use is `name (2)`."""
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = ("" if cell is None else str(cell).strip()) or str(number)
        choices = (f"{name} ({use})" if use > 1 else name for use in count(1))
        names.append(next(choice for choice in choices if choice not in names))
    return names
