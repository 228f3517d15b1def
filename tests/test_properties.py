from itertools import product

import array_api_compat.torch
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import hierdoc
from hierdoc import registry
from hierdoc.nn.encoders import Encoder
from hierdoc.nn.properties import check_model, check_parts
from hierdoc.training.loop import run_training

KINDS = ("segmenter", "encoder", "scorer", "aggregator")
BUILT_IN = [(kind, name) for kind in KINDS for name in registry.names(kind)]

WORDS = ["Sales", "rose", "fell", "not", "U.S.", "again.", "We", "lost.", "\n\n", "€5m,", "and", "😀"]
TEXTS = st.lists(st.lists(st.sampled_from(WORDS), max_size=60).map(" ".join), min_size=1, max_size=3)


@pytest.fixture(scope="module")
def encoders(tiny_bert, tiny_vectors, tiny_elmo):
    """The options that each built-in encoder needs."""
    transformer, vectors = {"type": "transformer", "model": tiny_bert}, {"type": "vectors", "source": str(tiny_vectors)}
    return {
        "transformer": transformer,
        "tokens": transformer | {"type": "tokens"},
        "vectors": vectors,
        "elmo": tiny_elmo,
        "bilstm": {"type": "bilstm", "words": vectors, "hidden": 8},
        "compact": {"type": "compact", "model": tiny_bert, "width": 8, "hidden": 8},
        "joined": {"type": "joined", "members": {"a": vectors, "b": "ngrams"}},
        "glossary": {"type": "glossary", "reader": transformer},
        "graph": {"type": "graph", "dimension": 8, "steps": 10},
    }


@pytest.mark.parametrize(("kind", "name"), BUILT_IN)
def test_every_part_keeps_the_three_properties(kind, name, encoders, tmp_path):
    parts = {"encoder": "direct" if name == "identity" else encoders["transformer"]}
    parts[kind] = encoders.get(name, name) if kind == "encoder" else name
    (tmp_path / "corpus.txt").write_text("Sales rose. Profit fell.")
    corpus = {"sources": [tmp_path], "train": run_training}
    check_parts(corpus=corpus, **parts)
    long_texts = [" ".join(np.random.default_rng(seed).choice(WORDS, 90)) for seed in range(3)]
    check_parts([*long_texts, "Sales rose. Profit fell."], seed=1, corpus=corpus, **parts)


def test_elmo_alone_and_under_a_bilstm_is_context_free(encoders):
    check_parts(segmenter="word", encoder=encoders["elmo"] | {"alone": True})
    check_parts(encoder=encoders["bilstm"] | {"words": encoders["elmo"]})


@given(
    st.sampled_from([name for kind, name in BUILT_IN if kind == "aggregator"]), st.integers(0, 999), st.integers(1, 9)
)
def test_aggregators_treat_equal_segments_equally_and_agree_across_array_libraries(name, seed, count):
    aggregator = registry.lookup("aggregator", name)
    scores = np.tile(np.random.default_rng(seed).integers(-2, 3, (2, count, 3)).astype(float), (1, 2, 1))
    gates = np.ones((2, 2 * count, 1))
    contributions = aggregator(scores, gates, np)
    np.testing.assert_allclose(contributions[:, :count], contributions[:, count:])
    np.testing.assert_allclose(
        aggregator(torch.tensor(scores), torch.tensor(gates), array_api_compat.torch), contributions
    )


def test_aggregators_give_the_values_they_are_named_for():
    scores, gates = np.array([[[3.0], [1.0], [1.0], [-1.0]]]), np.array([[[3.0], [1.0], [0.0], [0.0]]])
    expected = {
        "mean": 1,
        "sum": 4,
        "max": 3,
        "top-k": 5 / 3,
        "gated": 2.5,
        "log-mean-exp": np.log(np.exp(scores).mean()),
    }
    assert {name: registry.lookup("aggregator", name)(scores, gates, np).sum() for name in expected} == pytest.approx(
        expected
    )


@pytest.mark.parametrize(("pooling", "frozen"), list(product(["mean", "cls"], [True, False])))
def test_transformer_options_keep_them(pooling, frozen, encoders):
    check_parts(encoder=encoders["transformer"] | {"pooling": pooling, "frozen": frozen, "prefix": "a: "})


@given(TEXTS)
def test_an_exported_model_keeps_them(tiny_model, texts):
    check_model(hierdoc.load(tiny_model), texts)


def test_the_embedded_model_keeps_them_in_int8(embedded, sample):
    check_model(embedded, [hierdoc.read(sample).prose_text(), "We lost money. " + "Sales of the unit rose, " * 200])


def test_the_check_catches_an_aggregator_that_is_not_monotone(encoders):
    hierdoc.register("aggregator", "test-square")(lambda scores, gates, xp: scores * scores)
    with pytest.raises(AssertionError, match="not monotone"):
        check_parts(encoder=encoders["transformer"], aggregator="test-square")


def test_the_check_catches_an_encoder_that_looks_at_its_batch():
    @hierdoc.register("encoder", "test-batch-size")
    class BatchSize(Encoder):
        dimension = 1

        def forward(self, texts):
            return torch.full((len(texts), 1), float(len(texts)))

    with pytest.raises(AssertionError, match=r"not context-free|not exact"):
        check_parts(encoder="test-batch-size")
