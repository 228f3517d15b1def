"""A student that is small and fast: a BiLSTM over the token vectors of a pretrained transformer."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import torch
from pydantic import Field, PositiveInt
from safetensors import safe_open
from tokenizers import Tokenizer
from torch import Tensor, nn

from hierdoc.inference.saved import ENCODER_GRAPH, ENCODER_WEIGHTS, TOKENIZER
from hierdoc.nn import pretrained
from hierdoc.nn.bilstm import PooledBiLstm
from hierdoc.nn.encoders import Corpus, Encoder, in_batches
from hierdoc.nn.onnx_export import export_module
from hierdoc.nn.scorers import Dropout
from hierdoc.nn.vocabulary import cut_vocabulary
from hierdoc.windows import WindowTokenizer

_TOKENS_AT_ONCE = 8192


class CompactEncoder(Encoder):
    """Of `model`, only the tokenizer and the table of token vectors are used.

    A token's vector is a learned projection of its pretrained one, which carries over to tokens that training
    never saw, plus a correction of its own. The export folds both into one table of `width` columns.
    """

    pads = True
    pretrained: Tensor

    def __init__(
        self,
        saved: Path | None = None,
        *,
        model: str,
        width: PositiveInt = 128,
        hidden: PositiveInt = 128,
        dropout: Dropout = 0.1,
        vocabulary: PositiveInt | None = None,
        max_tokens: Annotated[int, Field(ge=8)] = 256,
    ) -> None:
        super().__init__()
        table, tokenizer = _restore(saved) if saved else _download(model)
        self.projection = nn.Linear(table.shape[1], width, bias=False)
        self.lstm, self.dimension, self._dropout = PooledBiLstm(width, hidden), 2 * hidden, dropout
        self._settings: dict[str, Any] = {"max_tokens": max_tokens, "prefix": ""}
        self._vocabulary = vocabulary
        self._use(table, tokenizer)

    def _use(self, table: Tensor, tokenizer: Tokenizer) -> None:
        self.register_buffer("pretrained", table)
        zeros = torch.zeros(len(table), self.projection.out_features)
        self.corrections = nn.Embedding.from_pretrained(zeros, freeze=False)
        self._windows = WindowTokenizer(tokenizer, **self._settings)

    def prepare(self, corpus: Corpus) -> None:
        if self._vocabulary:
            tokenizer, kept = cut_vocabulary(self._windows.tokenizer, corpus.texts(), self._vocabulary)
            self._use(self.pretrained[kept], tokenizer)

    def forward(self, texts: Sequence[str]) -> Tensor:
        windows = self._windows(texts)
        batches = list(windows.batches(_TOKENS_AT_ONCE, padded=True))
        rows = in_batches(lambda batch: self._encode([windows.ids[own] for own in batch]), batches, self.training)
        return windows.join(rows)

    def _encode(self, windows: list[list[int]]) -> Tensor:
        ids, mask = pretrained.padded(windows, 0, self.pretrained.device)
        distinct, places = ids.unique(return_inverse=True)
        vectors = nn.functional.embedding(places, self._vectors(distinct))
        # The same dimensions are dropped all along a segment.
        kept = nn.functional.dropout(torch.ones_like(vectors[:, :1]), self._dropout, self.training)
        return self.lstm(vectors * kept, mask)

    def _vectors(self, ids: Tensor) -> Tensor:
        return self.projection(self.pretrained[ids]) + self.corrections(ids)

    def count_tokens(self, texts: Sequence[str]) -> int:
        # Near enough, and it spares a pass of the tokenizer over a student's large corpus.
        return sum(len(text) // 5 + 2 for text in texts)

    def save(self, folder: Path) -> None:
        self._windows.tokenizer.save(str(folder / TOKENIZER), pretty=False)

    def export(self, folder: Path) -> dict[str, Any] | None:
        table = nn.Embedding.from_pretrained(self._vectors(torch.arange(len(self.pretrained))).detach())
        export_module(nn.Sequential(table, self.lstm), torch.zeros(2, 3, dtype=torch.long), 2, folder / ENCODER_GRAPH)
        return self._settings


def _download(model: str) -> tuple[Tensor, Tokenizer]:
    transformer, tokenizer = pretrained.download(model, layers=1)
    table = transformer.get_input_embeddings().weight.detach()
    return nn.functional.layer_norm(table - table.mean(0), table.shape[1:]), tokenizer


def _restore(folder: Path) -> tuple[Tensor, Tokenizer]:
    with safe_open(folder / ENCODER_WEIGHTS, "pt") as weights:
        return weights.get_tensor("pretrained"), Tokenizer.from_file(str(folder / TOKENIZER))
