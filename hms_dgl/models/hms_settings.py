"""The settings of HMS. The defaults are the paper's."""

from pydantic import Field

from hms_dgl.settings import Settings


class HmsSettings(Settings):
    hidden: int = Field(512, ge=1, description="width of every hidden vector")
    embedding: int = Field(128, ge=1, description="width of a word's embedding")
    layers: int = Field(1, ge=1, description="bidirectional GRU layers; all but the first are residual")
    word_dropout: float = Field(0.0, ge=0, lt=1, description="share of words that become unknown in training")
    encoder_dropout: float = Field(0.5, ge=0, lt=1, description="dropout before each GRU layer")
    dropout: float = Field(0.5, ge=0, lt=1, description="dropout after the word level")
    min_word_count: int = Field(5, ge=1, description="rarer words are unknown")
    min_constant_count: int = Field(5, ge=1, description="rarer constants cannot be written")
    word2vec: bool = Field(True, description="start the embeddings from word2vec on the training split")
    spelling: bool = Field(False, description="embed pieces of each word too")
    relations: bool = Field(False, description="embed each word's dependency label too")
    number_features: bool = Field(False, description="embed each quantity's kind, size and rank too")
    hierarchy: bool = Field(True, description="clause and problem levels; false is the paper's first ablation")
    dependency: bool = Field(True, description="dependency attention; false is the second ablation")
    pointer: bool = Field(True, description="pointer-generator; false is the third ablation")
    beam: int = Field(5, ge=1, description="width of the search")
    max_symbols: int = Field(45, ge=1, description="length of the longest expression that the search writes")
    plausibility: float = Field(0.0, ge=0, description="weight of an answer's plausibility in ranking the beam")
