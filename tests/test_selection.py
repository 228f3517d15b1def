from collections import Counter

import numpy as np
import pytest

from hierdoc.errors import HierdocError
from hierdoc.inference.model import Model
from hierdoc.inference.saved import Manifest
from hierdoc.outputs.notes import weak_alert_notes

CLASSES = ["negative", "neutral", "positive", "red_flag", "risk"]
CUES = {"fell": "negative", "rose": "positive", "could": "risk", "Chapter": "red_flag", "subpoena": "red_flag"}


class CueBackend:
    """Knows each class by one word, so that these tests are about the choice alone."""

    def score(self, texts):
        scores = np.zeros((len(texts), len(CLASSES)))
        for row, text in enumerate(texts):
            label = next((label for cue, label in CUES.items() if cue in text), "neutral")
            scores[row, CLASSES.index(label)] = 1 if "perhaps" in text else 3 if "subpoena" in text else 6
        return scores, np.ones((len(texts), 1))


@pytest.fixture
def explain(embedded):
    model = Model(Manifest(CLASSES, [0] * 5, embedded.recipe), CueBackend())
    return lambda *groups: model.explain(" ".join(text for group in groups for text in group))


def unrelated(cue, count):
    random = np.random.default_rng(len(cue) + ord(cue[0]))
    names = ("".join(letters) for letters in random.choice(list("bcdfgkmpvz"), (6 * count, 6)))
    return [f"The {next(names)} of the {cue} {' '.join(next(names) for _ in range(5))}." for _ in range(count)]


def test_a_long_report_gets_sixty_marks_and_few_risks(explain):
    explanation = explain(*(unrelated(cue, 300) for cue in ("fell", "rose", "could", "is")), unrelated("subpoena", 1))
    marks = explanation.highlights()
    counts = Counter(mark.label for mark in marks)
    assert len(marks) == 60
    assert marks[0].label == "red_flag"
    assert counts["risk"] <= 5 < counts["positive"] <= counts["negative"]


def test_one_bankruptcy_does_not_crowd_out_one_subpoena(explain):
    explanation = explain(unrelated("Chapter 11", 200), unrelated("subpoena", 1))
    marks = explanation.highlights()
    assert len(marks) <= 4
    assert sum(1 + len(mark.similar) for mark in marks) == 201
    assert any("subpoena" in mark.sentence.text for mark in explanation.highlights(top=2))


def test_repeats_are_one_mark_with_a_count(explain):
    repeats = [f"Sales of glazed teapots fell by {number}% in the northern region." for number in range(5)]
    (mark,) = explain(repeats, unrelated("is", 50)).highlights()
    assert len(mark.similar) == 4


def test_a_quiet_report_gets_few_marks_unless_asked(explain):
    explanation = explain(unrelated("is", 900), unrelated("perhaps fell", 50), unrelated("could", 200))
    assert len(explanation.highlights()) <= 5
    assert len(explanation.highlights(top=100)) == 100


def test_classes_can_be_chosen(explain):
    explanation = explain(unrelated("fell", 20), unrelated("could", 20), unrelated("subpoena", 1))
    assert {mark.label for mark in explanation.highlights(classes=["risk", "Red flag"])} == {"risk", "red_flag"}
    with pytest.raises(HierdocError, match="did you mean 'risk'"):
        explanation.highlights(classes=["risks"])


def test_this_years_news_comes_before_last_years(explain):
    explanation = explain(["In 2030 sales of teapots fell by a tenth.", "In 2031 the margin on our spare lids fell."])
    assert "2031" in explanation.highlights(top=1)[0].sentence.text


def test_a_doubtful_alert_is_counted_and_is_no_all_clear(explain):
    explanation = explain(unrelated("Chapter perhaps", 1), unrelated("is", 5))
    assert explanation.highlights() == []
    (note,) = weak_alert_notes(explanation, [])
    assert "1 sentence" in note and "not an all-clear" in note
    assert len(explanation.highlights(top=1, classes=["red_flag"])) == 1
