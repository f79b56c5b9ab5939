"""The settings of HMS. The defaults are the paper's."""

from typing import Any

from pydantic import Field, ValidationInfo, field_validator

from hms_dgl.expressions.operators import OPERATORS, PAPER_OPERATORS
from hms_dgl.problems.word_settings import WordSettings
from hms_dgl.text.implied import FAMILIES


class HmsSettings(WordSettings):
    hierarchy: bool = Field(default=True, description="clause and problem levels; false is the paper's first ablation")
    dependency: bool = Field(default=True, description="dependency attention; false is the second ablation")
    pointer: bool = Field(default=True, description="pointer-generator; false is the third ablation")
    # Where the authors' code departs from their paper, or settles what it leaves open.
    stacked: bool = Field(default=False, description="a GRU layer reads both directions below it, with no residual")
    by_clause: bool = Field(default=False, description="the backward GRU takes the clauses in order")
    leak: float = Field(default=0.0, ge=0, lt=1, description="slope of the scores' and merges' ReLU below zero")
    fresh_masks: bool = Field(default=False, description="each node, not each problem, draws its keys' dropout")
    kaiming: bool = Field(default=True, description="linear layers start from Kaiming's weights, and not torch's")
    # Our additions.
    operators: str = Field(
        default=" ".join(PAPER_OPERATORS), description=f"those it can write, of {' '.join(OPERATORS)}"
    )
    implied: str = Field(default="", description=f"values that it may copy, from {' '.join(FAMILIES)}")
    echoes: bool = Field(default=False, description="between GRU layers, a word hears from its other uses")
    beam_margin: float = Field(default=0.0, ge=0, description="if not 0, drop trees this many nats behind the best")
    abstains: bool = Field(default=False, description="give probability to there being no answer; see spoiling")
    plausibility: float = Field(default=0.0, ge=0, description="weight of an answer's plausibility in ranking the beam")
    role_loss: float = Field(default=0.0, ge=0, description="weight of the loss on each quantity's role; 0 for none")
    role_ranking: float = Field(default=0.4, ge=0, description="with that loss, the roles' weight in ranking the beam")
    pretrained: str = Field(default="", description="a pretrained encoder: a Hugging Face name, a folder, or auto")
    frozen_layers: int | None = Field(default=None, ge=0, description="its lower layers, cached; by default two thirds")
    tuned_layers: int = Field(default=0, ge=0, description="its next layers, which train")
    pretrained_width: int = Field(default=256, ge=1, description="width that its output is projected to")

    @field_validator("operators", "implied")
    @classmethod
    def _are_known(cls, text: str, field: ValidationInfo) -> str:
        names, known = text.split(), OPERATORS if field.field_name == "operators" else FAMILIES
        if len(set(names) & set(known)) < len(names):
            raise ValueError(f"name each once, from {' '.join(known)}")
        return text

    def in_effect(self) -> dict[str, Any]:
        return self.model_dump(
            exclude=None if self.pretrained else {"frozen_layers", "tuned_layers", "pretrained_width"}
        )
