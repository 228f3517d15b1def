"""The parts that a recipe can name. A part's options are its keyword-only parameters."""

from collections.abc import Callable, Mapping
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from hierdoc.errors import HierdocError, suggest

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

PartKind = Literal["segmenter", "encoder", "scorer", "aggregator"]
Part = Callable[..., Any]
PartT = TypeVar("PartT", bound=Part)

# Built-in parts are named, not imported, so that reading a report never loads PyTorch.
_PARTS: dict[PartKind, dict[str, str | Part]] = {
    "segmenter": {
        "word": "hierdoc.segmenters.words:words",
        "treebank": "hierdoc.segmenters.words:treebank",
        "phrase": "hierdoc.segmenters.words:phrases",
        "clause": "hierdoc.segmenters.clause:clauses",
        "sentence": "hierdoc.segmenters.sentence:sentences",
        "punkt": "hierdoc.segmenters.punkt:punkt_sentences",
        "paragraph": "hierdoc.segmenters.larger:paragraphs",
        "whole": "hierdoc.segmenters.larger:whole_text",
    },
    "encoder": {
        "transformer": "hierdoc.nn.encoders.transformer:TransformerEncoder",
        "tokens": "hierdoc.nn.encoders.tokens:TokenEncoder",
        "direct": "hierdoc.nn.encoders.direct:DirectEncoder",
        "vectors": "hierdoc.nn.encoders.vectors:VectorEncoder",
        "elmo": "hierdoc.nn.encoders.elmo:ElmoEncoder",
        "bilstm": "hierdoc.nn.encoders.bilstm:BiLstmEncoder",
        "compact": "hierdoc.nn.encoders.compact:CompactEncoder",
        "ngrams": "hierdoc.nn.encoders.ngrams:NgramEncoder",
        "glossary": "hierdoc.nn.encoders.glossary:GlossaryEncoder",
        "graph": "hierdoc.nn.encoders.graph:GraphEncoder",
        "joined": "hierdoc.nn.encoders.joined:JoinedEncoder",
    },
    "scorer": {
        "identity": "hierdoc.nn.scorers:IdentityScorer",
        "linear": "hierdoc.nn.scorers:LinearScorer",
        "mlp": "hierdoc.nn.scorers:MlpScorer",
    },
    "aggregator": {
        "mean": "hierdoc.aggregators:mean",
        "sum": "hierdoc.aggregators:total",
        "max": "hierdoc.aggregators:maximum",
        "top-k": "hierdoc.aggregators:top_k_mean",
        "log-mean-exp": "hierdoc.aggregators:log_mean_exp",
        "gated": "hierdoc.aggregators:gated_mean",
    },
}


def register(kind: PartKind, name: str) -> Callable[[PartT], PartT]:
    """A decorator that makes a part available to recipes as `type: name`."""
    if kind not in _PARTS:
        raise HierdocError(f"unknown kind of part '{kind}'; {suggest(kind, _PARTS)}")
    if isinstance(_PARTS[kind].get(name), str):
        raise HierdocError(f"'{name}' is a built-in {kind}; choose another name")

    def add(part: PartT) -> PartT:
        _PARTS[kind][name] = part
        return part

    return add


def names(kind: PartKind) -> list[str]:
    return sorted({*_PARTS[kind], *_plugins(kind).names})


def lookup(kind: PartKind, name: str) -> Part:
    if part := _PARTS[kind].get(name):
        return resolve_name(part) if isinstance(part, str) else part
    plugins = _plugins(kind)
    if name not in plugins.names:
        raise HierdocError(f"unknown {kind} '{name}' (is its plug-in installed?); {suggest(name, names(kind))}")
    return plugins[name].load()


def configure(kind: PartKind, spec: Mapping[str, Any]) -> "partial[Any]":
    """The part named by `spec["type"]`, with the rest of `spec` bound as its options."""
    options = dict(spec)
    return partial(lookup(kind, options.pop("type")), **options)


def _plugins(kind: PartKind) -> "EntryPoints":
    from importlib.metadata import entry_points

    return entry_points(group=f"hierdoc.{kind}s")
