"""A transformer's linear layers in int8, for a CPU with VNNI."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import torch
from torch import nn

from allennlp_mlcoref.modules.segments import PACKABLE

# Other text goes further than the sample: by this factor in a channel that runs large there,
HEADROOM = 1.5
# and in any channel, to this many times the size that nine in ten of them keep below.
LEAST_RANGE = 3.0
# After a ReLU or GELU nothing lies below this. Such inputs are too spiky for 8 bits.
FLOOR = -0.171


class Rounding(nn.Module):
    """Turns inputs into bytes. Each channel has a fixed range, so rows do not affect each other.

    Transformers have a few huge channels, and one range for all would leave the rest no resolution.
    """

    def __init__(self, sample: torch.Tensor, dtype: torch.dtype) -> None:
        super().__init__()
        centre = sample.float().mean(0)
        sizes = (sample - centre).abs().amax(0).clamp(min=1e-6)
        ranges = (HEADROOM * sizes).clamp(min=LEAST_RANGE * sizes.quantile(0.9))
        self.gain, self.shift = (127 / ranges).to(dtype), (-127 * centre / ranges).to(dtype)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        if inputs.dtype == torch.uint8:
            return inputs
        scaled = torch.addcmul(self.shift, inputs, self.gain).clamp_(-128, 127).round_()
        # The kernel wants unsigned bytes, but only the cast to signed ones is fast.
        return scaled.to(torch.int8).view(torch.uint8).add_(128)


class Int8Linear(nn.Module):
    """The weights undo the input's scaling, and are rounded by output channel."""

    def __init__(self, layer: nn.Linear, rounding: Rounding) -> None:
        super().__init__()
        self.in_features, self.out_features = layer.in_features, layer.out_features
        self.rounding, self.dtype = rounding, rounding.gain.dtype
        gain = self.rounding.gain.float()
        weight, self.bias = layer.weight / gain, layer(-self.rounding.shift / gain)
        self.steps = weight.abs().amax(1).clamp(min=1e-12) / 127
        rounded = weight.div_(self.steps[:, None]).round_().to(torch.int8)
        self.packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        self.zeros = torch.zeros(self.out_features, dtype=torch.long)
        self.then: tuple[str, list[float], str] = "none", [], ""

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        outputs = torch.ops.onednn.qlinear_pointwise(
            *(self.rounding(inputs).flatten(0, -2), 1.0, 128),
            *(self.packed, self.steps, self.zeros, self.bias),
            *(1.0, 0, self.dtype, *self.then),
        )
        return outputs.unflatten(0, inputs.shape[:-1])


@torch.no_grad()
def quantise(transformer: Any, dtype: torch.dtype, run_sample: Callable[[], object]) -> None:
    """`run_sample` runs the transformer on a fixed text. The layers' outputs get `dtype`."""
    names = {m: name for name, m in transformer.named_modules() if isinstance(m, nn.Linear)}
    roundings: dict[nn.Linear, Rounding] = {}
    # Tensors hash by identity, so layers with the same input get the same rounding.
    rounding_of = lru_cache(maxsize=1)(lambda sample: Rounding(sample.flatten(0, -2), dtype))

    def measure(layer: nn.Linear, inputs: tuple[torch.Tensor, ...]) -> None:
        if inputs[0].min() < FLOOR:
            roundings.setdefault(layer, rounding_of(inputs[0]))

    hooks = [layer.register_forward_pre_hook(measure) for layer in names]
    run_sample()
    while hooks:
        hooks.pop().remove()
    while roundings:  # each old layer is freed before the next is copied
        layer, rounding = roundings.popitem()
        transformer.set_submodule(names.pop(layer), Int8Linear(layer, rounding))
    if transformer.config.model_type in PACKABLE:
        for block in transformer.encoder.layer:
            block.attention.self.register_forward_pre_hook(_round_once)


def _round_once(attention: Any, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
    """Query, key and value read the same input."""
    return attention.query.rounding(inputs[0]), *inputs[1:]
