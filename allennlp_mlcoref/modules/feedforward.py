"""The part that the mention and pair scorers share: all that follows their first layer."""

from itertools import pairwise

import torch
from torch import nn

# Spans and pairs are scored in blocks of about this many numbers, which stay in a CPU's cache.
_BLOCK = {"cpu": 2**22, "accelerator": 2**26}


def block_rows(row_size: int, device: torch.device) -> int:
    return max(1, _BLOCK["cpu" if device.type == "cpu" else "accelerator"] // row_size)


def zero_embedding(count: int, size: int) -> nn.Embedding:
    """For additions that should have no effect until they are learned."""
    return nn.Embedding.from_pretrained(torch.zeros(count, size), freeze=False)


class ScoreHead(nn.Module):
    def __init__(self, hidden_sizes: list[int], dropout: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise(hidden_sizes))
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(hidden_sizes[-1], 1)

    def forward(self, first_layer: torch.Tensor, adapter: nn.Module | None = None) -> torch.Tensor:
        """(..., hidden) before its activation, which is done in place, to scores (...)."""
        # A pass without gradients only ranks spans, and drawing its noise would be a waste.
        dropout = self.dropout if torch.is_grad_enabled() else nn.Identity()
        hidden = dropout(first_layer.relu_())
        for layer in self.layers:
            hidden = dropout(layer(hidden).relu_())
        if adapter is not None:
            hidden = adapter(hidden)
        # Scores are ranked and summed, and bf16 has too few digits for that.
        with torch.autocast(hidden.device.type, enabled=False):
            return self.output(hidden.float()).squeeze(-1)
