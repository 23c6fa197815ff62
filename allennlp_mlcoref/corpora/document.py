"""The one type that every reader makes and every writer, scorer and model takes."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, chain
from typing import TypeVar

from allennlp_mlcoref.errors import InputError

logger = logging.getLogger(__name__)

T = TypeVar("T")

MAX_WORDS = 1_000_000
BATCH_WORDS = 4000

Span = tuple[int, int]
"""First and last word, both included, counted over the document."""
Clusters = list[list[Span]]


class Losses(Counter[str]):
    """Counts what a reader or writer could not keep, so that nothing goes in silence."""

    def log(self, where: object) -> None:
        for what, count in sorted((+self).items()):
            logger.warning("%s: %s: %d", where, what, count)


@dataclass(frozen=True)
class Document:
    name: str
    sentences: list[list[str]]
    clusters: Clusters | None = None
    """None for text without annotation."""
    part: int = 0
    speakers: list[str] | None = None
    """One per word; empty where unknown."""
    language: str | None = None
    genre: str | None = None
    scheme: str | None = None
    """Whose idea of a mention the clusters follow."""
    singletons: bool = True
    """Whether entities with one mention are marked, and so wanted in a prediction."""
    heads: dict[Span, int] = field(default_factory=dict)
    text: str | None = None
    offsets: list[tuple[int, int]] | None = None
    """Each word's characters in `text`, end excluded."""
    conllu: list[str] | None = field(default=None, repr=False, compare=False)
    """The lines of a CoNLL-U source, whose other columns a writer keeps."""
    translation: Document | None = None
    mentions: list[Span] | None = None
    """Given spans, in order, of which a model decides only the links."""

    @cached_property
    def words(self) -> list[str]:
        return list(chain.from_iterable(self.sentences))

    @cached_property
    def sentence_starts(self) -> list[int]:
        """The first word of each sentence, and the number of words."""
        return [0, *accumulate(map(len, self.sentences))]

    @property
    def key(self) -> str:
        """Unique in a corpus."""
        return f"{self.name}_{self.part}" if self.part else self.name

    @property
    def base_language(self) -> str:
        return base_language(self.language or "")

    def within_limit(self) -> Document:
        """Itself, if a model may take it whole."""
        if len(self.words) > MAX_WORDS:
            raise InputError(
                f"{self.key!r} has {len(self.words):,} words; the limit is {MAX_WORDS:,}"
            )
        return self

    def without_singletons(self) -> Document:
        clusters = self.clusters and [c for c in self.clusters if len(set(c)) > 1]
        return replace(self, clusters=clusters, singletons=False)


def base_language(tag: str) -> str:
    """`nl` for `nl-BE`, `nl_NL` and `NL`."""
    return re.split("[-_]", tag)[0].lower()


def batches[T](
    items: Iterable[T],
    document_of: Callable[[T], Document],
    max_documents: int | None = None,
    max_words: int | None = None,
) -> Iterator[list[T]]:
    """In order, and lazily. A document over `max_words` is a batch by itself."""
    batch: list[T] = []
    words = 0
    for item in items:
        size = max(1, len(document_of(item).words))
        if batch and words + size > (max_words or BATCH_WORDS):
            yield batch
            batch, words = [], 0
        batch.append(item)
        words += size
        if len(batch) == max_documents:
            yield batch
            batch, words = [], 0
    if batch:
        yield batch


def distinct(clusters: Clusters) -> Clusters:
    """Each span once, in the first entity that has it."""
    seen: set[Span] = set()
    kept = []
    for cluster in clusters:
        if new := [span for span in dict.fromkeys(cluster) if span not in seen]:
            seen.update(new)
            kept.append(new)
    return kept


def known_speakers(speakers: list[str]) -> list[str] | None:
    speakers = ["" if speaker in ("-", "_") else speaker for speaker in speakers]
    return speakers if any(speakers) else None


def genre_of(name: str) -> str | None:
    """The genre that OntoNotes and GUM put in a document's name."""
    match = re.match(r"(bc|bn|mz|nw|pt|tc|wb)/|(?:GUM|GENTLE)_([a-z]+)_", name)
    return match and (match[1] or match[2])
