"""A BERT-like Hugging Face model, pooled to one vector a segment."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, Literal

import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn

from hierdoc.inference.saved import ENCODER_GRAPH
from hierdoc.nn import pretrained
from hierdoc.nn.cache import VectorCache
from hierdoc.nn.encoders import Corpus, Encoder
from hierdoc.nn.onnx_export import export_module
from hierdoc.nn.vocabulary import cut_vocabulary
from hierdoc.windows import WindowTokenizer

_STANDARDIZING_SAMPLE = 4000


class TransformerEncoder(Encoder):
    """A segment longer than `max_tokens` is split into windows, and their vectors are averaged.

    `standardize` centres and scales each dimension, by a sample of the training segments. Sentence encoders put
    all texts in a narrow cone, and a scorer on frozen vectors learns much faster once that is undone.
    """

    def __init__(
        self,
        saved: Path | None = None,
        *,
        model: str,
        pooling: Literal["mean", "cls"] = "mean",
        frozen: bool = False,
        standardize: bool = False,
        layers: PositiveInt | None = None,
        vocabulary: PositiveInt | None = None,
        max_tokens: Annotated[int, Field(ge=8)] = 256,
        prefix: str = "",
    ) -> None:
        super().__init__()
        transformer, tokenizer = pretrained.restore(saved) if saved else pretrained.download(model, layers)
        self.dimension = transformer.config.hidden_size
        self.pooled = PooledTransformer(transformer, pooling).requires_grad_(not frozen)
        self.scaling = Scaling(self.dimension) if standardize else nn.Identity()
        self._settings: dict[str, Any] = {"max_tokens": pretrained.fitting(transformer, max_tokens), "prefix": prefix}
        self._windows = WindowTokenizer(tokenizer, **self._settings)
        self._vocabulary = vocabulary

    def prepare(self, corpus: Corpus) -> None:
        if self._vocabulary:
            tokenizer, kept = cut_vocabulary(self._windows.tokenizer, corpus.texts(), self._vocabulary)
            self._windows = WindowTokenizer(tokenizer, **self._settings)
            pretrained.keep_tokens(self.pooled.transformer, kept)
        if self.frozen:
            identity = type(self).__name__, self._settings, self.pooled.pooling
            self.cache = VectorCache(self.pooled, identity, self._encode, self.dimension, corpus.half)
            self.cache.fill(self._items(corpus))
        if isinstance(self.scaling, Scaling):
            sample = list(islice(self._items(corpus), _STANDARDIZING_SAMPLE))
            if corpus.lexicon:
                # A table is used on the whole language, however few words its training texts had.
                words = sorted(filter(str.isascii, self.known_words()))
                sample += words[:: len(words) // _STANDARDIZING_SAMPLE + 1]
            with torch.no_grad():
                self.scaling.fit((self.cache or self._encode)(sample))

    def _items(self, corpus: Corpus) -> Iterable[Any]:
        return corpus.segments()

    def forward(self, texts: Sequence[Any]) -> Tensor:
        return self.scaling((self.cache or self._encode)(texts).to(self.pooled.transformer.device))

    def _encode(self, texts: Sequence[Any]) -> Tensor:
        windows = self._windows(texts)
        return windows.join(pretrained.run_windows(self.pooled, self.pooled.transformer, windows))

    def count_tokens(self, texts: Sequence[str]) -> int:
        # The transformer does not run in a frozen encoder's batches, so there the words are counted.
        return super().count_tokens(texts) if self.frozen else sum(map(len, self._windows(texts).ids))

    @property
    def pads(self) -> bool:
        return not self.frozen

    def known_words(self) -> Iterable[str]:
        vocabulary = self._windows.tokenizer.get_vocab()
        # WordPiece marks the pieces that continue a word; the other schemes mark those that start one.
        marked = [token[1:] for token in vocabulary if token[0] in "Ġ▁" and token[1:].isascii()]
        return (word for word in marked or vocabulary if word.isalpha() and len(word) > 1)

    def save(self, folder: Path) -> None:
        pretrained.save(self.pooled.transformer, self._windows.tokenizer, folder)

    def export(self, folder: Path) -> dict[str, Any] | None:
        example = torch.tensor(self._windows(["a a a"]).ids[:1] * 2)
        export_module(nn.Sequential(self.pooled, self.scaling), example, 2, folder / ENCODER_GRAPH)
        return self._settings


class PooledTransformer(nn.Module):
    def __init__(self, transformer: Any, pooling: str) -> None:
        super().__init__()
        self.transformer = transformer
        self.pooling = pooling

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        """`[windows, tokens]` to `[windows, dimension]`. The exported graph has no mask: it is never padded."""
        states = self.transformer(input_ids=ids, attention_mask=mask).last_hidden_state.float()
        if self.pooling == "cls":
            return states[:, 0]
        if mask is None:
            return states.mean(1)
        return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


class Scaling(nn.Module):
    centre: Tensor
    spread: Tensor

    def __init__(self, dimension: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(dimension))
        self.register_buffer("spread", torch.ones(dimension))

    def fit(self, sample: Tensor) -> None:
        self.centre.copy_(sample.mean(0))
        # Shrunk towards the mean spread, so that a small sample blows no dimension up.
        variance = sample.var(0, correction=0)
        self.spread.copy_((0.8 * variance + 0.2 * variance.mean()).sqrt().clamp(min=1e-3))

    def forward(self, vectors: Tensor) -> Tensor:
        return (vectors - self.centre.to(vectors)) / self.spread.to(vectors)
