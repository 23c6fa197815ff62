"""Which number format the network computes in."""

from contextlib import AbstractContextManager
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError

PRECISIONS = ("auto", "fp32", "bf16", "int8")


def check(precision: str) -> str:
    if precision not in PRECISIONS:
        raise ConfigurationError(f"precision is one of {PRECISIONS}, not {precision!r}.")
    return precision


def resolve(precision: str, device: torch.device) -> str:
    """`auto` takes bf16 only where the hardware has it: emulated, it is slower than fp32.

    It never takes int8, which can cost most of a point of F1.
    """
    # Without VNNI, int8 sums overflow.
    if precision == "int8" and not (device.type == "cpu" and torch.cpu._is_vnni_supported()):
        raise ConfigurationError("precision 'int8' needs a CPU with AVX-512 VNNI.")
    if precision != "auto":
        return precision
    if device.type == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp32"
    return "bf16" if device.type == "cpu" and torch.cpu._is_avx512_bf16_supported() else "fp32"


def computing_in(precision: str, device: torch.device) -> AbstractContextManager[Any]:
    enabled = resolve(precision, device) == "bf16"
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled)
