"""A network's files: weights as safetensors, and graphs as ONNX."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from hierdoc.errors import HierdocError, first_line
from hierdoc.inference.saved import ENCODER_WEIGHTS, SCORER_GRAPH, SCORER_WEIGHTS, Manifest
from hierdoc.nn.network import Head, Network
from hierdoc.nn.onnx_export import export_module
from hierdoc.nn.precision import best_device


def save_network(network: Network, folder: Path, manifest: Manifest) -> None:
    """Write the network into `folder`, and note in `manifest` how to run it."""
    network.cpu().eval()
    network.encoder.save(folder)
    settings = network.encoder.export(folder)
    save_head(network.head, network.encoder.dimension, folder, export=settings is not None)
    if settings is not None:
        manifest.runtime, manifest.settings = "onnx", settings
    if settings is None or manifest.recipe["export"]["keep_weights"]:
        _save_weights(network.encoder, folder / ENCODER_WEIGHTS)


def save_head(head: Head, dimension: int, folder: Path, *, export: bool) -> None:
    _save_weights(head.cpu(), folder / SCORER_WEIGHTS)
    if export:
        export_module(head, torch.ones(2, dimension), 1, folder / SCORER_GRAPH)


def _save_weights(module: torch.nn.Module, path: Path) -> None:
    # As bytes, because the library's own file writer makes the file unreadable to other users.
    path.write_bytes(save({name: weight.clone().contiguous() for name, weight in module.state_dict().items()}))


def load_network(folder: Path, manifest: Manifest) -> Network:
    if not (folder / ENCODER_WEIGHTS).is_file():
        raise HierdocError(f"{folder}: saved with export.keep_weights=false, so it runs only as its export")
    try:
        network = Network(manifest.recipe, len(manifest.classes), folder)
        network.encoder.load_state_dict(load_file(folder / ENCODER_WEIGHTS))
        network.head.load_state_dict(load_file(folder / SCORER_WEIGHTS))
    except (SafetensorError, RuntimeError, OSError, ValueError) as error:
        raise HierdocError(f"{folder}: the model is damaged: {first_line(error)}") from error
    network.bias.data = torch.tensor(manifest.bias)
    return network.to(best_device()).eval()
