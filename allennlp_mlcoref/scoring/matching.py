"""Which response document answers which key document, and which mention which."""

import logging
from collections.abc import Hashable

from allennlp_mlcoref.corpora.document import Clusters, Document, Span
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.scoring.metrics import best_assignment

logger = logging.getLogger(__name__)


def pair_documents(
    key: list[Document], response: list[Document]
) -> list[tuple[Document, Document]]:
    """Every key document with its response, which is empty if there is none."""
    # Other tools write part 0 as NAME_0.
    places = {f"{d.key}_0": n for n, d in enumerate(key)} | {d.key: n for n, d in enumerate(key)}
    answers: dict[int, Document] = {}
    for index, document in enumerate(response):
        place = places.get(document.key, places.get(document.key.removesuffix("_0")))
        # A line without a name is numbered. It answers the key document in its place.
        numbered = document.key.endswith(f"-{index}") and len(key) == len(response)
        if place is None and numbered and document.words == key[index].words:
            place = index
        if place is None:
            raise InputError(f"the key has no document {document.key!r}, as the response has")
        if answers.setdefault(place, document) is not document:
            raise InputError(f"the response has two answers to {key[place].key!r}")
    pairs = []
    for place, gold in enumerate(key):
        if (answer := answers.get(place)) is None:
            logger.warning("%s has no response, and scores as empty", gold.key)
            answer = Document(gold.name, gold.sentences, [])
        elif len(gold.words) != len(answer.words):
            sizes = f"{len(gold.words)} words in the key and {len(answer.words)} in the response"
            raise InputError(f"{gold.key!r} has {sizes}")
        elif gold.words != answer.words:
            first = next(pair for pair in zip(gold.words, answer.words) if pair[0] != pair[1])
            logger.warning("%s: the words differ, first %r and %r", gold.key, *first)
        for side, document in (("key", gold), ("response", answer)):
            if document.clusters is None:
                raise InputError(f"{document.key!r} in the {side} has no `clusters`")
        pairs.append((gold, answer))
    return pairs


def by_heads(
    key: Clusters, response: Clusters, key_heads: dict[Span, int], response_heads: dict[Span, int]
) -> list[list[Hashable]]:
    """The response, with each mention replaced by the key mention it matches, if any."""
    ours, theirs = ([span for cluster in side for span in cluster] for side in (key, response))
    for side, spans, heads in (("key", ours, key_heads), ("response", theirs, response_heads)):
        if not heads.keys() >= set(spans):
            raise InputError(
                f"the {side} gives no heads. For a response, `mlcoref convert RESPONSE OUT.conllu "
                "--onto KEY` takes them from the key's dependency trees"
            )
    matched = {s: s for s in set(ours) & set(theirs) if key_heads[s] == response_heads[s]}
    waiting: dict[int, list[int]] = {}
    for j, span in enumerate(theirs):
        if span not in matched:
            waiting.setdefault(response_heads[span], []).append(j)
    shares = {
        (i, j): max(min(end, theirs[j][1]) - max(start, theirs[j][0]) + 1, 1e-9) / (end - start + 1)
        for i, (start, end) in enumerate(ours)
        if (start, end) not in matched
        for j in waiting.get(key_heads[start, end], ())
    }
    matched |= {theirs[j]: ours[i] for i, j in best_assignment(shares)}
    return [[matched.get(span, ("unmatched", span)) for span in cluster] for cluster in response]
