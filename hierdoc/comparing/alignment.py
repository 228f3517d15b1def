"""Pairing each changed sentence with its earlier wording, wherever it has moved."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np
from scipy import sparse

from hierdoc.segmenters.scanning import Scan

_TOKEN = re.compile(r"[^\W_]+|[%$€£]|(?<!\w)[-−(](?=\d)|(?<=\d)\.(?=\d)")
_CANDIDATES = 4
_RELATED, _SAME_SENTENCE = 0.35, 0.58
_CELLS_AT_ONCE = 4_000_000


class Alignment(NamedTuple):
    """Sentence numbers. A sentence that occurs in both reports is in none of these, however often it occurs."""

    added: list[int]
    removed: list[int]
    reworded: list[tuple[int, int]]
    """Old and new."""


def plain(text: str) -> str:
    """The same for sentences that differ only in case, spacing, quotes or hyphens."""
    return "".join(_TOKEN.findall(text.casefold()))


def align(old: Sequence[str], new: Sequence[str]) -> Alignment:
    first_old, first_new = ({plain(text): n for n, text in reversed(list(enumerate(own)))} for own in (old, new))
    gone = sorted(n for key, n in first_old.items() if key not in first_new)
    come = sorted(n for key, n in first_new.items() if key not in first_old)
    # Most alike first, so that near copies of a sentence each find their own partner.
    pairs = sorted(_alike([old[n] for n in gone], [new[n] for n in come]), key=lambda pair: -pair[0])
    partners: dict[int, int] = {}
    used: set[int] = set()
    for _, row, column in pairs:
        if come[row] not in partners and gone[column] not in used:
            partners[come[row]] = gone[column]
            used.add(gone[column])
    reworded = [(before, after) for after, before in sorted(partners.items())]
    return Alignment([n for n in come if n not in partners], [n for n in gone if n not in used], reworded)


def _alike(old: list[str], new: list[str]) -> list[tuple[float, int, int]]:
    """Similarity, new and old. Shared words find a few candidates cheaply, and the order of words confirms them."""
    if not old or not new:
        return []
    scan = Scan(old + new)
    # With every number as one word, a sentence whose figures all changed is still itself.
    words, ids = np.unique(["0" if word[0].isdigit() else word for word in scan.vocabulary], return_inverse=True)
    tokens, bounds = ids[scan.ids], scan.bounds.tolist()
    counts = sparse.csr_array(
        (np.ones(len(tokens), np.float32), tokens.copy(), scan.bounds.copy()), (len(bounds) - 1, len(words))
    )
    counts.sum_duplicates()
    counts.data = np.log(1 + (len(bounds) + 20) / np.bincount(counts.indices)).astype(np.float32)[counts.indices]
    vectors = sparse.csr_array(counts.multiply(1 / np.sqrt(counts.multiply(counts).sum(1)).clip(1e-9)[:, None]))
    earlier, step, found = vectors[: len(old)].T.tocsr(), max(_CELLS_AT_ONCE // len(old), 1), []
    for start in range(len(old), len(bounds) - 1, step):
        for row, cosines in enumerate((vectors[start : start + step] @ earlier).toarray(), start):
            best = np.argpartition(-cosines, min(_CANDIDATES, len(old) - 1))[:_CANDIDATES]
            matcher = SequenceMatcher(None, [], tokens[bounds[row] : bounds[row + 1]].tolist(), autojunk=False)
            for column in sorted(best[cosines[best] >= _RELATED].tolist()):
                matcher.set_seq1(tokens[bounds[column] : bounds[column + 1]].tolist())
                if (similarity := (2 * matcher.ratio() + cosines[column]) / 3) >= _SAME_SENTENCE:
                    found.append((float(similarity), row - len(old), column))
    return found
