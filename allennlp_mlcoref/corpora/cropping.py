"""Cutting documents into runs of words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from allennlp_mlcoref.corpora.document import Document


def crop(document: Document, start: int, end: int) -> Document:
    """The words from `start` up to `end`, with the mentions that lie wholly within."""
    if (start, end) == (0, len(document.words)):
        return document
    starts = document.sentence_starts
    first, last = bisect_right(starts, start) - 1, bisect_left(starts, end)
    clusters = document.clusters and [
        [(s - start, e - start) for s, e in cluster if start <= s and e < end]
        for cluster in document.clusters
    ]
    if translation := document.translation:
        # Sentence for sentence when aligned; otherwise the same stretch of the document.
        ours, theirs = len(document.sentences), len(translation.sentences)
        places = translation.sentence_starts
        translation = crop(
            translation, places[first * theirs // ours], places[-(-last * theirs // ours)]
        )
    return replace(
        document,
        sentences=[
            document.words[a:b] for a, b in pairwise([start, *starts[first + 1 : last], end])
        ],
        clusters=clusters and [cluster for cluster in clusters if cluster],
        speakers=document.speakers and document.speakers[start:end],
        translation=translation,
        heads={},
        text=None,
        offsets=None,
        conllu=None,
    )


def with_long_runs_cut(bounds: Iterable[int], limit: int) -> list[int]:
    """`bounds`, with even cuts added wherever two are more than `limit` apart."""
    cuts = [0]
    for start, end in pairwise(bounds):
        count = -(-(end - start) // limit)
        cuts += [start + (end - start) * (n + 1) // count for n in range(count)]
    return cuts


def pack(bounds: Sequence[int], limit: int) -> list[int]:
    """The fewest cuts, at `bounds` where possible, that leave no run longer than `limit`."""
    bounds = with_long_runs_cut(bounds, limit)
    cuts = [0]
    while cuts[-1] < bounds[-1]:
        cuts.append(bounds[bisect_right(bounds, cuts[-1] + limit) - 1])
    return cuts


def into_parts(document: Document, words: int) -> list[Document]:
    """Parts of about `words` words, cut at sentence ends, that count as documents."""
    total = len(document.words)
    if (count := round(total / words)) <= 1:
        return [document]
    bounds = with_long_runs_cut(document.sentence_starts, words)
    cuts = sorted({bounds[bisect_left(bounds, total * n // count)] for n in range(count + 1)})
    return [
        replace(crop(document, start, end), name=document.key, part=part)
        for part, (start, end) in enumerate(pairwise(cuts))
    ]
