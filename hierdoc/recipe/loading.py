"""From a recipe file and overrides to a checked recipe."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from pydantic import ValidationError

from hierdoc import registry
from hierdoc.errors import HierdocError, suggest
from hierdoc.recipe.files import find_recipe, parse_yaml, read_recipe
from hierdoc.recipe.spec import PART_KINDS, Recipe, Section, options_of

SectionT = TypeVar("SectionT", bound=Section)


def parse_overrides(assignments: Iterable[str]) -> dict[str, Any]:
    """`a.b=value` arguments, their values read as YAML."""
    overrides = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals or not key:
            raise HierdocError(f"'{assignment}': an override has the form key.subkey=value")
        # Only brackets and quotes ask for YAML's syntax; a path may well hold " #" or ": ".
        plain = not value.startswith(("[", "{", "'", '"')) and any(mark in value for mark in "#:*&!%@`")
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


def check_recipe(content: dict[str, Any], overrides: Mapping[str, Any]) -> Recipe:
    for kind in PART_KINDS:
        content = content | _as_section(kind, content.get(kind))
    # A new type goes first, since it discards the options of the old one.
    for key in sorted(overrides, key=lambda key: not key.endswith(".type")):
        content = _override(content, key.split("."), overrides[key])
    recipe = _validate(Recipe, content, "")
    for kind in PART_KINDS:
        setattr(recipe, kind, _check_part(kind, getattr(recipe, kind)))
    return recipe


def _as_section(key: str, value: Any) -> dict[str, Any]:
    """`scorer: mlp` is short for `scorer: {type: mlp}`."""
    return {key: {"type": value}} if key in PART_KINDS and isinstance(value, str) else {}


def _override(section: Any, keys: list[str], value: Any) -> dict[str, Any]:
    section = section if isinstance(section, dict) else {}
    key, *rest = keys
    if rest:
        return section | {key: _override(section.get(key), rest, value)}
    if key == "type" and section.get("type", value) != value:
        return {"type": value}
    return section | {key: value} | _as_section(key, value)


def _check_part(kind: registry.PartKind, spec: dict[str, Any]) -> dict[str, Any]:
    default = Recipe.model_fields[kind].default
    spec = default | spec if isinstance(default, dict) else spec
    if "type" not in spec:
        raise HierdocError(f"{kind}.type is missing; {suggest('', registry.names(kind))}")
    try:
        part = registry.lookup(kind, str(spec["type"]))
    except HierdocError as error:
        raise HierdocError(f"{kind}.type: {error}") from error
    return _validate(options_of(part), spec, f"{kind}.").model_dump(mode="json")


def _validate(section: type[SectionT], content: dict[str, Any], prefix: str) -> SectionT:
    try:
        return section.model_validate(content)
    except ValidationError as error:
        unknown = ("extra_forbidden", "unexpected_keyword_argument")
        # A misspelt key is also a missing one; the misspelling is the cause.
        fault = min(error.errors(), key=lambda fault: fault["type"] not in unknown)
        place = [str(step) for step in fault["loc"]]
        key = prefix + ".".join(step for step in place if "[" not in step)
        if fault["type"] in unknown:
            known: Any = section.model_fields
            for step in place[:-1]:
                inner = known[step].annotation
                known = getattr(inner, "model_fields", None) or inner.__dataclass_fields__
            raise HierdocError(f"unknown key '{key}'; {suggest(place[-1], known)}") from error
        if fault["type"] == "missing":
            raise HierdocError(f"{key} is missing") from error
        raise HierdocError(f"{key}: {fault['msg']}, not {fault['input']!r}") from error
