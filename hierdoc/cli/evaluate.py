from pathlib import Path
from typing import Annotated

import typer

from hierdoc.cli.options import JsonOption, LabelColumn, TextColumn
from hierdoc.errors import HierdocError, printable, require_train_extra, suggest


def evaluate(
    model: Annotated[str, typer.Argument(help="A model folder, a lexicon file, a Hugging Face id, or 'embedded'.")],
    data: Annotated[Path, typer.Argument(help="Labelled data, in any form that training takes.")],
    split: Annotated[str | None, typer.Option(help="train, dev or test. [default: the last that exists]")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .png, .svg or .pdf for the confusion matrix.")
    ] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    as_json: JsonOption = False,
) -> None:
    """Measure a model on labelled data."""
    require_train_extra("hierdoc evaluate")
    from hierdoc.evaluation import plots, report
    from hierdoc.evaluation.data import find_splits
    from hierdoc.evaluation.examples import Columns
    from hierdoc.files import check_output
    from hierdoc.loading import load
    from hierdoc.outputs.tables import check_format, to_json

    loaded = load(model)
    if output:
        check_format(output, plots.PICTURE_FORMATS)
        check_output(output, [data])
        if loaded.multi_label:
            raise HierdocError(f"{output}: a multi-label model has no confusion matrix")
    separator = loaded.recipe.get("data", {}).get("label_separator")
    splits = find_splits(data, Columns(text_column or "text", label_column or "label", None, separator))
    split = split or next((name for name in ("test", "dev") if name in splits), "train")
    if split not in splits:
        raise HierdocError(f"{data}: has no {split} split; {suggest(split, splits)}")
    figures = report.evaluate(loaded, splits[split]())
    if output:
        plots.draw_confusion(figures, output)
    if as_json:
        return typer.echo(to_json(figures))
    if len(splits) > 1:
        typer.echo(f"The {split} split")
    for line in "\n".join(report.describe(figures)).split("\n"):
        typer.echo(printable(line))
