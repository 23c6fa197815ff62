"""The trainer, checkpointer, schedule and evaluator."""

from allennlp_mlcoref.compat import require_allennlp

require_allennlp()
