"""Which spans are scored, and which of them go on as mentions."""

from math import ceil, floor

import numpy as np
from allennlp.common import FromParams

from allennlp_mlcoref.corpora.document import Document, Span


def all_spans(documents: list[Document], max_width: int) -> np.ndarray:
    """(spans, 2): every span within a sentence, in text order, over the documents end to end."""
    lengths = np.array([len(s) for document in documents for s in document.sentences], np.int64)
    words = np.arange(lengths.sum())
    room = np.repeat(lengths.cumsum(), lengths) - words
    starts, widths = np.nonzero(np.arange(max_width) < room[:, None])
    return np.stack([starts, starts + widths], 1)


def by_document(spans: np.ndarray, document_words: np.ndarray) -> list[list[Span]]:
    """Each document's spans, counted from its own first word."""
    parts = np.split(spans, spans[:, 0].searchsorted(document_words[1:-1]))
    return [
        [(first, last) for first, last in (part - offset).tolist()]
        for part, offset in zip(parts, document_words)
    ]


def with_given(
    spans: np.ndarray, documents: list[Document], document_words: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`spans`, with a document's given mentions in place of its own; and which ones are given."""
    parts = [
        np.array(own if d.mentions is None else d.mentions, np.int64).reshape(-1, 2) + offset
        for d, own, offset in zip(documents, by_document(spans, document_words), document_words)
    ]
    given = np.repeat([d.mentions is not None for d in documents], list(map(len, parts)))
    return np.concatenate(parts), given


def gold_labels(spans: np.ndarray, documents: list[Document]) -> np.ndarray:
    """(spans,): the entity of each span, numbered over the batch, or -1."""
    gold, offset, entity = [], 0, 0
    for document in documents:
        for cluster in document.clusters or ():
            gold += [(offset + start, offset + end, entity) for start, end in cluster]
            entity += 1
        offset += len(document.words)
    # Reversed, so that a span in two entities goes to the first, as in scoring.
    starts, ends, entities = np.array(gold[::-1], np.int64).reshape(-1, 3).T
    places = np.minimum(spans[:, 0].searchsorted(starts) + ends - starts, len(spans) - 1)
    usable = (spans[places, 0] == starts) & (spans[places, 1] == ends)
    labels = np.full(len(spans), -1)
    labels[places[usable]] = entities[usable]
    return labels


class Pruner(FromParams):
    """The options are in docs/configuration.md."""

    def __init__(
        self,
        *,
        spans_per_word: float = 0.4,
        drop_crossing: bool = True,
        threshold: float | None = None,
        gold_plus: float | None = None,
    ) -> None:
        self.spans_per_word, self.drop_crossing = spans_per_word, drop_crossing
        self.threshold, self.gold_plus = threshold, gold_plus

    def __call__(
        self,
        spans: np.ndarray,
        scores: np.ndarray,
        document_words: np.ndarray,
        training_labels: np.ndarray | None = None,
    ) -> np.ndarray:
        """The places in `spans` of the survivors, in text order. Each document stands alone."""
        bounds = spans[:, 0].searchsorted(document_words)
        kept = []
        for first, last, words in zip(bounds, bounds[1:], np.diff(document_words)):
            order = np.arange(first, last)
            if self.threshold is not None and training_labels is None:
                order = order[scores[first:last] > self.threshold]
            order = order[np.argsort(-scores[order], kind="stable")]
            limit = floor(self.spans_per_word * words)
            if self.gold_plus is not None and training_labels is not None:
                gold = training_labels[order] >= 0
                kept += [order[gold], order[~gold][: max(1, ceil(self.gold_plus * gold.sum()))]]
            elif self.drop_crossing:
                kept.append(_not_crossing(spans, order, limit))
            else:
                kept.append(order[:limit])
        return np.sort(np.concatenate(kept))


def _not_crossing(spans: np.ndarray, order: np.ndarray, limit: int) -> np.ndarray:
    kept: list[int] = []
    last_end: dict[int, int] = {}
    first_start: dict[int, int] = {}
    for chunk in range(0, len(order), step := 2 * limit + 1):
        places = order[chunk : chunk + step]
        for place, (start, end) in zip(places.tolist(), spans[places].tolist()):
            if len(kept) == limit:
                return np.array(kept, np.int64)
            for word in range(start, end):
                if last_end.get(word + 1, end) > end or first_start.get(word, start) < start:
                    break
            else:
                kept.append(place)
                last_end[start] = max(end, last_end.get(start, end))
                first_start[end] = min(start, first_start.get(end, start))
    return np.array(kept, np.int64)
