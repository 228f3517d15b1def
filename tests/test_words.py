import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hierdoc import registry
from hierdoc.lexicon.hashing import IntegerIndex
from hierdoc.segmenters import segment_texts
from hierdoc.segmenters.scanning import Scan
from hierdoc.segmenters.words import spell


def segments(name, text, **options):
    return segment_texts(registry.configure("segmenter", {"type": name, **options}), text)


def test_words_keep_their_places_and_are_spelt_in_lower_case():
    text = "ÉTÉ’s “ﬁne” sales didn’t rise 😀; it does n't."
    assert segments("word", text) == ["ÉTÉ", "s", "ﬁne", "sales", "didn’t", "rise", "it", "does n't"]
    assert Scan([text]).entries(1) == [["été", "s", "fine", "sales", "didn't", "rise", "it", "doesn't"]]


def test_phrases_never_cross_punctuation_or_a_paragraph():
    found = segments("phrase", "Not good. Losses narrowed, at\nlast\n \nOne-off", max_words=2)
    assert [phrase for phrase in spell(found) if " " in phrase] == ["not good", "losses narrowed", "at last", "one off"]


@given(st.lists(st.text(alphabet="ant' .\n-é’😀1", max_size=20), max_size=4))
def test_spans_and_entries_agree_whatever_the_batch(texts):
    for text, entries in zip(texts, Scan(texts).entries(3), strict=True):
        assert spell(segments("phrase", text)) == entries


@given(st.sets(st.integers(0, 2**40), max_size=200), st.lists(st.integers(0, 2**40), max_size=20))
def test_the_integer_index_finds_exactly_its_keys(keys, others):
    keys = list(keys)
    found = IntegerIndex(np.array(keys, dtype=np.int64)).find(np.array(keys + others, dtype=np.int64))
    assert found.tolist() == [keys.index(key) if key in keys else -1 for key in keys + others]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("treebank", 'We didn\'t say "no".', ["We", "did", "n't", "say", '"no"', "."]),
        ("punkt", "Mr. Lee left. Sales fell.", ["Mr. Lee left.", "Sales fell."]),
        ("paragraph", "One. Two.\n\nThree.", ["One. Two.", "Three."]),
        (
            "clause",
            "Sales rose, but costs rose more; we lost money.",
            ["Sales rose,", "but costs rose more;", "we lost money."],
        ),
    ],
)
def test_other_levels(name, text, expected):
    assert segments(name, text) == expected
