"""Which documents mention a term that the graph never saw. It keeps hashes of words and pairs, not the text."""

from collections.abc import Sequence
from functools import reduce
from pathlib import Path

import numpy as np

from hierdoc.segmenters.scanning import Scan
from hierdoc.terms.matching import word_hashes

_FILE = "mentions.npy"


class MentionIndex:
    def __init__(self, entries: np.ndarray) -> None:
        """Sorted; each holds a hash in its upper 32 bits and a document's number in its lower."""
        self._entries = entries

    @staticmethod
    def hashes_of(scan: Scan) -> np.ndarray:
        return np.unique(np.concatenate(word_hashes(scan)))

    @classmethod
    def build(cls, documents: Sequence[np.ndarray]) -> "MentionIndex":
        entries = np.concatenate([own.astype(np.uint64) << 32 | np.uint64(n) for n, own in enumerate(documents)])
        entries.sort()
        return cls(entries)

    def documents(self, term: str) -> np.ndarray:
        """Those that hold every pair of neighbouring words in the term, or its one word."""
        words, pairs = word_hashes(Scan([term]))
        lowest = (pairs if len(pairs) else words).astype(np.uint64) << 32
        spans = zip(self._entries.searchsorted(lowest), self._entries.searchsorted(lowest | 0xFFFFFFFF), strict=True)
        found = [(self._entries[first:last] & 0xFFFFFFFF).astype(np.int64) for first, last in spans]
        return reduce(np.intersect1d, found) if found else np.zeros(0, np.int64)

    def save(self, folder: Path) -> None:
        np.save(folder / _FILE, self._entries)

    @classmethod
    def open(cls, folder: Path) -> "MentionIndex":
        return cls(np.load(folder / _FILE, mmap_mode="r"))
