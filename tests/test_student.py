"""What the embedded model's recipe is made of."""

import hashlib

import numpy as np
import pytest
from helpers import labelled_rows, write_csv

import hierdoc
from hierdoc.errors import HierdocError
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
