"""The size and shape of a corpus."""

from collections import Counter
from typing import Any

from allennlp_mlcoref.corpora.document import Document

WIDTHS = {"1": 1, "2": 2, "3-5": 5, "6-10": 10, "11-20": 20, "21-30": 30, "31+": float("inf")}


def statistics(documents: list[Document]) -> dict[str, Any]:
    clusters = [cluster for document in documents for cluster in document.clusters or ()]
    widths = [end - start + 1 for cluster in clusters for start, end in cluster]
    bands = Counter(next(band for band, top in WIDTHS.items() if width <= top) for width in widths)
    return {
        "documents": len(documents),
        "sentences": sum(len(document.sentences) for document in documents),
        "words": sum(len(document.words) for document in documents),
        "mentions": len(widths),
        "entities": len(clusters),
        "singletons": sum(len(cluster) == 1 for cluster in clusters),
        "widest_mention": max(widths, default=0),
        "widths": {band: bands[band] for band in WIDTHS},
    }
