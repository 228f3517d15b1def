"""A transformer's contextual vectors, one for each segment of a text."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from hierdoc.nn import pretrained
from hierdoc.nn.encoders import Corpus
from hierdoc.nn.encoders.transformer import TransformerEncoder


class TokenEncoder(TransformerEncoder):
    """The segments are read as one text, and each gets the mean vector of its own tokens."""

    contextual = True

    def _items(self, corpus: Corpus) -> Iterable[Any]:
        return corpus.documents()

    def _encode(self, texts: Sequence[Sequence[str]]) -> Tensor:
        transformer, tokenizer = self.pooled.transformer, self._windows
        # Byte-level tokenizers tell the start of a word by the space before it.
        pieces = [tokenizer.encode([f" {segment}" for segment in document]) for document in texts]
        windows = tokenizer.cut([[token for ids in document for token in ids] for document in pieces])
        states: dict[int, Tensor] = {}
        for batch in windows.batches(pretrained.TOKENS_AT_ONCE, padded=True):
            ids, mask = pretrained.padded(
                [windows.ids[window] for window in batch], transformer.config.pad_token_id or 0, transformer.device
            )
            output = transformer(input_ids=ids, attention_mask=mask).last_hidden_state.float()
            states |= {
                window: tokenizer.content(row[: len(windows.ids[window])])
                for window, row in zip(batch, output, strict=True)
            }
        tokens = torch.cat([states[window] for window in range(len(states))])
        counts = torch.tensor(
            [len(ids) for document in pieces for ids in document], dtype=torch.long, device=tokens.device
        )
        sums = tokens.new_zeros(len(counts), self.dimension).index_add(0, torch.repeat_interleave(counts), tokens)
        return sums / counts.clamp(min=1)[:, None]

    def export(self, folder: Path) -> None:
        return None
