"""hierdoc as a scikit-learn classifier."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from hierdoc.errors import HierdocError
from hierdoc.evaluation.examples import Columns, class_key, example, on_disk
from hierdoc.recipe.loading import load_recipe, recipe_for_level
from hierdoc.training.splits import make_splits, with_dev
from hierdoc.training.tuning import search_and_fit


class HierdocClassifier(ClassifierMixin, BaseEstimator):
    """Trains a recipe, or the default of a level, on texts and labels in memory.

    Any key of the recipe is a parameter, with `__` for the dots: `set_params(training__epochs=3)`. A label
    matrix of ones and zeros makes it multi-label. The fitted hierdoc model is `model_`.
    """

    def __init__(
        self,
        recipe: str | os.PathLike[str] | None = None,
        *,
        level: str = "sentence",
        overrides: dict[str, Any] | None = None,
    ) -> None:
        self.recipe, self.level, self.overrides = recipe, level, overrides

    def set_params(self, **params: Any) -> Self:
        own = {name: params.pop(name) for name in ("recipe", "level", "overrides") if name in params}
        super().set_params(**own)
        if params:
            self.overrides = (self.overrides or {}) | {key.replace("__", "."): value for key, value in params.items()}
        return self

    def fit(self, X: Iterable[str], y: Any) -> Self:
        overrides, y = self.overrides or {}, np.asarray(y)
        recipe = (
            load_recipe(str(Path(self.recipe)), overrides) if self.recipe else recipe_for_level(self.level, overrides)
        )
        self.classes_ = np.arange(y.shape[1]) if y.ndim == 2 else np.unique(y)
        labels = [np.flatnonzero(row).tolist() for row in y] if y.ndim == 2 else y.tolist()
        pairs = enumerate(zip(_texts(X), labels, strict=True))
        rows = on_disk(example(text, label, f"X[{row}]", Columns()) for row, (text, label) in pairs)
        splits = make_splits(recipe, rows, on_disk([]), on_disk([]), on_disk([]))
        if len(splits.classes) != len(self.classes_):
            raise HierdocError("y: every class needs an example, and classes must differ in more than case or spaces")
        self.model_ = search_and_fit(recipe, with_dev(recipe, splits)).model
        names = [example("-", label, "y", Columns())["labels"][0] for label in self.classes_.tolist()]
        self._columns = [list(map(class_key, splits.classes)).index(class_key(name)) for name in names]
        return self

    def predict_proba(self, X: Iterable[str]) -> np.ndarray:
        check_is_fitted(self)
        return self.model_.predict_proba(_texts(X))[:, self._columns]

    def predict(self, X: Iterable[str]) -> np.ndarray:
        probabilities = self.predict_proba(X)
        if self.model_.thresholds is None:
            return self.classes_[probabilities.argmax(1)]
        return (probabilities >= np.array(self.model_.thresholds)[self._columns]).astype(int)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.classifier_tags.multi_label = True, False, True
        return tags


def _texts(X: Any) -> list[str]:
    """A list, a series, or a table of one column."""
    if getattr(X, "ndim", 1) == 2:
        if X.shape[1] != 1:
            raise HierdocError(f"X: expected one column of texts, not {X.shape[1]}")
        X = np.asarray(X)[:, 0]
    return X if isinstance(X, str) else list(X)  # type: ignore[return-value]
