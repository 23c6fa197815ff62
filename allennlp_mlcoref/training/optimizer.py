"""AdamW in one pass over each tensor."""

from typing import Any

import torch
from allennlp.training.optimizers import Optimizer, make_parameter_groups


@Optimizer.register("mlcoref_adamw")
class FusedAdamW(Optimizer, torch.optim.AdamW):
    """Stock's `adamw` cannot ask for torch's fused kernel."""

    def __init__(
        self,
        model_parameters: list[tuple[str, torch.nn.Parameter]],
        parameter_groups: list[tuple[list[str], dict[str, Any]]] | None = None,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-6,
        weight_decay: float = 0.0,
    ) -> None:
        groups = make_parameter_groups(model_parameters, parameter_groups)
        super().__init__(groups, lr=lr, betas=betas, eps=eps, weight_decay=weight_decay, fused=True)
