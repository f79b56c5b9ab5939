"""What the solver returns."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal

from hms_dgl.errors import TextError
from hms_dgl.text.problem import Language
from hms_dgl.text.reasons import Reason, say

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from hms_dgl.solving.explanation import Explanation

FORMAT_VERSION = 1

Status = Literal["solved", "unsure", "refused"]


def as_number(value: Fraction) -> int | float:
    return int(value) if value.denominator == 1 else float(value)


@dataclass(frozen=True)
class FoundQuantity:
    text: str  # as it was typed
    value: int | float
    span: tuple[int, int]  # in characters of the typed text; the end is not included


@dataclass(frozen=True)
class Alternative:
    answer: int | float
    exact: str
    expression: str
    confidence: float


@dataclass(frozen=True)
class Solution:
    """An `unsure` solution has an answer too, and a `refused` one has none. Both give a `reason`."""

    text: str
    status: Status
    reason: str | None = None
    language: Language | None = None
    answer: int | float | None = None
    exact: str | None = None  # such as "3/4"
    expression: str | None = None
    steps: list[str] = field(default_factory=list)
    confidence: float | None = None
    quantities: list[FoundQuantity] = field(default_factory=list)
    alternatives: list[Alternative] = field(default_factory=list)
    format_version: int = FORMAT_VERSION
    unit: str | None = None  # what the answer counts or measures, in the problem's words
    display: str | None = None  # the answer as a pupil would write it
    parts: list["Solution"] = field(default_factory=list)  # one for each question, if there are several
    choice: str | None = None  # the label of the option that the answer equals
    reason_code: str | None = None
    reason_parameters: dict[str, str | int] = field(default_factory=dict)

    @classmethod
    def refusal(cls, text: str, reason: Reason, language: Language | None = None) -> "Solution":
        return cls(text, "refused", language=language).because(reason)

    def because(self, reason: Reason) -> "Solution":
        """The same with this reason, and so `unsure` at best."""
        status: Status = "refused" if self.status == "refused" else "unsure"
        return self.changed(
            status=status, reason=str(reason), reason_code=reason.code, reason_parameters=reason.parameters
        )

    def changed(self, **fields: Any) -> "Solution":
        """A copy that can still be explained."""
        copy = replace(self, **fields)
        return copy.explained_by(vars(self)["_explainer"]) if "_explainer" in vars(self) else copy

    def reason_in(self, language: Language) -> str | None:
        return say(self.reason_code, self.reason_parameters, language) if self.reason_code else self.reason

    @property
    def readable_answer(self) -> str:
        """A model that writes no expression may answer in words or letters, so its answer stands as it was written."""
        return readable(self.exact) if self.exact and self.expression else self.exact or ""

    def to_dict(self) -> dict[str, Any]:
        """Ready for `json.dumps`."""
        return asdict(self)

    def explain(self) -> "Explanation":
        """The words with their dependencies, and the expression's nodes with what each attended to."""
        explainer: Callable[[], Explanation] | None = vars(self).get("_explainer")
        if explainer is None:
            cause = "this solution is a copy" if self.expression else "the model writes no expression"
            raise TextError(f"there is nothing to explain: {self.reason if self.exact is None else cause}")
        return explainer()

    def plot(self, node: int = 0) -> "Figure":
        """Draw the explanation, with the attention of this node. Nodes count in prefix order, from the root."""
        from hms_dgl.solving.drawing import draw

        return draw(self, self.explain(), node)

    def explained_by(self, explainer: "Callable[[], Explanation]") -> "Solution":
        """The explainer holds the model, so it is no field: it stays out of JSON, comparisons and pickles."""
        vars(self)["_explainer"] = explainer
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_explainer"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle from an earlier release lacks the later fields."""
        vars(self).update(vars(Solution("", "refused")) | state)

    def __str__(self) -> str:
        if self.exact is None:
            return f"Refused: {self.reason}"
        doubt = f", unsure: {self.reason}" * (self.status == "unsure")
        lines = [f"Answer      {self.readable_answer}", *[f"Expression  {self.expression}"] * bool(self.expression)]
        lines += [*_labelled("Steps", self.steps), f"Confidence  {percent(self.confidence or 0)}{doubt}"]
        others = [one for one in self.alternatives if one.confidence >= 0.01 or self.status == "unsure"]
        rows = [f"{one.expression} = {readable(one.exact)}  ({percent(one.confidence)})" for one in others]
        return "\n".join(lines + _labelled("Runners-up", rows))


def readable(exact: str) -> str:
    """`12`, `0.75 (3/4)` or `10/3 (about 3.333)`."""
    value = Fraction(exact)
    if value.denominator == 1:
        return exact
    if (value * 10**6).denominator == 1:
        return f"{float(value):.15g}" + f" ({exact})" * (abs(value) < 1 and value.denominator < 10)
    return f"{exact} (about {float(value):.4g})" if len(exact) < 16 else f"about {float(value):.6g}"


def percent(chance: float) -> str:
    """Never 100%, which no model can promise."""
    return f"{min(chance, 0.99):.0%}"


def _labelled(label: str, rows: list[str]) -> list[str]:
    return [f"{'' if place else label:<12}{row}" for place, row in enumerate(rows)]
