"""word2vec on a training split, cached."""

import hashlib
from pathlib import Path

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from hms_dgl.problems.corpus import Corpus
from hms_dgl.storage import cache_lock, write_bytes

FORMAT_VERSION = 1
_MIN_COUNT = 2

# gensim's five passes suit Math23K, but leave the vectors of a split as small as MAWPS's all but parallel.
_WORDS_TO_READ = 2_500_000
_FEWEST_PASSES, _MOST_PASSES = 5, 50


def word_vectors(training: Corpus, width: int, cache_dir: Path) -> dict[str, NDArray[np.float32]]:
    sentences = [training.graphs.masked_words(problem) for problem in range(len(training))]
    passes = int(np.clip(_WORDS_TO_READ / sum(map(len, sentences)), _FEWEST_PASSES, _MOST_PASSES))
    key = hashlib.sha256(repr((FORMAT_VERSION, width, passes, sentences)).encode()).hexdigest()[:20]
    folder = cache_dir / "word2vec" / key
    with cache_lock(folder):
        # The file is named by its own checksum.
        for path in folder.glob("*.safetensors"):
            content = path.read_bytes()
            if hashlib.sha256(content).hexdigest() == path.stem:
                return _unpacked(content)
            path.unlink()
        content = _train(sentences, width, passes)
        write_bytes(folder / f"{hashlib.sha256(content).hexdigest()}.safetensors", content)
    return _unpacked(content)


def _train(sentences: list[list[str]], width: int, passes: int) -> bytes:
    from gensim.models import Word2Vec

    # One worker, since more would make the vectors differ from run to run.
    vectors = Word2Vec(sentences, vector_size=width, min_count=_MIN_COUNT, epochs=passes, seed=0, workers=1).wv
    words = np.frombuffer("\n".join(vectors.index_to_key).encode(), dtype=np.uint8)
    return safetensors.numpy.save({"words": words, "vectors": vectors.vectors}, {"format_version": str(FORMAT_VERSION)})


def _unpacked(content: bytes) -> dict[str, NDArray[np.float32]]:
    arrays = safetensors.numpy.load(content)
    return dict(zip(arrays["words"].tobytes().decode().split("\n"), arrays["vectors"], strict=True))
