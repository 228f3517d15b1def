"""A teacher's logits, from a Hugging Face classifier, a hierdoc model or a file. Classes are matched by name."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from hierdoc.errors import HierdocError
from hierdoc.evaluation.examples import class_key
from hierdoc.inference.saved import MANIFEST
from hierdoc.loading import is_hub_model, load
from hierdoc.nn import pretrained
from hierdoc.nn.cache import VectorCache
from hierdoc.nn.precision import half_type
from hierdoc.progress import progress_bar
from hierdoc.readers.tables import is_table, read_table
from hierdoc.recipe.spec import Recipe
from hierdoc.windows import WindowTokenizer

_TEXTS_AT_ONCE = 1800

Logits = Callable[[Sequence[str]], Tensor]


class Teacher:
    def __init__(self, recipe: Recipe, classes: list[str]) -> None:
        assert recipe.distillation
        name, path = recipe.distillation.teacher, recipe.locate(recipe.distillation.teacher)
        if is_table(path):
            own, self._logits = _from_file(path, recipe.data.text_column)
        elif name == "embedded" or (path / MANIFEST).is_file() or (not path.exists() and is_hub_model(name)):
            own, self._logits = _from_hierdoc(path if path.exists() else name)
        else:
            own, self._logits = _from_transformers(str(path) if path.exists() else name, recipe.training.precision)
        renamed = [class_key(recipe.distillation.classes.get(label, label)) for label in own]
        if missing := [label for label in classes if class_key(label) not in renamed]:
            raise HierdocError(
                f"distillation.teacher: has no class '{missing[0]}', only {', '.join(own)};"
                f" rename one with distillation.classes={{{own[0]}: {missing[0]}}}"
            )
        self._columns = [[c for c, key in enumerate(renamed) if key == class_key(label)] for label in classes]

    def logits(self, texts: Iterable[str], count: int) -> np.ndarray:
        """Teacher classes that are renamed to one class have their probabilities added."""
        texts, parts = iter(texts), []
        with progress_bar() as progress:
            bar = progress.add_task("Asking the teacher", total=count)
            while chunk := list(islice(texts, _TEXTS_AT_ONCE)):
                logits = self._logits(chunk)
                parts.append(torch.stack([logits[:, columns].logsumexp(1) for columns in self._columns], dim=1))
                progress.advance(bar, len(chunk))
        return torch.cat(parts).float().numpy()


def _from_transformers(name: str, precision: str) -> tuple[list[str], Logits]:
    model, tokenizer = pretrained.download(name, classifier=True)
    split = WindowTokenizer(tokenizer, pretrained.fitting(model, 512))

    def compute(texts: Sequence[str]) -> Tensor:
        windows = split(texts)
        rows = pretrained.run_windows(
            lambda ids, mask: model(input_ids=ids, attention_mask=mask).logits, model, windows
        )
        return windows.join(rows.float())

    classes = [model.config.id2label[number] for number in range(model.config.num_labels)]
    return classes, VectorCache(model, "teacher", compute, len(classes), half_type(precision))


def _from_hierdoc(source: str | Path) -> tuple[list[str], Logits]:
    model = load(source)

    def compute(texts: Sequence[str]) -> Tensor:
        return torch.from_numpy(model.logits(texts))

    return model.classes, VectorCache(torch.nn.Identity(), model.fingerprint, compute, len(model.classes), None)


def _from_file(path: Path, text_column: str) -> tuple[list[str], Logits]:
    """A table with the texts, and a column of logits for each class."""
    table = read_table(path, [text_column])
    classes = [name for name in table.columns if name.lower() != text_column.lower() and table.is_numeric(name)]
    if not classes:
        raise HierdocError(f"{path}: a file of logits needs a column of numbers for each class")
    logits = torch.tensor([table.numbers(name) for name in classes]).T
    rows = {" ".join(text.split()): row for row, text in enumerate(table.texts(text_column))}

    def look_up(texts: Sequence[str]) -> Tensor:
        try:
            return logits[[rows[" ".join(text.split())] for text in texts]]
        except KeyError as error:
            raise HierdocError(f"{path}: has no logits for the text '{error.args[0][:60]}'") from error

    return classes, look_up
