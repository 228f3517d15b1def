"""TF-IDF with logistic regression: what any model has to beat."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline


def fit_tf_idf(
    texts: Iterable[str], targets: np.ndarray, multi_label: bool = False
) -> Callable[[Iterable[str]], np.ndarray]:
    """Returns the classifier's `predict_proba`. Words and word pairs are hashed, so no vocabulary is held."""
    classifier: Any = LogisticRegression(C=30, solver="liblinear", dual=True, max_iter=1000, random_state=0)
    pipeline = make_pipeline(
        HashingVectorizer(ngram_range=(1, 2), alternate_sign=False, norm=None, n_features=2**19),
        TfidfTransformer(sublinear_tf=True),
        OneVsRestClassifier(classifier),
    ).fit(texts, targets.astype(int))

    def predict_proba(texts: Iterable[str]) -> np.ndarray:
        probabilities = pipeline.predict_proba(texts)
        return probabilities if multi_label else probabilities / probabilities.sum(1, keepdims=True).clip(1e-12)

    return predict_proba
