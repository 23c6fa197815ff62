"""Logs the gold mentions that a model cannot find."""

import logging
from bisect import bisect_right
from collections import Counter

from allennlp_mlcoref.corpora.document import Document

logger = logging.getLogger(__name__)


def log_unusable(corpora: dict[str, list[Document]], max_width: int) -> None:
    for name, documents in corpora.items():
        counts: Counter[str] = Counter()
        for document in documents:
            spans = [span for cluster in document.clusters or () for span in cluster]
            starts = document.sentence_starts
            counts["all"] += len(set(spans))
            counts["repeated"] += len(spans) - len(set(spans))
            for start, end in set(spans):
                if end >= starts[bisect_right(starts, start)]:
                    counts["crossing"] += 1
                elif end - start >= max_width:
                    counts["wide"] += 1
        logger.info(
            "%s: of %d gold mentions, %d are wider than %d words and %d cross a sentence end. "
            "The model cannot find those; they still count as gold. %d repeats count once.",
            *(name, counts["all"], counts["wide"], max_width, counts["crossing"]),
            counts["repeated"],
        )
