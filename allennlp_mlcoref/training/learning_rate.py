"""The papers' learning rate schedule."""

import torch
from allennlp.training.learning_rate_schedulers import LearningRateScheduler


@LearningRateScheduler.register("mlcoref_linear")
class LinearSchedule(LearningRateScheduler):
    """Up for the fraction `warmup` of the run, then down to reach 0 just after the last step.

    A parameter group may have a `warmup` of its own.
    """

    def __init__(
        self,
        optimizer: torch.optim.Optimizer,
        num_epochs: int,
        num_steps_per_epoch: int,
        warmup: float = 0.0,
    ) -> None:
        super().__init__(optimizer)
        self.total_steps, self.warmup = num_epochs * num_steps_per_epoch, warmup

    def step(self, metric: float | None = None) -> None:
        """Nothing happens between epochs."""

    def step_batch(self, batch_num_total: int) -> None:
        """The trainer calls this before each update, counting from 1."""
        for group, rate in zip(self.optimizer.param_groups, self.base_values):
            rising = round(group.get("warmup", self.warmup) * self.total_steps)
            falling = (self.total_steps + 1 - batch_num_total) / max(1, self.total_steps - rising)
            group["lr"] = rate * (
                batch_num_total / rising if batch_num_total <= rising else falling
            )
