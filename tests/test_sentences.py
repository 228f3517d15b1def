import pytest
from helpers import CASES
from hypothesis import given
from hypothesis import strategies as st

from hierdoc.segmenters import segment_texts
from hierdoc.segmenters.sentence import sentences

SHARED_CASES = (CASES / "sentence_breaks.txt").read_text(encoding="utf-8").splitlines()[1:]
OWN_CASES = [
    "See Note 12.|Sales rose.",
    "it is dull .|why ?|well . . . nobody knows ... at all .",
    "sales at acme inc. rose.|costs fell.",
    "Sales were made to the U.S. Government and to NASA.|Both pay on time.",
    "The U.S. Senate has passed the bill.",
    "We asked whether it was enough.|No.|It was not.",
    "Is the debt too high?|We think not.",
    "Acme Co., Ltd. (Japan) is a supplier.",
]


@pytest.mark.parametrize("case", SHARED_CASES + OWN_CASES)
def test_breaks_exactly_where_marked(case):
    assert segment_texts(sentences, case.replace("|", " ")) == case.split("|")


def test_a_blank_line_ends_a_sentence_and_a_line_break_does_not():
    assert segment_texts(sentences, "Results\n\nSales rose\nagain. ") == ["Results", "Sales rose\nagain."]


@given(st.text(alphabet='aAU.S?!"() \n1§', max_size=60))
def test_no_text_is_lost(text):
    assert "".join("".join(segment_texts(sentences, text)).split()) == "".join(text.split())
