"""A model whose back end is a lexicon."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from hierdoc.document import Document, Span
from hierdoc.errors import HierdocError
from hierdoc.inference.model import Model
from hierdoc.inference.predictor import Predictor, Texts, checked_texts
from hierdoc.inference.saved import Manifest
from hierdoc.lexicon.table import Lexicon
from hierdoc.segmenters.words import phrases, scanned_length, spell

LINEAR_AGGREGATORS = ("mean", "sum")


class LexiconModel(Model):
    def __init__(self, manifest: Manifest, lexicon: Lexicon) -> None:
        super().__init__(manifest, lexicon)
        self.lexicon = lexicon
        self._length = scanned_length(self.recipe["segmenter"])
        if self._length and lexicon.longest > self._length:
            self.segmenter = self._with_longer_entries

    def _with_longer_entries(self, document: Document) -> list[Span]:
        """A phrase that a user added counts where it occurs, even if it is longer than the model's own."""
        spans = list(phrases(document, max_words=self.lexicon.longest))
        entries = spell([document.text[start:end] for start, end in spans])
        own = self._length or 1
        return [
            span
            for span, entry in zip(spans, entries, strict=True)
            if entry.count(" ") < own or entry in self.lexicon.rows
        ]

    def logits(self, texts: Texts) -> np.ndarray:
        length, aggregator = self._length, self.recipe["aggregator"]["type"]
        if not length or aggregator not in LINEAR_AGGREGATORS:
            return super().logits(texts)
        # A linear aggregator needs only each text's totals, and those are found without making segments.
        plain = [text if isinstance(text, str) else text.prose_text() for text in checked_texts(texts)]
        sums, counts = self.lexicon.sum_scores(plain, length)
        return (sums / counts.clip(1)[:, None] if aggregator == "mean" else sums) + self.bias

    def polarity(self, positive: str, negative: str) -> np.ndarray:
        """One class's score less the other's, scaled so that the strongest entry has 1 or -1.

        The paper divides by the sum of the two, which is unstable when scores have signs.
        """
        scores = self.lexicon.scores
        difference = scores[:, self.classes.index(positive)] - scores[:, self.classes.index(negative)]
        return difference / (np.abs(difference).max(initial=0) or 1)


def as_lexicon(model: Predictor, name: str) -> LexiconModel:
    if isinstance(model, LexiconModel):
        return model
    if model.contextual:
        raise HierdocError(
            f"{name}: its encoder is contextual, so a word's score changes with its neighbours and no fixed table"
            " exists. Use --text to see words in context, or train a context-free recipe such as elmo-lexicon"
        )
    raise HierdocError(f"{name}: not a model of words, so it has no lexicon; train one with --level word")


def bare_recipe(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The sections of a recipe that scoring needs."""
    return {key: settings.get(key, {}) for key in ("segmenter", "aggregator", "highlight")}
