"""Finding many phrases in a long text in one pass, with no Python loop over its words."""

from collections.abc import Iterator, Sequence
from itertools import repeat

import numpy as np

from hierdoc.lexicon.hashing import IntegerIndex


class Trie:
    """Distinct sequences of symbols, one level a symbol. A node's key is made of its parent and its symbol."""

    def __init__(self, symbols: np.ndarray, lengths: np.ndarray) -> None:
        """The sequences lie end to end in `symbols`."""
        self._size = int(symbols.max(initial=0)) + 2
        self._indexes: list[IntegerIndex] = []
        self.endings: list[np.ndarray] = []
        """For each level, the sequence that ends at each node, or -1. One more -1 follows, for the node -1."""
        firsts, rows = np.cumsum(lengths) - lengths, np.arange(len(lengths))
        nodes, count = symbols[firsts], self._size
        for length in range(1, lengths.max(initial=1) + 1):
            if length > 1:
                rows, nodes = rows[lengths[rows] >= length], nodes[lengths[rows] >= length]
                keys, nodes = np.unique(self._key(nodes, symbols[firsts[rows] + length - 1]), return_inverse=True)
                self._indexes.append(IntegerIndex(keys))
                count = len(keys)
            self.endings.append(np.full(count + 1, -1))
            self.endings[-1][nodes[lengths[rows] == length]] = rows[lengths[rows] == length]

    def _key(self, parents: np.ndarray, symbols: np.ndarray) -> np.ndarray:
        return parents.astype(np.int64) * (self._size + 1) + (symbols + 1)

    def walk(self, first: np.ndarray, following: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each level from the second, the places where a match is under way, and the nodes it has reached.

        `first` holds each place's symbol as the start of a sequence, and `following` as a later part; -1 is none.
        """
        nodes, places, following = first, np.arange(len(first)), np.append(following, -1)
        for extra, index in enumerate(self._indexes, 1):
            symbols = following.take(places + extra, mode="clip")
            alive = np.flatnonzero((nodes >= 0) & (symbols >= 0))
            places = places.take(alive)
            nodes = index.find(self._key(nodes.take(alive), symbols.take(alive)))
            yield places, nodes


def look_up(numbers: dict[str, int], keys: Sequence[str]) -> np.ndarray:
    return np.fromiter(map(numbers.get, keys, repeat(-1)), np.int64, len(keys))
