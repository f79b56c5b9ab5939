"""Which column is which."""

import argparse
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

from hms_dgl.errors import DataError
from hms_dgl.text.reasons import Reason

# As `_plain` writes them. A name gives way to those of an earlier group; two of one group fit equally well.
_USUAL = {
    "text": (
        "originaltext squestion",
        "text question problem questiontext problemtext wordproblem stem 题目 題目 题干 問題 问题 试题 题目内容 应用题",
        "exercise prompt",
        "segmentedtext",
    ),
    "equation": ("equation formula lequations 算式 方程 列式", "expression 表达式"),
    "answer": (
        "answer ans lsolutions answerkey correctanswer 答案 参考答案 正确答案 标准答案",
        "key result solution 结果",
    ),
    "id": ("id", "iindex", "questionid problemid", "编号", "题号", "no number 序号"),
    "split": ("split 划分", "subset"),
}
_RANKS = {
    name: (role, rank) for role, groups in _USUAL.items() for rank, group in enumerate(groups) for name in group.split()
}
_OPTION = re.compile(r"(?:option|choice|opt|选项|選項)([a-h1-8])|([a-h])(?:选项|選項|项)?")
_OPTION_LISTS = ("options", "choices", "选项", "選項")
_LETTERS = "ABCDEFGH"


@dataclass(frozen=True)
class Columns:
    """What the user said of a file. The rest is found, the columns by their usual names."""

    sheet: str = ""
    text: str = ""
    equation: str = ""
    answer: str = ""
    id: str = ""
    split: str = ""
    encoding: str = ""

    @staticmethod
    def add_arguments(command: argparse.ArgumentParser) -> None:
        group = command.add_argument_group("a file of problems")
        group.add_argument("--sheet", default="", help="an xlsx sheet's name or number")
        for role in _USUAL:
            explanation = "its name, if that is unusual; or its number, if the file has no header"
            group.add_argument(_flag(role), default="", metavar="NAME", help=explanation)
        group.add_argument("--encoding", default="", help="such as big5, if it is not UTF-8, UTF-16, GBK or cp1252")

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> "Columns":
        return cls(*(getattr(arguments, _flag(one.name)[2:].replace("-", "_")) for one in fields(cls)))

    def flags(self) -> list[str]:
        return [word for name, value in vars(self).items() if value for word in (_flag(name), value)]

    def candidates(self, names: Iterable[str]) -> dict[str, list[str]]:
        """For each role that any of these names fits, those that fit it best."""
        names = list(names)
        own = {role: named(wanted, names) for role in _USUAL if (wanted := getattr(self, role))}
        ranked: dict[str, dict[int, list[str]]] = {}
        for name in names:
            role, rank = _RANKS.get(_plain(name), ("", 0))
            if role and role not in own and name not in own.values():
                ranked.setdefault(role, {}).setdefault(rank, []).append(name)
        best = {role: ranks[min(ranks)] for role, ranks in ranked.items()}
        return best | {role: [name] for role, name in own.items() if name is not None}

    def roles_in(self, names: Iterable[str], needed: Iterable[str], origin: object) -> dict[str, str]:
        """Each role that just one of these names has. Where two fit a role that is needed, the user must choose."""
        candidates = self.candidates(names)
        for role in needed:
            if len(fitting := candidates.get(role, [])) > 1:
                listed = " and ".join(map(repr, fitting))
                raise DataError(Reason("file_two_columns", file=str(origin), names=listed, role=role))
        return {role: fitting[0] for role, fitting in candidates.items() if len(fitting) == 1}

    def check(self, names: Sequence[str], origin: object) -> None:
        candidates = self.candidates(names)
        for role in _USUAL:
            if role not in candidates and ((own := getattr(self, role)) or role == "text"):
                lack = f"no column {own!r}" if own else "no column of problems: name it with --text-column"
                listed = ", ".join(name[:30] for name in names[:20])
                raise DataError(f"{origin} has {lack}. Its columns are: {listed}")


def _flag(field: str) -> str:
    return f"--{field}" + "-column" * (field in _USUAL)


def named(name: str, names: Iterable[str]) -> str | None:
    """The one of these names that is `name`, whatever its case and punctuation."""
    names = list(names)
    for form in (str, str.casefold, _plain):
        if found := [one for one in names if form(one) == form(name)]:
            return found[0]
    return None


def option_columns(names: Iterable[str]) -> dict[str, str]:
    """The columns of a multiple choice, by their labels. One that holds all the options has an empty label."""
    found, is_bare = {}, True
    for name in names:
        if _plain(name) in _OPTION_LISTS:
            return {"": name}
        if option := _OPTION.fullmatch(_plain(name)):
            label = option[1] or option[2]
            found[_LETTERS[int(label) - 1] if label.isdecimal() else label.upper()] = name
            is_bare &= len(option[0]) == 1
    are_options = found.keys() >= set("ABC" if is_bare else "AB")  # `a` and `b` alone may be a sum's operands
    return dict(sorted(found.items())) if are_options else {}


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    """`Answer (cm):` is `answer`."""
    name = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"(?<=\w) ?\(.*\)|[\W_]", "", name[:200]) or name.strip()


def unique_names(header: Sequence[Any]) -> list[str]:
    """A column with no name is called by its number, and a name's second use is `name (2)`."""
    names: dict[str, None] = {}
    uses: dict[str, int] = {}
    for number, cell in enumerate(header, 1):
        choice = name = ("" if cell is None else str(cell).strip()) or str(number)
        while choice in names:
            uses[name] = uses.get(name, 1) + 1
            choice = f"{name} ({uses[name]})"
        names[choice] = None
    return list(names)
