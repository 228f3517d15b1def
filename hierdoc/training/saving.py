"""Writing a fitted model as a folder."""

import shutil
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from safetensors.numpy import save
from tokenizers import Tokenizer

from hierdoc.errors import HierdocError
from hierdoc.evaluation.examples import column
from hierdoc.files import check_writable, files_under
from hierdoc.inference.model import Model
from hierdoc.inference.predictor import Predictor
from hierdoc.inference.saved import ANCHORS, ENCODER_GRAPH, LEXICON, MANIFEST, MEMBERS, MODEL_CARD, TOKENIZER, Manifest
from hierdoc.lexicon.model import LexiconModel
from hierdoc.lexicon.writing import write_csv
from hierdoc.nn.storage import save_network
from hierdoc.segmenters import segment_texts
from hierdoc.training.fitting import Fitted
from hierdoc.training.quantize import quantize_graph
from hierdoc.training.splits import Splits
from hierdoc.windows import WindowTokenizer

_ANCHORS, _QUANTIZING_SAMPLE = 1000, 256


def check_destination(folder: Path) -> None:
    """A new model replaces an empty folder or an earlier model, and never anything else."""
    check_writable(folder)
    if not folder.exists():
        return
    if not folder.is_dir():
        raise HierdocError(f"{folder}: is a file, and a model is saved as a folder")
    if Path.cwd().is_relative_to(folder.resolve()):
        raise HierdocError(f"{folder}: is the working folder; give the model a folder of its own")
    own = {MANIFEST, *Manifest.read(folder).files} if (folder / MANIFEST).exists() else set()
    found = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir())
    if other := next((name for name in found if name not in own and not name.endswith(".DS_Store")), None):
        raise HierdocError(f"{folder}: holds {other}, which is not part of a model; choose another folder")


def write_model(fitted: Fitted, splits: Splits, folder: Path) -> None:
    folder.mkdir(parents=True)
    manifest = replace(fitted.model.manifest)
    for name, member in (fitted.members or {}).items():
        write_model(member, splits, folder / MEMBERS / name)
    if isinstance(fitted.model, LexiconModel):
        write_csv(fitted.model, folder / LEXICON)
    elif fitted.network and isinstance(fitted.model, Model):
        texts = column(splits.learned_from.shuffle(seed=0, keep_in_memory=True), "text")
        sample = list(islice((own for text in texts for own in segment_texts(fitted.model.segmenter, text)), _ANCHORS))
        if sample and not fitted.network.contextual and not manifest.recipe["terms"]:
            (folder / ANCHORS).write_bytes(save({"vectors": fitted.network.encode(sample).astype(np.float16)}))
        save_network(fitted.network, folder, manifest)
        if manifest.runtime == "onnx" and manifest.recipe["export"]["precision"] == "int8":
            split = WindowTokenizer(Tokenizer.from_file(str(folder / TOKENIZER)), **manifest.settings)
            quantize_graph(folder / ENCODER_GRAPH, split(sample[:_QUANTIZING_SAMPLE]).ids)
    write_manifest(manifest, folder)


def copy_model(model: Predictor, folder: Path) -> None:
    """The files that a loaded model runs on."""
    for path in model.source:
        target = folder / path.relative_to(model.source[0].parent)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)


def write_manifest(manifest: Manifest, folder: Path) -> None:
    """The manifest lists the folder's files, and the card that is yet to come."""
    names = {path.relative_to(folder).as_posix() for path in files_under(folder)} - {MANIFEST}
    replace(manifest, files=sorted({MODEL_CARD, *names})).write(folder)
