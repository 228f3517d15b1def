"""The model card that is saved with every model."""

from collections import Counter
from typing import Any

import jinja2
import yaml

from hierdoc.inference.saved import Manifest
from hierdoc.training.splits import Splits


def model_card(name: str, manifest: Manifest, splits: Splits, figures: dict[str, Any]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("hierdoc.training", "."),
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["cell"] = lambda text: text.replace("|", "\\|").replace("<", "&lt;")
    parts = {"train": splits.train, "dev": splits.dev, "test": splits.test}
    recipe = {key: value for key, value in manifest.recipe.items() if key not in ("card", "description")}
    return environment.get_template("card.md.jinja").render(
        name=name,
        classes=manifest.classes,
        recipe=manifest.recipe,
        recipe_yaml=yaml.safe_dump(recipe, sort_keys=False, default_flow_style=None, allow_unicode=True),
        counts={split: Counter(rows["target"][:]) for split, rows in parts.items() if rows is not None},
        figures=figures,
    )
