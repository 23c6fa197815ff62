"""Stock's trainer, made strict about its options and exact on --recover."""

import inspect
import json
import os
from math import ceil
from pathlib import Path
from random import Random
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.training import GradientDescentTrainer, Trainer

from allennlp_mlcoref.data.loader import CorefLoader
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.models.mlcoref import MultilingualResolver
from allennlp_mlcoref.models.weights import in_half_precision, is_partly_frozen, read_state
from allennlp_mlcoref.modules.schedule import Progress
from allennlp_mlcoref.training.checkpointer import save
from allennlp_mlcoref.training.coverage import log_unusable
from allennlp_mlcoref.training.step_log import StepLog


@Trainer.register("mlcoref", constructor="from_partial_objects")
class CorefTrainer(GradientDescentTrainer):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        known = inspect.signature(GradientDescentTrainer.__init__).parameters
        if unknown := sorted(kwargs.keys() - known.keys()):
            raise ConfigurationError(f"Unknown keys in `trainer`: {unknown}")
        self._ours = isinstance(args[0] if args else kwargs["model"], MultilingualResolver)
        if self._ours:
            # That check needs tensors as input, and would count a batch twice.
            kwargs["run_confidence_checks"] = False
        super().__init__(*args, **kwargs)
        self._seed, self._seeded_step = torch.initial_seed(), -1
        if isinstance(self._validation_data_loader, CorefLoader):
            self._validation_data_loader.for_evaluation()
        for loader in (self.data_loader, self._validation_data_loader):
            if self._ours and isinstance(loader, CorefLoader):
                log_unusable(loader.corpora, self.model.max_span_width)
        if self._ours:
            self.model.from_archive_file = False
            self._callbacks.append(StepLog(self._serialization_dir))
        if self._ours and isinstance(self.data_loader, CorefLoader):
            self._check_data(self.data_loader)

    def _check_data(self, loader: CorefLoader) -> None:
        """Refuses runs in which a loss or a corpus would have no effect."""
        if self.model.cross_lingual and not any(d.translation for d in loader.documents):
            raise InputError("`cross_lingual` needs translations; use the mlcoref_parallel reader")
        unlabelled = next((d for d in loader.documents if d.clusters is None), None)
        if unlabelled and not self.model.domain_head:
            raise InputError(f"{unlabelled.key!r} has no `clusters`, and there is no domain head")

    def batch_outputs(self, batch: dict[str, Any], for_training: bool) -> dict[str, Any]:
        if not self._ours:
            return super().batch_outputs(batch, for_training)
        step = self._total_batches_completed
        if for_training and step != self._seeded_step:
            # Checkpoints hold no random state; this way dropout needs none.
            torch.manual_seed(Random(repr((self._seed, self._rank, step))).getrandbits(63))
            self._seeded_step = step
            per_epoch = ceil(len(self.data_loader) / self._num_gradient_accumulation_steps)
            self.model.progress = Progress(step, per_epoch * self._num_epochs)
        outputs = super().batch_outputs(batch, for_training)
        if for_training and not outputs["loss"].isfinite():
            names = ", ".join(document.key for document in batch["documents"])
            raise InputError(f"the loss is {outputs['loss'].item()} at step {step + 1}, on {names}")
        return outputs

    def _train_epoch(self, epoch: int) -> dict[str, float]:
        metrics = super()._train_epoch(epoch)
        if epoch == self._start_after_epochs_completed and "loss" in metrics:
            # Stock divides by the batches that --recover skipped as well.
            done = self._batches_in_epoch_completed
            metrics["loss"] *= done / (done - self._start_after_batches_in_epoch_completed)
        return metrics

    def _try_train(self) -> tuple[dict[str, Any], int]:
        metrics, epoch = super()._try_train()
        last = Path(self._serialization_dir, f"metrics_epoch_{epoch}.json")
        if "epoch" not in metrics and last.exists():  # --recover on a finished run
            metrics = json.loads(last.read_text(encoding="utf-8"))
        return metrics, epoch

    def _save_model_state(self, path: str) -> None:
        save((self._ddp_wrapped_model or self.model).state_dict(), path)

    def _finalize_best_model_state(self) -> None:
        super()._finalize_best_model_state()
        path = self._best_model_filename
        if self._ours and path and os.path.exists(path) and is_partly_frozen(self.model):
            save(in_half_precision(read_state(path), self.model), path)
            # So that a test set is scored with the weights of the archive.
            self._load_model_state(path)

    def _maybe_restore_checkpoint(self) -> None:
        super()._maybe_restore_checkpoint()
        if not self._start_after_epochs_completed:
            return
        # The saved path may be from another folder, and stock writes best.th after the checkpoint.
        self._best_model_filename = os.path.join(self._serialization_dir, "best.th")
        between_epochs = self._start_after_batches_in_epoch_completed == 0
        is_best = self._metric_tracker.is_best_so_far() and self._moving_average is None
        if self._primary and between_epochs and is_best:
            self._save_model_state(self._best_model_filename)


Trainer.default_implementation = "mlcoref"
