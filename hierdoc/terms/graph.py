"""The co-occurrence graph of Feng and Wei (2021), algorithm 1: (head, document, tail) for terms that share a document.

The triples grow with the square of the terms, so only the document-by-term matrix is kept.
"""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

import numpy as np
from scipy import sparse

from hierdoc.errors import HierdocError
from hierdoc.files import atomic
from hierdoc.segmenters.scanning import Scan
from hierdoc.terms.matching import TermMatcher, term_key


@dataclass(frozen=True)
class Graph:
    terms: list[str]
    documents: list[str]
    mentions: sparse.csr_array
    """`[documents, terms]`"""

    @classmethod
    def build(cls, terms: Iterable[str], documents: Iterable[tuple[str, Scan]], origin: str = "the corpus") -> "Graph":
        """`documents` are names and scanned texts. Terms that differ only in case or number become one."""
        spellings: dict[str, str] = {}
        for term in terms:
            spellings.setdefault(term_key(term), term)
        spellings.pop("", None)
        if not spellings:
            raise HierdocError("the list of terms is empty")
        matcher, names, found = TermMatcher(list(spellings)), [], []
        for name, scan in documents:
            names.append(name)
            found.append(matcher.mentioned(scan).astype(np.int32))
        if not names:
            raise HierdocError(f"{origin}: the corpus is empty")
        if not any(map(len, found)):
            raise HierdocError(f"{origin}: the corpus mentions none of the {len(spellings):,} terms")
        if max(map(len, found)) < 2:
            raise HierdocError(f"{origin}: no document mentions two of the terms, so the graph has no edges")
        columns, bounds = np.concatenate(found), np.cumsum([0, *map(len, found)])
        matrix = sparse.csr_array((np.ones(len(columns), np.float32), columns, bounds), (len(names), len(spellings)))
        return cls(list(spellings.values()), names, matrix)

    @property
    def pairs(self) -> np.ndarray:
        """The number of triples of each document."""
        counts = np.diff(self.mentions.indptr).astype(np.int64)
        return counts * (counts - 1)

    @property
    def covered(self) -> np.ndarray:
        """Whether each term is in a triple."""
        return self.mentions.T @ (self.pairs > 0) > 0

    def sample(self, count: int, random: np.random.Generator) -> np.ndarray:
        """`[count, 3]`: head, document and tail, each triple as likely as any other."""
        starts, pairs = self.mentions.indptr, self.pairs
        documents = random.choice(len(pairs), count, p=pairs / pairs.sum())
        sizes = np.diff(starts)[documents]
        heads = random.integers(sizes)
        tails = (heads + random.integers(1, sizes)) % sizes
        terms = self.mentions.indices
        return np.stack([terms[starts[documents] + heads], documents, terms[starts[documents] + tails]], axis=1)

    def triples(self) -> Iterator[tuple[str, str, str]]:
        starts = self.mentions.indptr
        for number, document in enumerate(self.documents):
            terms = [self.terms[term] for term in self.mentions.indices[starts[number] : starts[number + 1]]]
            yield from ((head, document, tail) for head, tail in permutations(terms, 2))

    def write_triples(self, path: Path) -> None:
        """Tab-separated and without a header, as PyKEEN and others read them."""
        with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="\t", lineterminator="\n").writerows(self.triples())


def scanned(texts: Iterable[tuple[str, str]]) -> Iterator[tuple[str, Scan]]:
    return ((name, Scan([text])) for name, text in texts)
