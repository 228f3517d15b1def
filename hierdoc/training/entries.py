"""Choosing a lexicon's entries, and reading its table off the trained network."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from hierdoc.evaluation.data import unlabelled_texts
from hierdoc.lexicon.model import LINEAR_AGGREGATORS
from hierdoc.lexicon.table import Lexicon
from hierdoc.nn.network import Network
from hierdoc.progress import progress_bar
from hierdoc.recipe.spec import Recipe
from hierdoc.segmenters.scanning import Scan
from hierdoc.segmenters.words import spell, split_into_entries

_WORD = re.compile(r"([\w,;] )?\b(?=([^\W\d_]\w*))")
_DIGIT = re.compile(r"\d")
_TEXTS_AT_ONCE = 200
_MOST_COUNTED = 4_000_000
_ENTRIES_AT_ONCE = 4096
_DECIMALS = 4
# An entry that the corpus lacks may still occur in use.
_UNSEEN_COUNT = 0.3


class Entries:
    """The words and phrases of the training and unlabelled texts, less names and numbers."""

    def __init__(self, recipe: Recipe, texts: Iterable[str]) -> None:
        self._recipe, self._casing = recipe, _Casing()
        counts: Counter[str] = Counter()
        for chunk in _chunks(texts):
            for entries in split_into_entries(recipe.segmenter, chunk):
                counts.update(entries)
            self._casing.read(chunk)
            if len(counts) > _MOST_COUNTED:
                counts = Counter({entry: count for entry, count in counts.items() if count > 1 or " " not in entry})
        settings = recipe.lexicon
        self._names = self._casing.names() if settings.mask_names else set()
        phrases = [entry for entry, count in counts.items() if count >= settings.min_phrase_count and " " in entry]
        phrases = sorted(filter(self._allowed, phrases), key=lambda entry: -counts[entry])[: settings.max_phrases]
        words = filter(self._allowed, (entry for entry in counts if " " not in entry))
        self.counts = {entry: counts[entry] for entry in [*words, *phrases]}

    def _allowed(self, entry: str) -> bool:
        numeric = self._recipe.lexicon.mask_numbers and _DIGIT.search(entry)
        return not numeric and self._names.isdisjoint(entry.split(" "))

    def extend(self, known_words: Iterable[str]) -> None:
        """Add the words of `lexicon.extend`. Only an encoder with a vocabulary can score a word it never saw."""
        recipe, known = self._recipe, {word.lower() for word in known_words}
        if not known:
            return
        if recipe.lexicon.mask_names:
            # A word seen only at the start of sentences is a name if no dictionary has it either.
            self._names |= self._casing.only_capitalised() - known
            self.counts = {entry: count for entry, count in self.counts.items() if self._allowed(entry)}
        for source in recipe.lexicon.extend:
            if source == "vectors":
                words: Iterable[str] = spell(sorted(known))
            else:
                texts = unlabelled_texts(recipe.locate(source), recipe.data.text_column, whole=True)
                words = (word for chunk in _chunks(texts) for word in Scan(chunk).vocabulary)
            for word in filter(self._allowed, words):
                self.counts.setdefault(word, 0)

    def prune(self, network: Network) -> None:
        """Keep the entries that move predictions most: those that are both strong and frequent."""
        if (size := self._recipe.lexicon.size) and size < len(self.counts):
            entries = list(self.counts)
            weight = np.ptp(_scores(network, entries), axis=1) * (np.array(list(self.counts.values())) + _UNSEEN_COUNT)
            self.counts = {entries[row]: self.counts[entries[row]] for row in np.argsort(-weight, kind="stable")[:size]}

    def table(self, network: Network, multi_label: bool) -> Lexicon:
        """Strongest entries first. Where a softmax follows a mean or a sum, scores are centred, to read easily."""
        entries = list(self.counts)
        scores = _scores(network, entries)
        if not multi_label and self._recipe.aggregator["type"] in LINEAR_AGGREGATORS:
            scores -= scores.mean(1, keepdims=True)
        scores = scores.round(_DECIMALS) + 0.0
        order = [row for row in np.argsort(-np.abs(scores).max(1), kind="stable").tolist() if scores[row].any()]
        return Lexicon([entries[row] for row in order], scores[order])


class _Casing:
    """Tells names by their capitals. Case is read here only; the finished table ignores it."""

    def __init__(self) -> None:
        self._lower, self._inner, self._opening = Counter[str](), Counter[str](), Counter[str]()

    def read(self, texts: Sequence[str]) -> None:
        for text in texts:
            words = _WORD.findall(text)
            long = [word[0].isupper() for _, word in words if len(word) > 3]
            # In a title every word has a capital, and only an acronym stands out.
            titled = sum(long) > 0.75 * len(long) > 1
            for before, word in words:
                if word[0].islower():
                    self._lower[word.lower()] += 1
                elif (word.isupper() and 1 < len(word) < 5 and not text.isupper()) or (before and not titled):
                    self._inner[word.lower()] += len(word) > 1
                elif not titled:
                    self._opening[word.lower()] += 1

    def names(self) -> set[str]:
        return {word for word, count in self._inner.items() if count > 8 * self._lower[word]}

    def only_capitalised(self) -> set[str]:
        return {word for word, count in self._opening.items() if count > 1 and not self._lower[word]}


def _scores(network: Network, entries: list[str]) -> np.ndarray:
    with progress_bar() as progress:
        starts = progress.track(range(0, max(len(entries), 1), _ENTRIES_AT_ONCE), description="Scoring the entries")
        return np.vstack([network.score(entries[start : start + _ENTRIES_AT_ONCE])[0] for start in starts]).astype(
            float
        )


def _chunks(texts: Iterable[str]) -> Iterator[list[str]]:
    texts = iter(texts)
    return iter(lambda: list(islice(texts, _TEXTS_AT_ONCE)), [])
