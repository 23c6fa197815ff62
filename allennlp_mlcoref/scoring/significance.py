"""How far scores depend on the choice of documents."""

from collections.abc import Iterator

import numpy as np

from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.scoring.metrics import CONLL, score_arrays

PERCENTILES = (2.5, 97.5)
_AT_ONCE = 500


def _f1(counts: np.ndarray) -> dict[str, np.ndarray]:
    f1 = {name: values[2] for name, values in score_arrays(counts).items()}
    return f1 | {"conll": np.mean([f1[name] for name in CONLL], axis=0)}


def _sizes(samples: int, documents: int) -> Iterator[int]:
    if documents < 2 or samples < 1:
        raise InputError("resampling needs at least two documents and one sample")
    return (min(_AT_ONCE, samples - done) for done in range(0, samples, _AT_ONCE))


def _resampled(counts: np.ndarray, samples: int, seed: int) -> dict[str, np.ndarray]:
    random, n = np.random.default_rng(seed), len(counts)
    draws = (random.multinomial(n, np.full(n, 1 / n), size) for size in _sizes(samples, n))
    return _f1(np.concatenate([np.tensordot(draw, counts, 1) for draw in draws]))


def intervals(counts: np.ndarray, samples: int, seed: int = 0) -> dict[str, list[float]]:
    """The 95% bootstrap interval of each F1."""
    resampled = _resampled(counts, samples, seed)
    return {name: np.percentile(f1, PERCENTILES).tolist() for name, f1 in resampled.items()}


def interval_of_means(
    first: np.ndarray, second: np.ndarray, samples: int, seed: int = 0
) -> list[float]:
    """For mean CoNLL F1, first minus second. Each has the counts of several runs, by document."""
    # The same seed draws the same documents for all.
    ours, theirs = (
        np.mean([_resampled(counts, samples, seed)["conll"] for counts in runs], axis=0)
        for runs in (first, second)
    )
    return np.percentile(ours - theirs, PERCENTILES).tolist()


def paired_test(
    first: np.ndarray, second: np.ndarray, samples: int, seed: int = 0
) -> dict[str, dict[str, float | list[float]]]:
    """For each F1: first minus second, its bootstrap interval, and a two-sided permutation p."""
    totals = first.sum(0), second.sum(0)
    # The same seed draws the same documents for both.
    resampled = _resampled(first, samples, seed), _resampled(second, samples, seed)
    random = np.random.default_rng(seed)
    swaps = (random.integers(2, size=(size, len(first))) for size in _sizes(samples, len(first)))
    moved = np.concatenate([np.tensordot(swap, second - first, 1) for swap in swaps])
    permuted = _f1(totals[0] + moved), _f1(totals[1] - moved)
    result: dict[str, dict[str, float | list[float]]] = {}
    for name, score in _f1(totals[0]).items():
        difference = float(score - _f1(totals[1])[name])
        as_large = np.abs(permuted[0][name] - permuted[1][name]) >= abs(difference) - 1e-12
        result[name] = {
            "difference": difference,
            "interval": np.percentile(
                resampled[0][name] - resampled[1][name], PERCENTILES
            ).tolist(),
            "p": (int(as_large.sum()) + 1) / (samples + 1),
        }
    return result
