"""Training in memory, for the benchmarks that fit many models."""

import warnings

from hierdoc.evaluation.examples import Columns, example, on_disk
from hierdoc.recipe.loading import load_recipe
from hierdoc.training.splits import load_splits, make_splits, with_dev
from hierdoc.training.tuning import cross_validate, search_and_fit

warnings.simplefilter("ignore")


def examples_of(rows, group=None):
    """Texts and document labels only."""
    return on_disk(example(row["text"], row["label"], "", Columns(), {"group": row.get(group)}) for row in rows)


def fit(name, overrides, rows=None, group=None):
    """A shipped recipe, on its own data or on these rows."""
    recipe = load_recipe(name, overrides)
    if rows is None:
        splits = load_splits(recipe)
    else:
        splits = make_splits(recipe, examples_of(rows, group), on_disk([]), on_disk([]), on_disk([]))
    return search_and_fit(recipe, with_dev(recipe, splits)).model


def validate(name, overrides):
    """Cross-validated figures of a shipped recipe."""
    recipe = load_recipe(name, overrides)
    return cross_validate(recipe, load_splits(recipe))
