"""Encoders: from the texts of segments to vectors."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from hierdoc.nn.cache import VectorCache
from hierdoc.nn.objective import Objective
from hierdoc.recipe.spec import Training

TrainingLoop = Callable[[nn.Module, Objective, Training], None]


@dataclass(frozen=True)
class Corpus:
    """What an encoder may learn from before training starts. It holds no dev or test text."""

    classes: list[str]
    documents: Callable[[], Iterable[Sequence[str]]]
    """The segments of each training text; for a lexicon, its entries."""
    texts: Callable[[], Iterable[str]]
    """The labelled and the unlabelled texts, whole."""
    lexicon: bool = False
    sources: Sequence[Path] = ()
    """The documents of `data.corpus`."""
    glossary: Path | None = None
    locate: Callable[[str], Path] = Path
    half: torch.dtype | None = None
    seed: int = 0
    train: TrainingLoop | None = None
    """For an encoder that has a network of its own to fit first."""

    def segments(self) -> Iterator[str]:
        return (text for document in self.documents() for text in document)


class Encoder(nn.Module):
    """The interface of an encoder. A subclass sets `dimension` and implements `forward`.

    Its constructor takes `saved`, which is `None` for a new encoder and otherwise the folder that `save`
    filled, and then its options as keyword-only parameters. Weights are saved and restored for it.
    """

    dimension: int
    contextual = False
    """If true, `forward` takes the segments of each document, and a vector may depend on its neighbours."""

    def __init__(self, saved: Path | None = None) -> None:
        super().__init__()
        self.cache: VectorCache | None = None

    def prepare(self, corpus: Corpus) -> None:
        """Called once on a new encoder, before `dimension` is read."""

    def forward(self, texts: Sequence[Any]) -> Tensor:
        """`[segments, dimension]`. Each row must depend on its own text alone, unless `contextual`."""
        raise NotImplementedError

    def count_tokens(self, texts: Sequence[str]) -> int:
        """What one document's segments cost of a batch's token budget."""
        return sum(len(text.split()) for text in texts)

    def known_words(self) -> Iterable[str]:
        """The words to which a lexicon can be extended."""
        return ()

    def save(self, folder: Path) -> None:
        """Write what the constructor needs, other than options and weights."""

    def export(self, folder: Path) -> dict[str, Any] | None:
        """Write the encoder as ONNX and return the settings to run it with, or `None` if it needs PyTorch."""
        return None

    @property
    def pads(self) -> bool:
        """Whether training runs a deep network on padded batches, so that sorting and half precision pay."""
        return any(
            module.pads for child in self.children() for module in child.modules() if isinstance(module, Encoder)
        )

    @property
    def frozen(self) -> bool:
        return not any(parameter.requires_grad for parameter in self.parameters())


def in_batches(encode: Callable[[list[int]], Tensor], batches: list[list[int]], training: bool) -> Tensor:
    """Encode numbered items batch by batch, and put the rows back in order.

    A document can have thousands of sentences. When training on many batches, each one's activations are
    dropped and computed again for the backward pass, so memory holds one batch's.
    """
    recompute = training and len(batches) > 3 and torch.is_grad_enabled()
    parts = [checkpoint(encode, batch, use_reentrant=False) if recompute else encode(batch) for batch in batches]
    return torch.cat(parts)[torch.tensor([item for batch in batches for item in batch]).argsort()]
