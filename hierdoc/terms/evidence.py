"""The evidence for a term's class: the top three, each member's vote, and the nearest labelled terms."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from hierdoc.inference.ensemble import Ensemble
from hierdoc.inference.predictor import Predictor
from hierdoc.inference.saved import KNOWN_TERMS

_VECTORS = "known-terms.npy"
_SHOWN = 3
_TERMS_AT_ONCE = 1024
# A term fits poorly if it is further from every labelled term than all but this share of them are from the rest,
# or if no class is likelier than this.
_REMOTE_SHARE = 0.03
_UNSURE = 0.5


def _unit_vectors(model: Predictor, terms: Sequence[str]) -> np.ndarray:
    first: Any = next(iter(model.members.values())) if isinstance(model, Ensemble) else model
    starts = range(0, len(terms), _TERMS_AT_ONCE)
    vectors = np.vstack([first.backend.encode(terms[start : start + _TERMS_AT_ONCE]) for start in starts])
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


def save_known_terms(model: Predictor, terms: list[str], labels: list[str], folder: Path) -> None:
    vectors = _unit_vectors(model, terms)
    sample = vectors[:: len(vectors) // _TERMS_AT_ONCE + 1]
    # A term's nearest neighbour is the second most similar, after itself.
    remote = np.quantile(np.sort(sample @ vectors.T, axis=1)[:, -2], _REMOTE_SHARE)
    np.save(folder / _VECTORS, vectors.astype(np.float16))
    (folder / KNOWN_TERMS).write_text(json.dumps({"terms": terms, "labels": labels, "remote": float(remote)}))


def term_rows(model: Predictor, terms: Sequence[str]) -> Iterator[dict[str, Any]]:
    """`predicted_labels` is what FinSim's scorer reads."""
    (path,) = (path for path in model.source if path.name == KNOWN_TERMS)
    known, vectors = json.loads(path.read_bytes()), np.load(path.with_name(_VECTORS)).astype(np.float32)
    for start in range(0, len(terms), _TERMS_AT_ONCE):
        chunk = [term.strip() for term in terms[start : start + _TERMS_AT_ONCE]]
        votes = model.member_probabilities(chunk) if isinstance(model, Ensemble) else {}
        probabilities = model.vote(list(votes.values())) if isinstance(model, Ensemble) else model.predict_proba(chunk)
        # A vote's share overstates how sure the members are.
        sure = np.mean(list(votes.values()) or [probabilities], axis=0).max(1) >= _UNSURE
        similarities = _unit_vectors(model, [term or "-" for term in chunk]) @ vectors.T
        for number, (term, own, similar) in enumerate(zip(chunk, probabilities, similarities, strict=True)):
            if not term:
                yield {"error": "the text is empty"}
                continue
            top, nearest = np.argsort(-own, kind="stable")[:_SHOWN], np.argsort(-similar, kind="stable")[:_SHOWN]
            row: dict[str, Any] = {"label": model.classes[top[0]], "predicted_labels": [model.classes[c] for c in top]}
            for place, c in enumerate(top, 1):
                row |= {f"label_{place}": model.classes[c], f"probability_{place}": float(own[c])}
            row |= {f"vote_{name}": model.classes[member[number].argmax()] for name, member in votes.items()}
            row["nearest"] = "; ".join(f"{known['terms'][n]} ({known['labels'][n]})" for n in nearest)
            yield row | {"poor_fit": bool(similar.max() < known["remote"] or not sure[number])}
