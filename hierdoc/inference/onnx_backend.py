"""Scoring segments with an exported encoder and scorer."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from hierdoc.errors import HierdocError, first_line
from hierdoc.inference.saved import ENCODER_GRAPH, SCORER_GRAPH, TOKENIZER
from hierdoc.processes import usable_cores
from hierdoc.windows import WindowTokenizer

# Small enough for a batch's activations to stay in a core's cache.
_TOKENS_AT_ONCE = 384


class OnnxBackend:
    """Batches hold equally long windows, so nothing is padded and no score depends on its batch."""

    def __init__(self, folder: Path, *, max_tokens: int, prefix: str) -> None:
        try:
            self._windows = WindowTokenizer(Tokenizer.from_file(str(folder / TOKENIZER)), max_tokens, prefix)
            self._encoder = _session(folder / ENCODER_GRAPH)
            self._scorer = _session(folder / SCORER_GRAPH)
        except Exception as error:  # Both libraries raise plain Exception.
            raise HierdocError(f"{folder}: the model is damaged: {first_line(error)}") from error

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        windows = self._windows(texts)
        batches = list(windows.batches(_TOKENS_AT_ONCE, padded=False))

        def run(batch: list[int]) -> np.ndarray:
            ids = np.array([windows.ids[window] for window in batch], dtype=np.int64)
            return self._encoder.run(None, {"input": ids})[0]

        # A batch for each core is faster than all cores on each batch.
        with ThreadPoolExecutor(usable_cores()) as pool:
            vectors = np.concatenate(list(pool.map(run, batches)))
        return windows.join(vectors[np.argsort(np.concatenate(batches))])

    def score(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        scores, gates = self._scorer.run(None, {"input": self.encode(texts)})
        return scores, gates


def _session(path: Path) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
