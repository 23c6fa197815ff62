"""Linear layers for a model that will only predict."""

from collections.abc import Callable

import torch
from torch import nn

# For smaller layers, rounding the input costs as much as the product.
SMALLEST = 500
# How far an outsized input channel is moved into the weights: 0 is not at all, 1 is wholly.
SMOOTHING = 0.5
TYPICAL_ROWS = 1024
# Just below the lowest value of GELU.
FLOOR = -0.171


class Int8Linear(nn.Module):
    """Rounds the weights by output channel and the input by row, so rows do not affect each other.

    Transformers have a few huge channels that would leave the others no resolution. Their typical
    offset and size, read off `sample`, are folded into the bias and the weights first.
    """

    def __init__(self, layer: nn.Linear, sample: torch.Tensor) -> None:
        super().__init__()
        self.in_features, self.out_features = layer.in_features, layer.out_features
        # After a ReLU or GELU nothing lies below FLOOR, which saves two passes and a sign bit.
        self.one_sided = bool(sample.min() >= FLOOR and sample.max() > -10 * FLOOR)
        weight = layer.weight
        if not self.one_sided:
            centre = sample.mean(0)
            sizes = (sample - centre).abs().amax(0)
            shrink = (sizes / sizes.quantile(0.75).clamp(min=1e-6)).clamp(1, 1000) ** SMOOTHING
            self.gain, self.shift = 1 / shrink, -centre / shrink
            self.offset, weight = layer(centre), weight * shrink
        self.steps = _row_steps(weight).squeeze(1)
        rounded = (weight / self.steps[:, None]).round_()
        if self.one_sided:
            bias = 0 if layer.bias is None else layer.bias
            self.offset = bias + FLOOR * self.steps * rounded.sum(1)
        self.zeros = torch.zeros(self.out_features, dtype=torch.long)
        self.packed = torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), None)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.reshape(-1, self.in_features)
        if not len(rows):
            return inputs.new_zeros(*inputs.shape[:-1], self.out_features)
        if self.one_sided:
            steps, zero = (rows.amax(1, keepdim=True) - FLOOR).clamp_(min=1e-6) / 255, 0
            rows = (rows * (1 / steps)).add_(-128 - FLOOR / steps)
        else:
            rows = (rows * self.gain).add_(self.shift)
            steps, zero = _row_steps(rows), 128
            rows.mul_(1 / steps)
        # The kernel wants unsigned bytes, but only the cast to signed ones is fast.
        rounded = rows.round_().to(torch.int8).view(torch.uint8).add_(128)
        outputs = torch.ops.onednn.qlinear_pointwise(
            *(rounded, 1.0, zero, self.packed, self.steps, self.zeros, None),
            *(1.0, 0, torch.float32, "none", [], ""),
        )
        return outputs.mul_(steps).add_(self.offset).view(*inputs.shape[:-1], -1)


def _row_steps(rows: torch.Tensor) -> torch.Tensor:
    largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
    return largest.clamp_(min=1e-12).div_(127)


class OneDnnLinear(nn.Module):
    """Weights laid out once for oneDNN. In fp32 it pays on AMD, where the default (MKL) is slow."""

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


def _is_amd() -> bool:
    return "AMD" in torch.cpu.get_capabilities().get("cpu_name", "")


@torch.no_grad()
def speed_up(model: nn.Module, precision: str, run_sample: Callable[[], object]) -> None:
    """Replaces the large linear layers. `run_sample` runs the model on a fixed text."""
    large = {
        layer: name
        for name, layer in model.named_modules()
        if isinstance(layer, nn.Linear) and min(layer.weight.shape) >= SMALLEST
    }
    samples: dict[nn.Module, torch.Tensor] = {}
    if precision == "int8" and large:

        def keep(layer: nn.Module, inputs: tuple[torch.Tensor, ...]) -> None:
            if inputs[0].numel():
                samples.setdefault(layer, inputs[0].flatten(0, -2).clone())

        hooks = [layer.register_forward_pre_hook(keep) for layer in large]
        run_sample()
        for hook in hooks:
            hook.remove()
    while large:  # each old layer is freed before the next is copied
        layer, name = large.popitem()
        if layer in samples:
            model.set_submodule(name, Int8Linear(layer, samples[layer]))
        elif precision == "bf16":
            layer.to(torch.bfloat16)  # or autocast would convert it at every call
            if layer.weight.is_cpu and torch.cpu._is_avx512_bf16_supported():
                model.set_submodule(name, OneDnnLinear(layer))
        elif layer.weight.is_cpu and _is_amd():
            model.set_submodule(name, OneDnnLinear(layer))
    _fuse_gelu(model)


def _fuse_gelu(model: nn.Module) -> None:
    """Saves writing and reading a BERT layer's widest tensor once more."""
    from transformers.activations import GELUActivation

    for module in list(model.modules()):
        dense, activation = (getattr(module, n, None) for n in ("dense", "intermediate_act_fn"))
        if isinstance(dense, OneDnnLinear) and isinstance(activation, GELUActivation):
            dense.then, module.intermediate_act_fn = ("gelu", [], "none"), nn.Identity()
