"""From a recipe and its splits to a calibrated model in memory."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import torch

from hierdoc import registry
from hierdoc.evaluation.data import unlabelled_texts
from hierdoc.evaluation.examples import column, on_disk
from hierdoc.evaluation.metrics import best_thresholds
from hierdoc.inference.model import Model
from hierdoc.inference.predictor import Predictor
from hierdoc.inference.saved import Manifest
from hierdoc.lexicon.model import LexiconModel
from hierdoc.nn.encoders import Corpus
from hierdoc.nn.network import Network
from hierdoc.nn.precision import half_type
from hierdoc.recipe.spec import Recipe
from hierdoc.segmenters import segment_texts
from hierdoc.segmenters.words import split_into_entries
from hierdoc.training.batches import Material, Splitter
from hierdoc.training.calibration import fit_correction, match_shares
from hierdoc.training.checkpoint import Checkpoints
from hierdoc.training.classifying import Classifying
from hierdoc.training.entries import Entries
from hierdoc.training.loop import Trainer, run_training
from hierdoc.training.splits import Splits, join
from hierdoc.training.teacher import Teacher

_SHARE_SAMPLE = 8000
_TEXTS_AT_ONCE = 256


class Fitted(NamedTuple):
    model: Predictor
    network: Network | None
    members: dict[str, "Fitted"] | None = None


def fit(recipe: Recipe, splits: Splits, checkpoints: Checkpoints | None = None) -> Fitted:
    """With `training.refit`, dev chooses the epoch and the calibration, and then joins the training data."""
    real_use = _sample_of_real_use(recipe)
    run = _Run(recipe, splits, checkpoints)
    correction, dev = fit_correction(run.task, recipe.calibration.keep_class_weights), run.task.dev.material
    correction.apply(run.network)
    thresholds = None
    if splits.multi_label:
        thresholds = best_thresholds(*run.task.on_dev()) if len(dev) else [0.5] * len(splits.classes)
    if recipe.training.refit and len(splits.dev):
        everything = replace(splits, train=join(splits.train, splits.dev), dev=on_disk([]))
        run = _Run(recipe, everything, checkpoints, stop_after=run.best_share)
        correction.apply(run.network)
    network = run.network
    if recipe.calibration.shares:
        _match_shares(network, recipe, splits.classes, dev, real_use)
    by_segment = bool(recipe.training.segment_weight) and any(column(splits.train, "segments"))
    manifest = Manifest(
        splits.classes,
        network.bias.tolist(),
        recipe.model_dump(mode="json"),
        thresholds=thresholds,
        calibrated_sentences=by_segment or splits.short_texts,
    )
    if run.entries is None:
        return Fitted(Model(manifest, network), network)
    table = run.entries.table(network, splits.multi_label)
    return Fitted(LexiconModel(replace(manifest, runtime="table"), table), network)


class _Run:
    """One network, trained and not yet calibrated."""

    def __init__(
        self, recipe: Recipe, splits: Splits, checkpoints: Checkpoints | None, stop_after: float = 1.0
    ) -> None:
        settings, classes, split = recipe.training, splits.classes, _splitter(recipe)
        teacher = Teacher(recipe, classes) if recipe.distillation else None
        unlabelled = splits.unlabelled if teacher else None
        train = Material.of(splits.learned_from, classes, split, settings.segment_weight, unlabelled)
        dev = Material.of(splits.dev, classes, split, settings.segment_weight)
        if teacher:
            train.teacher = teacher.logits(column(train.texts, "text"), len(train))

        def texts() -> Iterator[str]:
            return chain(column(splits.learned_from, "text"), column(splits.unlabelled, "text"))

        self.entries = entries = Entries(recipe, texts()) if recipe.makes_lexicon else None
        documents = (lambda: [list(entries.counts)]) if entries else train.documents
        corpus = Corpus(
            classes,
            documents,
            texts,
            lexicon=recipe.makes_lexicon,
            sources=list(map(recipe.locate, recipe.data.corpus)),
            glossary=recipe.locate(recipe.data.glossary) if recipe.data.glossary else None,
            locate=recipe.locate,
            half=half_type(settings.precision),
            seed=settings.seed,
            train=run_training,
        )
        torch.manual_seed(settings.seed)
        self.network = network = Network(recipe.model_dump(), len(classes), corpus)
        if entries:
            entries.extend(network.encoder.known_words())
            network.entries = entries.counts
        if recipe.prior and network.head.prior:
            seeds = [recipe.prior.seeds.get(name) or [name.replace("_", " ")] for name in classes]
            network.head.prior.aim(network.encoder, seeds, list(islice(corpus.segments(), 100_000)))
        self.task = Classifying(network, recipe, train, dev, classes, splits.multi_label)
        trainer = Trainer(network, self.task, settings, deep=network.encoder.pads)
        self.best_share = trainer.fit(checkpoints.of(recipe, train, dev) if checkpoints else None, stop_after)
        if entries:
            entries.prune(network)
            network.entries = entries.counts


def _splitter(recipe: Recipe) -> Splitter:
    if recipe.makes_lexicon:
        return partial(split_into_entries, recipe.segmenter)
    segmenter = registry.configure("segmenter", recipe.segmenter)
    return lambda texts: [segment_texts(segmenter, text) for text in texts]


def _sample_of_real_use(recipe: Recipe) -> list[str]:
    if not recipe.calibration.texts:
        return []
    texts = list(unlabelled_texts(recipe.locate(recipe.calibration.texts), recipe.data.text_column))
    return [texts[row] for row in np.random.default_rng(recipe.training.seed).permutation(len(texts))[:_SHARE_SAMPLE]]


def _match_shares(network: Network, recipe: Recipe, classes: list[str], dev: Material, real_use: Sequence[str]) -> None:
    """Without a sample of real use, dev is reweighted to be one."""
    shares, weights = torch.tensor([recipe.calibration.shares[name] for name in classes]), None
    if not real_use:
        targets = torch.from_numpy(dev.targets)
        real_use, weights = list(column(dev.texts, "text")), targets @ (shares / targets.sum(0).clamp(min=1))
    starts = range(0, len(real_use), _TEXTS_AT_ONCE)
    match_shares(network, (dev.split(real_use[start : start + _TEXTS_AT_ONCE]) for start in starts), weights, shares)
