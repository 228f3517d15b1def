"""A BERT-like Hugging Face model, pooled to one vector a segment."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal

import torch
from pydantic import Field, PositiveInt
from tokenizers import Tokenizer
from torch import Tensor, nn

from hierdoc.errors import HierdocError, first_line
from hierdoc.inference.saved import ENCODER_GRAPH, TOKENIZER
from hierdoc.nn.encoders import Encoder
from hierdoc.nn.onnx_export import export_module
from hierdoc.windows import WindowTokenizer

_TOKENS_AT_ONCE = 4096
_CONFIG = "transformer.json"


class TransformerEncoder(Encoder):
    """A segment longer than `max_tokens` is split into windows, and their vectors are averaged."""

    def __init__(
        self,
        saved: Path | None = None,
        *,
        model: str,
        pooling: Literal["mean", "cls"] = "mean",
        frozen: bool = False,
        layers: PositiveInt | None = None,
        max_tokens: Annotated[int, Field(ge=8)] = 256,
        prefix: str = "",
    ) -> None:
        super().__init__()
        transformer, tokenizer = _restore(saved) if saved else _download(model, layers)
        config = transformer.config
        self.dimension = config.hidden_size
        self.pooled = PooledTransformer(transformer, pooling).requires_grad_(not frozen)
        # RoBERTa and MPNet reserve their first two positions.
        max_tokens = min(max_tokens, getattr(config, "max_position_embeddings", max_tokens + 2) - 2)
        self._settings: dict[str, Any] = {"max_tokens": max_tokens, "prefix": prefix}
        self._windows = WindowTokenizer(tokenizer, **self._settings)

    def forward(self, texts: Sequence[str]) -> Tensor:
        windows = self._windows(texts)
        batches = list(windows.batches(_TOKENS_AT_ONCE, padded=True))
        vectors = torch.cat([self._encode([windows.ids[window] for window in batch]) for batch in batches])
        order = torch.tensor([window for batch in batches for window in batch]).argsort()
        return windows.join(vectors[order])

    def _encode(self, windows: list[list[int]]) -> Tensor:
        transformer, width = self.pooled.transformer, len(windows[-1])
        padding = transformer.config.pad_token_id or 0
        ids = torch.tensor([ids + [padding] * (width - len(ids)) for ids in windows])
        mask = torch.arange(width) < torch.tensor([len(ids) for ids in windows])[:, None]
        return self.pooled(ids.to(transformer.device), mask.to(transformer.device))

    def count_tokens(self, texts: Sequence[str]) -> list[int]:
        windows = self._windows(texts)
        return [sum(map(len, windows.ids[first:last])) for first, last in pairwise(windows.bounds)]

    def save(self, folder: Path) -> None:
        self.pooled.transformer.config.to_json_file(folder / _CONFIG)
        self._windows.tokenizer.save(str(folder / TOKENIZER), pretty=False)

    def export(self, folder: Path) -> dict[str, Any]:
        example = torch.tensor(self._windows(["a a a"]).ids[:1] * 2)
        export_module(self.pooled, example, 2, folder / ENCODER_GRAPH)
        return self._settings


class PooledTransformer(nn.Module):
    def __init__(self, transformer: Any, pooling: str) -> None:
        super().__init__()
        self.transformer = transformer
        self.pooling = pooling

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        """`[windows, tokens]` to `[windows, dimension]`. The exported graph has no mask: it is never padded."""
        states = self.transformer(input_ids=ids, attention_mask=mask).last_hidden_state.float()
        if self.pooling == "cls":
            return states[:, 0]
        if mask is None:
            return states.mean(1)
        return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def _download(name: str, layers: int | None) -> tuple[Any, Tokenizer]:
    from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        if layers and layers > config.num_hidden_layers:
            raise HierdocError(f"encoder.layers: {name} has only {config.num_hidden_layers} layers")
        config.num_hidden_layers = layers or config.num_hidden_layers
        transformer = AutoModel.from_pretrained(name, config=config, dtype=torch.float32, trust_remote_code=False)
        return transformer, AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
    except (OSError, ValueError) as error:
        raise HierdocError(f"encoder.model: cannot load '{name}': {first_line(error)}") from error


def _restore(folder: Path) -> tuple[Any, Tokenizer]:
    from transformers import AutoConfig, AutoModel

    config = AutoConfig.from_pretrained(folder / _CONFIG, trust_remote_code=False)
    transformer = AutoModel.from_config(config, trust_remote_code=False, attn_implementation="sdpa")
    return transformer, Tokenizer.from_file(str(folder / TOKENIZER))
