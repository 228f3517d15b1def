"""A BiLSTM over the words of one segment, trained with the scorer."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from hierdoc.nn.bilstm import PooledBiLstm
from hierdoc.nn.encoders import Corpus, Encoder, in_batches
from hierdoc.nn.encoders.joined import member_encoder, save_member
from hierdoc.nn.scorers import Dropout
from hierdoc.recipe.parts import EncoderSpec
from hierdoc.segmenters.scanning import Scan
from hierdoc.windows import by_length

_WORDS_AT_ONCE = 4096


class BiLstmEncoder(Encoder):
    """`words` encodes the words: `vectors`, or `elmo`, whose context is then the segment. States are max-pooled."""

    pads = True

    def __init__(
        self, saved: Path | None = None, *, words: EncoderSpec, hidden: PositiveInt = 128, dropout: Dropout = 0.2
    ) -> None:
        super().__init__()
        self.words = member_encoder(words, saved, "words")
        self.dimension, self.dropout = 2 * hidden, nn.Dropout1d(dropout)
        if saved:
            self._build()

    def _build(self) -> None:
        self.lstm = PooledBiLstm(self.words.dimension, self.dimension // 2)

    def prepare(self, corpus: Corpus) -> None:
        self.words.prepare(
            replace(corpus, documents=lambda: (own for texts in corpus.documents() for own in self._split(texts)))
        )
        self._build()

    def _split(self, texts: Sequence[str]) -> list[list[str]]:
        """A segment without words is read as one word, itself."""
        spans = zip(texts, Scan(texts).spans(1), strict=True)
        return [[text[start:end] for start, end in own.tolist()] or [text] for text, own in spans]

    def forward(self, texts: Sequence[str]) -> Tensor:
        words = self._split(texts)
        batches = list(by_length(list(map(len, words)), _WORDS_AT_ONCE, padded=True))
        return in_batches(lambda batch: self._encode([words[row] for row in batch]), batches, self.training)

    def _encode(self, segments: list[list[str]]) -> Tensor:
        device = next(self.lstm.parameters()).device
        if self.words.contextual:
            vectors = self.words(segments)
        else:
            rows: dict[str, int] = {}
            positions = [rows.setdefault(word, len(rows)) for words in segments for word in words]
            vectors = self.words(list(rows))[positions]
        lengths = torch.tensor(list(map(len, segments)), device=device)[:, None]
        steps = torch.arange(int(lengths.max()), device=device)
        starts, vectors = lengths.cumsum(0) - lengths, self.dropout(vectors.to(device))
        return self.lstm(vectors[starts + steps.minimum(lengths - 1)], steps < lengths)

    def save(self, folder: Path) -> None:
        save_member(self.words, folder, "words")
