"""Attention for bf16 on a CPU, where PyTorch's fused kernel is no faster than in fp32."""

from functools import cache
from typing import Any

import torch
import torch.nn.functional as F

# So many scores stay in the cache between the two products.
SCORES_AT_ONCE = 2**21


def _attend(
    module: torch.nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: torch.Tensor | None,
    scaling: float | None = None,
    dropout: float = 0.0,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    """transformers' own plain attention goes through fp32 for its mask."""
    # Shape: (segments, heads, length, size)
    query = query * (scaling or query.size(-1) ** -0.5)
    step = max(1, SCORES_AT_ONCE // (query.size(1) * query.size(2) ** 2))
    outputs = []
    for n, (q, k, v) in enumerate(zip(query.split(step), key.split(step), value.split(step))):
        scores = q @ k.mT
        if attention_mask is not None:
            scores += attention_mask[n * step : (n + 1) * step].to(scores.dtype).clamp(min=-1e30)
        outputs.append((F.dropout(scores.softmax(-1), dropout) @ v).transpose(1, 2))
    return torch.cat(outputs), None


@cache
def _registered() -> str:
    from transformers import AttentionInterface, AttentionMaskInterface
    from transformers.masking_utils import eager_mask

    AttentionInterface.register("mlcoref", _attend)
    AttentionMaskInterface.register("mlcoref", eager_mask)
    return "mlcoref"


def for_bf16_on_cpu(model: Any) -> str:
    """The name of the attention that this transformers model should use."""
    known = model.config.model_type in ("bert", "camembert", "roberta", "xlm-roberta")
    return _registered() if known else "eager"
