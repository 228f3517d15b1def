"""Which terms a text mentions: whole words, whatever their case or number."""

import re
from collections.abc import Sequence
from zlib import crc32

import numpy as np

from hierdoc.lexicon.trie import Trie, look_up
from hierdoc.segmenters.scanning import Scan

_IRREGULAR = {"indices": "index", "analyses": "analysis", "criteria": "criterion", "premia": "premium"}
_PLURAL = re.compile(r"(?<=..)ies$|(?<=ss|ch|sh|.x)es$|(?<=..[^sui])s$")


def singular(word: str) -> str:
    return _IRREGULAR.get(word) or _PLURAL.sub(lambda ending: "y" if ending[0] == "ies" else "", word)


def term_key(term: str) -> str:
    """The same for all the spellings that match the same mentions."""
    scan = Scan([term])
    words = (singular(scan.vocabulary[number]) for number in scan.ids)
    return "".join(word + (" " if joined else ".") for word, joined in zip(words, scan.continues, strict=True))


class TermMatcher:
    """Punctuation may stand between two words of a mention only where it does in the term ("S&P 500")."""

    def __init__(self, keys: Sequence[str]) -> None:
        """`keys` are distinct, not empty, and made by `term_key`."""
        scan = Scan(keys)
        self._words = {word: number for number, word in enumerate(scan.vocabulary)}
        first, following = self._symbols(scan, scan.ids.astype(np.int64))
        following[scan.bounds[:-1]] = first[scan.bounds[:-1]]
        self._trie = Trie(following, np.diff(scan.bounds))
        self._largest = following.max(initial=0)

    def _symbols(self, scan: Scan, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        after_stop = ~np.roll(scan.continues, 1)
        return np.where(words < 0, -1, 2 * words), np.where(words < 0, -1, 2 * words + after_stop)

    def mentioned(self, scan: Scan) -> np.ndarray:
        """The numbers of the terms."""
        words = look_up(self._words, [singular(word) for word in scan.vocabulary]).take(scan.ids)
        first, following = (np.where(own > self._largest, -1, own) for own in self._symbols(scan, words))
        nodes = [first, *(reached for _, reached in self._trie.walk(first, following))]
        found = np.unique(np.concatenate([ends[own] for ends, own in zip(self._trie.endings, nodes, strict=True)]))
        return found[found >= 0]


def word_hashes(scan: Scan) -> tuple[np.ndarray, np.ndarray]:
    """A hash of each word, and of each pair of neighbours."""
    words = np.array([crc32(singular(word).encode()) for word in scan.vocabulary], dtype=np.uint32)[scan.ids]
    return words, words[:-1] * np.uint32(0x9E3779B1) + words[1:]
