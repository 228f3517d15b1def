import click


@click.command()
@click.argument("name", required=False)
def recipes(name: str | None) -> None:
    """List the shipped recipes, or print one to read or to copy."""
    from hierdoc.files import read_text
    from hierdoc.recipe.files import find_recipe, read_recipe, shipped_recipes

    if name:
        return click.echo(read_text(find_recipe(name)), nl=False)
    shipped = shipped_recipes()
    for known, path in shipped.items():
        click.echo(f"{known:{max(map(len, shipped))}}  {read_recipe(path)['description']}")
