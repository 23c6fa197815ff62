"""Importing this registers every component. Name it in a `.allennlp_plugins` file."""

from allennlp_mlcoref.data import loader, readers
from allennlp_mlcoref.models import mlcoref
from allennlp_mlcoref.predictors.predictor import CorefPredictor
from allennlp_mlcoref.training import (
    checkpointer,
    evaluator,
    learning_rate,
    optimizer,
    train_model,
    trainer,
)

__all__ = [
    "CorefPredictor",
    "checkpointer",
    "evaluator",
    "learning_rate",
    "loader",
    "mlcoref",
    "optimizer",
    "readers",
    "train_model",
    "trainer",
]
