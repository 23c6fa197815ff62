"""LoRA through peft, with a forward pass that makes no extra copy of the activations."""

from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from allennlp.common import FromParams
from torch import nn
lazy from peft import LoraConfig, inject_adapter_in_model


class Lora(FromParams):
    def __init__(self, *, rank: int = 32, alpha: float = 64) -> None:
        self.rank, self.alpha = rank, alpha

    def add_to(self, model: nn.Module, part: nn.Module) -> None:
        """Adapts the linear layers of `part`, and freezes the rest of `model`."""
        linear = {m for m in part.modules() if isinstance(m, nn.Linear)}
        targets = [name for name, module in model.named_modules() if module in linear]
        options = LoraConfig(r=self.rank, lora_alpha=self.alpha, target_modules=targets)
        inject_adapter_in_model(options, model)  # type: ignore[arg-type]
        for layer in map(model.get_submodule, targets):
            layer.forward = partial(_forward, layer)


def _forward(layer: Any, inputs: torch.Tensor) -> torch.Tensor:
    """peft's own converts, scales and adds whole tensors, which is a quarter of a CPU's step."""
    rows = inputs.flatten(0, -2)
    if torch.is_autocast_enabled(rows.device.type):
        rows = rows.to(torch.get_autocast_dtype(rows.device.type))
    outputs = layer.base_layer(rows)
    narrow = F.linear(rows, layer.lora_A.default.weight) * layer.scaling["default"]
    outputs.addmm_(narrow, layer.lora_B.default.weight.T.to(narrow.dtype))
    return outputs.unflatten(0, inputs.shape[:-1])
