"""What the model reports: sums kept on each rank, and added up once at the end of a pass."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
import torch.distributed as dist
from allennlp.common.util import is_distributed

from allennlp_mlcoref.corpora.document import Clusters, Document, Span, distinct
from allennlp_mlcoref.scoring.metrics import CONLL, count, scores


class Metrics:
    def __init__(self) -> None:
        self.over_ranks = True
        self._counts: dict[tuple[str, str], Any] = Counter()  # by language and scheme
        self._ratios: dict[str, Any] = defaultdict(lambda: np.zeros(2))

    def add_ratio(self, name: str, above: float, below: float = 1) -> None:
        self._ratios[name] += (above, below)

    def add_document(self, gold: Document, predicted: Clusters, candidates: set[Span]) -> None:
        key = distinct(gold.clusters or [])
        self._counts[gold.language or "", gold.scheme or ""] += count(key, predicted)
        found = [span in candidates for cluster in key for span in cluster]
        for prefix in {"", f"{gold.language}_" if gold.language else ""}:
            self.add_ratio(f"{prefix}mention_recall", sum(found), len(found))

    def running(self) -> dict[str, float]:
        """The few figures that fit a progress bar."""
        result = {n: v for n, v in self._quotients().items() if not n.endswith("_mention_recall")}
        if self._counts:
            result["coref_f1"] = scores(self._total())["conll_f1"]
        return result

    def final(self) -> dict[str, float]:
        if self.over_ranks and is_distributed():
            self._gather()
        result = self._quotients()
        if self._counts:
            result |= _flat(self._total(), "")
            languages, schemes = (sorted(set(filter(None, n))) for n in zip(*self._counts))
            for language in languages:
                result |= _flat(self._total(language=language), f"{language}_")
            for scheme in schemes if len(schemes) > 1 else ():
                result[f"{scheme}_scheme_f1"] = scores(self._total(scheme=scheme))["conll_f1"]
            f1 = [result[f"{language}_coref_f1"] for language in languages] or [result["coref_f1"]]
            result["mean_coref_f1"] = sum(f1) / len(f1)
        return result

    def _total(self, *, language: str | None = None, scheme: str | None = None) -> np.ndarray:
        chosen = [k for k in self._counts if language in (None, k[0]) and scheme in (None, k[1])]
        return np.sum([self._counts[key] for key in chosen], axis=0)

    def _quotients(self) -> dict[str, float]:
        return {n: float(a / b) if b else 0.0 for n, (a, b) in sorted(self._ratios.items())}

    def _gather(self) -> None:
        ranks: list[Any] = [None] * dist.get_world_size()
        dist.all_gather_object(ranks, (dict(self._counts), dict(self._ratios)))
        self._counts.clear()
        self._ratios.clear()
        for counts, ratios in ranks:
            for key, values in counts.items():
                self._counts[key] += values
            for name, values in ratios.items():
                self._ratios[name] += values


def _flat(counts: Any, prefix: str) -> dict[str, float]:
    result = scores(counts)
    flat = {"mention_f1": result["mention"]["f1"]}
    for part in ("recall", "precision", "f1"):
        flat[f"coref_{part}"] = sum(result[name][part] for name in CONLL) / len(CONLL)
        flat |= {f"{name}_{part}": result[name][part] for name in (*CONLL, "lea")}
    return {prefix + name: value for name, value in sorted(flat.items())}
