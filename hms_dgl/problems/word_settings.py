"""The settings that every model of word problems has. The defaults are the HMS paper's."""

from pydantic import Field

from hms_dgl.settings import Settings


class WordSettings(Settings):
    hidden: int = Field(default=512, ge=1, description="width of every hidden vector")
    embedding: int = Field(default=128, ge=1, description="width of a word's embedding")
    layers: int = Field(default=1, ge=1, description="recurrent layers; in HMS all but the first are residual")
    word_dropout: float = Field(default=0.0, ge=0, lt=1, description="share of words that become unknown in training")
    encoder_dropout: float = Field(default=0.5, ge=0, lt=1, description="dropout before each recurrent layer")
    dropout: float = Field(default=0.5, ge=0, lt=1, description="dropout after the word level")
    min_word_count: int = Field(default=5, ge=1, description="rarer words are unknown")
    min_constant_count: int = Field(default=5, ge=1, description="rarer constants cannot be written")
    word2vec: bool = Field(default=True, description="start the embeddings from word2vec on the training split")
    spelling: bool = Field(default=False, description="embed pieces of each word too")
    relations: bool = Field(default=False, description="embed each word's dependency label too")
    number_features: bool = Field(default=False, description="embed each quantity's kind, size and rank too")
    matches: bool = Field(default=False, description="embed whether each word recurs in the problem too")
    beam: int = Field(default=5, ge=1, description="width of the search")
    max_symbols: int = Field(default=45, ge=1, description="length of the longest expression that the search writes")
