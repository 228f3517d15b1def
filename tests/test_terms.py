import json
from collections import Counter

import numpy as np
import pytest
import torch
from helpers import read_csv, write_csv

import hierdoc
from hierdoc.errors import HierdocError
from hierdoc.inference.ensemble import Ensemble
from hierdoc.inference.predictor import Predictor
from hierdoc.inference.saved import Manifest
from hierdoc.nn.encoders import Corpus
from hierdoc.nn.encoders.graph import GraphEncoder
from hierdoc.nn.rotate import RotatE
from hierdoc.terms.graph import Graph, scanned
from hierdoc.training.loop import run_training

KINDS = ["Callable", "Senior", "Green", "Global", "Listed", "Basket", "Covered", "Exotic"]
TERMS = [
    (f"{kind} {noun}", label)
    for noun, label in [("Bond", "Bonds"), ("Swap", "Swap"), ("Fund", "Funds"), ("Option", "Option")]
    for kind in KINDS
]


def graph_of(terms, *texts):
    return Graph.build(terms, scanned((f"d{number}", text) for number, text in enumerate(texts)))


def test_terms_match_as_whole_words_in_any_case_and_number():
    terms = ["Bond", "bonds", "Equity Index", "S&P 500", "Security", "credit default"]
    graph = graph_of(
        terms, "BONDS track equity\nindices like the S&P 500.", "Vagabond securities; no credit. Default bond."
    )
    assert [[graph.terms[n] for n in row.nonzero()[0]] for row in graph.mentions.toarray()] == [
        ["Bond", "Equity Index", "S&P 500"],
        ["Bond", "Security"],
    ]


def test_samples_are_the_triples_of_algorithm_one_equally_often():
    graph = graph_of(["aa", "bb", "cc", "dd"], "aa bb cc", "cc dd", "aa")
    drawn = Counter(
        (graph.terms[h], graph.documents[d], graph.terms[t]) for h, d, t in graph.sample(8000, np.random.default_rng(0))
    )
    assert set(drawn) == set(graph.triples())
    assert len(drawn) == 8
    assert min(drawn.values()) > 900


def test_an_empty_or_silent_corpus_is_named():
    with pytest.raises(HierdocError, match="corpus is empty"):
        graph_of(["bond"])
    with pytest.raises(HierdocError, match="mentions none"):
        graph_of(["bond"], "Nothing of the kind.")


def test_rotate_scores_are_distances_after_a_complex_rotation():
    torch.manual_seed(0)
    model, triples = RotatE(5, 2, 6), torch.tensor([[0, 1, 2], [3, 0, 4]])
    entities, rotations = torch.complex(*model.entities.chunk(2, 1)), torch.exp(1j * model.phases)
    true, false = model(triples, torch.arange(5))
    for row, (h, r, t) in enumerate(triples):
        as_tail, as_head = (
            -(entities[h] * rotations[r] - entities).norm(dim=1),
            -(entities * rotations[r] - entities[t]).norm(dim=1),
        )
        torch.testing.assert_close(false[:, row], torch.stack([as_tail, as_head]))
        torch.testing.assert_close(true[row], as_tail[t])


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "corpus").mkdir()
    for label, extra in {"Bonds": "gilts", "Swap": "swaptions", "Funds": "trusts", "Option": "warrants"}.items():
        listed = ", ".join(term.lower() + "s" for term, own in TERMS if own == label)
        (tmp_path / "corpus" / f"{label}.txt").write_text(f"We hold {listed} and {extra}.")
    return tmp_path / "corpus"


def test_an_unseen_term_is_placed_by_its_documents_or_else_by_its_spelling(corpus):
    terms = [term for term, _ in TERMS]
    encoder = GraphEncoder(dimension=16, steps=200)
    encoder.prepare(Corpus([], lambda: [terms], lambda: terms, sources=[corpus], train=run_training))
    nearest = (encoder(["Gilt", "Warrant", "Fundamental Funds"]) @ encoder(terms).T).argmax(1)
    assert [TERMS[row][1] for row in nearest] == ["Bonds", "Option", "Funds"]


class Fixed(Predictor):
    def __init__(self, *probabilities):
        super().__init__(Manifest(list("abc"), [0] * 3, {"highlight": {}}))
        self._logits = np.log([probabilities])

    def logits(self, texts):
        return self._logits


def test_the_majority_wins_and_the_mean_settles_the_rest():
    members = {"x": Fixed(0.4, 0.39, 0.21), "y": Fixed(0.4, 0.39, 0.21), "z": Fixed(0.01, 0.98, 0.01)}
    ensemble = Ensemble(members["x"].manifest, members)
    assert ensemble.predict(["term"]) == ["a"]
    np.testing.assert_allclose(ensemble.predict_proba(["term"]), [[2.27 / 4, (1 + 1.76 / 3) / 4, 0.43 / 12]])
    del members["y"]
    assert ensemble.predict(["term"]) == ["b"]


def test_the_papers_vote_trains_saves_and_scores_finsim_files(run, corpus, tiny_bert, tmp_path):
    recipe = (
        run("recipes", "finsim-m4")
        .out.replace("ProsusAI/finbert", tiny_bert)
        .replace("google-bert/bert-base-uncased", tiny_bert)
    )
    (tmp_path / "m4.yaml").write_text(recipe.replace("dimension: 756", "dimension: 16, steps: 100"))
    (tmp_path / "train.json").write_text(json.dumps([{"term": term, "label": label} for term, label in TERMS]))
    result = run(
        "train", tmp_path / "m4.yaml", "--data", tmp_path / "train.json", f"data.corpus={corpus}", "-o", tmp_path / "m"
    )
    assert result.status == 0, result.err
    (tmp_path / "new.json").write_text(json.dumps([{"term": "Green Bond", "label": None}]))
    assert run("score", tmp_path / "new.json", "--model", tmp_path / "m", "-o", tmp_path / "out.json").status == 0
    (row,) = json.loads((tmp_path / "out.json").read_text())
    assert (row["term"], row["label"], row["predicted_labels"][0], len(row["predicted_labels"])) == (
        "Green Bond",
        None,
        "Bonds",
        3,
    )
    assert {"vote_m1", "vote_m2", "vote_m3"} <= set(row)
    assert 1 <= run("evaluate", tmp_path / "m", tmp_path / "train.json", "--json").json["mean_rank"] < 1.5


def test_the_default_gives_evidence_and_uses_a_glossary(run, tmp_path):
    data = write_csv(tmp_path / "terms.csv", TERMS, ("Term", "Label"))
    glossary = write_csv(
        tmp_path / "glossary.csv", [("Zork", "a bond that a government issues")], ("term", "definition")
    )
    classes = write_csv(
        tmp_path / "classes.csv", [("bonds", "tradable debt"), ("Stocks", "shares")], ("label", "definition")
    )
    small = "members={}", "encoder.members.meaning.reader.model=sentence-transformers/all-MiniLM-L6-v2"
    options = f"data.glossary={glossary}", f"data.definitions={classes}"
    assert run("train", "--data", data, "--level", "term", *small, *options, "-o", tmp_path / "m").status == 0
    new = write_csv(tmp_path / "new.csv", [["Senior Currency Swaps"], ["Blue Zork"], ["Strawberry jam"]], ["term"])
    run("score", new, "--model", tmp_path / "m", "-o", tmp_path / "out.csv")
    swap, zork, jam = read_csv(tmp_path / "out.csv")
    assert (swap["label"], swap["poor_fit"], zork["label"], jam["poor_fit"]) == ("Swap", "False", "Bonds", "True")
    assert swap["nearest"].startswith("Senior Swap (Swap)")
    assert hierdoc.load(tmp_path / "m").classes == ["Bonds", "Funds", "Option", "Swap"]


def test_conflicting_labels_are_named(run, tmp_path):
    data = write_csv(tmp_path / "terms.csv", [*TERMS, ("green  bond", "Swap")])
    assert (
        "row 34: 'green  bond' is labelled Swap, but Bonds in"
        in run("train", "--data", data, "--level", "term", "-o", tmp_path / "m").error
    )


def test_the_graph_command_writes_triples_and_pictures(run, corpus, tmp_path):
    outputs = "-o", tmp_path / "a.tsv", "-o", tmp_path / "a.png", "--vectors", tmp_path / "b.png"
    assert (
        "32 of 32 terms (100%) in 224 triples"
        in run("graph", write_csv(tmp_path / "t.csv", TERMS), corpus, *outputs).out
    )
    assert len((tmp_path / "a.tsv").read_text().splitlines()) == 224
    assert all((tmp_path / name).stat().st_size > 5000 for name in ("a.png", "b.png"))


def test_an_ensemble_works_at_any_level(run, labelled, tmp_path):
    members = "members={words: {}, phrases: {segmenter: phrase}}"
    assert (
        run("train", "sst2-baseline", "--data", labelled, "encoder.dropout=0", members, "-o", tmp_path / "m").status
        == 0
    )
    assert hierdoc.load(tmp_path / "m").explain("Sales rose. Profit fell.").sentence_labels == ["up", "down"]
