"""The device to compute on, and the half precision that is fast there."""

from typing import Any

import torch

_NAMED = {"float32": None, "bf16": torch.bfloat16, "fp16": torch.float16}


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def half_type(precision: str) -> torch.dtype | None:
    """`auto` is half precision on a GPU and on processors that have bfloat16 instructions."""
    if precision != "auto":
        return _NAMED[precision]
    if torch.cuda.is_available():
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    features: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return torch.bfloat16 if features.get("avx512_bf16") or features.get("amx_bf16") else None
