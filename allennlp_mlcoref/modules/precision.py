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


def for_training(precision: str, device: torch.device) -> str:
    """`auto` takes bf16 only where the hardware has it: emulated, it is slower than fp32."""
    if precision != "auto":
        return "bf16" if precision == "bf16" else "fp32"
    if device.type == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp32"
    return "bf16" if device.type == "cpu" and torch.cpu._is_avx512_bf16_supported() else "fp32"


def for_prediction(precision: str, device: torch.device) -> str:
    # Without VNNI, int8 sums overflow. With AMX, bf16 is fast enough to need no rounding to int8.
    has_int8 = device.type == "cpu" and torch.cpu._is_vnni_supported()
    if precision == "int8" and not has_int8:
        raise ConfigurationError("precision 'int8' needs a CPU with AVX-512 VNNI.")
    if precision == "int8" or (
        precision == "auto" and has_int8 and not torch.cpu._is_amx_tile_supported()
    ):
        return "int8"
    return for_training(precision, device)


def computing_in(precision: str, device: torch.device) -> AbstractContextManager[Any]:
    enabled = for_training(precision, device) == "bf16"
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled)
