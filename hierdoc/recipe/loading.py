"""From a recipe file and overrides to a checked recipe."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

from hierdoc import registry
from hierdoc.errors import HierdocError, suggest
from hierdoc.recipe.files import find_recipe, parse_yaml, read_recipe
from hierdoc.recipe.parts import check_part, validate
from hierdoc.recipe.spec import PART_KINDS, WORD_LEVELS, Recipe

_LEVEL_RECIPES = {"word": "lexicon", "sentence": "sentence-frozen", "term": "terms"}


def parse_overrides(assignments: Iterable[str]) -> dict[str, Any]:
    """`a.b=value` arguments, their values read as YAML."""
    overrides = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals or not key:
            raise HierdocError(f"'{assignment}': an override has the form key.subkey=value")
        # Only brackets and quotes ask for YAML's syntax; a path may well hold " #" or ": ".
        plain = not value.startswith(("[", "{", "'", '"')) and any(mark in value for mark in "#:*&!%@`|>,")
        overrides[key] = value if plain else parse_yaml(value, assignment)
    return overrides


def load_recipe(name: str, overrides: Mapping[str, Any] | None = None) -> Recipe:
    path = find_recipe(name)
    content = read_recipe(path)
    try:
        recipe = check_recipe(content, overrides or {})
    except HierdocError as error:
        raise HierdocError(f"{name}: {error}") from error
    recipe._folder = path.parent
    return recipe


def recipe_for_level(level: str, overrides: Mapping[str, Any]) -> Recipe:
    """The default for a level. Any segmenter's name is a level, and trains as sentences do."""
    if level in _LEVEL_RECIPES:
        return load_recipe(_LEVEL_RECIPES[level], overrides)
    if level not in registry.names("segmenter"):
        raise HierdocError(
            f"unknown level '{level}'; {suggest(level, {*_LEVEL_RECIPES, *registry.names('segmenter')})}"
        )
    return load_recipe(
        _LEVEL_RECIPES["word" if level in WORD_LEVELS else "sentence"], {"segmenter": level, **overrides}
    )


def check_recipe(content: dict[str, Any], overrides: Mapping[str, Any]) -> Recipe:
    content = content | {kind: {"type": content[kind]} for kind in PART_KINDS if isinstance(content.get(kind), str)}
    # A new type goes first, since it discards the options of the old one.
    for key in sorted(overrides, key=lambda key: not key.endswith(".type")):
        content = _override(content, key.split(".", 1 if key.startswith("search.") else -1), overrides[key])
    recipe = validate(Recipe, content)
    for kind in PART_KINDS:
        default, given = Recipe.model_fields[kind].default, getattr(recipe, kind)
        setattr(recipe, kind, check_part(kind, given if "type" in given else default | given))
    # What the user fixed is not searched for.
    fixed = [key.removesuffix(".type") for key in overrides]
    recipe.search = {key: values for key, values in recipe.search.items() if key not in fixed}
    if recipe.makes_lexicon and recipe.aggregator["type"] == "gated":
        raise HierdocError("aggregator: a lexicon's table holds no gates; choose another aggregator")
    if recipe.cascade and (recipe.segmenter["type"] in WORD_LEVELS or recipe.members or recipe.terms):
        raise HierdocError("cascade: is for single models of sentences, clauses or longer segments")
    if recipe.cascade and recipe.aggregator["type"] != "mean":
        raise HierdocError("cascade: needs the aggregator mean, under which two models' scores can be mixed")
    for choice in search_grid(recipe):
        vary(recipe, choice)
    member_recipes(recipe)
    return recipe


def search_grid(recipe: Recipe) -> list[dict[str, Any]]:
    """Every combination of the values under `search`, as overrides."""
    combinations = product(*recipe.search.values()) if recipe.search else []
    return [dict(zip(recipe.search, values, strict=True)) for values in combinations]


def member_recipes(recipe: Recipe) -> dict[str, Recipe]:
    """Each member of an ensemble is the recipe with that member's overrides."""
    return {name: vary(recipe, {"search": recipe.search} | own) for name, own in recipe.members.items()}


def vary(recipe: Recipe, overrides: Mapping[str, Any]) -> Recipe:
    """One setting of the recipe, with no search or members of its own."""
    varied = check_recipe(recipe.model_dump(mode="json") | {"search": {}, "members": {}}, overrides)
    varied._folder = recipe._folder
    return varied


def _override(section: Any, keys: list[str], value: Any) -> dict[str, Any]:
    section = section if isinstance(section, dict) else {}
    key, *rest = keys
    if rest:
        return section | {key: _override(section.get(key), rest, value)}
    if key == "type" and section.get("type", value) != value:
        return {"type": value}
    return section | {key: {"type": value} if key in PART_KINDS and isinstance(value, str) else value}
