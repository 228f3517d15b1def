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
LEXICON = "lexicon.csv"
ANCHORS = "anchors.safetensors"
KNOWN_TERMS = "known-terms.json"
MEMBERS = "members"
SECOND = "second"
TOKENIZER = "tokenizer.json"


@dataclass
class Manifest:
    classes: list[str]
    bias: list[float]
    recipe: dict[str, Any]
    runtime: str = "torch"
    """What scores segments: `onnx`, `torch`, `table` for a lexicon, or `ensemble`."""
    settings: dict[str, Any] = field(default_factory=dict)
    thresholds: list[float] | None = None
    """A multi-label model has one for each class."""
    calibrated_sentences: bool = True
    """Whether it learned from labelled sentences, so that a sentence's own probabilities mean something."""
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
            check_format_version(fields["format_version"], folder)
            manifest = cls(**fields)
        except (ValueError, KeyError, TypeError) as error:
            raise HierdocError(f"{path}: damaged ({error})") from error
        return manifest

    def check_complete(self, folder: Path) -> None:
        for name in self.files:
            if not name.endswith((".md", ".png")) and not (folder / name).is_file():
                raise HierdocError(f"{folder}: the model is incomplete: {name} is missing")


def check_format_version(version: int, origin: Path) -> None:
    if version > FORMAT_VERSION:
        raise HierdocError(f"{origin}: saved in format {version} by a newer hierdoc; upgrade hierdoc")
