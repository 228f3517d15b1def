"""An exported encoder in 8-bit integers, with scores that still do not depend on the batch.

The usual dynamic quantisation takes one activation scale for the whole batch. Here every token has its own.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, numpy_helper
from onnx.helper import make_node

# Processors without VNNI add pairs of uint8 × int8 products in 16 bits; 2 × 255 × 63 cannot overflow that.
_WEIGHT_LEVELS = 63
_LEVELS = 127
_SMALLEST_MATRIX = 4096
_WINDOWS_AT_ONCE = 32
_DAMPING = 0.01
_SMOOTHING = 0.5


def quantize_graph(path: Path, sample: Sequence[list[int]]) -> None:
    """`sample` holds the token ids of typical windows; the weights are rounded to suit them."""
    model = onnx.load(path)
    rewriter = _Rewriter(model, sample)
    nodes = [new for node in model.graph.node for new in rewriter.rewrite(node)]
    used = {name for node in nodes for name in node.input}
    tensors = [tensor for tensor in [*model.graph.initializer, *rewriter.constants] if tensor.name in used]
    graph = onnx.helper.make_graph(nodes, "encoder", model.graph.input, model.graph.output, tensors)
    opsets = [*model.opset_import, onnx.helper.make_opsetid("com.microsoft", 1)]
    onnx.save(onnx.helper.make_model(graph, opset_imports=opsets, ir_version=model.ir_version), path)


def _second_moments(model: onnx.ModelProto, names: list[str], sample: Sequence[list[int]]) -> dict[str, np.ndarray]:
    """`XᵀX` of each of these activations, over the sample's tokens."""
    if not names:  # Asked for no outputs, the runtime would give all.
        return {}
    probed = onnx.ModelProto()
    probed.CopyFrom(model)
    probed.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    session = onnxruntime.InferenceSession(probed.SerializeToString(), providers=["CPUExecutionProvider"])
    moments: dict[str, Any] = dict.fromkeys(names, 0.0)
    for start in range(0, len(sample), _WINDOWS_AT_ONCE):
        runs = [session.run(names, {"input": np.array([ids])}) for ids in sample[start : start + _WINDOWS_AT_ONCE]]
        for name, parts in zip(names, zip(*runs, strict=True), strict=True):
            tokens = np.vstack([part.reshape(-1, part.shape[-1]) for part in parts])
            moments[name] = moments[name] + (tokens.T @ tokens).astype(float)
    return moments


def _round_with_feedback(weights: np.ndarray, moments: np.ndarray) -> np.ndarray:
    """Round row by row, and let the later rows make up for the error (GPTQ; Frantar et al., 2022)."""
    damped = moments + _DAMPING * np.diag(moments).mean() * np.eye(len(moments))
    feedback = np.linalg.cholesky(np.linalg.inv(damped)).T.astype(np.float32)
    rounded, errors = np.empty_like(weights), np.empty_like(weights)
    for row in range(len(weights)):
        wanted = weights[row] - feedback[:row, row] @ errors[:row]
        rounded[row] = np.round(wanted).clip(-_WEIGHT_LEVELS, _WEIGHT_LEVELS)
        errors[row] = (wanted - rounded[row]) / feedback[row, row]
    return rounded


class _Rewriter:
    def __init__(self, model: onnx.ModelProto, sample: Sequence[list[int]]) -> None:
        graph = model.graph
        self.matrices = {
            tensor.name: numpy_helper.to_array(tensor)
            for tensor in graph.initializer
            if tensor.data_type == TensorProto.FLOAT and len(tensor.dims) == 2
            if np.prod(tensor.dims) >= _SMALLEST_MATRIX
        }
        products = [node for node in graph.node if node.op_type == "MatMul" and node.input[1] in self.matrices]
        self._moments = _second_moments(model, sorted({node.input[0] for node in products}), sample)
        self.constants: list[TensorProto] = []
        self._quantized: set[str] = set()
        self._constant("q.last_axis", np.array([-1]))
        self._constant("q.step", np.float32(1 / _LEVELS))
        self._constant("q.tiny", np.float32(1e-12))
        self._constant("q.zero_point", np.uint8(128))

    def rewrite(self, node: onnx.NodeProto) -> list[onnx.NodeProto]:
        if node.op_type == "MatMul" and node.input[1] in self.matrices:
            return self._product(*node.input, *node.output)
        if node.op_type == "Gather" and node.input[0] in self.matrices and not any(a.i for a in node.attribute):
            return self._lookup(*node.input, *node.output)
        return [node]

    def _constant(self, name: str, value: np.ndarray | np.generic) -> None:
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))

    def _store(self, name: str, steps: np.ndarray, scale: np.ndarray) -> tuple[str, str]:
        self._constant(f"{name}.steps", steps.astype(np.int8))
        self._constant(f"{name}.scale", scale.astype(np.float32))
        return f"{name}.steps", f"{name}.scale"

    def _lookup(self, table: str, ids: str, output: str) -> list[onnx.NodeProto]:
        scale = np.abs(self.matrices[table]).max(1, keepdims=True).clip(1e-12) / _LEVELS
        integers, scales = self._store(output, np.round(self.matrices[table] / scale), scale)
        return [
            make_node("Gather", [integers, ids], [f"{output}.int8"]),
            make_node("Gather", [scales, ids], [f"{output}.row_scale"]),
            make_node("Cast", [f"{output}.int8"], [f"{output}.float"], to=TensorProto.FLOAT),
            make_node("Mul", [f"{output}.float", f"{output}.row_scale"], [output]),
        ]

    def _product(self, tokens: str, weights: str, output: str) -> list[onnx.NodeProto]:
        # A few dimensions are many times larger than the rest, and would use up each token's range. Part of
        # their size moves into the weights (SmoothQuant; Xiao et al., 2022).
        moments = self._moments[tokens]
        sizes = np.sqrt(np.diag(moments))
        smoothing = (sizes / np.median(sizes).clip(1e-12)).clip(1) ** _SMOOTHING
        matrix = self.matrices[weights] * smoothing[:, None]
        scale = np.abs(matrix).max(0).clip(1e-12) / _WEIGHT_LEVELS
        steps = _round_with_feedback(matrix / scale, moments / np.outer(smoothing, smoothing))
        integers, scales = self._store(output, steps, scale)
        nodes = []
        if tokens not in self._quantized:
            self._quantized.add(tokens)
            self._constant(f"{tokens}.smoothing", (1 / smoothing).astype(np.float32))
            nodes += [
                make_node("Mul", [tokens, f"{tokens}.smoothing"], [f"{tokens}.smooth"]),
                make_node("Abs", [f"{tokens}.smooth"], [f"{tokens}.abs"]),
                make_node("ReduceMax", [f"{tokens}.abs", "q.last_axis"], [f"{tokens}.max"]),
                make_node("Max", [f"{tokens}.max", "q.tiny"], [f"{tokens}.range"]),
                make_node("Div", [f"{tokens}.smooth", f"{tokens}.range"], [f"{tokens}.unit"]),
                make_node("QuantizeLinear", [f"{tokens}.unit", "q.step", "q.zero_point"], [f"{tokens}.uint8"]),
            ]
        inputs = [f"{tokens}.uint8", integers, "q.step", scales, "q.zero_point"]
        return [
            *nodes,
            make_node("MatMulIntegerToFloat", inputs, [f"{output}.product"], domain="com.microsoft"),
            make_node("Mul", [f"{output}.product", f"{tokens}.range"], [output]),
        ]
