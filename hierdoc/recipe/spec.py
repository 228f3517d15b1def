"""The keys of a recipe, their types and their defaults."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, PrivateAttr

from hierdoc import registry
from hierdoc.errors import HierdocError
from hierdoc.inference.policy import HighlightPolicy
from hierdoc.recipe.parts import Section

PART_KINDS: tuple[registry.PartKind, ...] = ("segmenter", "encoder", "scorer", "aggregator")
WORD_LEVELS = ("word", "phrase", "treebank")

Share = Annotated[float, Field(ge=0, lt=1)]
Names = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value or [])]
"""A list, which may be written as its one item."""


class Data(Section):
    path: str | None = None
    config: str | None = None
    text_column: str = "text"
    label_column: str = "label"
    label_separator: str | None = None
    extra: Names = []
    unlabelled: Names = []
    hashed_labels: Names = []
    corpus: Names = []
    glossary: str | None = None
    definitions: str | None = None
    split: Literal["stratified", "group", "time"] = "stratified"
    split_column: str | None = None
    dev_share: Share = 0.15
    test_share: Share = 0.0


class Training(Section):
    epochs: PositiveInt = 10
    min_steps: NonNegativeInt = 0
    patience: PositiveInt = 3
    monitor: Literal["loss", "accuracy", "macro_f1"] = "loss"
    batch_tokens: PositiveInt = 1500
    learning_rate: PositiveFloat = 1e-3
    encoder_learning_rate: PositiveFloat = 5e-5
    schedule: Literal["linear", "constant"] = "linear"
    weight_decay: NonNegativeFloat = 0.01
    class_weights: Literal["balanced"] | dict[str, PositiveFloat] | None = None
    segment_weight: NonNegativeFloat = 1.0
    refit: bool = False
    precision: Literal["auto", "float32", "bf16", "fp16"] = "auto"
    seed: NonNegativeInt = 0


class Lexicon(Section):
    min_phrase_count: PositiveInt = 3
    max_phrases: PositiveInt = 300_000
    mask_names: bool = True
    mask_numbers: bool = True
    extend: Names = ["vectors"]
    size: PositiveInt | None = None


class Prior(Section):
    seeds: dict[str, Names] = {}
    strength: PositiveFloat = 7.0


class Distillation(Section):
    teacher: str
    classes: dict[str, str] = {}
    temperature: PositiveFloat = 2.0
    hard_weight: Annotated[float, Field(ge=0, le=1)] = 0.3
    unit: Literal["sentence", "text"] = "sentence"
    max_texts: PositiveInt | None = None


class Cascade(Section):
    second: str
    confidence: Annotated[float, Field(ge=0, le=1)] = 0.9
    passes: dict[str, Share] = {}


class CrossValidation(Section):
    folds: Annotated[int, Field(ge=2)] = 5
    column: str | None = None


class Calibration(Section):
    shares: dict[str, PositiveFloat] = {}
    texts: str | None = None
    keep_class_weights: bool = False


class Export(Section):
    precision: Literal["float32", "int8"] = "float32"
    keep_weights: bool = True


class Recipe(Section):
    description: str = ""
    data: Data = Data()
    segmenter: dict[str, Any] = {"type": "sentence"}
    encoder: dict[str, Any] = {"type": "transformer", "model": "intfloat/e5-small-v2", "frozen": True}
    scorer: dict[str, Any] = {"type": "linear"}
    aggregator: dict[str, Any] = {"type": "mean"}
    training: Training = Training()
    lexicon: Lexicon = Lexicon()
    prior: Prior | None = None
    distillation: Distillation | None = None
    cascade: Cascade | None = None
    search: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}
    cross_validation: CrossValidation | None = None
    members: dict[Annotated[str, Field(pattern=r"^[\w-]+$")], dict[str, Any]] = {}
    terms: bool = False
    calibration: Calibration = Calibration()
    export: Export = Export()
    highlight: HighlightPolicy = HighlightPolicy()
    card: str = ""

    _folder: Path = PrivateAttr(default_factory=Path)

    @property
    def makes_lexicon(self) -> bool:
        """Whether the trained model is saved as a table of words."""
        encoder = registry.lookup("encoder", self.encoder["type"])
        contextual = getattr(encoder, "contextual", False) or self.encoder.get("alone") is False
        return self.segmenter["type"] in WORD_LEVELS and not contextual

    def locate(self, written: str) -> Path:
        """A path of this recipe: relative to the working folder, or else to the recipe's own.

        Paths stay as written in the recipe itself, which is saved with the model.
        """
        expanded = os.path.expandvars(written.replace("${data.path}", self.data.path or ""))
        if unset := re.search(r"\$\{(\w+)\}", expanded):
            raise HierdocError(f"{written}: set the variable {unset[1]}, or give data.path=FOLDER")
        path = Path(expanded).expanduser()
        return self._folder / path if not path.exists() and (self._folder / path).exists() else path

    def named_classes(self) -> dict[str, list[str]]:
        """Each key that names classes, and the names it gives."""
        weights = self.training.class_weights
        return {
            "training.class_weights": list(weights) if isinstance(weights, dict) else [],
            "prior.seeds": list(self.prior.seeds) if self.prior else [],
            "cascade.passes": list(self.cascade.passes) if self.cascade else [],
            "calibration.shares": list(self.calibration.shares),
            "highlight.alerts": self.highlight.alerts,
            "highlight.shares": list(self.highlight.shares),
            "highlight.tone": list(self.highlight.tone),
        }
