"""One vector for each word, from a pretrained encoder that reads the word alone. "Donated" then lies near "gave"."""

import re
from collections.abc import Iterable
from itertools import islice

import torch
from torch import Tensor

from hms_dgl.pretrained.checkpoint import Checkpoint
from hms_dgl.text.problem import Language

_DEFAULTS = {
    "en": "sentence-transformers/all-MiniLM-L12-v2",
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
_WHOLE_WORD = {"en": re.compile("[a-z]{2,}"), "zh": re.compile("[一-鿿]+")}
_COMMON = {"en": 12_000, "zh": 4000}  # of the encoder's own words; a Chinese word has its characters to go by
_AT_ONCE = 512
_SIZE = 0.6  # twice that of a new row of the embedding


@torch.no_grad()
def meanings_of(words: Iterable[str], name: str, language: Language, width: int) -> dict[str, Tensor]:
    """Of these words and of the language's commonest, along the directions in which they differ most."""
    checkpoint = Checkpoint.load(_DEFAULTS[language] if name == "auto" else name)
    tokenizer, pieces = checkpoint.tokenizer, checkpoint.tokenizer.get_vocab()
    texts = (tokenizer.convert_tokens_to_string([piece]).strip() for piece in sorted(pieces, key=pieces.get))
    common = islice(filter(_WHOLE_WORD[language].fullmatch, texts), _COMMON[language])
    known, means = sorted({*words, *common}, key=lambda word: (len(word), word)), []
    for start in range(0, len(known), _AT_ONCE):
        batch = tokenizer(
            known[start : start + _AT_ONCE], return_tensors="pt", padding=True, truncation=True, max_length=16
        )
        means.append((checkpoint.network(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1))
    table = torch.nn.functional.normalize(torch.cat(means), dim=1)
    directions, spreads, _ = torch.linalg.svd(table - table.mean(0), full_matrices=False)
    table = (directions * spreads.sqrt())[:, :width]
    table = torch.nn.functional.pad(table * _SIZE / table.std(), (0, width - table.shape[1]))
    return dict(zip(known, table, strict=True))
