import functools
import http.server
import json
import threading
from pathlib import Path

import h5py
import numpy as np
import pytest
import torch
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model
from helpers import fit_model, labelled_rows, write_csv, write_lines

import hierdoc
from hierdoc.nn.bilm import BiLm
from hierdoc.nn.word2vec import load_vectors, train_vectors

QUICK = {"training__min_steps": 150, "training__epochs": 3, "training__learning_rate": 0.02}


@pytest.fixture
def on_vectors(labelled, tiny_vectors):
    return functools.partial(
        fit_model,
        "sst2-word2vec",
        data__path=str(labelled),
        encoder__source=str(tiny_vectors),
        scorer__hidden=16,
        scorer__layers=1,
        scorer__dropout=0,
        **QUICK,
    )


def test_vectors_extend_a_lexicon_to_unseen_words_and_unknown_words_score_zero(on_vectors):
    model = on_vectors()
    assert model.predict(["Sales soared.", "Sales plunged.", "Sales stayed."]) == ["up", "down", "flat"]
    assert not model.lexicon.score(["margins", "teapot"])[0].any()
    assert "soared" not in on_vectors(lexicon__extend=[]).lexicon.rows


def test_a_word_list_extends_it_and_pruning_keeps_the_telling_words(on_vectors, tmp_path):
    (tmp_path / "words.txt").write_text("Soared\n")
    assert {"soared", "plunged"} & set(on_vectors(lexicon__extend=str(tmp_path / "words.txt")).lexicon.rows) == {
        "soared"
    }
    pruned = on_vectors(lexicon__size=6).lexicon
    assert len(pruned) == 6
    assert len({"rose", "grew", "climbed", "fell", "shrank", "dropped"} & set(pruned.entries)) >= 4


def test_phrases_learn_negation_and_names_numbers_and_test_words_stay_out(run, tmp_path):
    rows = [
        ("It was good.", "pos"),
        ("It was not good.", "neg"),
        ("It was bad with Seagal in 1999.", "neg"),
        ("It was not bad.", "pos"),
    ]
    write_csv(tmp_path / "train.csv", rows * 10)
    write_csv(tmp_path / "dev.csv", rows)
    write_csv(tmp_path / "test.csv", [("It was not good, zebra.", "neg")])
    options = (
        "segmenter=phrase",
        "encoder.dropout=0",
        "training.min_steps=200",
        "lexicon.mask_names=true",
        "lexicon.mask_numbers=true",
    )
    assert run("train", "sst2-baseline", "--data", tmp_path, *options, "-o", tmp_path / "model").status == 0
    model = hierdoc.load(tmp_path / "model")
    assert model.predict([text for text, _ in rows]) == [label for _, label in rows]
    assert "not good" in model.lexicon.rows
    assert not {"seagal", "1999", "zebra"} & {word for entry in model.lexicon.entries for word in entry.split()}


def test_class_names_alone_give_a_lexicon(run, tiny_vectors, tmp_path):
    options = "encoder.type=vectors", f"encoder.source={tiny_vectors}"
    assert run("train", "--class", "up", "--class", "bad=fell,down", *options, "-o", tmp_path / "model").status == 0
    assert hierdoc.load(tmp_path / "model").predict(["Sales soared.", "Sales plunged."]) == ["up", "bad"]


def test_vector_files_of_every_format_are_memory_mapped(tiny_vectors, tmp_path, monkeypatch):
    vectors = KeyedVectors.load_word2vec_format(tiny_vectors, no_header=True)
    for name, binary in {"a.bin": True, "a.bin.gz": True, "a.vec": False}.items():
        vectors.save_word2vec_format(str(tmp_path / name), binary=binary)
    for path in [tiny_vectors, *tmp_path.iterdir()]:
        loaded = load_vectors(path, str(path))
        assert isinstance(loaded.matrix, np.memmap)
        np.testing.assert_allclose(loaded.matrix, vectors.vectors)
    monkeypatch.setattr("huggingface_hub.list_repo_files", lambda name: ["README.md", "a.vec"])
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda name, file: tmp_path / file)
    assert load_vectors(Path("someone/vectors"), "someone/vectors").words == vectors.index_to_key
    fasttext = FastText([["up", "down"]] * 9, vector_size=4, bucket=50)
    save_facebook_model(fasttext, str(tmp_path / "ft.bin"))
    assert sorted(load_vectors(tmp_path / "ft.bin", "ft.bin").words) == ["down", "up"]


def test_word2vec_is_trained_or_refined_on_the_users_text(tiny_vectors):
    texts = [text for text, _ in labelled_rows()] * 20
    given = load_vectors(tiny_vectors, "")
    fresh, refined = (train_vectors(lambda: texts, start, 2) for start in (None, given))
    assert "margins" in fresh.words
    assert "soared" not in fresh.words

    def moved(word):
        return not np.array_equal(refined.matrix[refined.words.index(word)], given.matrix[given.words.index(word)])

    assert moved("rose")
    assert not moved("soared")


def test_elmo_matches_allennlp(shared):
    folder = shared / "data" / "elmo_fixture"
    model, state = BiLm(json.loads((folder / "options.json").read_text())), None
    model.read_weights(folder / "lm_weights.hdf5")
    for number, batch in enumerate(zip(*json.loads((folder / "sentences.json").read_text()), strict=True)):
        with torch.no_grad():
            layers, state = model([sentence.split() for sentence in batch], state)
        expected = [np.hstack(h5py.File(folder / f"lm_embeddings_{k}.hdf5")[str(number)][...]) for k in range(3)]
        np.testing.assert_allclose(layers[:, -1], np.vstack(expected), atol=1e-5)


@pytest.fixture
def elmo_by_url(tiny_elmo):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=Path(tiny_elmo["options"]).parent)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        root = f"http://127.0.0.1:{server.server_port}"
        yield f"encoder.options={root}/options.json", f"encoder.weights={root}/weights.hdf5"
        server.shutdown()


def test_contextual_models_colour_words_and_refuse_a_lexicon(run, labelled, tiny_bert, elmo_by_url, tmp_path):
    small = "--data", labelled, "scorer.hidden=8", "scorer.dropout=0", "training.epochs=1"
    for name, options in {"sst2-elmo": elmo_by_url, "sst2-tokens": [f"encoder.model={tiny_bert}"]}.items():
        assert run("train", name, *options, *small, "-o", tmp_path / name).status == 0
        model = hierdoc.load(tmp_path / name)
        one, other = model.explain_all(["Sales rose.", "Profit and " * 30 + "Sales fell."])
        assert not np.allclose(one.scores[0], other.scores[-3])
        assert "background" in one._repr_html_().split("text-align:left")[1]
        assert "contextual" in run("lexicon", tmp_path / name, "-o", tmp_path / "a.csv").error
        assert "rose" in run("lexicon", tmp_path / name, "--text", "Sales rose.").out
    assert run("train", "elmo-lexicon", *elmo_by_url, *small, "-o", tmp_path / "alone").status == 0
    assert run("lexicon", tmp_path / "alone", "-o", tmp_path / "a.csv").status == 0


@pytest.mark.parametrize("teacher", ["file", "hierdoc", "transformers"])
def test_a_student_learns_unlabelled_words_from_its_teacher(teacher, tiny_model, tmp_path):
    names = {"up": "positive", "down": "negative"}
    rows = [(text, names[label]) for text, label in labelled_rows() if label in names]
    known = write_csv(tmp_path / "known.csv", [row for row in rows if "rose" in row[0] or "fell" in row[0]])
    unlabelled = write_lines(tmp_path / "unlabelled.jsonl", [{"text": text} for text, _ in rows])
    # The file lists its classes in another order than the student's.
    logits = [(text, 3 * (label == "positive"), 3 * (label == "negative")) for text, label in rows]
    distillation = {
        "file": {"teacher": str(write_csv(tmp_path / "logits.csv", logits, ("text", "POSITIVE", "negative")))},
        "hierdoc": {"teacher": str(tiny_model), "classes": names},
        "transformers": {"teacher": "distilbert/distilbert-base-uncased-finetuned-sst-2-english"},
    }[teacher]
    model = fit_model(
        "sst2-baseline",
        data__path=str(known),
        data__unlabelled=str(unlabelled),
        distillation=distillation,
        encoder__dropout=0,
        data__dev_share=0,
        **QUICK,
    )
    assert model.predict(["grew", "shrank"]) == ["positive", "negative"]


def test_a_teacher_without_a_class_is_refused(run, labelled, tmp_path):
    options = "sst2-baseline", "--data", labelled, "distillation.teacher=embedded"
    assert "no class 'down'" in run("train", *options, "-o", tmp_path / "model").error


def test_nested_cross_validation_reports_intervals(run, labelled, tmp_path):
    options = "cross_validation.folds=2", "search.encoder.l1=[0, 10]", "encoder.dropout=0", "training.min_steps=200"
    result = run("train", "sst2-baseline", "--data", labelled, *options, "-o", tmp_path / "model")
    assert result.err.count("Chose encoder.l1=0") == 3
    assert "cross-validation: accuracy 1.000 (1.000 to 1.000)" in result.out
