"""Checking a section of a recipe, and a part's options, with errors that name the key."""

import inspect
from typing import Annotated, Any, TypeVar, get_args, get_type_hints

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, create_model

from hierdoc import registry
from hierdoc.errors import HierdocError, suggest


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)


SectionT = TypeVar("SectionT", bound=Section)


def check_part(kind: registry.PartKind, spec: Any) -> dict[str, Any]:
    """The spec with every option filled in. `scorer: mlp` is short for `scorer: {type: mlp}`."""
    spec = {"type": spec} if isinstance(spec, str) else spec
    if not isinstance(spec, dict) or "type" not in spec:
        raise HierdocError(f"{kind}.type is missing; {suggest('', registry.names(kind))}")
    try:
        part = registry.lookup(kind, str(spec["type"]))
    except HierdocError as error:
        raise HierdocError(f"{kind}.type: {error}") from error
    return validate(_options_of(part), spec, f"{kind}.").model_dump(mode="json")


EncoderSpec = Annotated[dict[str, Any], BeforeValidator(lambda spec: check_part("encoder", spec))]
"""The type of an option that is itself an encoder."""


def _options_of(part: registry.Part) -> type[Section]:
    hints = get_type_hints(part.__init__ if inspect.isclass(part) else part, include_extras=True)
    fields: dict[str, Any] = {
        name: (hints.get(name, Any), ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in inspect.signature(part).parameters.items()
        if parameter.kind is parameter.KEYWORD_ONLY
    }
    return create_model("Options", __base__=Section, type=(str, ...), **fields)


def validate(section: type[SectionT], content: dict[str, Any], prefix: str = "") -> SectionT:
    try:
        return section.model_validate(content)
    except ValidationError as error:
        unknown = ("extra_forbidden", "unexpected_keyword_argument")
        # A misspelt key is also a missing one; the misspelling is the cause.
        fault = min(error.errors(), key=lambda fault: fault["type"] not in unknown)
        place = [str(step) for step in fault["loc"]]
        key = prefix + ".".join(step for step in place if "[" not in step)
        if fault["type"] in unknown:
            raise HierdocError(f"unknown key '{key}'; {suggest(place[-1], _keys_at(section, place[:-1]))}") from error
        if fault["type"] == "missing":
            raise HierdocError(f"{key} is missing") from error
        raise HierdocError(f"{key}: {fault['msg']}, not {fault['input']!r}") from error


def _keys_at(section: Any, place: list[str]) -> list[str]:
    for step in place:
        annotation = section.model_fields[step].annotation
        section = next(iter(get_args(annotation)), annotation)
    return list(getattr(section, "model_fields", None) or section.__dataclass_fields__)
