"""What a frozen network gave for each text, kept on disk between runs."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from hierdoc.errors import HierdocError
from hierdoc.files import cache_folder
from hierdoc.nn.precision import best_device
from hierdoc.progress import progress_bar

_MEMORY_BYTES = 48_000_000
_ITEMS_AT_ONCE = 900  # SQLite takes 999 parameters.

Item = str | Sequence[str]
"""A text, which has one vector; or the segments of a document, which have one each."""


class VectorCache:
    """Stores 16-bit vectors under a hash of their text, never the text itself."""

    def __init__(
        self, module: nn.Module, settings: Any, compute: Callable[[Any], Tensor], width: int, half: torch.dtype | None
    ) -> None:
        digest = hashlib.sha256(repr((settings, half)).encode())
        for weight in module.parameters():
            digest.update(weight.detach().flatten()[:: weight.numel() // 256 + 1].float().cpu().numpy().tobytes())
        self._path = cache_folder() / "vectors" / f"{digest.hexdigest()[:24]}.sqlite"
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._module, self._compute, self._width, self._half = module, compute, width, half
        self._memory: dict[str, bytes] = {}
        self._room = _MEMORY_BYTES

    def fill(self, items: Iterable[Item], description: str = "Encoding") -> None:
        """Compute ahead in large batches, which is quicker than one training batch at a time."""
        items = iter(items)
        with progress_bar() as progress:
            bar = progress.add_task(description, total=None)
            while chunk := list(islice(items, _ITEMS_AT_ONCE)):
                self(chunk)
                progress.advance(bar, len(chunk))

    def __call__(self, items: Sequence[Item]) -> Tensor:
        keys = [item if isinstance(item, str) else "\x1f".join([*item, ""]) for item in items]
        missing = [(key, item) for key, item in zip(keys, items, strict=True) if key not in self._memory]
        found: dict[str, bytes] = {}
        try:
            for start in range(0, len(missing), _ITEMS_AT_ONCE):
                found |= self._fetch(dict(missing[start : start + _ITEMS_AT_ONCE]))
        except sqlite3.Error as error:
            raise HierdocError(f"{self._path}: the cache failed ({error}); free space, or delete the file") from error
        data = bytearray().join([self._memory.get(key) or found.get(key, b"") for key in keys])
        for key, blob in found.items():
            if self._room > 0:
                self._memory[key] = blob
                self._room -= len(blob) + len(key)
        return torch.from_numpy(np.frombuffer(data, np.float16).reshape(-1, self._width)).float()

    def _fetch(self, items: dict[str, Item]) -> dict[str, bytes]:
        hashes = {hashlib.blake2b(key.encode(errors="replace"), digest_size=16).digest(): key for key in items}
        with closing(sqlite3.connect(self._path, timeout=600)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (hash BLOB PRIMARY KEY, data BLOB)")
            query = f"SELECT hash, data FROM vectors WHERE hash IN ({','.join('?' * len(hashes))})"
            if new := sorted(
                hashes.keys() - {row[0] for row in database.execute(query, list(hashes))}, key=hashes.__getitem__
            ):
                blobs = self._encode([items[hashes[digest]] for digest in new])
                with database:
                    database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", zip(new, blobs, strict=True))
            # Read back, so that processes which raced to compute a vector all use the same one.
            return {hashes[digest]: data for digest, data in database.execute(query, list(hashes))}

    @torch.no_grad()
    def _encode(self, items: list[Item]) -> list[bytes]:
        self._module.to(best_device()).eval()
        with torch.autocast(best_device().type, self._half, enabled=self._half is not None):
            vectors = self._compute(items).half().cpu()
        counts = [1 if isinstance(item, str) else len(item) for item in items]
        return [rows.numpy().tobytes() for rows in vectors.split(counts)]
