"""The thesis's domain classifier: it learns the language, and the encoder learns to hide it."""

from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from torch import nn

from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.modules.encoder import Encoded
from allennlp_mlcoref.modules.schedule import Progress, Scheduled, value_of


class _Reversal(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: torch.Tensor, strength: float) -> torch.Tensor:
        context.strength = strength
        return inputs.view_as(inputs)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None]:
        return -context.strength * gradient, None


class DomainResult(NamedTuple):
    loss: torch.Tensor
    """Before alpha."""
    confusion: np.ndarray
    """(true language, answered language): how many inputs."""


class DomainHead(nn.Module, Registrable):
    """`reversal` is lambda and `weight` is alpha. The options are in docs/thesis.md."""

    default_implementation = "adversarial"

    def __init__(
        self,
        *,
        input_size: int,
        languages: list[str],
        inputs: str = "tokens",
        reduction: str = "mean",
        hidden_size: int = 512,
        reversal: Scheduled | None = 1.0,
        weight: Scheduled = 0.1,
        language_weights: dict[str, float] | None = None,
    ) -> None:
        super().__init__()
        if inputs not in ("tokens", "pooled") or reduction not in ("mean", "sum"):
            raise ConfigurationError(
                "domain_head.inputs is 'tokens' or 'pooled', and its reduction 'mean' or 'sum'."
            )
        if len(languages) < 2:
            raise ConfigurationError(
                f"The domain head needs two languages; the data has {languages}."
            )
        language_weights = language_weights or {}
        if unknown := language_weights.keys() - set(languages):
            raise ConfigurationError(f"language_weights names {unknown}; the data has {languages}.")
        self.languages, self.inputs, self.reduction = languages, inputs, reduction
        self.reversal, self.weight, self.language_weights = reversal, weight, language_weights
        # The first language's logit is fixed at 0. For two languages that is binary cross-entropy.
        self.classifier = nn.Sequential(
            nn.Linear(input_size, hidden_size),
            nn.ReLU(),
            nn.Linear(hidden_size, len(languages) - 1),
        )

    def factors(self, progress: Progress) -> dict[str, float | None]:
        reversal = None if self.reversal is None else value_of(self.reversal, progress)
        return {"alpha": value_of(self.weight, progress), "lambda": reversal}

    def forward(
        self, documents: list[Document], encoded: Encoded, progress: Progress
    ) -> DomainResult:
        inputs, bounds = encoded.pieces.float(), encoded.word_pieces[encoded.document_words]
        if self.inputs == "pooled":
            assert encoded.pooled is not None
            inputs, bounds = encoded.pooled, encoded.segment_pieces.searchsorted(bounds)
        if self.reversal is not None:
            inputs = _Reversal.apply(inputs, value_of(self.reversal, progress))
        # Shape: (inputs, languages)
        logits = F.pad(self.classifier(inputs).float(), (1, 0))

        counts, size = np.diff(bounds), len(self.languages)
        # A validation set may have a language that training lacks; it is passed over.
        known = {language: n for n, language in enumerate(self.languages)}
        truth = np.repeat([known.get(d.language or "", -1) for d in documents], counts)
        weights = np.array([self.language_weights.get(d.language or "", 1.0) for d in documents])
        if self.reduction == "mean":
            weights = weights / np.maximum(counts, 1)
        target = torch.as_tensor(truth, device=logits.device)
        losses = F.cross_entropy(logits, target, reduction="none", ignore_index=-1)
        loss = (losses * torch.as_tensor(np.repeat(weights, counts)).to(losses)).sum()
        cells = (truth * size + logits.argmax(1).cpu().numpy())[truth >= 0]
        return DomainResult(loss, np.bincount(cells, minlength=size * size).reshape(size, size))


DomainHead.register("adversarial")(DomainHead)
