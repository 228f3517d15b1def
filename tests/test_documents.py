"""Learning highlights from labels on documents."""

import os
import socket
import subprocess
import sys

import numpy as np
import pytest
from helpers import fit_model, labelled_rows, write_csv, write_lines
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import hierdoc
from hierdoc.errors import HierdocError, HierdocWarning
from hierdoc.estimator import HierdocClassifier
from hierdoc.nn.encoders import in_batches
from hierdoc.recipe.loading import load_recipe
from hierdoc.training.splits import load_splits, with_dev

BY_CLASS = {name: [text for text, label in labelled_rows() if label == name] for name in ("up", "down", "flat")}


def documents(count=60):
    """Filler, with one sentence that decides in every other document."""
    random = np.random.default_rng(0)
    for number in range(count):
        sentences = list(random.choice(BY_CLASS["flat"] + BY_CLASS["up"], random.integers(3, 40)))
        if number % 2:
            sentences.insert(2, random.choice(BY_CLASS["down"]))
        yield sentences, "alarming" if number % 2 else "calm"


@pytest.fixture
def quick(tiny_vectors):
    return {
        "encoder": {"type": "vectors", "source": str(tiny_vectors)},
        "training.min_steps": 60,
        "training.learning_rate": 0.3,
        "scorer.l2": 0.001,
        "scorer.type": "linear",
    }


def as_arguments(overrides):
    return [f"{key}={value}" for key, value in overrides.items()]


def test_a_folder_of_reports_gives_highlights_by_its_own_criterion(run, quick, tmp_path):
    for number, (sentences, label) in enumerate(documents()):
        (tmp_path / "reports" / label).mkdir(parents=True, exist_ok=True)
        (tmp_path / "reports" / label / f"{number}.txt").write_text(" ".join(sentences))
    result = run(
        "train", "--data", tmp_path / "reports", "--level", "sentence", *as_arguments(quick), "-o", tmp_path / "m"
    )
    assert "for TF-IDF" in result.out
    assert "Chose aggregator=mean" not in result.err
    assert "Faithfulness" in (tmp_path / "m" / "README.md").read_text()
    explanation = hierdoc.load(tmp_path / "m").explain(
        "Sales held again. " * 50 + "Profit fell again. Sales rose again."
    )
    assert explanation.verdict()["label"] == "alarming"
    assert explanation.highlights(1, ["alarming"])[0].sentence.text == "Profit fell again."


def test_evaluate_measures_the_evidence(run, tiny_model, tmp_path):
    rows = []
    for down, flat in zip(BY_CLASS["down"], BY_CLASS["flat"], strict=False):
        segments = [
            {"text": down, "label": "down"},
            {"text": flat, "label": "flat"},
            {"start": 0, "end": len(down), "label": "down"},
        ]
        rows.append(
            {
                "text": f"{down} {flat} {down}",
                "label": "down",
                "segments": segments,
                "rationales": [[0, 5], [len(down + flat) + 4, 99]],
            }
        )
    figures = run(
        "evaluate", tiny_model, write_lines(tmp_path / "a.jsonl", rows), "--json", "-o", tmp_path / "a.png"
    ).json
    assert figures["segments"]["accuracy"] > 0.9
    assert figures["rationales"]["average_precision"] > 0.9
    assert figures["faithfulness"]["top"] > figures["faithfulness"]["random"]
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_labels_on_segments_alone_are_enough(quick, tmp_path):
    segments = [{"text": text, "label": label} for text, label in labelled_rows() if label != "flat"]
    rows = [
        {"text": " ".join(own["text"] for own in segments[at::15]), "segments": segments[at::15]} for at in range(15)
    ]
    model = fit_model(
        "sentence-frozen", data__path=str(write_lines(tmp_path / "a.jsonl", rows)), aggregator="mean", **quick
    )
    assert model.manifest.calibrated_sentences
    assert model.predict(["Sales rose.", "Sales fell."]) == ["up", "down"]


def test_multi_label_gives_lists_that_may_be_empty(run, quick, tmp_path):
    rows = []
    for up, down, flat in zip(*BY_CLASS.values(), strict=False):
        rows += [
            (f"{up} {flat}", "up"),
            (f"{flat} {down}", "down"),
            (f"{up} {down}", "up|down"),
            (f"{flat} {flat}", ""),
        ]
    options = "data.label_separator=|", "aggregator=max", *as_arguments(quick)
    assert run("train", "--data", write_csv(tmp_path / "a.csv", rows), *options, "-o", tmp_path / "m").status == 0
    assert hierdoc.load(tmp_path / "m").predict([text for text, _ in rows[1:4]]) == [["down"], ["down", "up"], []]
    assert run("evaluate", tmp_path / "m", tmp_path / "a.csv", "--json").json["macro_f1"] > 0.9
    (tmp_path / "a.txt").write_text(rows[2][0])
    assert "Document: down" in run("highlight", tmp_path / "a.txt", "--model", tmp_path / "m").out


def test_a_bilstm_trains_saves_and_loads(run, labelled, tiny_bert, tmp_path):
    options = f"encoder.words.embed.model={tiny_bert}", "encoder.hidden=8", "training.encoder_learning_rate=0.03"
    assert run("train", "sentence-bilstm", "--data", labelled, *options, "-o", tmp_path / "m").status == 0
    assert hierdoc.load(tmp_path / "m").predict(["Sales rose again.", "Sales fell again."]) == ["up", "down"]


def splits_of(path, **overrides):
    recipe = load_recipe("sentence-frozen", {"data.path": str(path)} | {f"data.{k}": v for k, v in overrides.items()})
    return with_dev(recipe, load_splits(recipe))


def test_splits_by_group_and_by_time(tmp_path):
    rows = [(*row, f"firm{number % 9}", f"{2010 + number % 10}-06-30") for number, row in enumerate(labelled_rows())]
    path = write_csv(tmp_path / "a.csv", rows, ("text", "label", "company", "date"))
    splits = splits_of(path, split="group", split_column="company", test_share=0.2)
    train, dev, test = (set(part["group"]) for part in (splits.train, splits.dev, splits.test))
    assert dev and test and len(train) + len(dev) + len(test) == 9
    splits = splits_of(path, split="time", split_column="date")
    assert max(splits.train["group"]) < min(splits.dev["group"])
    with pytest.raises(HierdocError, match="row 2: 'firm0' is neither"):
        splits_of(path, split="time", split_column="company")


def test_leaks_and_gaps_in_the_splits_are_reported(tmp_path):
    write_csv(tmp_path / "train.csv", labelled_rows())
    write_csv(tmp_path / "dev.csv", [("Up we go.", "UP"), ("Down we go.", "down")])
    write_csv(tmp_path / "test.csv", [("sales ROSE again", "up")])
    with pytest.warns(HierdocWarning) as caught:
        splits_of(tmp_path)
    assert [str(warning.message)[:26] for warning in caught] == [
        "1 of the test texts are al",
        "dev has no example of flat",
    ]


def test_contributions_add_up_to_every_larger_level(sample, tmp_path):
    (tmp_path / "a.csv").write_text("word,score\nincreased,1\nthe,0.1\ndeclined,-2\n")
    explanation = hierdoc.load(tmp_path / "a.csv").explain(hierdoc.read(sample))
    levels = [explanation.contributions_by(level)[1] for level in ("clause", "sentence", "paragraph", "whole")]
    for sums in [*levels, explanation.contributions_by_page()]:
        np.testing.assert_allclose(sums.sum(0) + explanation.bias, explanation.logits)
    sentences, sums = explanation.contributions_by("sentence")
    assert "declined" in sentences[sums[:, 0].argmax()].text


def test_recomputed_batches_give_the_same_gradient():
    import torch

    weight = torch.ones(1, requires_grad=True)
    rows = in_batches(lambda batch: weight * torch.tensor(batch), [[4], [0, 3], [2], [1]], training=True)
    rows.sum().backward()
    assert (rows.tolist(), weight.grad.item()) == ([0, 1, 2, 3, 4], 10)


def test_the_estimator_works_with_scikit_learn(quick):
    texts, labels = map(np.array, zip(*labelled_rows(), strict=True))
    numbers = np.select([labels == "up", labels == "down"], [10, 2], 7)
    estimator = HierdocClassifier(overrides=quick)
    pipeline = make_pipeline(FunctionTransformer(np.char.lower), estimator)
    assert cross_val_score(pipeline, texts, numbers, cv=2).min() > 0.8
    search = GridSearchCV(estimator, {"scorer__l2": [1e9, 0.001]}, cv=2).fit(texts, labels)
    assert search.best_params_ == {"scorer__l2": 0.001}
    assert search.predict_proba(["Sales rose."]).argmax() == list(search.classes_).index("up")
    both = clone(estimator).fit(texts, np.stack([labels == "up", labels != "flat"], axis=1).astype(int))
    assert both.predict(["Sales rose again.", "Sales fell again."]).tolist() == [[1, 1], [0, 1]]


def test_two_processes_train_the_model_that_one_does(run, labelled, quick, tmp_path):
    arguments = ["train", "--data", str(labelled), *as_arguments(quick), "training.batch_tokens=200", "-o"]
    assert run(*arguments, tmp_path / "one").status == 0
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = f"launch --multi_gpu --num_processes 2 --main_process_ip 127.0.0.1 --main_process_port {port} -m hierdoc"
    command = [
        sys.executable,
        "-m",
        "accelerate.commands.accelerate_cli",
        *launch.split(),
        *arguments,
        tmp_path / "two",
    ]
    result = subprocess.run(
        command, capture_output=True, text=True, timeout=300, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    )
    assert result.stdout.count("Saved the model") == 1, result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["one", "two"]
    one, two = (
        hierdoc.load(tmp_path / name).predict_proba(BY_CLASS["up"] + BY_CLASS["flat"]) for name in ("one", "two")
    )
    np.testing.assert_allclose(one, two, atol=1e-3)
