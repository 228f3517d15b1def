"""Lexicons on SST-2 and Financial PhraseBank. Name some of: recipes curve phrasebank."""

import sys
from pathlib import Path

import numpy as np
from common import DATA, row, rows_of
from fitting import fit, validate

from hierdoc.evaluation.plots import picture
from hierdoc.evaluation.report import headline

SEEDS = range(5)
SST2, IMDB = {"data.path": str(DATA / "sst2")}, {"data.unlabelled": str(DATA / "imdb")}
TRAIN, TEST = rows_of("sst2/train.jsonl"), rows_of("sst2/test.jsonl")


def accuracy(model):
    return 100 * np.mean(np.array(model.predict([own["text"] for own in TEST])) == [own["label"] for own in TEST])


def spread(values):
    return f"{np.mean(values):.1f} ± {np.std(values, ddof=1):.1f}"


def recipes():
    for name, overrides in [
        ("sst2-baseline", {}),
        ("sst2-lexicon", {}),
        ("sst2-lexicon", IMDB),
        ("sst2-distilled", {}),
        ("sst2-tokens", {}),
        ("sst2-word2vec", IMDB),
    ]:
        values = [accuracy(fit(name, SST2 | overrides | {"training.seed": seed})) for seed in SEEDS]
        row(name, "with imdb" if overrides else "", spread(values))


def curve():
    """Figure 2 of the paper. No label beyond the counted ones is used, for early stopping or otherwise."""
    few = {"data.dev_share": 0, "training.class_weights": "balanced", "calibration.keep_class_weights": True}
    seeds = {"prior.seeds": {"negative": [], "positive": []}}
    settings = {
        "Direct scores": ("sst2-baseline", few | {"training.epochs": 10, "training.min_steps": 100}),
        "Vectors and class names": ("lexicon", few | seeds),
        "The same, with unlabelled text": (
            "lexicon",
            few | seeds | {"data.unlabelled": str(DATA / "sst2/train.jsonl")},
        ),
    }
    with picture(Path(__file__).parents[1] / "docs" / "labels-curve.png", 6.5, 4) as axes:
        for title, (name, overrides) in settings.items():
            sizes, results = [0, 69, 346, 1384, 6920][name == "sst2-baseline" :], []
            for size in sizes:
                draws = (
                    [TRAIN[n] for n in np.random.default_rng(seed).permutation(len(TRAIN))[:size]] for seed in SEEDS
                )
                results.append(
                    [accuracy(fit(name, overrides | {"training.seed": s}, rows)) for s, rows in enumerate(draws)]
                )
                row(title, size, spread(results[-1]))
            axes.errorbar(sizes, np.mean(results, 1), np.std(results, 1, ddof=1), marker="o", capsize=3, label=title)
        axes.set_xscale("symlog", linthresh=50)
        axes.set_xticks([0, 69, 346, 1384, 6920], ["0", "69", "346", "1,384", "6,920"])
        axes.set(xlabel="Labelled sentences", ylabel="Accuracy on SST-2 test (%)", xlim=(-8, 9000))
        axes.legend()


def phrasebank():
    data = {"data.path": str(DATA / "financial_phrasebank"), "cross_validation.folds": 5}
    search = {"search": {"encoder.dropout": [0.3, 0.8], "encoder.l1": [1e-6, 1e-5]}}
    row("direct, tuned in each fold", headline(validate("sst2-baseline", data | search)))
    row("lexicon", headline(validate("lexicon", data)))
    row("finance-lexicon", headline(validate("finance-lexicon", data | {"highlight": {}, "training.min_steps": 200})))


for part in sys.argv[1:] or ["recipes", "curve", "phrasebank"]:
    {"recipes": recipes, "curve": curve, "phrasebank": phrasebank}[part]()
