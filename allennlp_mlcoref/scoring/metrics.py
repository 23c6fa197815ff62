"""The metrics of the official CoNLL scorer (v8.01), and LEA.

A document gives counts, counts add up over a corpus, and scores come from the sum.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
lazy from scipy.optimize import linear_sum_assignment

Entities = Sequence[Sequence[Hashable]]

METRICS = ("muc", "bcub", "ceafe", "ceafm", "blanc", "lea", "mention")
CONLL = METRICS[:3]
_ROWS = ("muc", "bcub", "ceafe", "ceafm", "lea", "mention", "links", "non_links")
SHAPE = (len(_ROWS), 4)
"""A row holds recall's numerator and denominator, then precision's."""


def _pairs(sizes: Iterable[int]) -> int:
    return sum(size * (size - 1) // 2 for size in sizes)


def best_assignment(weights: Mapping[tuple[int, int], float]) -> list[tuple[int, int]]:
    """The one-to-one choice among the given pairs with the largest total weight."""
    lefts, rights = Counter(i for i, _ in weights), Counter(j for _, j in weights)
    chosen = [(i, j) for i, j in weights if lefts[i] == rights[j] == 1]
    contested = [(i, j) for i, j in weights if lefts[i] + rights[j] > 2]
    if not contested:
        return chosen
    (rows, row_of), (columns, column_of) = (
        np.unique(side, return_inverse=True) for side in zip(*contested)
    )
    matrix = np.zeros((len(rows), len(columns)))
    matrix[row_of, column_of] = [weights[pair] for pair in contested]
    best = linear_sum_assignment(matrix, maximize=True)
    return chosen + [(int(rows[i]), int(columns[j])) for i, j in zip(*best) if matrix[i, j]]


def count(key: Entities, response: Entities) -> np.ndarray:
    """The counts of one document. Each side must hold a mention at most once."""
    entity_of = {mention: i for i, entity in enumerate(key) for mention in entity}
    overlaps = Counter(
        (entity_of[mention], j)
        for j, entity in enumerate(response)
        for mention in entity
        if mention in entity_of
    )
    sizes = [len(entity) for entity in key], [len(entity) for entity in response]
    similarity = {(i, j): 2 * n / (sizes[0][i] + sizes[1][j]) for (i, j), n in overlaps.items()}
    ceafe = sum(similarity[pair] for pair in best_assignment(similarity))
    ceafm = sum(overlaps[pair] for pair in best_assignment(overlaps))
    shared, links = overlaps.total(), _pairs(overlaps.values())
    found: tuple[Counter[int], ...] = Counter(), Counter()
    for (i, j), n in overlaps.items():
        found[0][i] += n
        found[1][j] += n
    non_links = _pairs([shared]) - _pairs(found[0].values()) - _pairs(found[1].values()) + links

    def side(own: int) -> list[tuple[float, float]]:
        mentions, entities = sum(sizes[own]), len(sizes[own])
        bcub = lea = 0.0
        for pair, n in overlaps.items():
            size, other = sizes[own][pair[own]], sizes[1 - own][pair[1 - own]]
            bcub += n * n / size
            # LEA gives a singleton one link to itself, found only in another singleton.
            lea += n * (n - 1) / (size - 1) if size > 1 else other == 1
        return [
            (shared - len(overlaps), mentions - entities),
            (bcub, mentions),
            (ceafe, entities),
            (ceafm, mentions),
            (lea, mentions),
            (shared, mentions),
            (links, _pairs(sizes[own])),
            (non_links, _pairs([mentions]) - _pairs(sizes[own])),
        ]

    return np.hstack([side(0), side(1)], dtype=np.float64)


def _ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    return np.divide(above, below, out=np.zeros_like(above), where=below > 0)


def score_arrays(counts: np.ndarray) -> dict[str, np.ndarray]:
    """Recall, precision and F1, on the first axis, for counts of shape (..., *SHAPE)."""
    recall, precision = (
        _ratio(counts[..., 0], counts[..., 1]),
        _ratio(counts[..., 2], counts[..., 3]),
    )
    table = np.stack([recall, precision, _ratio(2 * recall * precision, recall + precision)])
    # BLANC averages over the kinds of link that the key has.
    present = counts[..., -2:, 1] > 0
    blanc = (table[..., -2:] * present).sum(-1) / np.maximum(present.sum(-1), 1)
    return {name: blanc if name == "blanc" else table[..., _ROWS.index(name)] for name in METRICS}


def scores(counts: np.ndarray) -> dict[str, Any]:
    arrays = score_arrays(counts)
    result: dict[str, Any] = {
        name: dict(zip(("recall", "precision", "f1"), values.tolist()))
        for name, values in arrays.items()
    }
    return result | {"conll_f1": sum(result[name]["f1"] for name in CONLL) / len(CONLL)}
