"""An exported encoder in 8-bit integers, with scores that still do not depend on the batch.

The usual dynamic quantisation takes one activation scale for the whole batch. Here every token has its own.
"""

from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, numpy_helper
from onnx.helper import make_node

# Processors without VNNI add pairs of uint8 × int8 products in 16 bits; 2 × 255 × 63 cannot overflow that.
_WEIGHT_LEVELS = 63
_LEVELS = 127
_SMALLEST_MATRIX = 4096


def quantize_graph(path: Path) -> None:
    model = onnx.load(path)
    rewriter = _Rewriter(model.graph)
    nodes = [new for node in model.graph.node for new in rewriter.rewrite(node)]
    used = {name for node in nodes for name in node.input}
    tensors = [tensor for tensor in [*model.graph.initializer, *rewriter.constants] if tensor.name in used]
    graph = onnx.helper.make_graph(nodes, "encoder", model.graph.input, model.graph.output, tensors)
    opsets = [*model.opset_import, onnx.helper.make_opsetid("com.microsoft", 1)]
    onnx.save(onnx.helper.make_model(graph, opset_imports=opsets, ir_version=model.ir_version), path)


class _Rewriter:
    def __init__(self, graph: onnx.GraphProto) -> None:
        self.matrices = {
            tensor.name: numpy_helper.to_array(tensor)
            for tensor in graph.initializer
            if tensor.data_type == TensorProto.FLOAT and len(tensor.dims) == 2
            if np.prod(tensor.dims) >= _SMALLEST_MATRIX
        }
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

    def _store(self, name: str, axis: int, levels: int) -> tuple[str, str]:
        """The matrix as integers, and a scale for each of its slices along `axis`."""
        if name not in self._quantized:
            self._quantized.add(name)
            matrix = self.matrices[name]
            scale = np.abs(matrix).max(axis, keepdims=True).clip(1e-12) / levels
            self._constant(f"{name}.int8", np.round(matrix / scale).astype(np.int8))
            self._constant(f"{name}.scale", scale if axis else scale[0])
        return f"{name}.int8", f"{name}.scale"

    def _lookup(self, table: str, ids: str, output: str) -> list[onnx.NodeProto]:
        integers, scales = self._store(table, 1, _LEVELS)
        return [
            make_node("Gather", [integers, ids], [f"{output}.int8"]),
            make_node("Gather", [scales, ids], [f"{output}.row_scale"]),
            make_node("Cast", [f"{output}.int8"], [f"{output}.float"], to=TensorProto.FLOAT),
            make_node("Mul", [f"{output}.float", f"{output}.row_scale"], [output]),
        ]

    def _product(self, tokens: str, weights: str, output: str) -> list[onnx.NodeProto]:
        integers, scales = self._store(weights, 0, _WEIGHT_LEVELS)
        nodes = []
        if tokens not in self._quantized:
            self._quantized.add(tokens)
            nodes += [
                make_node("Abs", [tokens], [f"{tokens}.abs"]),
                make_node("ReduceMax", [f"{tokens}.abs", "q.last_axis"], [f"{tokens}.max"]),
                make_node("Max", [f"{tokens}.max", "q.tiny"], [f"{tokens}.range"]),
                make_node("Div", [tokens, f"{tokens}.range"], [f"{tokens}.unit"]),
                make_node("QuantizeLinear", [f"{tokens}.unit", "q.step", "q.zero_point"], [f"{tokens}.uint8"]),
            ]
        inputs = [f"{tokens}.uint8", integers, "q.step", scales, "q.zero_point"]
        return [
            *nodes,
            make_node("MatMulIntegerToFloat", inputs, [f"{output}.product"], domain="com.microsoft"),
            make_node("Mul", [f"{output}.product", f"{tokens}.range"], [output]),
        ]
