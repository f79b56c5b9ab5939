"""A solution as a figure: the clauses with their arcs, above the expression's tree."""

import io
import warnings
from itertools import accumulate
from typing import Any

from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hms_dgl.errors import SettingError
from hms_dgl.solving.explanation import Explanation, Node, Word
from hms_dgl.text.problem import Language

_CHINESE_FONTS = ("Noto Sans CJK", "Source Han Sans", "PingFang", "Microsoft YaHei", "SimHei", "WenQuanYi", "Heiti")
_INCHES_PER_LETTER, _ROW_INCHES = 0.105, 0.62
_BLUE, _GREEN, _GREY, _AMBER = "#1d4ed8", "#166534", "#6b7280", (0.98, 0.7, 0.1)


class _NotebookFigure(Figure):
    """Shows itself in a notebook with no need of pyplot."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def draw(title: str, language: Language | None, explanation: Explanation, node: int) -> Figure:
    words, nodes = explanation.words, explanation.nodes
    if not 0 <= node < len(nodes):
        raise SettingError(f"node {node}: this expression has nodes 0 to {len(nodes) - 1}")
    clauses = [[at for at, word in enumerate(words) if word.clause == clause] for clause in range(words[-1].clause + 1)]
    letters = max(sum(_width(words[at]) for at in clause) for clause in clauses)
    rows = [len(clauses), 1 + max(one.depth for one in nodes)]
    figure = _NotebookFigure(
        (max(6, _INCHES_PER_LETTER * letters + 1), _ROW_INCHES * sum(rows) + 1), layout="constrained"
    )
    reading, tree = figure.subplots(2, height_ratios=rows)
    # Users' dollar signs are text, not mathematics.
    style = {"fontfamily": _fonts(language), "parse_math": False, "ha": "center", "va": "center"}
    for row, clause in enumerate(clauses):
        _draw_clause(reading, explanation, clause, row, nodes[node], style)
    reading.set(xlim=(-6, max(letters, 48)), ylim=(rows[0] - 0.6, -0.8))
    _draw_tree(tree, nodes, node, style)
    tree.set(xlim=(-1.5, len(nodes) + 0.5), ylim=(rows[1] - 0.4, -0.6))
    for axes in (reading, tree):
        axes.set_axis_off()
    figure.suptitle(title, **style | {"va": "top"})
    figure.supxlabel(
        "Amber: what the ringed node attended to. Green: copied. Blue: generated.", fontsize=8, color=_GREY
    )
    return figure


def _width(word: Word) -> int:
    return len(word.text) * (1 if word.text.isascii() else 2) + 2


def _draw_clause(
    axes: Axes, explanation: Explanation, clause: list[int], row: int, node: Node, style: dict[str, Any]
) -> None:
    words, attention = explanation.words, node.attention
    ends = accumulate(_width(words[at]) for at in clause)
    middles = {at: end - _width(words[at]) / 2 for at, end in zip(clause, ends, strict=True)}
    if attention:
        axes.text(-3, row, f"{attention.clauses[row]:.0%}", color=_GREY, fontsize=8, **style)
    for at, middle in middles.items():
        word, light = words[at], attention.words[at] / max(attention.words) if attention else 0
        box = {"boxstyle": "round,pad=0.2", "facecolor": (*_AMBER, 0.85 * light), "edgecolor": "none"}
        axes.text(middle, row, word.text, color=_GREEN if word.is_quantity else "black", bbox=box, **style)
        if word.head is not None and explanation.parser != "none":
            reach = middles[word.head] - middle
            bend = -min(0.5, 5.5 / abs(reach)) * (1 if reach > 0 else -1)
            arrow = {"arrowstyle": "->", "color": _GREY, "linewidth": 0.7, "connectionstyle": f"arc3,rad={bend}"}
            axes.annotate("", (middle + reach, row - 0.17), (middle, row - 0.17), arrowprops=arrow)


def _draw_tree(axes: Axes, nodes: list[Node], chosen: int, style: dict[str, Any]) -> None:
    for place, node in enumerate(nodes):
        if node.parent is not None:
            parent = nodes[node.parent]
            axes.plot([node.column, parent.column], [node.depth, parent.depth], color=_GREY, linewidth=1, zorder=0)
        colour = _BLUE if node.copied_from is None else _GREEN
        box = {
            "boxstyle": "round,pad=0.4",
            "facecolor": "white",
            "edgecolor": colour,
            "linewidth": 3 if place == chosen else 1,
        }
        axes.text(node.column, node.depth, node.sign, color=colour, bbox=box, **style)


def _fonts(language: Language | None) -> list[str]:
    if language != "zh":
        return ["DejaVu Sans"]
    chinese = sorted(name for name in font_manager.get_font_names() if name.startswith(_CHINESE_FONTS))
    if not chinese:
        warnings.warn("matplotlib finds no Chinese font: install Noto Sans CJK", stacklevel=4)
    return ["DejaVu Sans", *chinese[:1]]
