"""Hugging Face transformers: fetching, saving, and running them over token windows."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from hierdoc.errors import HierdocError, first_line
from hierdoc.inference.saved import TOKENIZER
from hierdoc.nn.encoders import in_batches
from hierdoc.windows import Windows

TOKENS_AT_ONCE = 1536
_CONFIG = "transformer.json"


def download(name: str, layers: int | None = None, *, classifier: bool = False) -> tuple[Any, Tokenizer]:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    kind = transformers.AutoModelForSequenceClassification if classifier else transformers.AutoModel
    try:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        if layers and layers > config.num_hidden_layers:
            raise HierdocError(f"encoder.layers: {name} has only {config.num_hidden_layers} layers")
        config.num_hidden_layers = layers or config.num_hidden_layers
        model, report = kind.from_pretrained(
            name, config=config, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
    except (OSError, ValueError) as error:
        raise HierdocError(f"cannot load the model '{name}': {first_line(error)}") from error
    if classifier and report["missing_keys"]:
        raise HierdocError(f"{name}: not a trained sequence classifier")
    return model, tokenizer


def save(transformer: Any, tokenizer: Tokenizer, folder: Path) -> None:
    transformer.config.to_json_file(folder / _CONFIG)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)


def restore(folder: Path) -> tuple[Any, Tokenizer]:
    from transformers import AutoConfig, AutoModel

    config = AutoConfig.from_pretrained(folder / _CONFIG, trust_remote_code=False)
    # Passing None overrides any attention kernel that the file might name for download.
    transformer = AutoModel.from_config(config, trust_remote_code=False, attn_implementation=None)
    return transformer, Tokenizer.from_file(str(folder / TOKENIZER))


def keep_tokens(transformer: Any, ids: list[int]) -> None:
    table = transformer.get_input_embeddings()
    transformer.set_input_embeddings(
        nn.Embedding.from_pretrained(table.weight.detach()[ids], not table.weight.requires_grad, table.padding_idx)
    )
    transformer.config.vocab_size = len(ids)


def fitting(transformer: Any, max_tokens: int) -> int:
    """RoBERTa and MPNet reserve their first two positions."""
    return min(max_tokens, getattr(transformer.config, "max_position_embeddings", max_tokens + 2) - 2)


def padded(windows: list[list[int]], padding: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """Token ids and the attention mask."""
    width = max(map(len, windows))
    ids = torch.tensor([ids + [padding] * (width - len(ids)) for ids in windows])
    mask = torch.arange(width) < torch.tensor([len(ids) for ids in windows])[:, None]
    return ids.to(device), mask.to(device)


def run_windows(function: Callable[[Tensor, Tensor], Tensor], transformer: Any, windows: Windows) -> Tensor:
    """A row for each window, from a function of ids and mask."""

    def encode(batch: list[int]) -> Tensor:
        own = [windows.ids[window] for window in batch]
        return function(*padded(own, transformer.config.pad_token_id or 0, transformer.device))

    return in_batches(encode, list(windows.batches(TOKENS_AT_ONCE, padded=True)), transformer.training)
