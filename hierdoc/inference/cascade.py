"""Two models in a row: a quick one settles the plain segments, and a careful one reads the rest."""

from collections.abc import Sequence

import numpy as np

from hierdoc.inference.model import Model
from hierdoc.inference.predictor import Predictor, softmax
from hierdoc.inference.saved import SECOND


class Cascade:
    """A back end. Whether a segment is passed on depends on that segment alone, so scores stay context-free."""

    def __init__(self, first: Model, second: Model) -> None:
        self.first, self.second = first, second
        rule = first.recipe["cascade"]
        self._confidence = rule["confidence"]
        self._floors = np.array([rule["passes"].get(name, np.inf) for name in first.classes])

    def passed_on(self, scores: np.ndarray) -> np.ndarray:
        """Which segments the second model reads, given the first one's scores."""
        probabilities = softmax(scores + self.first.bias)
        return (probabilities.max(1) < self._confidence) | (probabilities >= self._floors).any(1)

    def score(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        scores, gates = self.first.backend.score(texts)
        if rows := np.flatnonzero(self.passed_on(scores)).tolist():
            careful, _ = self.second.backend.score([texts[row] for row in rows])
            # The first model's bias is added to every score later on.
            scores[rows] = careful + self.second.bias - self.first.bias
        return scores, gates


def stages(model: Predictor) -> dict[str, Predictor]:
    """The two models of a cascade, or else the model itself, each by its subfolder in the saved model."""
    if isinstance(model, Model) and isinstance(model.backend, Cascade):
        return {"": model.backend.first, SECOND: model.backend.second}
    return {"": model}
