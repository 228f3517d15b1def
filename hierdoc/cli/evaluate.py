from pathlib import Path

import click

from hierdoc.cli import options
from hierdoc.errors import HierdocError, printable, require_train_extra, suggest


@click.command()
@click.argument("model")
@click.argument("data", type=options.PATH)
@click.option("--split", metavar="NAME", help="train, dev or test. [default: the last that exists]")
@click.option("--output", "-o", type=options.PATH, help="A .png, .svg or .pdf for the confusion matrix.")
@options.text_column
@options.label_column
@options.as_json
def evaluate(
    model: str,
    data: Path,
    split: str | None,
    output: Path | None,
    text_column: str | None,
    label_column: str | None,
    as_json: bool,
) -> None:
    """Measure a model on labelled data.

    MODEL is a folder, a lexicon file, a Hugging Face id, or 'embedded'. DATA is in any form that training takes.
    """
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
        return click.echo(to_json(figures))
    if len(splits) > 1:
        click.echo(f"The {split} split")
    for line in "\n".join(report.describe(figures)).split("\n"):
        click.echo(printable(line))
