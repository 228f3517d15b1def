"""What the embedded model's recipe is made of."""

import hashlib

import numpy as np
import pytest
from helpers import labelled_rows, write_csv
from tokenizers import Tokenizer

import hierdoc
from hierdoc.errors import HierdocError
from hierdoc.inference.cascade import stages
from hierdoc.recipe.loading import load_recipe
from hierdoc.training.splits import load_splits


def test_a_compact_student_learns_and_its_export_matches(run, tiny_recipe, tiny_bert, tiny_model, tmp_path):
    encoder = "encoder.type=compact", f"encoder.model={tiny_bert}", "encoder.width=16", "encoder.max_tokens=32"
    assert run("train", tiny_recipe, *encoder, f"distillation.teacher={tiny_model}", "-o", tmp_path / "m").status == 0
    texts, labels = zip(*labelled_rows(), strict=True)
    exported, network = hierdoc.load(tmp_path / "m"), hierdoc.load(tmp_path / "m", runtime="torch")
    assert exported.manifest.runtime == "onnx"
    assert np.mean(np.array(exported.predict(texts)) == labels) > 0.9
    texts = [*texts, "a", "Sales rose and " * 50]
    np.testing.assert_allclose(exported.logits(texts), network.logits(texts), atol=1e-4)


def test_labels_by_hash_find_their_texts(tiny_recipe, tmp_path):
    corpus = write_csv(tmp_path / "corpus.csv", [("Rents soared.",), ("Rents sank.",)], ["text"])

    def splits(text):
        rows = [(hashlib.sha256(text.encode()).hexdigest()[:16], "up")]
        labels = write_csv(tmp_path / "labels.csv", rows, ["hash", "label"])
        return load_splits(
            load_recipe(tiny_recipe, {"data.unlabelled": str(corpus), "data.hashed_labels": str(labels)})
        )

    found = splits("Rents soared.")
    assert (list(found.extra["text"]), list(found.extra["labels"])) == (["Rents soared."], [["up"]])
    assert list(found.unlabelled["text"]) == ["Rents sank."]
    with pytest.raises(HierdocError, match=r"1 of its hashes match no text"):
        splits("Rents held.")


def test_a_cut_vocabulary_still_spells_every_word(run, tiny_recipe, tiny_model, tmp_path):
    assert run("train", tiny_recipe, "encoder.vocabulary=1", "-o", tmp_path / "m").status == 0
    whole, cut = (Tokenizer.from_file(str(folder / "tokenizer.json")) for folder in (tiny_model, tmp_path / "m"))
    assert cut.get_vocab_size() < whole.get_vocab_size()
    texts = [text for text, _ in labelled_rows()]
    assert [own.tokens.count("[UNK]") for own in cut.encode_batch(texts)] == [
        own.tokens.count("[UNK]") for own in whole.encode_batch(texts)
    ]
    exported, network = hierdoc.load(tmp_path / "m"), hierdoc.load(tmp_path / "m", runtime="torch")
    np.testing.assert_allclose(exported.logits(texts), network.logits(texts), atol=1e-4)


def test_a_cascade_passes_on_only_what_its_rule_names(run, tiny_recipe, tiny_bert, tiny_model, tmp_path):
    encoder = "encoder.type=compact", f"encoder.model={tiny_bert}", "encoder.width=16"
    rule = f"cascade.second={tiny_model}", "cascade.confidence=0", "cascade.passes.up=0.5"
    assert run("train", tiny_recipe, *encoder, *rule, "export.precision=int8", "-o", tmp_path / "m").status == 0
    model, texts = hierdoc.load(tmp_path / "m"), [text for text, _ in labelled_rows()]
    quick, careful = stages(model)[""].logits(texts), hierdoc.load(tiny_model).logits(texts)
    passed = model.probabilities(quick)[:, model.classes.index("up")] >= 0.5
    assert 0 < passed.sum() < len(texts)
    np.testing.assert_allclose(model.logits(texts), np.where(passed[:, None], careful, quick), atol=1e-4)
    np.testing.assert_allclose(model.logits(texts[:1]), model.logits(texts)[:1], atol=1e-4)
    explanation = model.explain(" ".join(texts[:20]))
    np.testing.assert_allclose(explanation.contributions.sum(0) + explanation.bias, explanation.logits, atol=1e-4)


def test_a_cascade_of_unlike_models_is_refused_before_training(run, tiny_recipe, tiny_model, tmp_path):
    def error(*overrides):
        return run("train", tiny_recipe, *overrides, "-o", tmp_path / "m").error

    assert "another segmenter" in error(f"cascade.second={tiny_model}", "segmenter=paragraph")
    assert "aggregator mean" in error(f"cascade.second={tiny_model}", "aggregator=max")
    assert "no such model" in error("cascade.second=missing")
