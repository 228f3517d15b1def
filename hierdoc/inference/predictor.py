"""The predicting interface, which models, ensembles and LexRank share."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from hierdoc.document import Document
from hierdoc.errors import HierdocError
from hierdoc.inference.explanation import Explanation, chosen_classes
from hierdoc.inference.policy import HighlightPolicy
from hierdoc.inference.saved import Manifest

Texts = Iterable[str | Document]


class Predictor:
    contextual = False

    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest
        self.classes = manifest.classes
        self.recipe = manifest.recipe
        self.thresholds = manifest.thresholds
        self.multi_label = manifest.thresholds is not None
        self.source: list[Path] = []
        """The files that it was loaded from."""
        self.added_class: str | None = manifest.settings.get("added_class")
        self.policy = HighlightPolicy(**self.recipe["highlight"])

    def __repr__(self) -> str:
        return f"<hierdoc.{type(self).__name__}: {', '.join(self.classes)}>"

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the model's files."""
        digest = hashlib.sha256(repr((self.classes, self.manifest.bias)).encode())
        for path in self.source:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def logits(self, texts: Texts) -> np.ndarray:
        raise NotImplementedError

    def explain_all(self, texts: Texts) -> Iterator[Explanation]:
        """`explain` for many texts at once. One in the wrong language has a `language_problem`, and no scores."""
        raise NotImplementedError

    def predict(self, texts: Texts) -> list[Any]:
        """A class for each text; from a multi-label model, a list of classes, which may be empty."""
        return self.labels(self.predict_proba(texts))

    def labels(self, probabilities: np.ndarray) -> list[Any]:
        chosen = self.chosen(probabilities)
        if self.multi_label:
            return [[self.classes[c] for c in np.flatnonzero(row)] for row in chosen]
        return [self.classes[best] for best in chosen.argmax(1).tolist()]

    def chosen(self, probabilities: np.ndarray) -> np.ndarray:
        return chosen_classes(probabilities, self.thresholds)

    def predict_proba(self, texts: Texts) -> np.ndarray:
        """`[texts, classes]`, columns in the order of `classes`."""
        return self.probabilities(self.logits(texts))

    def probabilities(self, logits: np.ndarray) -> np.ndarray:
        return np.exp(-np.logaddexp(0, -logits)) if self.multi_label else softmax(logits)

    def explain(self, source: str | Document) -> Explanation:
        """Every segment's scores and exact contribution, and every sentence's own probabilities."""
        explanation = next(self.explain_all([source]))
        if problem := explanation.language_problem:
            raise HierdocError(f"{explanation.document.name}: {problem}")
        return explanation


def checked_texts(texts: Texts) -> Iterator[str | Document]:
    if isinstance(texts, str | Document):
        raise HierdocError("expected a list of texts, and got one text; put it in a list")
    for position, text in enumerate(texts):
        if not isinstance(text, (str, Document)):
            raise HierdocError(f"text {position} is {type(text).__name__}, not a string or a Document")
        yield text


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
