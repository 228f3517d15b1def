"""A hash table of integers that answers for a whole array at once.

Arrow's `index_in` would rebuild its table on every call, and a binary search is five times slower.
"""

import numpy as np

_EMPTY = -1
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class IntegerIndex:
    def __init__(self, keys: np.ndarray) -> None:
        """`keys` are distinct and not negative."""
        self._bits = max(int(4 * len(keys)).bit_length(), 4)
        self._keys = np.append(keys, _EMPTY)
        self._positions = np.full(1 << self._bits, _EMPTY, np.int32)
        waiting, slots = np.arange(len(keys)), self._slots(keys)
        while len(waiting):
            free = self._positions[slots] == _EMPTY
            self._positions[slots[free]] = waiting[free]
            lost = self._positions[slots] != waiting
            waiting, slots = waiting[lost], self._next(slots[lost])

    def find(self, keys: np.ndarray) -> np.ndarray:
        """Each key's position among the table's keys, or -1."""
        slots = self._slots(keys)
        found = self._positions.take(slots)
        wrong = np.flatnonzero((found != _EMPTY) & (self._keys.take(found) != keys))
        while len(wrong):
            slots[wrong] = self._next(slots[wrong])
            found[wrong] = again = self._positions[slots[wrong]]
            wrong = wrong[(again != _EMPTY) & (self._keys[again] != keys[wrong])]
        return found

    def _slots(self, keys: np.ndarray) -> np.ndarray:
        return ((keys.view(np.uint64) * _MIXER) >> np.uint64(64 - self._bits)).view(np.int64)

    def _next(self, slots: np.ndarray) -> np.ndarray:
        return (slots + 1) & ((1 << self._bits) - 1)
