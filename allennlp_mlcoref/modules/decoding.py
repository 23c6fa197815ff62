"""Links to clusters: the one decoder of training, evaluation and prediction."""

from typing import NamedTuple

import numpy as np

from allennlp_mlcoref.corpora.document import Clusters, Span


class Decoded(NamedTuple):
    clusters: Clusters
    scores: dict[Span, float]
    """The probability that a mention belongs to its entity; for the first, that it is a mention."""


def extend_entities(entities: list[int], antecedents: list[int]) -> None:
    """Appends each next mention's entity, which is known by its first mention."""
    for antecedent in antecedents:
        entities.append(entities[antecedent] if antecedent >= 0 else len(entities))


def decode(
    spans: np.ndarray,
    antecedents: np.ndarray,
    probabilities: np.ndarray,
    mention_probabilities: np.ndarray | None,
    singletons: bool,
) -> Decoded:
    """One document. `probabilities` is (mentions, 1 + k), the dummy first."""
    choice = probabilities.argmax(1)
    best = np.where(choice > 0, antecedents[np.arange(len(spans)), choice - 1], -1)
    entities: list[int] = []
    extend_entities(entities, best.tolist())
    entity = np.array(entities, np.int64)
    within = entity[antecedents.clip(0, max(0, len(spans) - 1))] == entity[:, None]
    scores = (probabilities[:, 1:] * within).sum(1).clip(max=1)
    members: dict[int, list[int]] = {}
    for mention, first in enumerate(entities):
        members.setdefault(first, []).append(mention)
    kept = []
    for first, mentions in members.items():
        if mention_probabilities is None:
            # Without a mention loss, the best evidence for a mention is a link to it.
            scores[first] = scores[mentions[1]] if len(mentions) > 1 else 0
        else:
            scores[first] = mention_probabilities[first]
        if len(mentions) > 1 or (singletons and scores[first] > 0.5):
            kept.append(mentions)
    found = [(start, end) for start, end in spans.tolist()]
    return Decoded(
        [[found[mention] for mention in mentions] for mentions in kept],
        {found[mention]: float(scores[mention]) for mentions in kept for mention in mentions},
    )
