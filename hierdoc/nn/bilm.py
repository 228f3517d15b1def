"""ELMo's bidirectional language model (Peters et al., 2018), built from AllenNLP's two files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

_BEGIN_SENTENCE, _END_SENTENCE, _BEGIN_WORD, _END_WORD, _PADDING = range(256, 261)

State = list[tuple[Tensor, Tensor]]
"""`(h, c)` of each cell: the forward layers, then the backward ones."""


class CharacterCnn(nn.Module):
    """A word's context-free vector: convolutions over its bytes, highway layers and a projection."""

    def __init__(self, options: Mapping[str, Any], dimension: int) -> None:
        super().__init__()
        width, filters = options["embedding"]["dim"], sum(count for _, count in options["filters"])
        self.length = options["max_characters_per_token"]
        self.activation = {"relu": torch.relu, "tanh": torch.tanh}[options["activation"]]
        self.embedding = nn.Embedding(_PADDING + 1, width)
        self.convolutions = nn.ModuleList(nn.Conv1d(width, count, size) for size, count in options["filters"])
        self.carries, self.transforms = (
            nn.ModuleList(nn.Linear(filters, filters) for _ in range(options["n_highway"])) for _ in range(2)
        )
        self.projection = nn.Linear(filters, dimension)

    def forward(self, words: Sequence[Sequence[int]]) -> Tensor:
        framed = ([_BEGIN_WORD, *word[: self.length - 2], _END_WORD] for word in words)
        ids = torch.tensor([own + [_PADDING] * (self.length - len(own)) for own in framed])
        characters = self.embedding(ids.to(self.embedding.weight.device)).transpose(1, 2)
        vectors = torch.cat([self.activation(layer(characters).amax(2)) for layer in self.convolutions], dim=1)
        for carry, transform in zip(self.carries, self.transforms, strict=True):
            gate = carry(vectors).sigmoid()
            vectors = gate * transform(vectors).relu() + (1 - gate) * vectors
        return self.projection(vectors)


class ClippedLstm(nn.Module):
    """One layer in one direction. PyTorch's own LSTM cannot clip its cell and its projection."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__()
        self.cell_clip, self.output_clip = options["cell_clip"], options["proj_clip"]
        self.gates = nn.Linear(2 * options["projection_dim"], 4 * options["dim"])
        self.projection = nn.Linear(options["dim"], options["projection_dim"], bias=False)

    def forward(
        self, inputs: Tensor, mask: Tensor, state: tuple[Tensor, Tensor] | None
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        h, c = state or (torch.zeros_like(inputs[:, 0]), inputs.new_zeros(len(inputs), self.projection.in_features))
        outputs = []
        for step in range(inputs.shape[1]):
            let_in, candidate, forget, let_out = self.gates(torch.cat([inputs[:, step], h], dim=1)).chunk(4, dim=1)
            cell = (forget + 1).sigmoid() * c + let_in.sigmoid() * candidate.tanh()
            cell = cell.clamp(-self.cell_clip, self.cell_clip)
            output = self.projection(let_out.sigmoid() * cell.tanh()).clamp(-self.output_clip, self.output_clip)
            h, c = torch.where(mask[:, step, None], output, h), torch.where(mask[:, step, None], cell, c)
            outputs.append(h)
        return torch.stack(outputs, dim=1), (h, c)


class BiLm(nn.Module):
    def __init__(self, options: Mapping[str, Any]) -> None:
        super().__init__()
        lstm = options["lstm"]
        self.depth, self.skip, self.width = lstm["n_layers"], lstm["use_skip_connections"], lstm["projection_dim"]
        self.characters = CharacterCnn(options["char_cnn"], self.width)
        self.cells = nn.ModuleList(ClippedLstm(lstm) for _ in range(2 * self.depth))

    def forward(self, sentences: Sequence[Sequence[str]], state: State | None = None) -> tuple[Tensor, State]:
        """`[words, layers + 1, 2 × width]` for all the words end to end, and the state after them."""
        rows: dict[tuple[int, ...], int] = {}
        framed = [[(_BEGIN_SENTENCE,), *(tuple(word.encode()) for word in own), (_END_SENTENCE,)] for own in sentences]
        ids = [torch.tensor([rows.setdefault(word, len(rows)) for word in own]) for own in framed]
        tokens = self.characters(list(rows))[nn.utils.rnn.pad_sequence(ids, batch_first=True)]
        steps = torch.arange(tokens.shape[1], device=tokens.device)
        lengths = torch.tensor(list(map(len, ids)), device=tokens.device)[:, None]
        reverse = torch.arange(len(ids), device=tokens.device)[:, None], (lengths - 1 - steps).clamp(min=0)
        directions, after = [], []
        for backward in (False, True):
            layers = [tokens[reverse] if backward else tokens]
            for layer in range(self.depth):
                number = backward * self.depth + layer
                output, last = self.cells[number](layers[-1], steps < lengths, state[number] if state else None)
                layers.append(output + layers[-1] if self.skip and layer else output)
                after.append(last)
            stacked = torch.stack(layers, dim=2)
            directions.append(stacked[reverse] if backward else stacked)
        return torch.cat(directions, dim=3)[(steps > 0) & (steps < lengths - 1)], after

    @torch.no_grad()
    def read_weights(self, path: Path) -> None:
        """From the HDF5 file, whose matrices are all applied as `x @ W`."""
        import h5py

        with h5py.File(path) as file:

            def fill(layer: Any, weight: str, bias: str | None = None) -> None:
                matrix = torch.from_numpy(file[weight][...])
                layer.weight.copy_(matrix[0].permute(2, 1, 0) if matrix.ndim == 4 else matrix.T)
                if bias:
                    layer.bias.copy_(torch.from_numpy(file[bias][...]))

            cnn = self.characters
            cnn.embedding.weight.copy_(torch.from_numpy(file["char_embed"][...]))
            for number, convolution in enumerate(cnn.convolutions):
                fill(convolution, f"CNN/W_cnn_{number}", f"CNN/b_cnn_{number}")
            for name, layers in {"carry": cnn.carries, "transform": cnn.transforms}.items():
                for number, layer in enumerate(layers):
                    fill(layer, f"CNN_high_{number}/W_{name}", f"CNN_high_{number}/b_{name}")
            fill(cnn.projection, "CNN_proj/W_proj", "CNN_proj/b_proj")
            for number, cell in enumerate(self.cells):
                group = f"RNN_{number // self.depth}/RNN/MultiRNNCell/Cell{number % self.depth}/LSTMCell"
                fill(cell.gates, f"{group}/W_0", f"{group}/B")
                fill(cell.projection, f"{group}/W_P_0")
