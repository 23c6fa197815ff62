"""The gradient of a large embedding table, without allocating it at every step."""

import torch
from torch import nn


def reuse_gradient_memory(embedding: nn.Embedding) -> None:
    """XLM-R's takes 770 MB, and on a CPU, fresh pages for it cost a quarter of a training step.

    The gradient is computed sparsely and added into one buffer, so optimizers see the usual one.
    """
    weight = embedding.weight
    if not weight.requires_grad or getattr(weight, "_post_accumulate_grad_hooks", None):
        return
    buffer = torch.empty_like(weight)

    def make_dense(parameter: torch.Tensor) -> None:
        if parameter.grad is not None and parameter.grad.is_sparse:
            parameter.grad = buffer.to(parameter.device).zero_().add_(parameter.grad)

    embedding.sparse = True
    weight.register_post_accumulate_grad_hook(make_dense)
