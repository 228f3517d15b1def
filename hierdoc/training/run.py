"""A recipe, from its data to a saved model."""

from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch

from hierdoc import registry
from hierdoc.nn.network import Network
from hierdoc.recipe.spec import Recipe
from hierdoc.segmenters import segment_texts
from hierdoc.training.batches import Batcher
from hierdoc.training.calibration import calibrate, match_shares
from hierdoc.training.checkpoint import Checkpoint
from hierdoc.training.console import console
from hierdoc.training.frozen import FrozenVectors
from hierdoc.training.loop import Trainer
from hierdoc.training.saving import check_destination, save_model
from hierdoc.training.splits import Splits, load_splits, load_unlabelled

_SHARE_SAMPLE = 8000
_TEXTS_AT_ONCE = 256


def train(recipe: Recipe, output: Path) -> dict[str, Any]:
    """Train, calibrate and save. Returns the saved model's figures on dev and, if there is one, on test."""
    check_destination(output)
    splits = load_splits(recipe)
    checkpoint = Checkpoint(output, recipe, splits)
    console.print(f"{len(splits.train):,} training and {len(splits.dev):,} dev examples: {', '.join(splits.classes)}")
    network = fit(recipe, splits, checkpoint)
    console.print("Exporting")
    figures = save_model(network, recipe, splits, output)
    checkpoint.remove()
    return figures


def fit(recipe: Recipe, splits: Splits, checkpoint: Checkpoint | None = None) -> Network:
    real_use = load_unlabelled(recipe, recipe.calibration.texts) if recipe.calibration.texts else []
    torch.manual_seed(recipe.training.seed)
    network = Network(recipe.model_dump(), len(splits.classes))
    segmenter, encoder = registry.configure("segmenter", recipe.segmenter), network.encoder
    train, dev = (
        Batcher(examples, segmenter, encoder, recipe.training.batch_tokens) for examples in (splits.train, splits.dev)
    )
    trainer = Trainer(network, train, dev, splits.classes, recipe.training)
    if encoder.frozen:
        network.encoder = FrozenVectors(encoder, chain(train.documents(), dev.documents()))
    trainer.fit(checkpoint)
    calibrate(network, dev, trainer.class_weights)
    network.encoder = encoder
    if recipe.calibration.shares:
        shares = torch.tensor([recipe.calibration.shares[name] for name in splits.classes])
        if real_use:
            rows = np.random.default_rng(recipe.training.seed).permutation(len(real_use))[:_SHARE_SAMPLE]
            documents, weights = [segment_texts(segmenter, real_use[row]) for row in rows], None
        else:
            targets = torch.from_numpy(dev.targets)
            documents, weights = list(dev.documents()), shares[targets] / targets.bincount()[targets]
        starts = range(0, len(documents), _TEXTS_AT_ONCE)
        match_shares(network, (documents[start : start + _TEXTS_AT_ONCE] for start in starts), weights, shares)
    return network
