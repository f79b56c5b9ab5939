"""The settings of HMS. The defaults are the paper's."""

from pydantic import Field

from hms_dgl.settings import Settings


class HmsSettings(Settings):
    hidden: int = Field(default=512, ge=1, description="width of every hidden vector")
    embedding: int = Field(default=128, ge=1, description="width of a word's embedding")
    layers: int = Field(default=1, ge=1, description="bidirectional GRU layers; all but the first are residual")
    word_dropout: float = Field(default=0.0, ge=0, lt=1, description="share of words that become unknown in training")
    encoder_dropout: float = Field(default=0.5, ge=0, lt=1, description="dropout before each GRU layer")
    dropout: float = Field(default=0.5, ge=0, lt=1, description="dropout after the word level")
    min_word_count: int = Field(default=5, ge=1, description="rarer words are unknown")
    min_constant_count: int = Field(default=5, ge=1, description="rarer constants cannot be written")
    word2vec: bool = Field(default=True, description="start the embeddings from word2vec on the training split")
    spelling: bool = Field(default=False, description="embed pieces of each word too")
    relations: bool = Field(default=False, description="embed each word's dependency label too")
    number_features: bool = Field(default=False, description="embed each quantity's kind, size and rank too")
    matches: bool = Field(default=False, description="embed whether each word recurs in the problem too")
    hierarchy: bool = Field(default=True, description="clause and problem levels; false is the paper's first ablation")
    dependency: bool = Field(default=True, description="dependency attention; false is the second ablation")
    pointer: bool = Field(default=True, description="pointer-generator; false is the third ablation")
    beam: int = Field(default=5, ge=1, description="width of the search")
    max_symbols: int = Field(default=45, ge=1, description="length of the longest expression that the search writes")
    plausibility: float = Field(default=0.0, ge=0, description="weight of an answer's plausibility in ranking the beam")
    role_loss: float = Field(default=0.0, ge=0, description="weight of the loss on each quantity's role; 0 for none")
    role_ranking: float = Field(default=0.4, ge=0, description="with that loss, the roles' weight in ranking the beam")
    pretrained: str = Field(default="", description="a pretrained encoder: a Hugging Face name, a folder, or auto")
    frozen_layers: int = Field(default=8, ge=0, description="its lower layers, whose outputs are cached")
    tuned_layers: int = Field(default=0, ge=0, description="its next layers, which train")
    pretrained_width: int = Field(default=256, ge=1, description="width that its output is projected to")
