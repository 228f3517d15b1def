"""Finding the words of many texts at once. This is the one definition of a word.

A word is a run of letters and digits; "n't" belongs to the word before it. Words that only spaces, hyphens or
an apostrophe part can form a phrase, so a phrase never crosses punctuation, a sentence or a paragraph.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np
import pyarrow

_APOSTROPHE, _SPACE, _STOP = b"' ."
# Stand-ins for an apostrophe and a space inside a word. Like all word bytes, they sort above the three above.
_INNER_APOSTROPHE, _INNER_SPACE = b"`_"
_FOREIGN_MARK = re.compile(r"[^\x00-\x7f\w]")
_BLANK_LINE = re.compile(rb"\n(?=[ \t\r]*\n)")


def _byte_class(byte: int) -> int:
    character = chr(byte)
    if byte > 127 or character.isalnum():
        return byte if byte > 127 else ord(character.lower())
    return _APOSTROPHE if character == "'" else _SPACE if character in " \t\r\n-" else _STOP


_BYTE_CLASSES = bytes(map(_byte_class, range(256)))


@lru_cache(4096)
def _ascii_stand_in(character: str) -> str:
    if unicodedata.category(character).startswith("M"):
        return character
    return "'" if character in "’‘" else " " if character.isspace() or character in "‐‑" else "."


class Scan:
    """The words of `texts`, end to end: word `i` is `vocabulary[ids[i]]`, in lower case."""

    def __init__(self, texts: Sequence[str]) -> None:
        encoded = [
            (text if text.isascii() else _FOREIGN_MARK.sub(lambda mark: _ascii_stand_in(mark[0]), text)).encode()
            for text in texts
        ]
        joined = b".".join([b".", *encoded, b"."])
        data = bytearray(_BLANK_LINE.sub(b".", joined).translate(_BYTE_CLASSES))
        self._bytes = np.frombuffer(data, np.uint8)
        self._keep_negations_whole()
        inside = self._bytes > _STOP
        edges = np.flatnonzero(inside[1:] != inside[:-1]) + 1
        self._starts, self._ends = edges[::2], edges[1::2]
        self._text_starts = np.cumsum([2, *(len(text) + 1 for text in encoded)])
        self.bounds = np.searchsorted(self._starts, self._text_starts)
        """Text `t` holds the words from `bounds[t]` up to `bounds[t + 1]`."""

        offsets = np.zeros(len(self._starts) + 1, np.int64)
        np.cumsum(self._ends - self._starts, out=offsets[1:])
        buffers = pyarrow.py_buffer(offsets), pyarrow.py_buffer(self._bytes[inside])
        words = pyarrow.LargeStringArray.from_buffers(len(self._starts), *buffers).dictionary_encode()
        self.ids = np.frombuffer(words.indices.buffers()[1] or b"", np.int32, len(words))
        # As one string, the distinct words are normalised in a few calls.
        distinct = "\n".join(words.dictionary.to_pylist()).replace("`", "'").replace("_", "")
        self.vocabulary = unicodedata.normalize("NFKC", distinct).lower().split("\n") if len(words) else []

    def _keep_negations_whole(self) -> None:
        data = self._bytes
        at = np.flatnonzero(data == _APOSTROPHE)
        at = at[(data[at - 1] == ord("n")) & (data[at + 1] == ord("t")) & (data[at + 2] <= _STOP)]
        data[at] = _INNER_APOSTROPHE
        # Tokenised corpora write "does n't".
        data[at[(data[at - 2] == _SPACE) & (data[at - 3] > _STOP)] - 2] = _INNER_SPACE

    @cached_property
    def continues(self) -> np.ndarray:
        """Whether each word can be followed by the next in a phrase."""
        continues = self._bytes[self._ends] != _STOP
        wide = np.flatnonzero(self._starts[1:] - self._ends[:-1] > 1)
        stops = np.flatnonzero(self._bytes == _STOP)
        continues[wide] = stops[np.searchsorted(stops, self._ends[wide])] > self._starts[wide + 1]
        continues[-1:] = False
        return continues

    def phrase_starts(self, max_words: int) -> Iterator[np.ndarray]:
        """For lengths from 1 to `max_words`, whether a phrase of that length starts at each word."""
        starts = np.ones(len(self.ids), dtype=bool)
        for length in range(1, max_words + 1):
            if length > 1:
                starts = np.append(starts[1:], False)[: len(starts)] & self.continues
            yield starts

    def phrases(self, max_words: int) -> tuple[np.ndarray, np.ndarray]:
        """The first and last word of every word and phrase, in reading order."""
        first, extra = np.nonzero(np.stack(list(self.phrase_starts(max_words)), axis=1))
        return first, first + extra

    def entries(self, max_words: int) -> list[list[str]]:
        """Each text's words and phrases, as a lexicon spells them."""
        words = [self.vocabulary[number] for number in self.ids.tolist()]
        first, last = self.phrases(max_words)
        if max_words > 1:
            words = [" ".join(words[a : b + 1]) for a, b in zip(first.tolist(), last.tolist(), strict=True)]
        cuts = np.searchsorted(first, self.bounds).tolist()
        return [words[cuts[text] : cuts[text + 1]] for text in range(len(cuts) - 1)]

    def spans(self, max_words: int) -> list[np.ndarray]:
        """Each text's words and phrases as `[start, end]` character offsets."""
        first, last = self.phrases(max_words)
        characters = np.cumsum((self._bytes & 0xC0) != 0x80)
        spans = characters[np.stack([self._starts[first], self._ends[last]], axis=1)]
        parts = np.split(spans, np.searchsorted(first, self.bounds[1:]))
        return [part - origin for part, origin in zip(parts[:-1], characters[self._text_starts[:-1]], strict=True)]
