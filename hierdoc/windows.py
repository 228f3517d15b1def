"""Token windows: how a segment of any length passes through a transformer whole."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from tokenizers import Tokenizer


class Windows(NamedTuple):
    ids: list[list[int]]
    bounds: list[int]
    """Segment `i` owns the windows from `bounds[i]` up to `bounds[i + 1]`."""

    def join(self, vectors: Any) -> Any:
        """One vector a segment, the mean over its windows. Takes a NumPy or a PyTorch array."""
        if len(self.ids) == len(self.bounds) - 1:
            return vectors
        joined = vectors[self.bounds[:-1]]
        for segment, (first, last) in enumerate(pairwise(self.bounds)):
            if last - first > 1:
                joined[segment] = vectors[first:last].mean(0)
        return joined

    def batches(self, tokens: int, *, padded: bool) -> Iterator[list[int]]:
        return by_length(list(map(len, self.ids)), tokens, padded=padded)


def by_length(lengths: Sequence[int], budget: int, *, padded: bool) -> Iterator[list[int]]:
    """Item numbers in batches of about `budget`, padding included, shortest first; equally long unless `padded`."""
    batch: list[int] = []
    for item in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and ((len(batch) + 1) * lengths[item] > budget or (not padded and lengths[item] > lengths[batch[0]])):
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch


class WindowTokenizer:
    """Splits each text into the fewest equal windows of at most `max_tokens`, special tokens included."""

    def __init__(self, tokenizer: Tokenizer, max_tokens: int, prefix: str = "") -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self.tokenizer = tokenizer
        probe = tokenizer.encode("a")
        content = [position for position, special in enumerate(probe.special_tokens_mask) if not special]
        self._opening = probe.ids[: content[0]] + tokenizer.encode(prefix, add_special_tokens=False).ids
        self._closing = probe.ids[content[-1] + 1 :]
        self._room = max(max_tokens - len(self._opening) - len(self._closing), 1)

    def __call__(self, texts: Sequence[str]) -> Windows:
        return self.cut(self.encode([" ".join(text.split()) for text in texts]))

    def encode(self, texts: list[str]) -> list[list[int]]:
        return [encoding.ids for encoding in self.tokenizer.encode_batch_fast(texts, add_special_tokens=False)]

    def content(self, window: Any) -> Any:
        """A window's rows without those of the special tokens and the prefix."""
        return window[len(self._opening) : len(window) - len(self._closing)]

    def cut(self, texts: list[list[int]]) -> Windows:
        windows = Windows([], [0])
        for ids in texts:
            count = max(-(-len(ids) // self._room), 1)
            for window in range(count):
                piece = ids[window * len(ids) // count : (window + 1) * len(ids) // count]
                windows.ids.append(self._opening + piece + self._closing)
            windows.bounds.append(len(windows.ids))
        return windows
