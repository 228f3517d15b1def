import numpy as np
import pandas
import pytest
from helpers import ROOT, write_lines
from hypothesis import given
from hypothesis import strategies as st

import hierdoc
from hierdoc.errors import HierdocError, HierdocWarning
from hierdoc.inference.model import Model

SETTINGS = '"{""segmenter"": {""type"": ""phrase"", ""max_words"": 2}, ""aggregator"": {""type"": ""mean""}}"'
EXPORT = f"""entry,negative,positive,hierdoc_settings
(bias),0.1,-0.1,{SETTINGS}
good,-1.5,1.5,
not good,4,-4,
'null,1,-1,
not very good,2,-2,
"""
TEXTS = ["Good.", "Not good, not very good.", "A null result.", "Nothing here."]


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    path = tmp_path_factory.mktemp("lexicon") / "words.csv"
    path.write_text(EXPORT)
    return path


def test_the_table_is_the_model(export):
    # The second text has five words, three pairs, and one listed phrase that is longer than a pair.
    expected = np.array([[-1.5, 1.5], [3 / 9, -3 / 9], [1 / 5, -1 / 5], [0, 0]]) + np.array([0.1, -0.1])
    np.testing.assert_allclose(hierdoc.load(export).logits(TEXTS), expected)


@given(st.lists(st.lists(st.sampled_from(["not", "very", "Good", "null", ".", "x", "\n\n"]), max_size=9).map(" ".join)))
def test_the_fast_path_agrees_with_scoring_segment_by_segment(export, texts):
    model = hierdoc.load(export)
    np.testing.assert_allclose(model.logits(texts), Model.logits(model, texts), atol=1e-9)


def test_exports_give_the_same_predictions_also_after_pandas_and_a_spreadsheet(run, export, tmp_path):
    assert run("lexicon", export, "-o", tmp_path / "a.csv", "-o", tmp_path / "a.json").status == 0
    frame = pandas.read_csv(tmp_path / "a.csv")
    frame.to_csv(tmp_path / "indexed.csv")
    frame.sort_values("positive").to_csv(tmp_path / "german.csv", sep=";", decimal=",", index=False)
    for name in ("a.csv", "a.json", "indexed.csv", "german.csv"):
        np.testing.assert_allclose(hierdoc.load(tmp_path / name).logits(TEXTS), hierdoc.load(export).logits(TEXTS))


def test_vader_reads_the_export(run, export, tmp_path):
    from nltk.sentiment.vader import SentimentIntensityAnalyzer

    assert "without its 2 phrases" in run("lexicon", export, "-o", tmp_path / "vader.txt").out
    analyser = SentimentIntensityAnalyzer.__new__(SentimentIntensityAnalyzer)
    analyser.lexicon_file = (tmp_path / "vader.txt").read_text()
    assert analyser.make_lex_dict() == {"good": 1.5, "null": -1.0}
    assert hierdoc.load(tmp_path / "vader.txt").predict(["Good.", "So so."]) == ["positive", "neutral"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-1.5,", "lots,", "row 3: 'lots'"),
        ("'null", "Good", "'good' is listed twice"),
        ("(bias)", "bias", r"\(bias\) row"),
    ],
)
def test_a_bad_edit_is_named(tmp_path, old, new, message):
    (tmp_path / "a.csv").write_text(EXPORT.replace(old, new))
    with pytest.raises(HierdocError, match=message):
        hierdoc.load(tmp_path / "a.csv")


def test_word_lists_in_a_table_or_in_files(run, tmp_path):
    listed = {"positive": ["well-made", "good", "a+"], "negative": ["bad"]}
    table = write_lines(tmp_path / "a.jsonl", [{"text": w, "label": c} for c, words in listed.items() for w in words])
    (tmp_path / "lists").mkdir()
    for name, words in listed.items():
        (tmp_path / "lists" / f"{name}-words.txt").write_text("; a comment\n\n" + "\n".join(words))
    for source in (table, tmp_path / "lists"):
        with pytest.warns(HierdocWarning, match=r"a\+"):
            model = hierdoc.load(source)
        texts = ["Well made.", "Bad, bad and good.", "A thing.", "Good and bad."]
        assert model.predict(texts) == ["positive", "negative", "neutral", "neutral"]
    data = write_lines(
        tmp_path / "data.jsonl", [{"text": "Good", "label": "positive"}, {"text": "Hm", "label": "negative"}]
    )
    assert run("evaluate", table, data, "--json").json["accuracy"] == 1


def test_the_loughran_mcdonald_layout_highlights_a_report(run, tmp_path):
    (tmp_path / "master.csv").write_text(
        "Word,Seq_num,Word Count,Negative,Positive,Uncertainty,Litigious,Strong_Modal,Syllables,Source\n"
        "DECLINED,1,900,2009,0,0,0,0,2,12of12inf\nSUBPOENA,2,50,0,0,0,2009,0,3,12of12inf\n"
        "TEAPOTS,3,7,-2020,0,0,0,0,2,12of12inf\nNULL,4,9,0,0,0,0,0,1,12of12inf\n"
    )
    assert hierdoc.load(tmp_path / "master.csv").lexicon.entries == ["declined", "subpoena"]
    report = run("highlight", ROOT / "examples/sample-report.md", "--model", tmp_path / "master.csv", "--json").json
    assert [s["label"] for s in report["segments"] if s["highlighted"]] == ["negative", "litigious"]


def test_the_terminal_views(run, export, tmp_path):
    assert "not good +4.0" in run("lexicon", export).out
    assert "not in the lexicon" in run("lexicon", export, "GOOD", "teapot").out.splitlines()[2]
    (tmp_path / "other.csv").write_text(EXPORT.replace("'null,1,-1", "'null,-3,3"))
    assert run("lexicon", export, "--compare", tmp_path / "other.csv").out.splitlines()[2].split() == [
        "null",
        "-0.25",
        "+0.75",
    ]
    assert "--level word" in run("lexicon", "embedded").error


def test_accents_count_however_they_are_typed(tmp_path):
    (tmp_path / "a.csv").write_text("word,negative,positive\ncafe\u0301,0,3\n", encoding="utf-8")
    assert hierdoc.load(tmp_path / "a.csv").predict(["A café", "A cafe\u0301"]) == ["positive"] * 2
