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


def float_type(precision: str, device: torch.device) -> torch.dtype:
    """Unless asked for, bf16 is taken only where the hardware has it: emulated, it is slow."""
    if precision in ("fp32", "bf16"):
        in_bf16 = precision == "bf16"
    elif device.type == "cuda":
        in_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        in_bf16 = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if in_bf16 else torch.float32


def takes_int8(precision: str, device: torch.device, auto_int8: bool) -> bool:
    # Without VNNI, int8 sums overflow.
    possible = device.type == "cpu" and torch.cpu._is_vnni_supported()
    if precision == "int8" and not possible:
        raise ConfigurationError("precision 'int8' needs a CPU with AVX-512 VNNI.")
    return precision == "int8" or (precision == "auto" and auto_int8 and possible)


def computing_in(precision: str, device: torch.device) -> AbstractContextManager[Any]:
    enabled = float_type(precision, device) == torch.bfloat16
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled)
