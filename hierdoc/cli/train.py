from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from hierdoc.cli import options
from hierdoc.errors import HierdocError, printable, require_train_extra


@click.command()
@click.argument("arguments", nargs=-1, metavar="[RECIPE] [KEY=VALUE]...")
@click.option("--output", "-o", type=options.PATH, required=True, help="The folder for the model.")
@click.option("--data", metavar="PATH", help="Labelled data; short for data.path=PATH.")
@click.option("--level", metavar="LEVEL", help="In place of a recipe: word, sentence, term, or any segmenter.")
@click.option(
    "--class",
    "seeds",
    multiple=True,
    metavar="NAME[=WORD,...]",
    help="A class and its seed words; then no labels are needed.",
)
@click.option("--from", "source", metavar="MODEL", help="Adapt this model, or 'embedded', to corrections in --data.")
@options.text_column
@options.label_column
def train(
    arguments: Sequence[str],
    output: Path,
    data: str | None,
    level: str | None,
    seeds: Sequence[str],
    source: str | None,
    text_column: str | None,
    label_column: str | None,
) -> None:
    """Train a model.

    RECIPE is a YAML file or a shipped recipe. After an interruption, the same command resumes.
    """
    require_train_extra("hierdoc train")
    if source:
        if not data or arguments or seeds:
            raise HierdocError("--from takes corrections in --data, and no recipe")
        from hierdoc.evaluation.examples import Columns
        from hierdoc.training.adapting import adapt

        count, before, after = adapt(
            source, Path(data), Columns(text_column or "text", label_column or "label"), output
        )
        return click.echo(
            printable(f"Saved in {output}. It agrees with {after} of {count} corrections, up from {before}.")
        )
    from hierdoc.recipe.loading import load_recipe, parse_overrides, recipe_for_level

    assignments = list(arguments)
    named = assignments and ("=" not in assignments[0] or Path(assignments[0]).is_file())
    name = assignments.pop(0) if named else None
    if (name and level) or not (name or data or seeds):
        raise HierdocError("give either a recipe (see `hierdoc recipes`), or --data FILE and --level LEVEL")
    given: dict[str, Any] = {"data.path": data, "data.text_column": text_column, "data.label_column": label_column}
    if seeds:
        pairs = (seed.partition("=") for seed in seeds)
        given["prior.seeds"] = {label: [word for word in words.split(",") if word] for label, _, words in pairs}
    overrides = {key: value for key, value in given.items() if value} | parse_overrides(assignments)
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
        click.echo(f"{split}: {headline(own)}")
        if "baseline" in own:
            click.echo(f"{'':{len(split)}}  {headline(own['baseline'])} for TF-IDF")
    click.echo(printable(f"Saved the model and its card (README.md) in {output}"))
