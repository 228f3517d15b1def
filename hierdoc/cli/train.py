from pathlib import Path
from typing import Annotated

import typer

from hierdoc.cli.options import LabelColumn, TextColumn
from hierdoc.errors import HierdocError, printable, require_train_extra, suggest

_LEVEL_RECIPES = {"sentence": "sentence-frozen"}


def train(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the model.")],
    arguments: Annotated[
        list[str] | None,
        typer.Argument(metavar="[RECIPE] [KEY=VALUE]...", help="A YAML file or a shipped recipe, and overrides."),
    ] = None,
    data: Annotated[str | None, typer.Option(help="Labelled data; short for data.path=…")] = None,
    level: Annotated[str | None, typer.Option(help=f"In place of a recipe: {', '.join(_LEVEL_RECIPES)}.")] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
) -> None:
    """Train a model. After an interruption, the same command resumes."""
    require_train_extra("hierdoc train")
    from hierdoc.recipe.loading import load_recipe, parse_overrides

    assignments = list(arguments or [])
    name = assignments.pop(0) if assignments and ("=" not in assignments[0] or Path(assignments[0]).is_file()) else None
    if (name and level) or not (name or data):
        raise HierdocError("give either a recipe (see `hierdoc recipes`), or --data FILE and --level LEVEL")
    if level and level not in _LEVEL_RECIPES:
        raise HierdocError(f"unknown level '{level}'; {suggest(level, _LEVEL_RECIPES)}")
    options = {"data.path": data, "data.text_column": text_column, "data.label_column": label_column}
    overrides = {key: value for key, value in options.items() if value} | parse_overrides(assignments)
    recipe = load_recipe(name or _LEVEL_RECIPES[level or "sentence"], overrides)

    from hierdoc.training import run

    for split, figures in run.train(recipe, output).items():
        typer.echo(f"{split}: accuracy {figures['accuracy']:.3f}, macro-F1 {figures['macro_f1']:.3f}")
    typer.echo(printable(f"Saved the model in {output}"))
