"""The one model class: segmenter, encoder and scorer, aggregator, bias."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from hierdoc import registry
from hierdoc.aggregators import document_scores
from hierdoc.document import Document, Segment
from hierdoc.inference.explanation import Explanation
from hierdoc.inference.language import check_language
from hierdoc.inference.predictor import Predictor, Texts, checked_texts
from hierdoc.inference.saved import Manifest
from hierdoc.segmenters import Segmenter, checked_spans, segment_texts
from hierdoc.segmenters.sentence import sentences

_SEGMENTS_AT_ONCE = 4096

T = TypeVar("T")


class Backend(Protocol):
    """The encoder and the scorer together, in whatever runtime."""

    def score(self, texts: Sequence[Any]) -> tuple[np.ndarray, np.ndarray]:
        """Scores `[segments, classes]` and gates `[segments, 1]`.

        A back end that has a true attribute `contextual` is given a list of segments for each document.
        """


class _Prepared(NamedTuple):
    document: Document
    segments: list[Segment]
    sentences: list[Segment]
    readable: np.ndarray
    language_problem: str | None


class Model(Predictor):
    def __init__(self, manifest: Manifest, backend: Backend) -> None:
        super().__init__(manifest)
        self.bias = np.array(manifest.bias)
        self.backend = backend
        self.contextual = getattr(backend, "contextual", False)
        self.segmenter: Segmenter = registry.configure("segmenter", self.recipe["segmenter"])
        self.aggregator = registry.configure("aggregator", self.recipe["aggregator"])

    def logits(self, texts: Texts) -> np.ndarray:
        totals = [np.zeros((0, len(self.classes)))]
        for chunk in _chunks((segment_texts(self.segmenter, text) for text in checked_texts(texts)), len):
            totals.append(document_scores(self.aggregator, *self.score_segments(chunk), list(map(len, chunk)), np))
        return np.concatenate(totals) + self.bias

    def score_segments(self, documents: Sequence[Sequence[str]]) -> tuple[np.ndarray, np.ndarray]:
        """Scores and gates of the documents' segments, end to end. A repeated text is scored once."""
        if self.contextual:
            scores, gates = self.backend.score(documents)
            return scores.astype(float), gates.astype(float)
        rows: dict[str, int] = {}
        positions = [rows.setdefault(text, len(rows)) for segments in documents for text in segments]
        distinct = list(rows)
        scores, gates = np.empty((len(rows), len(self.classes))), np.empty((len(rows), 1))
        for start in range(0, len(distinct), _SEGMENTS_AT_ONCE):
            chunk = slice(start, start + _SEGMENTS_AT_ONCE)
            scores[chunk], gates[chunk] = self.backend.score(distinct[chunk])
        return scores[positions], gates[positions]

    def explain_all(self, texts: Texts) -> Iterator[Explanation]:
        for chunk in _chunks(map(self._prepare, checked_texts(texts)), lambda item: len(item.segments)):
            scores, gates = self.score_segments([[segment.text for segment in item.segments] for item in chunk])
            if not self.contextual and all(item.segments == item.sentences for item in chunk):
                alone = document_scores(self.aggregator, scores, gates, [1] * len(scores), np) + self.bias
            else:
                alone = self.logits(sentence.text for item in chunk for sentence in item.sentences)
            segment_ends = np.cumsum([len(item.segments) for item in chunk])
            sentence_ends = np.cumsum([len(item.sentences) for item in chunk])
            parts = np.split(scores, segment_ends), np.split(gates, segment_ends), np.split(alone, sentence_ends)
            yield from map(self._explanation, chunk, *parts)

    def _prepare(self, source: str | Document) -> _Prepared:
        document = Document.from_text(source) if isinstance(source, str) else source
        prose = [document.segment(*span) for span in sentences(document)]
        readable, problem = check_language(document, prose, self.policy.language)
        if problem:
            return _Prepared(document, [], [], readable[:0], problem)
        if self.recipe["segmenter"]["type"] == "sentence":
            return _Prepared(document, prose, prose, readable, None)
        segments = [document.segment(*span) for span in checked_spans(self.segmenter, document)]
        return _Prepared(document, segments, prose, readable, None)

    def _explanation(self, item: _Prepared, scores: np.ndarray, gates: np.ndarray, alone: np.ndarray) -> Explanation:
        contributions = self.aggregator(scores[None], gates[None], np)[0] if item.segments else scores
        logits = contributions.sum(0) + self.bias
        return Explanation(
            **item._asdict(),
            classes=self.classes,
            policy=self.policy,
            thresholds=self.thresholds,
            calibrated_sentences=self.manifest.calibrated_sentences,
            scores=scores,
            gates=gates,
            contributions=contributions,
            bias=self.bias,
            logits=logits,
            probabilities=self.probabilities(logits),
            sentence_logits=alone,
            sentence_probabilities=self.probabilities(alone),
        )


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
