"""The one model class: segmenter, encoder and scorer, aggregator, bias."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from hierdoc import registry
from hierdoc.aggregators import document_scores
from hierdoc.document import Document, Segment
from hierdoc.errors import HierdocError
from hierdoc.inference.explanation import Explanation
from hierdoc.inference.language import check_language
from hierdoc.inference.policy import HighlightPolicy
from hierdoc.inference.saved import Manifest
from hierdoc.segmenters import segment_texts
from hierdoc.segmenters.sentence import sentences

_SEGMENTS_AT_ONCE = 4096

T = TypeVar("T")
Texts = Iterable[str | Document]


class Backend(Protocol):
    """The encoder and the scorer together, in whatever runtime."""

    def score(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Scores `[segments, classes]` and gates `[segments, 1]`."""


class _Prepared(NamedTuple):
    document: Document
    segments: list[Segment]
    sentences: list[Segment]
    readable: np.ndarray
    language_problem: str | None


class Model:
    def __init__(self, manifest: Manifest, backend: Backend) -> None:
        self.classes = manifest.classes
        self.bias = np.array(manifest.bias)
        self.recipe = manifest.recipe
        self.backend = backend
        self.segmenter = registry.configure("segmenter", self.recipe["segmenter"])
        self.aggregator = registry.configure("aggregator", self.recipe["aggregator"])
        self.policy = HighlightPolicy(**self.recipe["highlight"])

    def __repr__(self) -> str:
        return f"<hierdoc.Model of {self.recipe['segmenter']['type']} segments: {', '.join(self.classes)}>"

    def predict(self, texts: Texts) -> list[str]:
        return [self.classes[best] for best in self.logits(texts).argmax(1)]

    def predict_proba(self, texts: Texts) -> np.ndarray:
        """`[texts, classes]`, columns in the order of `classes`."""
        return softmax(self.logits(texts))

    def logits(self, texts: Texts) -> np.ndarray:
        totals = [np.zeros((0, len(self.classes)))]
        for chunk in _chunks((segment_texts(self.segmenter, document) for document in _documents(texts)), len):
            scores, gates = self.score_segments([text for segments in chunk for text in segments])
            totals.append(document_scores(self.aggregator, scores, gates, [len(own) for own in chunk], np))
        return np.concatenate(totals) + self.bias

    def score_segments(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Scores and gates. Scores are context-free, so a repeated text is scored once."""
        rows: dict[str, int] = {}
        positions = [rows.setdefault(text, len(rows)) for text in texts]
        distinct = list(rows)
        scores, gates = np.empty((len(rows), len(self.classes))), np.empty((len(rows), 1))
        for start in range(0, len(distinct), _SEGMENTS_AT_ONCE):
            chunk = slice(start, start + _SEGMENTS_AT_ONCE)
            scores[chunk], gates[chunk] = self.backend.score(distinct[chunk])
        return scores[positions], gates[positions]

    def explain(self, source: str | Document) -> Explanation:
        """Every segment's scores and exact contribution, and every sentence's own probabilities."""
        explanation = next(self.explain_all([source]))
        if problem := explanation.language_problem:
            raise HierdocError(f"{explanation.document.name}: {problem}")
        return explanation

    def explain_all(self, texts: Texts) -> Iterator[Explanation]:
        """`explain` for many texts at once. One in the wrong language has a `language_problem`, and no scores."""
        for chunk in _chunks(map(self._prepare, _documents(texts)), lambda item: len(item.segments)):
            scores, gates = self.score_segments([segment.text for item in chunk for segment in item.segments])
            if all(item.segments == item.sentences for item in chunk):
                alone = document_scores(self.aggregator, scores, gates, [1] * len(scores), np) + self.bias
            else:
                alone = self.logits(sentence.text for item in chunk for sentence in item.sentences)
            segment_ends = np.cumsum([len(item.segments) for item in chunk])
            sentence_ends = np.cumsum([len(item.sentences) for item in chunk])
            parts = (
                np.split(scores, segment_ends),
                np.split(gates, segment_ends),
                np.split(alone, sentence_ends),
            )
            yield from map(self._explanation, chunk, *parts)

    def _prepare(self, document: Document) -> _Prepared:
        prose = [document.segment(*span) for span in sentences(document)]
        readable, problem = check_language(document, prose, self.policy.language)
        if problem:
            return _Prepared(document, [], [], readable[:0], problem)
        same_level = self.segmenter.func is sentences
        segments = prose if same_level else [document.segment(*span) for span in self.segmenter(document)]
        return _Prepared(document, segments, prose, readable, None)

    def _explanation(self, item: _Prepared, scores: np.ndarray, gates: np.ndarray, alone: np.ndarray) -> Explanation:
        contributions = self.aggregator(scores[None], gates[None], np)[0] if item.segments else scores
        logits = contributions.sum(0) + self.bias
        return Explanation(
            **item._asdict(),
            classes=self.classes,
            policy=self.policy,
            scores=scores,
            contributions=contributions,
            bias=self.bias,
            logits=logits,
            probabilities=softmax(logits),
            sentence_probabilities=softmax(alone),
        )


def _documents(texts: Texts) -> Iterator[Document]:
    if isinstance(texts, str | Document):
        raise HierdocError("expected a list of texts, and got one text; put it in a list")
    for position, text in enumerate(texts):
        if not isinstance(text, str | Document):
            raise HierdocError(f"text {position} is {type(text).__name__}, not a string or a Document")
        yield Document.from_text(text) if isinstance(text, str) else text


def _chunks(items: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    """Enough documents at a time to fill the back end's batches, and no more, so that memory stays flat."""
    chunk: list[T] = []
    held = 0
    for item in items:
        chunk.append(item)
        held += size(item) + 1
        if held >= _SEGMENTS_AT_ONCE:
            yield chunk
            chunk, held = [], 0
    if chunk:
        yield chunk


def softmax(logits: np.ndarray) -> np.ndarray:
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
