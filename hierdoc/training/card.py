"""The model card that is saved with every model."""

from typing import Any

import jinja2
import numpy as np
import yaml

from hierdoc.evaluation.examples import targets_of
from hierdoc.evaluation.report import describe, headline
from hierdoc.inference.saved import Manifest
from hierdoc.training.splits import Splits

CONFUSION_PICTURE = "confusion.png"


def model_card(name: str, manifest: Manifest, splits: Splits, figures: dict[str, Any]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("hierdoc.training", "."),
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["cell"] = lambda text: text.replace("|", "\\|").replace("<", "&lt;")
    parts = {"train": splits.learned_from, "dev": splits.dev, "test": splits.test}
    recipe = {key: value for key, value in manifest.recipe.items() if key not in ("card", "description")}
    return environment.get_template("card.md.jinja").render(
        name=name,
        classes=manifest.classes,
        recipe=manifest.recipe,
        recipe_yaml=yaml.safe_dump(recipe, sort_keys=False, default_flow_style=None, allow_unicode=True),
        counts={
            split: np.nansum(targets_of(rows, manifest.classes), axis=0, dtype=float).astype(int)
            for split, rows in parts.items()
            if len(rows)
        },
        describe=describe,
        headline=headline,
        picture=CONFUSION_PICTURE,
        figures=figures,
    )
