"""Opening a model, and choosing the runtime that scores for it."""

import os
import re
from pathlib import Path
from typing import Literal

from hierdoc.errors import HierdocError, first_line, require_train_extra
from hierdoc.inference.model import Model
from hierdoc.inference.saved import MANIFEST, Manifest

EMBEDDED_MODEL = Path(__file__).parent / "embedded"

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def load(source: str | os.PathLike[str] | None = None, *, runtime: Literal["torch"] | None = None) -> Model:
    """The embedded model, or the one in a folder or a Hugging Face repository.

    `runtime="torch"` runs the PyTorch weights instead of the export, on a GPU if there is one.
    """
    folder = _locate(source) if source is not None else EMBEDDED_MODEL
    manifest = Manifest.read(folder)
    manifest.check_complete(folder)
    if (runtime or manifest.runtime) == "torch":
        require_train_extra(f"{folder}: running this model in PyTorch")
        from hierdoc.nn.storage import load_network

        return Model(manifest, load_network(folder, manifest))
    from hierdoc.inference.onnx_backend import OnnxBackend

    return Model(manifest, OnnxBackend(folder, **manifest.settings))


def _locate(source: str | os.PathLike[str]) -> Path:
    path = Path(source).expanduser()
    if path.exists():
        return path
    if source == "embedded":
        return EMBEDDED_MODEL
    if not isinstance(source, str) or not _HUB_ID.fullmatch(source) or path.parent.exists():
        raise HierdocError(f"{source}: no such model folder")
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
