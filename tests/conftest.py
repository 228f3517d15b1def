import json
import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from helpers import ROOT, labelled_rows, write_csv
from hypothesis import settings

import hierdoc
from hierdoc.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def error(self):
        """The message of a failed command, which must be short."""
        assert self.status != 0
        assert len(self.err.strip().splitlines()) <= 2, self.err
        return self.err


@pytest.fixture
def run(capsys):
    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Result(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["HIERDOC_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def shared():
    if not os.environ.get("HIERDOC_DATA"):
        pytest.skip("set HIERDOC_DATA to the folder of real documents and data sets")
    return Path(os.environ["HIERDOC_DATA"])


@pytest.fixture(scope="session")
def embedded():
    return hierdoc.load()


@pytest.fixture
def sample(tmp_path):
    path = tmp_path / "report.pdf"
    path.write_bytes((ROOT / "examples" / "sample-report.pdf").read_bytes())
    return path


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("tiny-bert")
    words = sorted({word.strip(".").lower() for text, _ in labelled_rows() for word in text.split()})
    letters = [prefix + letter for prefix in ("", "##") for letter in "abcdefghijklmnopqrstuvwxyz0123456789."]
    vocabulary = list(dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *letters]))
    BertTokenizer(vocab={token: number for number, token in enumerate(vocabulary)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(vocabulary), max_position_embeddings=34, **sizes)).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def labelled(tmp_path_factory):
    return write_csv(tmp_path_factory.mktemp("data") / "labelled.csv", labelled_rows())


@pytest.fixture(scope="session")
def tiny_recipe(tmp_path_factory, tiny_bert, labelled):
    path = tmp_path_factory.mktemp("recipe") / "tiny.yaml"
    path.write_text(
        f"data: {{path: {labelled}}}\n"
        f"encoder: {{type: transformer, model: {tiny_bert}}}\n"
        "training: {epochs: 6, batch_tokens: 100, encoder_learning_rate: 3e-3, learning_rate: 1e-2}\n"
    )
    return str(path)


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory, tiny_recipe):
    from hierdoc.recipe.loading import load_recipe
    from hierdoc.training.run import train

    folder = tmp_path_factory.mktemp("models") / "tiny"
    train(load_recipe(tiny_recipe), folder)
    return folder


@pytest.fixture(scope="session")
def tiny_vectors(tmp_path_factory):
    """In GloVe's format. The first two dimensions say whether a word means up or down."""
    random = np.random.default_rng(0)
    ups, downs = ["up", "rose", "grew", "climbed", "soared"], ["down", "fell", "shrank", "dropped", "plunged"]
    words = [*ups, *downs, "flat", "held", "stayed", "sales", "profit", "again", "Year"]
    rows = ([word, 3 * (word in ups), 3 * (word in downs), *random.normal(0, 0.5, 4).round(3)] for word in words)
    path = tmp_path_factory.mktemp("vectors") / "glove.txt"
    path.write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))
    return path


@pytest.fixture(scope="session")
def tiny_elmo(tmp_path_factory):
    """Random weights in AllenNLP's layout."""
    import h5py

    folder, random = tmp_path_factory.mktemp("elmo"), np.random.default_rng(0)
    lstm = {"cell_clip": 3, "proj_clip": 3, "use_skip_connections": True, "n_layers": 1, "projection_dim": 8, "dim": 6}
    cnn = {"embedding": {"dim": 4}, "filters": [[2, 16]], "n_highway": 0, "max_characters_per_token": 20}
    (folder / "options.json").write_text(json.dumps({"lstm": lstm, "char_cnn": cnn | {"activation": "relu"}}))
    shapes = {"char_embed": (261, 4), "CNN/W_cnn_0": (1, 2, 4, 16), "CNN/b_cnn_0": 16}
    shapes |= {"CNN_proj/W_proj": (16, 8), "CNN_proj/b_proj": 8}
    for cell in (f"RNN_{direction}/RNN/MultiRNNCell/Cell0/LSTMCell" for direction in (0, 1)):
        shapes |= {f"{cell}/W_0": (16, 24), f"{cell}/B": 24, f"{cell}/W_P_0": (6, 8)}
    with h5py.File(folder / "weights.hdf5", "w") as file:
        for name, shape in shapes.items():
            file[name] = random.normal(0, 0.6, shape).astype(np.float32)
    return {"type": "elmo", "options": str(folder / "options.json"), "weights": str(folder / "weights.hdf5")}
