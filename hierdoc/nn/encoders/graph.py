"""A term's RotatE vector in the co-occurrence graph."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
from pydantic import Field, PositiveInt
from torch import Tensor

from hierdoc.errors import HierdocError
from hierdoc.nn.encoders import Corpus, Encoder, TrainingLoop
from hierdoc.nn.encoders.ngrams import NgramEncoder
from hierdoc.nn.rotate import RotatE, SelfAdversarial
from hierdoc.readers.corpus import named_texts
from hierdoc.recipe.spec import Training
from hierdoc.segmenters.scanning import Scan
from hierdoc.terms.graph import Graph, scanned
from hierdoc.terms.index import MentionIndex
from hierdoc.terms.matching import term_key

_TERMS = "graph.json"
_NEIGHBOURS = 3
_DIMENSION, _STEPS, _EPOCHS = 756, 400, 10


class GraphEncoder(Encoder):
    """The graph is built from the training terms and the documents of `data.corpus`, and then frozen.

    A term outside it lies where the documents that mention it point; if none does, between the known terms
    that are spelt most like it.
    """

    places: Tensor

    def __init__(
        self,
        saved: Path | None = None,
        *,
        dimension: Annotated[int, Field(gt=0, multiple_of=2)] = _DIMENSION,
        steps: PositiveInt = _STEPS,
    ) -> None:
        super().__init__()
        self.dimension, self._steps = dimension, steps
        self.spelling = NgramEncoder(saved)
        self._memory: dict[str, Tensor] = {}
        if saved:
            fields = json.loads((saved / _TERMS).read_bytes())
            self._hold(fields["terms"], torch.zeros(fields["places"], dimension), MentionIndex.open(saved))

    def _hold(self, terms: list[str], places: Tensor, index: MentionIndex) -> None:
        """`places` has a row for each term, and then one for each document."""
        self._terms, self._index = terms, index
        self._rows = {term_key(term): row for row, term in enumerate(terms)}
        self._spellings = self.spelling.features(terms).T.tocsr()
        self.register_buffer("places", places)

    def prepare(self, corpus: Corpus) -> None:
        if not corpus.sources:
            raise HierdocError("the graph encoder needs documents: give data.corpus=FOLDER")
        hashes: list[np.ndarray] = []

        def documents() -> Iterator[tuple[str, Scan]]:
            for source in corpus.sources:
                for name, scan in scanned(named_texts(source, whole=True)):
                    hashes.append(MentionIndex.hashes_of(scan))
                    yield name, scan

        graph = Graph.build(corpus.segments(), documents(), ", ".join(map(str, corpus.sources)))
        assert corpus.train
        model = embed_graph(graph, corpus.train, self.dimension, self._steps, corpus.seed)
        vectors, covered = model.entities.detach().cpu(), graph.covered
        # A document points to where its rotation takes the terms that it mentions. Rare terms say more.
        weights = graph.mentions.multiply(covered / graph.mentions.sum(0).clip(1))
        means = torch.from_numpy(weights @ vectors.numpy() / weights.sum(1).clip(1e-9)[:, None]).float()
        pointed = model.cpu().rotate(means, torch.arange(len(means))).detach()
        self.spelling.prepare(corpus)
        terms = [term for term, inside in zip(graph.terms, covered, strict=True) if inside]
        self._hold(terms, torch.cat([vectors[covered], pointed]), MentionIndex.build(hashes))

    def forward(self, texts: Sequence[str]) -> Tensor:
        for term in texts:
            if term not in self._memory:
                self._memory[term] = torch.nn.functional.normalize(self._place(term), dim=0)
        return torch.stack([self._memory[term] for term in texts])

    def _place(self, term: str) -> Tensor:
        if (row := self._rows.get(term_key(term))) is not None:
            return self.places[row]
        if (pointed := self.places[len(self._terms) + self._index.documents(term)]).any():
            return pointed.mean(0)
        similarity = torch.from_numpy((self.spelling.features([term]) @ self._spellings).toarray()[0]).to(self.places)
        weights, rows = similarity.topk(min(_NEIGHBOURS, len(similarity)))
        return weights @ self.places[rows]

    def save(self, folder: Path) -> None:
        (folder / _TERMS).write_text(json.dumps({"terms": self._terms, "places": len(self.places)}))
        self._index.save(folder)
        self.spelling.save(folder)


def embed_graph(
    graph: Graph, train: TrainingLoop, dimension: int = _DIMENSION, steps: int = _STEPS, seed: int = 0
) -> RotatE:
    torch.manual_seed(seed)
    model = RotatE(len(graph.terms), len(graph.documents), dimension)
    objective = SelfAdversarial(graph.sample, len(graph.terms), steps=-(-steps // _EPOCHS))
    train(model, objective, Training(epochs=_EPOCHS, learning_rate=0.02, weight_decay=0, seed=seed))
    return model
