"""Frozen word vectors. A segment of several words gets their mean, and an unknown word is a zero vector."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor

from hierdoc.errors import HierdocError
from hierdoc.nn.encoders import Corpus, Encoder
from hierdoc.nn.encoders.joined import member_encoder
from hierdoc.nn.word2vec import WordVectors, load_vectors, train_vectors
from hierdoc.recipe.parts import EncoderSpec
from hierdoc.segmenters.scanning import Scan


class VectorEncoder(Encoder):
    """The vectors come from a `source` file, from another encoder (`embed`), or else from word2vec on the texts.

    `refine` trains the vectors of a source further on the texts.
    """

    def __init__(
        self,
        saved: Path | None = None,
        *,
        source: str | None = None,
        embed: EncoderSpec | None = None,
        refine: bool = False,
        epochs: PositiveInt = 5,
    ) -> None:
        super().__init__()
        if source and embed:
            raise HierdocError("encoder: give source or embed, not both")
        self._source, self._embed, self._refine, self._epochs = source, embed, refine, epochs
        if saved:
            self._use(WordVectors.open(saved))

    def prepare(self, corpus: Corpus) -> None:
        vectors = load_vectors(corpus.locate(self._source), self._source) if self._source else None
        if self._embed:
            vectors = _embedded(member_encoder(self._embed, None, ""), corpus)
        if vectors is None or self._refine:
            vectors = train_vectors(corpus.texts, vectors, self._epochs)
        self._use(vectors)

    def _use(self, vectors: WordVectors) -> None:
        self._vectors, self.dimension = vectors, vectors.matrix.shape[1]
        # Words are looked up in lower case. Files list the commoner spelling first, and a lower-case one wins.
        self._rows = {word.lower(): row for row, word in reversed(list(enumerate(vectors.words)))}
        self._rows |= {word: row for row, word in enumerate(vectors.words) if word.islower()}

    def forward(self, texts: Sequence[str]) -> Tensor:
        scan = Scan(texts)
        rows = np.array([self._rows.get(word, -1) for word in scan.vocabulary], dtype=np.int64)
        table = np.asarray(self._vectors.matrix[rows], dtype=np.float32) * (rows >= 0)[:, None]
        table = np.vstack([table, np.zeros((1, self.dimension), np.float32)])
        return torch.nn.functional.embedding_bag(
            torch.tensor(scan.ids, dtype=torch.long), torch.from_numpy(table), torch.tensor(scan.bounds[:-1])
        )

    def known_words(self) -> Iterable[str]:
        return (word for word in self._vectors.words if word.isalpha() and word.islower())

    def save(self, folder: Path) -> None:
        self._vectors.save(folder)


@torch.no_grad()
def _embedded(encoder: Encoder, corpus: Corpus) -> WordVectors:
    """Each word of the corpus, and of the encoder's own vocabulary, encoded alone."""
    seen = list(dict.fromkeys(word for document in corpus.documents() for word in Scan(document).vocabulary))
    encoder.prepare(replace(corpus, documents=lambda: [seen]))
    words = list(dict.fromkeys([*seen, *sorted(word.lower() for word in encoder.known_words())]))
    return WordVectors(words, encoder.eval()(words).half().cpu().numpy())
