import json
import shutil

import numpy as np
import pytest
import torch
from helpers import fit_model, labelled_rows, write_csv

import hierdoc
from hierdoc import registry
from hierdoc.errors import HierdocError
from hierdoc.recipe.loading import load_recipe
from hierdoc.training import loop
from hierdoc.training.batches import Batcher, Material
from hierdoc.training.calibration import match_shares
from hierdoc.training.quantize import quantize_graph
from hierdoc.training.splits import load_splits

TEXTS = [text for text, _ in labelled_rows()]


def fitted(recipe_path, checkpoint_beside=None, **overrides):
    return torch.from_numpy(
        fit_model(recipe_path, checkpoint_beside, **{"training__epochs": 2} | overrides).logits(TEXTS)
    )


def test_the_model_learns_and_evaluates(run, tiny_model, labelled):
    figures = run("evaluate", tiny_model, labelled, "--json").json
    assert figures["accuracy"] > 0.95
    assert figures["macro_f1"] > 0.95
    assert "TF-IDF" in (tiny_model / "README.md").read_text()


def test_the_export_matches_pytorch_on_short_and_long_texts(tiny_model):
    texts = [*TEXTS, "Sales rose and " * 100 + "fell.", ""]
    exported, original = hierdoc.load(tiny_model), hierdoc.load(tiny_model, runtime="torch")
    np.testing.assert_allclose(exported.logits(texts), original.logits(texts), atol=1e-4)


def test_the_int8_export_agrees_and_ignores_its_batch(tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "int8")
    quantize_graph(folder / "encoder.onnx", hierdoc.load(tiny_model).backend._windows(TEXTS[::2]).ids)
    assert (folder / "encoder.onnx").stat().st_size < 0.6 * (tiny_model / "encoder.onnx").stat().st_size
    model = hierdoc.load(folder)
    assert model.predict(TEXTS) == hierdoc.load(tiny_model).predict(TEXTS)
    np.testing.assert_allclose(model.logits(TEXTS), [model.logits([text])[0] for text in TEXTS], atol=1e-4)


def test_the_end_of_a_long_segment_counts(tiny_model):
    rose, fell = hierdoc.load(tiny_model).logits(["Sales held and " * 100 + end * 20 for end in ("rose ", "fell ")])
    assert np.abs(rose - fell).max() > 0.01


def test_a_saved_model_holds_no_pickle_and_no_stack_trace(tiny_model):
    assert {path.suffix for path in tiny_model.iterdir()} == {".json", ".md", ".onnx", ".png", ".safetensors"}
    assert b".py" not in (tiny_model / "scorer.onnx").read_bytes()


def test_the_seed_decides_the_result(tiny_recipe):
    assert torch.equal(fitted(tiny_recipe), fitted(tiny_recipe))
    assert not torch.equal(fitted(tiny_recipe), fitted(tiny_recipe, training__seed=1))


def test_a_killed_run_resumes_to_the_same_result(tiny_recipe, tmp_path, monkeypatch):
    steps, step = [], loop.Trainer._step

    def failing_once(self, *arguments):
        steps.append(1)
        if len(steps) == 12:
            raise KeyboardInterrupt
        step(self, *arguments)

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(loop.Trainer, "_step", failing_once)
    with pytest.raises(KeyboardInterrupt):
        fitted(tiny_recipe, tmp_path / "model")
    resumed = fitted(tiny_recipe, tmp_path / "model")
    steps_with_kill = len(steps)
    assert torch.equal(resumed, fitted(tiny_recipe))
    assert steps_with_kill == len(steps) - steps_with_kill + 1


def test_training_stops_when_dev_stops_improving(tiny_recipe, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(loop, "_REPORT_SECONDS", 0)
    noise = write_csv(tmp_path / "noise.csv", zip(TEXTS, np.random.default_rng(0).choice(["a", "b"], 120), strict=True))
    fitted(tiny_recipe, data__path=str(noise), training__epochs=50, training__patience=1)
    assert 2 <= capsys.readouterr().err.count("Epoch") < 20


def test_the_bias_is_set_so_that_labels_come_in_the_given_shares():
    logits, shares = 3 * torch.randn(2000, 3, generator=torch.manual_seed(0)), torch.tensor([0.1, 0.85, 0.05])
    network = torch.nn.Identity()
    network.bias = torch.zeros(3)
    match_shares(network, [logits], None, shares)
    np.testing.assert_allclose((logits + network.bias).argmax(1).bincount() / 2000, shares, atol=0.01)


@pytest.mark.parametrize("with_texts", [True, False])
def test_shares_in_a_recipe_tilt_the_model(tiny_recipe, labelled, with_texts):
    shares, texts = {"down": 0.1, "flat": 0.8, "up": 0.1}, str(labelled) if with_texts else None
    logits = fitted(tiny_recipe, calibration__shares=shares, calibration__texts=texts, encoder__frozen=True)
    assert (logits.argmax(1) == 1).float().mean() > 0.7


def test_class_weights_do_not_distort_the_probabilities(tiny_recipe, tmp_path):
    skewed = write_csv(tmp_path / "skewed.csv", [("Sales held.", "common")] * 90 + [("Sales held.", "rare")] * 10)
    options = {"data__path": str(skewed), "training__class_weights": "balanced", "encoder__frozen": True}
    assert 0.75 < fitted(tiny_recipe, **options).softmax(1)[:, 0].mean() < 0.97


def test_batches_keep_to_the_budget_and_cover_every_row(tiny_recipe):
    recipe = load_recipe(tiny_recipe)
    examples, encoder = load_splits(recipe).train, registry.configure("encoder", recipe.encoder)()
    batcher = Batcher(
        Material.of(examples, ["down", "flat", "up"], lambda texts: [[text] for text in texts], 0), encoder, 40
    )
    plan = batcher.plan(np.random.default_rng(0))
    assert sorted(np.concatenate(plan)) == list(range(len(examples)))
    assert max(encoder.count_tokens(examples[rows]["text"]) for rows in plan) <= 40


def test_training_from_a_file_with_a_real_encoder(run, labelled, tmp_path):
    assert run("train", "--data", labelled, "--level", "sentence", "-o", tmp_path / "model").status == 0
    assert hierdoc.load(tmp_path / "model").predict(["Revenue increased.", "Revenue declined."]) == ["up", "down"]
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_other_files_in_the_output_folder_are_never_replaced(run, tiny_recipe, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    assert "thesis.txt" in run("train", tiny_recipe, "-o", tmp_path).error
    assert (tmp_path / "thesis.txt").read_text() == "mine"


def test_one_class_is_refused(run, tiny_recipe, tmp_path):
    data = write_csv(tmp_path / "one.csv", [("a", "Up"), ("b", "up ")])
    assert "two classes" in run("train", tiny_recipe, f"data.path={data}", "-o", tmp_path / "model").error


def test_a_damaged_or_newer_model_is_refused(tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    (folder / "encoder.onnx").write_bytes(b"junk")
    with pytest.raises(HierdocError, match="damaged"):
        hierdoc.load(folder)
    (folder / "encoder.onnx").unlink()
    with pytest.raises(HierdocError, match=r"encoder\.onnx is missing"):
        hierdoc.load(folder)
    (folder / "hierdoc.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(HierdocError, match="newer hierdoc"):
        hierdoc.load(folder)


def test_a_model_loads_by_hub_id(tiny_model, monkeypatch):
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda name, file: tiny_model / file)
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda name, allow_patterns: tiny_model)
    assert hierdoc.load("someone/model").classes == ["down", "flat", "up"]
