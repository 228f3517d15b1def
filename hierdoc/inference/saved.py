"""The layout of a saved model's folder, and its manifest."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from hierdoc.errors import HierdocError

FORMAT_VERSION = 1

MANIFEST = "hierdoc.json"
MODEL_CARD = "README.md"
ENCODER_GRAPH = "encoder.onnx"
SCORER_GRAPH = "scorer.onnx"
ENCODER_WEIGHTS = "encoder.safetensors"
SCORER_WEIGHTS = "scorer.safetensors"
TOKENIZER = "tokenizer.json"


@dataclass
class Manifest:
    classes: list[str]
    bias: list[float]
    recipe: dict[str, Any]
    runtime: str = "torch"
    """What scores segments: `onnx`, or `torch` if the encoder cannot be exported."""
    settings: dict[str, Any] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)
    format_version: int = FORMAT_VERSION

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / MANIFEST
        if not path.is_file():
            raise HierdocError(f"{folder}: not a hierdoc model (it has no {MANIFEST})")
        try:
            fields = json.loads(path.read_bytes())
            if fields["format_version"] > FORMAT_VERSION:
                raise HierdocError(
                    f"{folder}: saved in format {fields['format_version']} by a newer hierdoc; upgrade hierdoc"
                )
            manifest = cls(**fields)
        except (ValueError, KeyError, TypeError) as error:
            raise HierdocError(f"{path}: damaged ({error})") from error
        return manifest

    def check_complete(self, folder: Path) -> None:
        for name in self.files:
            if name != MODEL_CARD and not (folder / name).is_file():
                raise HierdocError(f"{folder}: the model is incomplete: {name} is missing")
