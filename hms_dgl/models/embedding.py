"""The input that every model of word problems starts from."""

import torch
from torch import Tensor, nn

from hms_dgl.ops.traced import is_exporting
from hms_dgl.problems.vocabulary import ABSENT, NUMBER, UNKNOWN
from hms_dgl.problems.word_settings import WordSettings


class WordEmbedding(nn.EmbeddingBag):
    """A word is the sum of its features' rows. In training, some words become unknown."""

    def __init__(self, settings: WordSettings, vocabulary_size: int) -> None:
        super().__init__(vocabulary_size, settings.embedding, mode="sum")
        nn.init.normal_(self.weight, std=0.3)
        self.word_dropout = settings.word_dropout

    def embed(self, features: Tensor) -> Tensor:  # (words, features) -> (words, embedding)
        if is_exporting():
            return (self.weight[features] * (features != ABSENT)[:, :, None]).sum(1)
        if self.training and self.word_dropout:
            features = features.clone()
            lost = torch.rand(len(features), device=features.device) < self.word_dropout
            features[:, 0].masked_fill_(lost & (features[:, 0] != NUMBER), UNKNOWN)
        return self.forward(features, per_sample_weights=(features != ABSENT).to(self.weight.dtype))
