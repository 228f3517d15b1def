"""Grouping sentences that are about the same matter."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

_WORD = re.compile(r"[^\W\d_]{3,}")
_STEM_LETTERS = 6
_SAME_SUBJECT = 0.45
_SAME_SUBJECT_WITHIN_MATTER = 0.2
_GROUPS_PER_MATTER = 3
# Bounds the work for each sentence. Groups this far down are never shown.
_GROUPS_PER_WORD = 50

Vector = dict[str, float]


@dataclass
class Group:
    members: list[int]
    """Sentence numbers; the first is the best."""
    matter: str | None


def stems(text: str) -> set[str]:
    return {word[:_STEM_LETTERS] for word in _WORD.findall(text.lower())}


class Grouper:
    """Compares sentences by their words, each weighted by how rare it is in the document."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._frequency = Counter(stem for text in texts for stem in stems(text))

    def group(self, best_first: Iterable[int], matters: Mapping[str, Sequence[str]]) -> list[Group]:
        """Each sentence joins the most similar better one, or starts a group."""
        patterns = {
            name: re.compile("|".join(rf"\b{re.escape(word)}" for word in words), re.IGNORECASE)
            for name, words in matters.items()
        }
        groups: list[Group] = []
        by_matter: dict[str | None, list[int]] = defaultdict(list)
        postings: dict[tuple[str | None, str], list[tuple[int, float]]] = defaultdict(list)
        for sentence in best_first:
            text = self._texts[sentence]
            matter = next((name for name, pattern in patterns.items() if pattern.search(text)), None)
            vector = self._vector(text)
            similarity: dict[int, float] = defaultdict(float)
            for stem, weight in vector.items():
                for number, other in postings[matter, stem]:
                    similarity[number] += weight * other
            peers = by_matter[matter]
            nearest = max(similarity, key=similarity.__getitem__, default=peers[0] if peers else -1)
            full = matter is not None and len(peers) >= _GROUPS_PER_MATTER
            if full or similarity[nearest] >= (_SAME_SUBJECT_WITHIN_MATTER if matter else _SAME_SUBJECT):
                groups[nearest].members.append(sentence)
                continue
            for stem, weight in vector.items():
                if len(postings[matter, stem]) < _GROUPS_PER_WORD:
                    postings[matter, stem].append((len(groups), weight))
            peers.append(len(groups))
            groups.append(Group([sentence], matter))
        return groups

    def _vector(self, text: str) -> Vector:
        # The constant keeps shared words from counting for nothing in a short document.
        weights = {stem: math.log((len(self._texts) + 50) / self._frequency[stem]) for stem in sorted(stems(text))}
        length = math.hypot(*weights.values())
        return {stem: weight / length for stem, weight in weights.items()}
