"""The input that every model of word problems starts from."""

import torch
from torch import Tensor, nn

from hms_dgl.ops.traced import is_exporting
from hms_dgl.problems.vocabulary import ABSENT, NUMBER, UNKNOWN
from hms_dgl.problems.word_settings import WordSettings


class WordEmbedding(nn.EmbeddingBag):
    """A word is the sum of its features' rows. In training, some words become unknown.

    A training may keep a fixed meaning beside each word's row. Many words then lose the row alone, so that the model
    learns to read a word that it has never met.
    """

    meanings: Tensor | None

    def __init__(self, settings: WordSettings, vocabulary_size: int) -> None:
        super().__init__(vocabulary_size, settings.embedding, mode="sum")
        nn.init.normal_(self.weight, std=0.3)
        self.word_dropout = settings.word_dropout
        self.register_buffer("meanings", None, persistent=False)

    def embed(self, features: Tensor) -> Tensor:  # (words, features) -> (words, embedding)
        if is_exporting():
            return (self.weight[features] * (features != ABSENT)[:, :, None]).sum(1)
        words = features[:, 0]
        if self.training and self.word_dropout:
            draws = torch.rand(len(words), device=words.device).masked_fill(words == NUMBER, 1)
            unknown, absent = (1, 0) if self.meanings is None else (0.5, 2)  # times the dropout
            words = words.masked_fill(draws < unknown * self.word_dropout, UNKNOWN)
            own = words.masked_fill((draws < absent * self.word_dropout) & (words != UNKNOWN), ABSENT)
            features = torch.cat([own[:, None], features[:, 1:]], dim=1)
        rows: Tensor = self.forward(features, per_sample_weights=(features != ABSENT).to(self.weight.dtype))
        return rows if self.meanings is None else rows + self.meanings[words]

    @torch.no_grad()
    def absorb_meanings(self) -> None:
        """After training, so that a saved model needs no second table."""
        if self.meanings is not None:
            self.weight += self.meanings
            self.meanings = None
