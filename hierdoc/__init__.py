"""Document classification that shows its evidence."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hierdoc.comparing.changes import compare
    from hierdoc.document import Document, Segment
    from hierdoc.errors import HierdocError
    from hierdoc.inference.model import Model
    from hierdoc.loading import load
    from hierdoc.readers import read
    from hierdoc.registry import register
    from hierdoc.sections import narrow

__version__ = "0.1.0"
__all__ = ["Document", "HierdocError", "Model", "Segment", "compare", "load", "narrow", "read", "register"]

_HOMES = {
    "Document": "document",
    "HierdocError": "errors",
    "Model": "inference.model",
    "Segment": "document",
    "compare": "comparing.changes",
    "load": "loading",
    "narrow": "sections",
    "read": "readers",
    "register": "registry",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `hierdoc --help` loads no library.
    if name not in _HOMES:
        raise AttributeError(f"module 'hierdoc' has no attribute {name!r}")
    return getattr(import_module(f"hierdoc.{_HOMES[name]}"), name)
