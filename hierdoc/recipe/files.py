"""Finding and parsing recipe files."""

import re
from pathlib import Path
from typing import Any

import yaml

from hierdoc.errors import HierdocError, first_line, suggest
from hierdoc.files import read_text

# A wheel carries the recipes inside the package; a checkout has them at its top.
_IN_WHEEL = Path(__file__).parent / "shipped"
_SHIPPED = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[2] / "recipes"


class _Loader(yaml.SafeLoader):
    """YAML 1.2 scalars (`1e-3` is a number, `no` is text, so a class may have that name), and no repeated keys."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"'{key.value}' is given twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return {str(key): value for key, value in super().construct_mapping(node, deep).items()}


_Loader.yaml_implicit_resolvers = {}
for _tag, _pattern in {
    "null": "~|null|Null|NULL|",
    "bool": "true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9]\d*)",
    "float": r"[-+]?(\d+\.\d*|\.\d+|\d+(?=[eE]))([eE][-+]?\d+)?",
    "merge": "<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), None)


def parse_yaml(text: str, origin: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise HierdocError(f"{origin}{line}: not valid YAML: {error.problem}") from error
    except yaml.YAMLError as error:
        raise HierdocError(f"{origin}: not valid YAML: {first_line(error)}") from error


def shipped_recipes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_SHIPPED.glob("*.yaml"))}


def find_recipe(name: str) -> Path:
    """A file, or the shipped recipe of that name."""
    shipped = shipped_recipes()
    if Path(name).is_file():
        return Path(name)
    if name not in shipped:
        raise HierdocError(f"{name}: neither a file nor a shipped recipe; {suggest(name, shipped)}")
    return shipped[name]


def read_recipe(path: Path) -> dict[str, Any]:
    content = parse_yaml(read_text(path), str(path))
    if not isinstance(content, dict):
        raise HierdocError(f"{path}: a recipe is a YAML mapping, with keys such as data and encoder")
    return content
