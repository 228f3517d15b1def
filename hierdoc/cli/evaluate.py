from pathlib import Path
from typing import Annotated

import typer

from hierdoc.cli.options import JsonOption, LabelColumn, TextColumn
from hierdoc.errors import HierdocError, printable, require_train_extra, suggest


def evaluate(
    model: Annotated[str, typer.Argument(help="A model folder, a Hugging Face id, or 'embedded'.")],
    data: Annotated[Path, typer.Argument(help="Labelled data, in any form that training takes.")],
    split: Annotated[str | None, typer.Option(help="train, dev or test. [default: the last that exists]")] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    as_json: JsonOption = False,
) -> None:
    """Measure a model on labelled data."""
    require_train_extra("hierdoc evaluate")
    from hierdoc.evaluation import metrics
    from hierdoc.evaluation.data import find_splits
    from hierdoc.loading import load
    from hierdoc.outputs.tables import to_json

    loaded = load(model)
    splits = find_splits(data, text_column or "text", label_column or "label")
    split = split or next((name for name in ("test", "dev") if name in splits), "train")
    if split not in splits:
        raise HierdocError(f"{data}: has no {split} split; {suggest(split, splits)}")
    figures = metrics.evaluate(loaded, splits[split](), str(data))
    if as_json:
        return typer.echo(to_json(figures))
    which = f" of the {split} split" if len(splits) > 1 else ""
    typer.echo(f"{figures['examples']:,} examples{which}")
    typer.echo(f"accuracy {figures['accuracy']:.3f}, macro-F1 {figures['macro_f1']:.3f}\n")
    width = max(map(len, loaded.classes))
    typer.echo(f"{'':{width}}  precision  recall     F1  examples")
    for name, row in figures["classes"].items():
        numbers = f"{row['precision']:9.3f}  {row['recall']:6.3f}  {row['f1']:5.3f}  {row['support']:8,}"
        typer.echo(f"{printable(name):{width}}  {numbers}")
