"""The keys of a recipe, their types and their defaults."""

import inspect
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, get_type_hints

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    PrivateAttr,
    create_model,
)

from hierdoc import registry
from hierdoc.errors import HierdocError
from hierdoc.inference.policy import HighlightPolicy

PART_KINDS: tuple[registry.PartKind, ...] = ("segmenter", "encoder", "scorer", "aggregator")

Share = Annotated[float, Field(gt=0, lt=1)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)


class Data(Section):
    path: str
    config: str | None = None
    text_column: str = "text"
    label_column: str = "label"
    extra: list[str] = []
    dev_share: Share = 0.15


class Training(Section):
    epochs: PositiveInt = 10
    patience: PositiveInt = 3
    monitor: Literal["loss", "accuracy", "macro_f1"] = "loss"
    batch_tokens: PositiveInt = 1500
    learning_rate: PositiveFloat = 1e-3
    encoder_learning_rate: PositiveFloat = 5e-5
    schedule: Literal["linear", "constant"] = "linear"
    weight_decay: NonNegativeFloat = 0.01
    class_weights: Literal["balanced"] | dict[str, PositiveFloat] | None = None
    precision: Literal["auto", "float32", "bf16", "fp16"] = "auto"
    seed: NonNegativeInt = 0


class Calibration(Section):
    shares: dict[str, PositiveFloat] = {}
    texts: str | None = None


class Export(Section):
    precision: Literal["float32", "int8"] = "float32"
    keep_weights: bool = True


class Recipe(Section):
    description: str = ""
    data: Data
    segmenter: dict[str, Any] = {"type": "sentence"}
    encoder: dict[str, Any]
    scorer: dict[str, Any] = {"type": "linear"}
    aggregator: dict[str, Any] = {"type": "mean"}
    training: Training = Training()
    calibration: Calibration = Calibration()
    export: Export = Export()
    highlight: HighlightPolicy = HighlightPolicy()
    card: str = ""

    _folder: Path = PrivateAttr(default_factory=Path)

    def locate(self, written: str) -> Path:
        """A path of this recipe: relative to the working folder, or else to the recipe's own.

        Paths stay as written in the recipe itself, which is saved with the model.
        """
        expanded = os.path.expandvars(written.replace("${data.path}", self.data.path))
        if unset := re.search(r"\$\{(\w+)\}", expanded):
            raise HierdocError(f"{written}: set the variable {unset[1]}, or give data.path=FOLDER")
        path = Path(expanded).expanduser()
        return self._folder / path if not path.exists() and (self._folder / path).exists() else path

    def named_classes(self) -> dict[str, list[str]]:
        """Each key that names classes, and the names it gives."""
        weights = self.training.class_weights
        return {
            "training.class_weights": list(weights) if isinstance(weights, dict) else [],
            "calibration.shares": list(self.calibration.shares),
            "highlight.alerts": self.highlight.alerts,
            "highlight.shares": list(self.highlight.shares),
            "highlight.tone": list(self.highlight.tone),
        }


def options_of(part: registry.Part) -> type[Section]:
    """The section that checks a part's options: its keyword-only parameters."""
    hints = get_type_hints(part.__init__ if inspect.isclass(part) else part, include_extras=True)
    fields: dict[str, Any] = {
        name: (hints.get(name, Any), ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in inspect.signature(part).parameters.items()
        if parameter.kind is parameter.KEYWORD_ONLY
    }
    return create_model("Options", __base__=Section, type=(str, ...), **fields)
