"""Which number format the network computes in."""

from contextlib import AbstractContextManager
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError

PRECISIONS = ("auto", "fp32", "bf16")


def check(precision: str) -> str:
    if precision not in PRECISIONS:
        raise ConfigurationError(f"precision is one of {PRECISIONS}, not {precision!r}.")
    return precision


def uses_bf16(precision: str, device: torch.device) -> bool:
    """`auto` takes bf16 only where the hardware has it: emulated, it is slower than fp32."""
    if precision != "auto":
        return precision == "bf16"
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def computing_in(precision: str, device: torch.device) -> AbstractContextManager[Any]:
    return torch.autocast(device.type, torch.bfloat16, enabled=uses_bf16(precision, device))
