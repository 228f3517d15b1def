"""A majority vote of several models."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from hierdoc.inference.explanation import Explanation
from hierdoc.inference.predictor import Predictor, Texts, checked_texts
from hierdoc.inference.saved import Manifest


class Ensemble(Predictor):
    """A class's probability is (votes + mean probability) / (members + 1).

    More votes always win, and the mean settles ties and the rest of the ranking. The members have the three
    properties; the vote is not a sum, so an explanation's segments and contributions are the first member's.
    """

    def __init__(self, manifest: Manifest, members: dict[str, Predictor]) -> None:
        super().__init__(manifest)
        self.members = members

    def member_probabilities(self, texts: Texts) -> dict[str, np.ndarray]:
        texts = list(checked_texts(texts))
        return {name: member.predict_proba(texts) for name, member in self.members.items()}

    def vote(self, probabilities: Sequence[np.ndarray]) -> np.ndarray:
        votes = sum(member.chosen(own) for member, own in zip(self.members.values(), probabilities, strict=True))
        return (votes + np.mean(probabilities, axis=0)) / (len(self.members) + 1)

    def logits(self, texts: Texts) -> np.ndarray:
        return self._as_logits(self.vote(list(self.member_probabilities(texts).values())))

    def _as_logits(self, probabilities: np.ndarray) -> np.ndarray:
        rest = 1 - probabilities if self.multi_label else np.ones(1)
        return np.log(probabilities.clip(1e-300)) - np.log(rest.clip(1e-300))

    def explain_all(self, texts: Texts) -> Iterator[Explanation]:
        texts = list(checked_texts(texts))
        for own in zip(*(member.explain_all(texts) for member in self.members.values()), strict=True):
            by_sentence = self.vote([explanation.sentence_probabilities for explanation in own])
            yield replace(
                own[0],
                thresholds=self.thresholds,
                probabilities=self.vote([explanation.probabilities[None] for explanation in own])[0],
                sentence_logits=self._as_logits(by_sentence),
                sentence_probabilities=by_sentence,
            )
