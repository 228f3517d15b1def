from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import hierdoc
from hierdoc import registry
from hierdoc.nn.encoders import Encoder
from hierdoc.nn.properties import check_model, check_parts

KINDS = ("segmenter", "encoder", "scorer", "aggregator")
BUILT_IN = [(kind, name) for kind in KINDS for name in registry.names(kind)]

WORDS = ["Sales", "rose", "fell", "not", "U.S.", "again.", "We", "lost.", "\n\n", "€5m,", "and", "😀"]
TEXTS = st.lists(st.lists(st.sampled_from(WORDS), max_size=60).map(" ".join), min_size=1, max_size=3)


@pytest.fixture(scope="module")
def encoders(tiny_bert):
    """The options that each built-in encoder needs."""
    return {"transformer": {"type": "transformer", "model": tiny_bert}}


@pytest.mark.parametrize(("kind", "name"), BUILT_IN)
def test_every_part_keeps_the_three_properties(kind, name, encoders):
    parts = {"encoder": encoders["transformer"]} | {kind: encoders[name] if kind == "encoder" else name}
    check_parts(**parts)
    long_texts = [" ".join(np.random.default_rng(seed).choice(WORDS, 90)) for seed in range(3)]
    check_parts(long_texts, seed=1, **parts)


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
