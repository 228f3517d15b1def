"""One PyTorch module as one ONNX file."""

import logging
import warnings
from pathlib import Path

import torch


def export_module(module: torch.nn.Module, example: torch.Tensor, free_axes: int, path: Path) -> None:
    """Export a module of one input, whose first `free_axes` axes may have any size."""
    import onnx

    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        program = torch.onnx.export(
            module.eval(),
            (example,),
            input_names=["input"],
            dynamic_shapes=(dict.fromkeys(range(free_axes), torch.export.Dim.DYNAMIC),),
            opset_version=20,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    # The exporter notes a stack trace, with the paths of this machine, on every node.
    graph = model.graph
    for item in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        del item.metadata_props[:]
    onnx.save(model, path)
