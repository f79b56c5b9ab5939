"""How a model is trained. The defaults are the paper's."""

from typing import Literal

from pydantic import Field

from hms_dgl.settings import Settings


class TrainingSettings(Settings):
    epochs: int = Field(default=80, ge=1, description="passes over the training split")
    epoch_steps: int = Field(default=0, ge=0, description="if not 0, an epoch is this many updates, and not a pass")
    batch_size: int = Field(default=64, ge=1, description="problems in one update, over all processes together")
    optimiser: Literal["adam", "muon"] = Field(
        default="adam", description="muon trains the hidden matrices, AdamW the rest"
    )
    learning_rate: float = Field(default=0.001, gt=0, description="Adam's rate")
    adam_beta2: float = Field(default=0.999, ge=0, lt=1, description="Adam's second beta")
    muon_rate: float = Field(default=0.015, gt=0, description="Muon's rate")
    muon_block: int = Field(default=16, ge=1, description="Muon orthogonalises this many rows at a time")
    weight_decay: float = Field(default=0.0, ge=0, description="decoupled weight decay")
    l2: float = Field(default=0.0, ge=0, description="weight decay that is added to the gradient, inside Adam")
    clip: float = Field(default=0.0, ge=0, description="greatest norm of the gradient; 0 for no limit")
    schedule: Literal["halving", "trapezoid", "constant"] = Field(
        default="halving", description="the course of the learning rates"
    )
    halve_every: int = Field(default=20, ge=1, description="halving: epochs between halvings")
    decay_share: float = Field(
        default=0.6, gt=0, le=1, description="trapezoid: the last share of steps, which falls to zero"
    )
    warmup_steps: int = Field(default=0, ge=0, description="steps over which the rates rise from zero")
    pretrained_rate: float = Field(default=0.0001, gt=0, description="Adam's rate for a pretrained encoder's layers")
    meanings: str = Field(default="", description="a pretrained encoder, or auto, that gives each word a fixed vector")
    reversal: float = Field(default=0.0, ge=0, le=1, description="share of problems made to ask for another quantity")
    spoiling: float = Field(default=0.0, ge=0, le=1, description="share of problems that lose a fact or their question")
    unparsed: float = Field(default=0.0, ge=0, le=1, description="share of problems that lose their parses")
    answer_rounds: int = Field(
        default=0, ge=0, description="rounds of finding equations for problems with only answers"
    )
    round_epochs: int = Field(default=4, ge=1, description="epochs in each such round")
    equation_share: float = Field(default=1.0, ge=0, le=1, description="to study that: share of equations not hidden")
    members: int = Field(default=1, ge=1, description="copies of the model that train together and pool their answers")
    watch_test: bool = Field(
        default=False, description="record the test accuracy of each epoch; nothing is chosen on it"
    )
