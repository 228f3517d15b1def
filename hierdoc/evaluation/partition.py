"""Holding examples out, and cutting them into folds: stratified, by group or by time."""

import re
import warnings
from datetime import datetime
from hashlib import blake2b

import numpy as np
from datasets import Dataset
from sklearn.model_selection import StratifiedGroupKFold

from hierdoc.errors import HierdocError
from hierdoc.evaluation.examples import column


def text_hashes(examples: Dataset) -> list[int]:
    """Equal for texts that differ only in case, spaces or punctuation."""
    plain = (re.sub(r"\W+", "", text.casefold()) or text for text in column(examples, "text"))
    return [int.from_bytes(blake2b(text.encode(), digest_size=7).digest()) for text in plain]


def hold_out(examples: Dataset, targets: np.ndarray, how: str, share: float, seed: int) -> np.ndarray:
    """Which examples to hold out: about `share` of each class, whole groups, or the latest."""
    if how == "time":
        times = _times(examples)
        return times > np.quantile(times, 1 - share, method="lower")
    if how == "group":
        groups = len(set(column(examples, "group")))
        count = min(max(round(1 / share), 2), groups)
        return folds(examples, targets, how, count, seed) == 0 if groups > 1 else np.zeros(len(targets), dtype=bool)
    random, strata = np.random.default_rng(seed), _strata(targets)
    # Copies of a text go to one side, unless a class has nothing but copies.
    texts, held = np.array(text_hashes(examples)), np.zeros(len(targets), dtype=bool)
    for stratum in np.unique(strata):
        rows = np.flatnonzero(strata == stratum)
        keys = texts[rows] if len(set(texts[rows])) > 1 else rows
        distinct = random.permutation(np.unique(keys))
        held[rows] = np.isin(keys, distinct[: min(max(round(share * len(distinct)), 1), len(distinct) - 1)])
    return held


def folds(examples: Dataset, targets: np.ndarray, how: str, count: int, seed: int) -> np.ndarray:
    """Each example's fold. By time, the folds follow one another."""
    if how == "time":
        times = _times(examples)
        return np.searchsorted(np.sort(times), times) * count // len(times)
    groups = list(column(examples, "group")) if how == "group" else text_hashes(examples)
    numbers = np.zeros(len(targets), dtype=int)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # That a rare class cannot be in every fold.
        try:
            parts = StratifiedGroupKFold(count, shuffle=True, random_state=seed).split(
                targets, _strata(targets), groups
            )
            for fold, (_, rows) in enumerate(parts):
                numbers[rows] = fold
        except ValueError as error:
            raise HierdocError(f"too few examples or groups for {count} folds") from error
    return numbers


def _strata(targets: np.ndarray) -> np.ndarray:
    """Each example's rarest class, or -1 if it has none."""
    return np.where(targets.any(1), (targets / targets.sum(0).clip(1)).argmax(1), -1)


def _times(examples: Dataset) -> np.ndarray:
    times = []
    for value, place in zip(column(examples, "group"), column(examples, "place"), strict=True):
        try:
            number = re.fullmatch(r"-?\d+(\.\d+)?", value)
            date = None if number else datetime.fromisoformat(f"{value}-01" if len(value) == 7 else value)
        except ValueError as error:
            raise HierdocError(f"{place}: '{value}' is neither a number nor a date such as 2024-01-31") from error
        # As a number that starts with the year, a date sorts among plain years.
        times.append(float(date.strftime("%Y.%m%d%H%M%S") if date else value))
    return np.array(times)
