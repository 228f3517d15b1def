"""A lexicon: entries and their scores, as the back end of a model."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import islice, repeat

import numpy as np

from hierdoc.lexicon.trie import Trie, look_up
from hierdoc.processes import usable_cores
from hierdoc.segmenters.scanning import Scan
from hierdoc.segmenters.words import spell

_CHARACTERS_AT_ONCE = 2_000_000


class Lexicon:
    """Entries are spelt as `spell` gives them. Anything else scores zero."""

    def __init__(self, entries: list[str], scores: np.ndarray) -> None:
        self.entries = entries
        self.scores = scores
        self.rows = dict(zip(entries, range(len(entries)), strict=True))
        self.longest = max(map(str.count, entries, repeat(" ")), default=0) + 1
        self._padded = np.vstack([scores, np.zeros(scores.shape[1])])

    def __len__(self) -> int:
        return len(self.entries)

    def score(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        return self._padded[look_up(self.rows, spell(texts))], np.ones((len(texts), 1))

    def sum_scores(self, texts: Sequence[str], max_words: int) -> tuple[np.ndarray, np.ndarray]:
        """Each text's summed scores, and its number of words and phrases, with no Python loop over words."""
        matcher = self._matcher
        chunks = list(_chunks(texts))
        if len(chunks) == 1:
            return matcher.sum_scores(texts, max_words)
        with ThreadPoolExecutor(usable_cores()) as pool:
            sums, counts = zip(*pool.map(matcher.sum_scores, chunks, repeat(max_words)), strict=True)
        return np.concatenate(sums), np.concatenate(counts)

    @cached_property
    def _matcher(self) -> "_Matcher":
        return _Matcher(self.entries, self._padded)


class _Matcher:
    def __init__(self, entries: list[str], scores: np.ndarray) -> None:
        """`scores` ends in a row of zeros, which the entry -1 picks."""
        tokens = " ".join(entries).split(" ")
        self._words = {word: number for number, word in enumerate(dict.fromkeys(tokens))}
        self._trie = Trie(
            look_up(self._words, tokens), np.array([entry.count(" ") + 1 for entry in entries], dtype=int)
        )
        self._scores = [scores[ending] for ending in self._trie.endings]

    def sum_scores(self, texts: Sequence[str], max_words: int) -> tuple[np.ndarray, np.ndarray]:
        scan = Scan(texts)
        words = look_up(self._words, scan.vocabulary).take(scan.ids)
        sums, counts = _sum_between(self._scores[0].take(words, axis=0), scan.bounds), np.diff(scan.bounds) + 0.0
        for starts in islice(scan.phrase_starts(max_words), 1, None):
            counts += _sum_between(starts, scan.bounds)
        if len(self._scores) > 1:
            following = np.where(np.roll(scan.continues, 1), words, -1)
            for extra, (places, nodes) in enumerate(self._trie.walk(words, following), 1):
                bounds = np.searchsorted(places, scan.bounds)
                sums += _sum_between(self._scores[extra].take(nodes, axis=0), bounds)
                if extra >= max_words:
                    counts += _sum_between(self._trie.endings[extra].take(nodes) >= 0, bounds)
        return sums, counts


def _sum_between(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    sums = np.zeros((len(bounds) - 1, *values.shape[1:]))
    filled = np.flatnonzero(np.diff(bounds))
    if len(filled):
        sums[filled] = np.add.reduceat(values, bounds[filled], dtype=np.float64)
    return sums


def _chunks(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)))
    cuts = [0, *(np.flatnonzero(np.diff(ends // _CHARACTERS_AT_ONCE)) + 1).tolist(), len(texts)]
    return (texts[cuts[number] : cuts[number + 1]] for number in range(len(cuts) - 1))
