"""Checkpoints that a kill at any moment leaves usable."""

from pathlib import Path
from typing import Any

import torch
from allennlp.training import Checkpointer

from allennlp_mlcoref.files import replacing


def save(state: Any, path: str) -> None:
    with replacing(Path(path)) as scratch:
        torch.save(state, scratch)


@Checkpointer.register("mlcoref")
class WholeCheckpointer(Checkpointer):
    def save_checkpoint(self, trainer: Any) -> None:
        if checkpoint := trainer.get_checkpoint_state():
            progress = checkpoint.trainer_state
            point = progress["epochs_completed"], progress["batches_in_epoch_completed"]
            # Stock finds checkpoints by the model file, so that one comes last.
            save(progress, self._training_state_path(*point))
            save(checkpoint.model_state, self._model_state_path(*point))
        # It skips files that exist, and does the bookkeeping.
        super().save_checkpoint(trainer)

    def _find_all_checkpoints(self) -> set[tuple[int, int]]:
        points = super()._find_all_checkpoints()
        return {point for point in points if Path(self._training_state_path(*point)).exists()}

    def _remove_checkpoint(self, epochs_completed: int, batches_in_epoch_completed: int) -> None:
        # Stock's pattern for batch 10 also matches batch 100, which may be the newest.
        for path in (self._model_state_path, self._training_state_path):
            Path(path(epochs_completed, batches_in_epoch_completed)).unlink(missing_ok=True)


Checkpointer.default_implementation = "mlcoref"
