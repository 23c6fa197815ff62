"""The losses that a config can add to the model's own."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch

from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.modules.cross_lingual import BestPairs, equation_2
from allennlp_mlcoref.modules.encoder import Encoded
from allennlp_mlcoref.modules.mentions import Mentions
from allennlp_mlcoref.modules.schedule import value_of
lazy from allennlp_mlcoref.models.mlcoref import MultilingualResolver

Side = tuple[list[Document], Encoded]


def best_pairs(
    model: MultilingualResolver, documents: list[Document], source: Mentions
) -> tuple[BestPairs, Mentions, Side]:
    """At least one of the documents must have a translation with words."""
    scorer = model.cross_lingual
    assert scorer is not None
    translations = [
        replace(d.translation or Document(d.name, []), clusters=None, scheme=model.scheme_of(d))
        for d in documents
    ]
    encoded = scorer.encode(translations, model.encoder)
    target = model.find_mentions(translations, encoded, scorer.mention_adapter).mentions
    return scorer(source, target, model.linker.scorer), target, (translations, encoded)


def auxiliary_losses(
    model: MultilingualResolver, source: Side, mentions: Mentions | None
) -> tuple[torch.Tensor, dict[str, Any]]:
    """Their weighted sum, and each for the logs."""
    total, outputs, sides = torch.zeros((), device=model.device), {}, [source]
    parallel = any(d.translation and d.translation.words for d in source[0])
    if model.cross_lingual is not None and mentions is not None and parallel:
        pairs, _, target = best_pairs(model, source[0], mentions)
        if model.cross_lingual.encoder is None:
            sides.append(target)
        loss = outputs["cross_lingual_loss"] = equation_2(pairs.scores)
        total = total + value_of(model.cross_lingual.weight, model.progress) * loss
        model.metrics.add_ratio(
            "cross_lingual_best_score", pairs.scores.sum().item(), len(pairs.scores)
        )
    if (head := model.domain_head) is not None:
        results = [head(*side, model.progress) for side in sides]
        loss = outputs["domain_loss"] = torch.stack([result.loss for result in results]).sum()
        total = total + value_of(head.weight, model.progress) * loss
        confusion = np.sum([result.confusion for result in results], axis=0)
        for index, language in enumerate(head.languages):
            row = confusion[index]
            if row.any():
                model.metrics.add_ratio(f"{language}_domain_accuracy", row[index], row.sum())
    for name, loss in outputs.items():
        model.metrics.add_ratio(name, loss.item())
    return total, outputs | ({} if head is None else {"confusion": confusion})
