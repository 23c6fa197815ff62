"""Linear layers for a model that will only predict."""

import torch
from torch import nn
lazy from transformers.activations import GELUActivation

from allennlp_mlcoref.modules.int8 import Int8Linear

# Smaller layers gain nothing.
SMALLEST = 500
TYPICAL_ROWS = 1024


class OneDnnLinear(nn.Module):
    """Weights laid out once for oneDNN."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.in_features, self.out_features = layer.in_features, layer.out_features
        self.packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), TYPICAL_ROWS)
        self.bias, self.dtype = layer.bias, layer.weight.dtype
        self.then: tuple[str, list[float], str] = "none", [], ""

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        inputs = inputs.to(self.dtype)
        if not inputs.numel():
            return inputs.new_zeros(*inputs.shape[:-1], self.out_features)
        return torch.ops.mkldnn._linear_pointwise(inputs, self.packed, self.bias, *self.then)


def _mkl_is_slow() -> bool:
    """MKL, the default in fp32, leaves AMD's AVX-512 unused. Without AVX-512 it beats oneDNN."""
    cpu = torch.cpu.get_capabilities()
    return "AMD" in cpu.get("cpu_name", "") and bool(cpu.get("avx512_f"))


@torch.no_grad()
def speed_up(model: nn.Module, dtype: torch.dtype) -> None:
    """Replaces the large linear layers."""
    large = {
        layer: name
        for name, layer in model.named_modules()
        if isinstance(layer, nn.Linear) and min(layer.weight.shape) >= SMALLEST
    }
    while large:  # each old layer is freed before the next is copied
        layer, name = large.popitem()
        if dtype == torch.bfloat16:
            layer.to(dtype)  # or autocast would convert it at every call
            if layer.weight.is_cpu and torch.cpu._is_avx512_bf16_supported():
                model.set_submodule(name, OneDnnLinear(layer))
        elif layer.weight.is_cpu and _mkl_is_slow():
            model.set_submodule(name, OneDnnLinear(layer))
    _fuse_gelu(model)


def _fuse_gelu(model: nn.Module) -> None:
    """Saves writing and reading a BERT layer's widest tensor once more."""
    for module in list(model.modules()):
        dense, activation = (getattr(module, n, None) for n in ("dense", "intermediate_act_fn"))
        if isinstance(dense, OneDnnLinear | Int8Linear) and isinstance(activation, GELUActivation):
            dense.then, module.intermediate_act_fn = ("gelu", [], "none"), nn.Identity()
