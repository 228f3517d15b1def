"""TF-IDF of character n-grams, which tells tickers and acronyms apart where a language model cannot."""

import json
import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from pydantic import PositiveInt
from scipy import sparse
from torch import Tensor

from hierdoc.nn.encoders import Corpus, Encoder

_NGRAMS = "ngrams.json"
_LENGTHS = range(2, 6)
_HEAD_COUNT = 20


def _ngrams(text: str) -> Counter[str]:
    """Those within each word; the last word, which is mostly the head; and shapes, such as a run of capitals."""
    words = [f" {word} " for word in text.lower().split()]
    grams = Counter(word[at : at + size] for word in words for size in _LENGTHS for at in range(len(word) - size + 1))
    shapes = re.sub(r"\d+", "0", re.sub("[A-Z]{2,}", "XX", re.sub("[A-Z]?[a-z]+", "x", text))).split()
    head = Counter({f"\n{words[-1]}": _HEAD_COUNT} if words else {})
    return grams + head + Counter(f"\t{shape}" for shape in shapes)


class NgramEncoder(Encoder):
    def __init__(self, saved: Path | None = None, *, size: PositiveInt = 8000) -> None:
        super().__init__()
        self._size = size
        if saved:
            self._use(json.loads((saved / _NGRAMS).read_bytes()))

    def _use(self, rarity: dict[str, float]) -> None:
        self._rarity, self.dimension = rarity, len(rarity)
        self._columns = {gram: column for column, gram in enumerate(rarity)}
        self._row = lru_cache(50_000)(self._weigh)

    def prepare(self, corpus: Corpus) -> None:
        segments = list(dict.fromkeys(corpus.segments()))
        counts = Counter(gram for text in segments for gram in _ngrams(text))
        self._use({gram: 1 + math.log((1 + len(segments)) / (1 + n)) for gram, n in counts.most_common(self._size)})

    def _weigh(self, text: str) -> tuple[np.ndarray, np.ndarray]:
        known = {gram: count for gram, count in _ngrams(text).items() if gram in self._rarity}
        weights = np.array([(1 + math.log(count)) * self._rarity[gram] for gram, count in known.items()], np.float32)
        return np.array([self._columns[gram] for gram in known], np.int32), weights / np.linalg.norm(weights).clip(1e-9)

    def features(self, texts: Sequence[str]) -> sparse.csr_array:
        columns, weights = zip(*map(self._row, texts), strict=True)
        bounds = np.cumsum([0, *map(len, columns)])
        return sparse.csr_array(
            (np.concatenate(weights), np.concatenate(columns), bounds), (len(texts), self.dimension)
        )

    def forward(self, texts: Sequence[str]) -> Tensor:
        return torch.from_numpy(self.features(texts).toarray())

    def save(self, folder: Path) -> None:
        (folder / _NGRAMS).write_text(json.dumps(self._rarity))
