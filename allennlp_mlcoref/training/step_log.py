"""Watches each training step: a log for `mlcoref report`, and a warning when the head collapses."""

import json
import logging
from collections import deque
from pathlib import Path
from typing import Any

import numpy as np
from allennlp.training import TrainerCallback

logger = logging.getLogger(__name__)

STEP_LOG = "steps.jsonl"
RECENT_STEPS = 200
STRETCH = 20
COLLAPSED = 0.05


class StepLog(TrainerCallback):
    def __init__(self, serialization_dir: str) -> None:
        super().__init__(serialization_dir)
        self._recent: deque[np.ndarray] = deque(maxlen=RECENT_STEPS)

    def on_batch(
        self,
        trainer: Any,
        batch_inputs: Any,
        batch_outputs: list[dict[str, Any]],
        batch_metrics: Any,
        epoch: int,
        batch_number: int,
        is_training: bool,
        is_primary: bool = True,
        **kwargs: Any,
    ) -> None:
        if not (is_training and is_primary):
            return
        record: dict[str, Any] = {"step": trainer._total_batches_completed, "epoch": epoch}
        for name in ("coref_loss", "domain_loss", "cross_lingual_loss"):
            if values := [output[name].item() for output in batch_outputs if name in output]:
                record[name] = sum(values) / len(values)
        if "domain_loss" in record:
            languages = trainer.model.domain_head.languages
            confusion = np.sum([o["confusion"] for o in batch_outputs if "confusion" in o], axis=0)
            self._recent.append(confusion)
            record |= trainer.model.domain_head.factors(trainer.model.progress)
            record["classified"] = {
                language: dict(zip(languages, row.tolist()))
                for language, row in zip(languages, confusion)
                if row.any()
            }
        with Path(self.serialization_dir, STEP_LOG).open("a", encoding="utf-8") as file:
            # The line end comes first, so that a line torn by a kill spoils no other.
            file.write("\n" * bool(file.tell()) + json.dumps(record))

    def on_epoch(self, trainer: Any, metrics: Any, epoch: int, **kwargs: Any) -> None:
        if has_collapsed(list(self._recent)):
            logger.warning(
                "The domain head has collapsed: it gets a whole language wrong. Balance the "
                "batches with data_loader.mix = {type: 'balanced', by: 'documents'} and set "
                "model.domain_head.reduction = 'mean'. If both are set, raise the head's "
                "learning rate or lower its weight."
            )
        self._recent.clear()


def has_collapsed(confusions: list[np.ndarray]) -> bool:
    """Whether, in most stretches of steps, hardly any input of some language is classified rightly.

    A collapsed head swings from one answer to another, so a sum over all steps would hide it.
    """
    lost = []
    for start in range(0, len(confusions), STRETCH):
        confusion = np.sum(confusions[start : start + STRETCH], axis=0)
        inputs = confusion.sum(1)
        if np.count_nonzero(inputs) > 1:
            lost.append((confusion.diagonal() < COLLAPSED * inputs).any())
    return bool(2 * sum(lost) > len(lost))
