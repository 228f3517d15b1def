"""Opening a model, and choosing the runtime that scores for it."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Literal

from hierdoc.errors import HierdocError, first_line, require_train_extra
from hierdoc.files import files_under
from hierdoc.inference.cascade import Cascade
from hierdoc.inference.model import Model
from hierdoc.inference.predictor import Predictor
from hierdoc.inference.saved import LEXICON, MANIFEST, MEMBERS, SECOND, Manifest

EMBEDDED_MODEL = Path(__file__).parent / "embedded"

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*(?<!\.csv)(?<!\.txt)(?<!\.json)")


def load(source: str | os.PathLike[str] | None = None, *, runtime: Literal["torch"] | None = None) -> Predictor:
    """The embedded model; or a model folder, a lexicon file, a Hugging Face id, or `lexrank`.

    `runtime="torch"` runs the PyTorch weights instead of the export, on a GPU if there is one.
    """
    if source == "lexrank" and not Path("lexrank", MANIFEST).exists():
        from hierdoc.inference.lexrank import LexRank

        return LexRank()
    path = locate(source)
    if (path / MANIFEST).is_file():
        manifest = Manifest.read(path)
        manifest.check_complete(path)
        model = _open_folder(path, manifest, runtime)
        model.source = [path / name for name in [MANIFEST, *manifest.files] if not name.endswith((".md", ".png"))]
        return model
    from hierdoc.lexicon.reading import read_lexicon

    model = read_lexicon(path)
    model.source = files_under(path) if path.is_dir() else [path]
    return model


def _open_folder(folder: Path, manifest: Manifest, runtime: str | None) -> Predictor:
    if manifest.runtime == "ensemble":
        from hierdoc.inference.ensemble import Ensemble

        homes = {name: folder / MEMBERS / name for name in manifest.recipe["members"]}
        return Ensemble(
            manifest, {name: _open_folder(home, Manifest.read(home), runtime) for name, home in homes.items()}
        )
    if manifest.runtime == "table":
        from hierdoc.lexicon.model import LexiconModel
        from hierdoc.lexicon.reading import read_lexicon

        # The table is the model, so an edit to its bias counts like one to any other row.
        table = read_lexicon(folder / LEXICON)
        return LexiconModel(replace(manifest, classes=table.classes, bias=table.manifest.bias), table.lexicon)
    model = _open_network(folder, manifest, runtime)
    if not manifest.recipe.get("cascade"):
        return model
    return Model(manifest, Cascade(model, _open_network(folder / SECOND, Manifest.read(folder / SECOND), runtime)))


def _open_network(folder: Path, manifest: Manifest, runtime: str | None) -> Model:
    if (runtime or manifest.runtime) == "torch":
        require_train_extra(f"{folder}: running this model in PyTorch")
        from hierdoc.nn.storage import load_network

        return Model(manifest, load_network(folder, manifest))
    from hierdoc.inference.onnx_backend import OnnxBackend

    return Model(manifest, OnnxBackend(folder, **manifest.settings))


def locate(source: str | os.PathLike[str] | None) -> Path:
    if source is None:
        return EMBEDDED_MODEL
    path = Path(source).expanduser()
    if path.exists():
        return path
    if source == "embedded":
        return EMBEDDED_MODEL
    if not isinstance(source, str) or not _HUB_ID.fullmatch(source) or path.parent.exists():
        raise HierdocError(f"{source}: no such model folder or lexicon file")
    from huggingface_hub import hf_hub_download, snapshot_download

    try:
        manifest = Manifest.read(Path(hf_hub_download(source, MANIFEST)).parent)
        return Path(snapshot_download(source, allow_patterns=[MANIFEST, *manifest.files]))
    except HierdocError:
        raise
    except Exception as error:  # The Hub's client raises its own errors and those of its HTTP library.
        raise HierdocError(
            f"{source}: neither a folder nor a hierdoc model on Hugging Face ({first_line(error)})"
        ) from error


def is_hub_model(name: str) -> bool:
    """Whether a Hugging Face repository holds a hierdoc model."""
    try:
        locate(name)
    except HierdocError:
        return False
    return True
