"""A lexicon as CSV, JSON or VADER's format."""

import csv
import json
from pathlib import Path

import numpy as np

from hierdoc.files import atomic
from hierdoc.inference.policy import HighlightPolicy
from hierdoc.inference.saved import FORMAT_VERSION
from hierdoc.lexicon.model import LexiconModel, bare_recipe

ENTRY_COLUMN, SETTINGS_COLUMN, BIAS_ROW = "entry", "hierdoc_settings", "(bias)"
_VADER_RANGE = 4


def _settings(model: LexiconModel) -> dict[str, object]:
    highlight = {
        key: value for key, value in model.recipe["highlight"].items() if value != getattr(HighlightPolicy(), key)
    }
    return {
        "format_version": FORMAT_VERSION,
        **bare_recipe(model.recipe),
        "highlight": highlight,
        "thresholds": model.thresholds,
        "calibrated_sentences": model.manifest.calibrated_sentences,
        **model.manifest.settings,
    }


def write_csv(model: LexiconModel, path: Path) -> None:
    """The first row holds the bias, and in one more column the segmenter and the aggregator."""
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([ENTRY_COLUMN, *map(_as_text, model.classes), SETTINGS_COLUMN])
        writer.writerow([BIAS_ROW, *model.bias.tolist(), json.dumps(_settings(model))])
        rows = zip(model.lexicon.entries, model.lexicon.scores.tolist(), strict=True)
        writer.writerows([_as_text(entry), *scores, ""] for entry, scores in rows)


def _as_text(cell: str) -> str:
    """A spreadsheet would run these as formulas, and pandas would read those as missing."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "'")) or cell in ("null", "nan") else cell


def write_json(model: LexiconModel, path: Path) -> None:
    entries = dict(zip(model.lexicon.entries, model.lexicon.scores.tolist(), strict=True))
    content = {"classes": model.classes, "bias": model.bias.tolist(), "settings": _settings(model), "entries": entries}
    with atomic(path) as scratch:
        scratch.write_text(json.dumps(content, ensure_ascii=False) + "\n", encoding="utf-8")


def write_vader(model: LexiconModel, path: Path, positive: str, negative: str) -> int:
    """Valences from -4 to 4. VADER looks up single words only; returns how many phrases were left out."""
    valences = np.round(_VADER_RANGE * model.polarity(positive, negative), 3).tolist()
    words = [
        (entry, valence) for entry, valence in zip(model.lexicon.entries, valences, strict=True) if " " not in entry
    ]
    with atomic(path) as scratch:
        # NLTK's copy of VADER fails on a line end after the last entry.
        scratch.write_text("\n".join(f"{word}\t{valence}\t0\t[]" for word, valence in words), encoding="utf-8")
    return len(valences) - len(words)
