"""ELMo: a learned mix of the layers of a frozen language model."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.request import urlretrieve

import torch
from torch import Tensor, nn

from hierdoc.errors import HierdocError, first_line
from hierdoc.files import atomic, cache_folder, check_input
from hierdoc.nn.bilm import BiLm
from hierdoc.nn.cache import VectorCache
from hierdoc.nn.encoders import Corpus, Encoder
from hierdoc.windows import by_length

_OPTIONS = "elmo.json"
_WORDS_AT_ONCE = 1024


class ElmoEncoder(Encoder):
    """`options` and `weights` are AllenNLP's files, as paths or URLs. No state is carried between texts.

    With `alone`, each segment is a sentence of its own, so its vector is context-free and a lexicon can be made.
    """

    def __init__(self, saved: Path | None = None, *, options: str, weights: str, alone: bool = False) -> None:
        super().__init__()
        self.contextual, self._sources = not alone, (options, weights)
        if saved:
            self._build(json.loads((saved / _OPTIONS).read_bytes()))

    def _build(self, options: dict[str, Any]) -> None:
        self._options = options
        self.bilm = BiLm(options).requires_grad_(False)
        self.dimension = 2 * self.bilm.width
        self.mix, self.scale = nn.Parameter(torch.zeros(self.bilm.depth + 1)), nn.Parameter(torch.ones(()))

    def prepare(self, corpus: Corpus) -> None:
        options, weights = (_fetch(source, corpus) for source in self._sources)
        try:
            self._build(json.loads(options.read_bytes()))
            self.bilm.read_weights(weights)
        except (ValueError, KeyError, OSError, RuntimeError) as error:
            raise HierdocError(
                f"{options}, {weights}: not ELMo options and their weights ({first_line(error)})"
            ) from error
        self.cache = VectorCache(self.bilm, self.contextual, self._layers, len(self.mix) * self.dimension, None)
        self.cache.fill(corpus.documents() if self.contextual else corpus.segments())

    def forward(self, texts: Sequence[Any]) -> Tensor:
        layers = (self.cache or self._layers)(texts).to(self.mix).unflatten(1, (len(self.mix), self.dimension))
        return self.scale * (self.mix.softmax(0) @ layers)

    def _layers(self, texts: Sequence[Any]) -> Tensor:
        sentences = texts if self.contextual else [text.split() or [text] for text in texts]
        rows: dict[int, Tensor] = {}
        for batch in by_length(list(map(len, sentences)), _WORDS_AT_ONCE, padded=True):
            words, _ = self.bilm([sentences[number] for number in batch])
            rows.update(zip(batch, words.flatten(1).split([len(sentences[number]) for number in batch]), strict=True))
        return torch.cat([rows[n] if self.contextual else rows[n].mean(0, keepdim=True) for n in range(len(rows))])

    def save(self, folder: Path) -> None:
        (folder / _OPTIONS).write_text(json.dumps(self._options))


def _fetch(source: str, corpus: Corpus) -> Path:
    if not source.startswith(("https://", "http://")):
        check_input(corpus.locate(source))
        return corpus.locate(source)
    path = cache_folder() / "downloads" / hashlib.sha256(source.encode()).hexdigest()[:24]
    if not path.is_file():
        with atomic(path) as scratch:
            try:
                urlretrieve(source, scratch)
            except OSError as error:
                raise HierdocError(f"{source}: could not be downloaded ({first_line(error)})") from error
    return path
