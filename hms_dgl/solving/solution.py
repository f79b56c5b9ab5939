"""What the solver returns."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, get_args

from hms_dgl.errors import TextError
from hms_dgl.solving.display import Style
from hms_dgl.text.problem import Language
from hms_dgl.text.reasons import Reason, say

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from hms_dgl.solving.explanation import Explanation

FORMAT_VERSION = 1
OUT_OF_PLACE = 0.5  # the most confidence in an answer to a text that the calibration does not cover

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

    def doubted(self, reason: Reason) -> "Solution":
        """For a doubt that the confidence took no account of. A refusal stays as it is."""
        if self.confidence is None:
            return self
        others = [replace(one, confidence=min(one.confidence, OUT_OF_PLACE)) for one in self.alternatives]
        return self.changed(confidence=min(self.confidence, OUT_OF_PLACE), alternatives=others).because(reason)

    def changed(self, **fields: Any) -> "Solution":
        """A copy that can still be explained."""
        copy = replace(self, **fields)
        return copy.explained_by(vars(self)["_explainer"]) if "_explainer" in vars(self) else copy

    def reason_in(self, language: Language) -> str | None:
        return say(self.reason_code, self.reason_parameters, language) if self.reason_code else self.reason

    @property
    def readable_answer(self) -> str:
        """Every part's. A model that writes no expression may answer in words, which stand as they were written."""
        if self.parts:
            return "; ".join(part.readable_answer or "?" for part in self.parts)
        answer = self.display or (readable(self.exact) if self.exact and self.expression else self.exact or "")
        return f"{answer} ({self.choice})" if self.choice else answer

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

        return draw(f"{self.expression} = {self.display}    ({self.status})", self.language, self.explain(), node)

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
        return self.report()

    def report(self, language: Language = "en") -> str:
        """For a terminal, with reasons in that language."""
        if self.parts:
            return "\n\n".join(f"Part {place}\n{part.report(language)}" for place, part in enumerate(self.parts, 1))
        if self.exact is None:
            return f"Refused: {self.reason_in(language)}"
        doubt = f", unsure: {self.reason_in(language)}" * (self.status == "unsure")
        lines = [f"Answer      {self.readable_answer}", *[f"Expression  {self.expression}"] * bool(self.expression)]
        is_exact = self.confidence == 1 and self.expression
        confidence = "100%, computed exactly" if is_exact else percent(self.confidence or 0)
        lines += [*_labelled("Steps", self.steps), f"Confidence  {confidence}{doubt}"]
        others = [one for one in self.alternatives if one.confidence >= 0.01 or self.status == "unsure"]
        rows = [f"{one.expression} = {readable(one.exact)}  ({percent(one.confidence)})" for one in others]
        return "\n".join(lines + _labelled("Runners-up", rows))


def joined(text: str, parts: list[Solution]) -> Solution:
    """The solution of a text from those of its questions: the first one's answer, and the weakest status."""
    if len(parts) == 1:
        return parts[0].changed(text=text)
    weakest = max(parts, key=lambda part: (get_args(Status).index(part.status), -(part.confidence or 0)))
    names = "status", "reason", "reason_code", "reason_parameters"
    whole = weakest if weakest.status == "refused" else parts[0].changed(confidence=weakest.confidence)
    return whole.changed(text=text, parts=parts, **{name: getattr(weakest, name) for name in names})


def readable(exact: str) -> str:
    """`12`, `0.75 (3/4)` or `100000/3 (about 33,333.33)`."""
    value, style = Fraction(exact), Style(form="decimal")
    if value.denominator == 1:
        return exact
    if style.shown(value) == value:
        return style.answer(value) + f" ({exact})" * (abs(value) < 1 and value.denominator < 10)
    return f"{exact} (about {style.answer(value)})" if len(exact) < 16 else f"about {style.answer(value)}"


def percent(chance: float) -> str:
    """Never 100%, which no model can promise."""
    return f"{min(chance, 0.99):.0%}"


def _labelled(label: str, rows: list[str]) -> list[str]:
    return [f"{'' if place else label:<12}{row}" for place, row in enumerate(rows)]
