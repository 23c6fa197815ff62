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
COLLAPSED = 0.95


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
        if self._recent and (answer := only_answer(np.sum(self._recent, axis=0))) is not None:
            logger.warning(
                "The domain head has collapsed: it answers %r for every language. Balance the "
                "batches with data_loader.mix = {type: 'balanced', by: 'documents'} and set "
                "model.domain_head.reduction = 'mean'. If both are set, raise the head's "
                "learning rate or lower its weight.",
                trainer.model.domain_head.languages[answer],
            )
        self._recent.clear()


def only_answer(confusion: np.ndarray) -> int | None:
    """The language that nearly all inputs of every language are taken for, if there is one."""
    rows = confusion[confusion.any(1)]
    lowest_shares = (rows / rows.sum(1, keepdims=True)).min(0, initial=1)
    return (
        int(lowest_shares.argmax()) if len(rows) > 1 and lowest_shares.max() >= COLLAPSED else None
    )
