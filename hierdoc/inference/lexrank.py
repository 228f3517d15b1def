"""LexRank (Erkan and Radev, 2004): a sentence is central if it resembles other central sentences."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from hierdoc.document import Document
from hierdoc.errors import HierdocError
from hierdoc.inference.explanation import Explanation
from hierdoc.inference.predictor import Predictor, Texts, checked_texts
from hierdoc.inference.saved import Manifest
from hierdoc.segmenters.scanning import Scan
from hierdoc.segmenters.sentence import sentences

_SIMILAR = 0.1
_CELLS_AT_ONCE = 4_000_000
# The number of similar pairs grows with the square of the sentences, so a longer text is ranked part by part.
_SENTENCES_AT_ONCE = 8000
_COMMON_SHARE = 0.1


def lexrank_scores(counts: sparse.csr_array, idf: np.ndarray, threshold: float = _SIMILAR) -> np.ndarray:
    """Scores with a mean of 1, from each sentence's word counts.

    Sentences are linked where their idf-weighted cosine exceeds `threshold`. The links are symmetric, so a random
    walk visits each sentence in proportion to its links, within its connected part: no iteration is needed, and
    the links are counted a few rows at a time.
    """
    vectors = sparse.csr_array(counts.multiply(idf[None]))
    lengths = np.sqrt(vectors.multiply(vectors).sum(1))
    vectors = sparse.csr_array(vectors.multiply(1 / lengths.clip(1e-12)[:, None]))
    count, transposed = vectors.shape[0], vectors.T.tocsr()
    step = max(_CELLS_AT_ONCE // count, 1)
    links = sparse.vstack([vectors[row : row + step] @ transposed > threshold for row in range(0, count, step)], "csr")
    degrees = np.diff(links.indptr).clip(1)
    _, parts = sparse.csgraph.connected_components(links, directed=True, connection="strong")
    return degrees * (np.bincount(parts) / np.bincount(parts, degrees))[parts]


def centrality(texts: Sequence[str]) -> np.ndarray:
    """LexRank with the sentences as their own corpus. Common words go by frequency, so any language will do."""
    parts = np.array_split(np.arange(len(texts)), len(texts) // _SENTENCES_AT_ONCE + 1)
    return np.concatenate([_part_centrality([texts[row] for row in part]) for part in parts])


def _part_centrality(texts: Sequence[str]) -> np.ndarray:
    scan = Scan(texts)
    if not len(scan.ids):
        return np.ones(len(texts))
    words, ids = np.unique(scan.vocabulary, return_inverse=True)
    counts = sparse.csr_array((np.ones(len(scan.ids)), ids[scan.ids], scan.bounds), (len(texts), len(words)))
    counts.sum_duplicates()
    frequency = np.bincount(counts.indices, minlength=len(words))
    common = frequency > max(_COMMON_SHARE * len(texts), 10)
    numeric = np.array([bool(re.search(r"\d", word)) for word in words])
    counts = sparse.csr_array(counts.multiply(~(common | numeric)[None]))
    counts.eliminate_zeros()
    return lexrank_scores(counts, np.log((len(texts) + 1) / frequency))


class LexRank(Predictor):
    """Highlights with no trained model. Its one class is `central`; a "probability" is a sentence's percentile."""

    def __init__(self) -> None:
        super().__init__(Manifest(["central"], [0.0], {"highlight": {"threshold": 0.5}}, "lexrank", thresholds=[0.5]))

    def logits(self, texts: Texts) -> np.ndarray:
        raise HierdocError("lexrank ranks the sentences within a document; it cannot classify one")

    def explain_all(self, texts: Texts) -> Iterator[Explanation]:
        for source in checked_texts(texts):
            document = Document.from_text(source) if isinstance(source, str) else source
            prose = [document.segment(*span) for span in sentences(document)]
            scores = centrality([sentence.text for sentence in prose])[:, None]
            shares = percentiles(scores[:, 0])[:, None]
            yield Explanation(
                document=document,
                classes=self.classes,
                policy=self.policy,
                thresholds=self.thresholds,
                calibrated_sentences=True,
                segments=prose,
                scores=scores,
                gates=np.ones_like(scores),
                contributions=np.zeros_like(scores),
                bias=np.zeros(1),
                logits=np.zeros(1),
                probabilities=np.full(1, 0.5),
                sentences=prose,
                sentence_logits=np.log(shares / (1 - shares)),
                sentence_probabilities=shares,
                readable=np.ones(len(prose), dtype=bool),
                language_problem=None,
            )


def percentiles(values: np.ndarray) -> np.ndarray:
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")) / (
        2 * len(values) or 1
    )
