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
        """Window numbers in batches of about `tokens` tokens, shortest first; equally long unless `padded`."""
        batch: list[int] = []
        for window in sorted(range(len(self.ids)), key=lambda window: len(self.ids[window])):
            length = len(self.ids[window])
            if batch and ((len(batch) + 1) * length > tokens or (not padded and length > len(self.ids[batch[0]]))):
                yield batch
                batch = []
            batch.append(window)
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
        windows = Windows([], [0])
        spaced = [" ".join(text.split()) for text in texts]
        for encoding in self.tokenizer.encode_batch_fast(spaced, add_special_tokens=False):
            ids = encoding.ids
            count = max(-(-len(ids) // self._room), 1)
            for window in range(count):
                piece = ids[window * len(ids) // count : (window + 1) * len(ids) // count]
                windows.ids.append(self._opening + piece + self._closing)
            windows.bounds.append(len(windows.ids))
        return windows
