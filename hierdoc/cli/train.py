from pathlib import Path
from typing import Annotated, Any

import typer

from hierdoc.cli.options import LabelColumn, TextColumn
from hierdoc.errors import HierdocError, printable, require_train_extra


def train(
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder for the model.")],
    arguments: Annotated[
        list[str] | None,
        typer.Argument(metavar="[RECIPE] [KEY=VALUE]...", help="A YAML file or a shipped recipe, and overrides."),
    ] = None,
    data: Annotated[str | None, typer.Option(help="Labelled data; short for data.path=…")] = None,
    level: Annotated[
        str | None, typer.Option(help="In place of a recipe: word, sentence, term, or any segmenter.")
    ] = None,
    seeds: Annotated[
        list[str] | None,
        typer.Option("--class", metavar="NAME[=WORD,…]", help="A class and its seed words; then no labels are needed."),
    ] = None,
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="MODEL", help="Adapt this model, or 'embedded', to the corrections in --data."),
    ] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
) -> None:
    """Train a model. After an interruption, the same command resumes."""
    require_train_extra("hierdoc train")
    if source:
        if not data or arguments or seeds:
            raise HierdocError("--from takes corrections in --data, and no recipe")
        from hierdoc.evaluation.examples import Columns
        from hierdoc.training.adapting import adapt

        count, before, after = adapt(
            source, Path(data), Columns(text_column or "text", label_column or "label"), output
        )
        return typer.echo(
            printable(f"Saved in {output}. It agrees with {after} of {count} corrections, up from {before}.")
        )
    from hierdoc.recipe.loading import load_recipe, parse_overrides, recipe_for_level

    assignments = list(arguments or [])
    named = assignments and ("=" not in assignments[0] or Path(assignments[0]).is_file())
    name = assignments.pop(0) if named else None
    if (name and level) or not (name or data or seeds):
        raise HierdocError("give either a recipe (see `hierdoc recipes`), or --data FILE and --level LEVEL")
    options: dict[str, Any] = {"data.path": data, "data.text_column": text_column, "data.label_column": label_column}
    if seeds:
        pairs = (seed.partition("=") for seed in seeds)
        options["prior.seeds"] = {label: [word for word in words.split(",") if word] for label, _, words in pairs}
    overrides = {key: value for key, value in options.items() if value} | parse_overrides(assignments)
    recipe = (
        load_recipe(name, overrides)
        if name
        else recipe_for_level(level or ("word" if seeds else "sentence"), overrides)
    )

    from hierdoc.evaluation.report import headline
    from hierdoc.training import run

    if (figures := run.train(recipe, output)) is None:
        return
    for split, own in figures.items():
        typer.echo(f"{split}: {headline(own)}")
        if "baseline" in own:
            typer.echo(f"{'':{len(split)}}  {headline(own['baseline'])} for TF-IDF")
    typer.echo(printable(f"Saved the model and its card (README.md) in {output}"))
