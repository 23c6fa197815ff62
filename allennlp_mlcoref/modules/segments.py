"""Runs a transformer over segments of different lengths, with little or no padding."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
lazy from transformers import AttentionInterface

PIECES_AT_ONCE = {"cpu": 2560, "accelerator": 16384}
# A second call costs about as much as this many pieces of padding.
MOST_PADDING = 48
# So many attention scores stay in the cache between the two products.
SCORES_AT_ONCE = 2**21
PACKABLE = ("bert", "camembert", "roberta", "xlm-roberta")

Group = tuple[np.ndarray, torch.Tensor, np.ndarray]
"""Which segments, their states (rows, hidden), and the row at which each one starts."""


def first_position(model: Any) -> int:
    """RoBERTa's positions start after its padding index."""
    return getattr(getattr(model, "embeddings", None), "padding_idx", -1) + 1


def run_segments(model: Any, segments: list[list[int]], attention: str) -> Iterator[Group]:
    """`attention` is the model's own. In bf16 on a CPU, PyTorch's fused one is twice as slow."""
    in_bf16 = model.device.type == "cpu" and torch.is_autocast_enabled("cpu")
    packed = in_bf16 and model.config.model_type in PACKABLE
    if in_bf16:
        attention = _registered() if packed else "eager"
    if attention != model.config._attn_implementation:
        model.set_attn_implementation(attention)
    lengths = np.array([len(segment) for segment in segments])
    order = np.argsort(-lengths, kind="stable")
    budget = PIECES_AT_ONCE["cpu" if model.device.type == "cpu" else "accelerator"]
    while len(order):
        if packed:
            group = order[: max(1, lengths[order].cumsum().searchsorted(budget, "right"))]
        else:
            group = order[: max(1, budget // lengths[order[0]])]
            padding = np.cumsum(lengths[group[0]] - lengths[group])
            group = group[padding <= max(MOST_PADDING, budget // 32)]
        ids = np.concatenate([segments[n] for n in group])
        output, starts = (_packed if packed else _padded)(model, ids, lengths[group])
        yield group, output.last_hidden_state.flatten(0, 1), starts
        order = order[len(group) :]


def _padded(model: Any, ids: np.ndarray, lengths: np.ndarray) -> tuple[Any, np.ndarray]:
    # Shape: (segments, longest)
    mask = np.arange(lengths[0]) < lengths[:, None]
    padded = np.full(mask.shape, model.config.pad_token_id or 0)
    padded[mask] = ids
    output = model(
        input_ids=torch.as_tensor(padded, device=model.device),
        attention_mask=None if mask.all() else torch.as_tensor(mask, device=model.device),
    )
    return output, np.arange(len(lengths)) * lengths[0]


def _packed(model: Any, ids: np.ndarray, lengths: np.ndarray) -> tuple[Any, np.ndarray]:
    """End to end as one sequence, which `_attend` takes apart again."""
    starts = lengths.cumsum() - lengths
    positions = np.arange(len(ids)) - starts.repeat(lengths) + first_position(model)
    sequence = torch.as_tensor(ids)[None]
    output = model(
        input_ids=sequence,
        token_type_ids=torch.zeros_like(sequence),
        position_ids=torch.as_tensor(positions)[None],
        segment_lengths=lengths.tolist(),
    )
    return output, starts


def _attend(
    module: torch.nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: None,
    segment_lengths: list[int],
    scaling: float | None = None,
    dropout: float = 0.0,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    """Each of the three is (1, heads, pieces, size). Segments of one length go together."""
    lengths, sizes = [], []
    for length, run in groupby(segment_lengths):
        count, step = len(list(run)), max(1, SCORES_AT_ONCE // (query.size(1) * length**2))
        for done in range(0, count, step):
            lengths.append(length)
            sizes.append(length * min(step, count - done))
    query = query * (scaling or query.size(-1) ** -0.5)
    parts = (whole.squeeze(0).transpose(0, 1).split(sizes) for whole in (query, key, value))
    outputs = []
    for length, *own in zip(lengths, *parts):
        # Shape: (segments, heads, length, size)
        # Left to the product, the copy of the keys would be a transposing one, which is slow.
        q, k, v = (part.unflatten(0, (-1, length)).transpose(1, 2).contiguous() for part in own)
        weights = F.dropout((q @ k.mT).softmax(-1), dropout)
        outputs.append((weights @ v).transpose(1, 2).flatten(0, 1))
    return torch.cat(outputs)[None], None


@cache
def _registered() -> str:
    AttentionInterface.register("mlcoref", _attend)
    return "mlcoref"
