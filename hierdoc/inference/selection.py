"""Choosing the sentences to mark: what a person can read in ten minutes."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hierdoc.document import Segment
from hierdoc.errors import HierdocError, suggest
from hierdoc.inference.grouping import Group, Grouper

if TYPE_CHECKING:
    from hierdoc.inference.explanation import Explanation

MOST_MARKS = 60
_FEWEST_PLACES = 12
_SENTENCES_PER_PLACE = 8
_ALERT, _UNNAMED_ALERT = 0.7, 0.9
_WHOLE = re.compile(r"[^a-z].*[.!?;][\"'”’)]*", re.DOTALL)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_SHORT_WORDS, _LONG_WORDS = 8, 70


class Highlight(NamedTuple):
    number: int
    """The sentence's position in `Explanation.sentences`."""
    sentence: Segment
    label: str
    probability: float
    lead_in: str | None
    similar: list[int]
    """The positions of the other sentences on the same matter."""


def class_named(name: str, classes: Sequence[str]) -> str:
    """The class that a user means by `name`: "Red flag" is `red_flag`."""

    def plain(text: str) -> str:
        return text.strip().lower().replace("-", "_").replace(" ", "_")

    for known in classes:
        if plain(known) == plain(name):
            return known
    raise HierdocError(f"the model has no class '{name}'; {suggest(name, classes)}")


def select(explanation: "Explanation", top: int | None, classes: Sequence[str], centrality: float) -> list[Highlight]:
    if not 0 <= centrality <= 1:
        raise HierdocError(f"centrality must be from 0 to 1, not {centrality}")
    if top is not None and top < 0:
        raise HierdocError(f"top must be 0 or more, not {top}")
    policy = explanation.policy
    shares = policy.class_shares(explanation.classes)
    wanted = [class_named(name, explanation.classes) for name in classes] or [*policy.alerts, *shares]
    order = [name for name in policy.display_order(explanation.classes) if name in wanted]
    grouper = Grouper([sentence.text for sentence in explanation.sentences])
    strengths = _strengths(explanation, centrality)
    ranked = {name: _ranked_groups(explanation, grouper, name, strengths, confident=top is None) for name in order}

    by_length = min(max(len(explanation.sentences) // _SENTENCES_PER_PLACE, _FEWEST_PLACES), MOST_MARKS)
    alerts = [(name, group) for name in order if name in policy.alerts for group in ranked[name]][:top]
    others = {name: shares.get(name, 1.0) for name in order if name not in policy.alerts}
    # However many alerts there are, the default leaves some room for the rest.
    places = max(by_length - len(alerts), by_length // 3) if top is None else top - len(alerts)
    # By default a class that has little to say passes no places on, so a quiet report gets few marks.
    quotas = _divide(places, others, {name: places if top is None else len(ranked[name]) for name in others})
    chosen = alerts + [(name, group) for name in others for group in ranked[name][: quotas[name]]]
    # With several labels, a sentence can be the best of two classes; it is marked once.
    marks: dict[int, Highlight] = {}
    for name, group in chosen:
        marks.setdefault(group.members[0], _highlight(explanation, name, group))
    return list(marks.values())


def _strengths(explanation: "Explanation", centrality: float) -> np.ndarray:
    """`[sentences, classes]`: the model's evidence, blended with LexRank if asked, less each sentence's handicap."""
    evidence, texts = explanation.sentence_evidence, [sentence.text for sentence in explanation.sentences]
    if centrality and texts:
        from hierdoc.inference import lexrank

        central = lexrank.percentiles(lexrank.centrality(texts))[:, None]
        # Percentiles have a spread of 1/√12; this puts them on the scale of the evidence.
        evidence = (1 - centrality) * evidence + centrality * central * math.sqrt(12) * evidence.std()
    if not explanation.calibrated_sentences:
        return evidence
    year = _report_year(explanation.document.text)
    return evidence - np.array([_handicap(text, year) for text in texts]).reshape(-1, 1)


def _ranked_groups(
    explanation: "Explanation", grouper: Grouper, name: str, strengths: np.ndarray, confident: bool
) -> list[Group]:
    policy, column = explanation.policy, explanation.classes.index(name)
    alert, strength = name in policy.alerts, strengths[:, column]
    eligible = explanation.sentence_classes[:, column] & explanation.readable
    if not explanation.calibrated_sentences:
        eligible = eligible & (explanation.sentence_evidence[:, column] > 0)
    elif confident and not alert:
        eligible = eligible & (explanation.sentence_probabilities[:, column] >= policy.threshold)
    best_first = sorted(np.flatnonzero(eligible).tolist(), key=lambda number: -strength[number])
    groups = grouper.group(best_first, policy.matters if alert else {})
    if alert and confident and policy.matters:
        # An alert that names no known matter is more often false, and has to be all but certain.
        probabilities = explanation.sentence_probabilities[:, column]
        groups = [
            own for own in groups if probabilities[own.members].max() >= (_ALERT if own.matter else _UNNAMED_ALERT)
        ]
    # What a report returns to matters more.
    echo = 0.5 if explanation.calibrated_sentences else 0.0
    groups.sort(key=lambda group: -strength[group.members[0]] - echo * math.log(len(group.members)))
    # Every matter is heard once before any is heard twice, and before what names no matter.
    heard: Counter[str | None] = Counter({None: 1})
    turns = []
    for group in groups:
        turns.append(heard[group.matter])
        heard[group.matter] += group.matter is not None
    return [groups[place] for place in sorted(range(len(groups)), key=turns.__getitem__)]


def _report_year(text: str) -> str:
    """The latest of the years that the text names often."""
    counts = Counter(_YEAR.findall(text))
    most = max(counts.values(), default=0)
    return max((year for year, count in counts.items() if count > 0.6 * most), default="")


def _handicap(text: str, year: str) -> float:
    """In log-odds: for old news, fragments, and sentences too short to stand alone or too long to skim."""
    old_news = max(_YEAR.findall(text), default=year) < year
    words, fragment = len(text.split()), not _WHOLE.fullmatch(text)
    return 2 * (old_news + fragment + max(math.log(_SHORT_WORDS / words), math.log(words / _LONG_WORDS), 0))


def _divide(places: int, shares: dict[str, float], available: dict[str, int]) -> Counter[str]:
    """Hand out places in proportion to the shares (Sainte-Laguë), while a class has findings left."""
    quotas: Counter[str] = Counter()
    for _ in range(min(places, sum(available.values()))):
        waiting = (name for name in shares if quotas[name] < available[name])
        quotas[max(waiting, key=lambda name: shares[name] / (2 * quotas[name] + 1))] += 1
    return quotas


def _highlight(explanation: "Explanation", name: str, group: Group) -> Highlight:
    best, *similar = group.members
    sentence = explanation.sentences[best]
    probability = float(explanation.sentence_probabilities[best, explanation.classes.index(name)])
    return Highlight(best, sentence, name, probability, explanation.lead_in(sentence), sorted(similar))
