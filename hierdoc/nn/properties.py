"""The three properties that make a score evidence, as a check that any combination of parts can be put through."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch

from hierdoc import registry
from hierdoc.inference.model import Model
from hierdoc.inference.saved import Manifest
from hierdoc.nn.encoders import Corpus, Encoder
from hierdoc.nn.network import Network
from hierdoc.recipe.loading import check_recipe
from hierdoc.segmenters import segment_texts

TOLERANCE = 1e-4

_CLASSES = ["a", "b", "c"]
_TEXTS = (
    "Sales rose. Costs fell sharply in the second half, although freight was dear.\n\nWe may lose money.",
    "Profit fell.",
    "Sales rose. Sales rose. The bank waived the breach; we paid a fee.",
    "",
)


def check_parts(
    texts: Sequence[str] = _TEXTS,
    *,
    seed: int = 0,
    corpus: Mapping[str, Any] | None = None,
    **parts: str | Mapping[str, Any],
) -> None:
    """Raise `AssertionError` unless an untrained model of these parts is context-free, monotone and exact.

    `parts` are the sections of a recipe: `segmenter`, `encoder`, `scorer` and `aggregator`. `corpus` holds
    more fields of the `Corpus`, for an encoder that needs them.
    """
    recipe = check_recipe(dict(parts), {}).model_dump(mode="json")
    segmenter = registry.configure("segmenter", recipe["segmenter"])
    documents = [segment_texts(segmenter, text) for text in texts]
    torch.manual_seed(seed)
    network = Network(
        recipe, len(_CLASSES), Corpus(_CLASSES, lambda: documents, lambda: texts, seed=seed, **corpus or {})
    )
    for module in network.encoder.modules():
        if isinstance(module, Encoder):
            module.cache = None  # It would hide an encoder that looks at its batch.
    for weight in network.parameters():
        if weight.requires_grad and not weight.any():
            weight.data.normal_(std=0.3)
    model = Model(Manifest(_CLASSES, network.bias.tolist(), recipe), network)
    check_model(model, texts, seed=seed)
    with torch.no_grad():
        _expect(network.eval()(documents).numpy(), model.logits(texts), "training and prediction give other logits")


def check_model(model: Model, texts: Sequence[str] = _TEXTS, *, seed: int = 0) -> None:
    """The same check for a loaded model."""
    random = np.random.default_rng(seed)
    for explanation, logits in zip(model.explain_all(texts), model.logits(texts), strict=True):
        _expect(explanation.contributions.sum(0) + model.bias, logits, "not exact: contributions do not add up")
        if segments := [segment.text for segment in explanation.segments]:
            # A contextual encoder may look at its own document, but not at the others in the batch.
            alone = [model.score_segments([own]) for own in ([segments] if model.contextual else zip(segments))]
            scores, gates = (np.concatenate(column) for column in zip(*alone, strict=True))
            _expect(scores, explanation.scores, "not context-free: a segment scores differently alone")
            for trial in (scores, random.normal(0, 3, scores.shape), np.zeros_like(scores)):
                _check_monotone(model, trial, gates, random)


def _check_monotone(model: Model, scores: np.ndarray, gates: np.ndarray, random: np.random.Generator) -> None:
    def logits(scores: np.ndarray) -> np.ndarray:
        return model.aggregator(scores[None], gates[None], np)[0].sum(0) + model.bias

    before = logits(scores)
    for _ in range(20):
        segment, column = random.integers(scores.shape)
        raised = scores.copy()
        raised[segment, column] += random.exponential()
        after = logits(raised)
        gains = model.probabilities(after) - model.probabilities(before)
        if after[column] < before[column] - TOLERANCE or gains[column] < gains.max() - TOLERANCE:
            raise AssertionError("not monotone: raising a segment's score did not favour its class")


def _expect(found: np.ndarray, expected: np.ndarray, fault: str) -> None:
    np.testing.assert_allclose(found, expected, rtol=1e-6, atol=TOLERANCE, err_msg=fault)
