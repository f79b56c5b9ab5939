"""The settings of the two transformers. The defaults are the main model's of Schlag et al. (2019)."""

from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from hms_dgl.settings import Settings


class TransformerSettings(Settings):
    hidden: int = Field(default=512, ge=2, multiple_of=2, description="width of every character's vector")
    feed_forward: int = Field(default=2048, ge=1, description="inner width of the feed-forward layers")
    activation: Literal["relu", "gelu"] = Field(default="relu", description="of the feed-forward layers")
    heads: int = Field(default=8, ge=1, validate_default=True, description="of each attention; they divide the width")
    layers: int = Field(default=6, ge=1, description="of the encoder, and of the decoder")
    roles: bool = Field(default=True, description="bind a role to what each head retrieves; false is the baseline")

    @field_validator("heads")
    @classmethod
    def _divides_the_width(cls, heads: int, known: ValidationInfo) -> int:
        if known.data.get("hidden", 0) % heads:
            raise ValueError(f"it must divide hidden={known.data['hidden']}")
        return heads
