"""A full disk or an interruption leaves the earlier output as it was, and nothing that looks like a new one."""

import resource
import shutil
from contextlib import contextmanager

import pytest
from helpers import labelled_rows, write_csv

import hierdoc
from hierdoc.training import run as training


@contextmanager
def files_limited_to(size):
    """Writes past the limit fail as they do on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["out.pdf", "out.html", "out.csv", "out.json", "out.parquet"])
def test_highlighting_onto_a_full_disk(run, sample, tmp_path, name):
    assert run("highlight", sample, "-o", tmp_path / name).status == 0
    before = contents(tmp_path)
    with files_limited_to(1000):
        result = run("highlight", sample, "--top", 1, "-o", tmp_path / name)
    assert f"{name}: could not be written" in result.error
    assert contents(tmp_path) == before


@pytest.mark.parametrize("room", [1000, 60_000])
def test_scoring_onto_a_full_disk_goes_on_once_there_is_room(run, tiny_model, tmp_path, room):
    texts = write_csv(tmp_path / "texts.csv", labelled_rows() * 10, ["text", "gold"])
    command = "score", texts, "--model", tiny_model, "-o", tmp_path / "out.csv"
    with files_limited_to(room):
        assert "out.csv" in run(*command).error
    assert not (tmp_path / "out.csv").exists()
    assert run(*command).status == 0
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 1 + 10 * len(labelled_rows())


@pytest.mark.parametrize("room", [1000, 30_000])
def test_training_onto_a_full_disk(run, tiny_recipe, tiny_model, tmp_path, room):
    model = shutil.copytree(tiny_model, tmp_path / "models" / "m")
    before = contents(model.parent)
    with files_limited_to(room):
        result = run("train", tiny_recipe, "training.epochs=1", "-o", model)
    assert result.status == 1
    assert "File too large" in result.err.splitlines()[-1]
    assert contents(model.parent) == before


def test_an_interrupted_export_leaves_the_earlier_model(run, tiny_recipe, tiny_model, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    model = shutil.copytree(tiny_model, tmp_path / "models" / "m")
    before = contents(model.parent)
    monkeypatch.setattr(training, "model_card", interrupt)
    assert run("train", tiny_recipe, "training.epochs=1", "-o", model).status == 130
    assert contents(model.parent) == before


def test_a_model_that_lacks_a_file_does_not_open(tiny_model, tmp_path):
    model = shutil.copytree(tiny_model, tmp_path / "m")
    (model / "scorer.onnx").unlink()
    with pytest.raises(hierdoc.HierdocError, match="incomplete"):
        hierdoc.load(model)
