"""Scoring one corpus against another."""

import numpy as np

from allennlp_mlcoref.corpora.document import Document, Losses, distinct
from allennlp_mlcoref.scoring.matching import by_heads, pair_documents
from allennlp_mlcoref.scoring.metrics import count


def document_counts(
    key: list[Document], response: list[Document], *, singletons: bool = True, match: str = "exact"
) -> np.ndarray:
    """The counts of each key document, in order. `scores(counts.sum(0))` scores the corpus."""
    counts, repeats = [], Losses()
    for pair in pair_documents(key, response):
        sides = []
        for side, document in zip(("key", "response"), pair):
            given = document.clusters or []
            clusters = distinct(given)
            repeated = sum(map(len, given)) - sum(map(len, clusters))
            repeats[f"repeated mentions in the {side}, counted in their first entity"] += repeated
            sides.append([cluster for cluster in clusters if singletons or len(cluster) > 1])
        gold, answer = sides
        heads = pair[0].heads, pair[1].heads
        counts.append(count(gold, by_heads(gold, answer, *heads) if match == "head" else answer))
    repeats.log("scoring")
    return np.stack(counts)
