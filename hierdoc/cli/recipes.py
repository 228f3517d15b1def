from typing import Annotated

import typer


def recipes(
    name: Annotated[str | None, typer.Argument(help="Print this recipe, to read or to copy.")] = None,
) -> None:
    """List the shipped recipes, or print one."""
    from hierdoc.files import read_text
    from hierdoc.recipe.files import find_recipe, read_recipe, shipped_recipes

    if name:
        return typer.echo(read_text(find_recipe(name)), nl=False)
    shipped = shipped_recipes()
    for known, path in shipped.items():
        typer.echo(f"{known:{max(map(len, shipped))}}  {read_recipe(path)['description']}")
