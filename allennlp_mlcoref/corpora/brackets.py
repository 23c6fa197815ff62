"""Mentions as brackets on words, as both CoNLL-2012 and CoNLL-U have them."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

from allennlp_mlcoref.corpora.document import Clusters, Losses, Span
from allennlp_mlcoref.errors import InputError

T = TypeVar("T")


class OpenMentions[T]:
    """One stack per entity, for a whole document: mentions nest and cross sentences."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._stacks: dict[str, list[tuple[int, T]]] = defaultdict(list)

    def __contains__(self, entity: str) -> bool:
        return bool(self._stacks.get(entity))

    def open(self, entity: str, line: int, start: T) -> None:
        self._stacks[entity].append((line, start))

    def close(self, entity: str, line: int) -> T:
        if entity not in self:
            raise InputError.at(self._path, line, f"'{entity})' closes a mention that is not open")
        return self._stacks[entity].pop()[1]

    def finish(self) -> None:
        unclosed = [(line, entity) for entity, stack in self._stacks.items() for line, _ in stack]
        if unclosed:
            line, entity = min(unclosed)
            raise InputError.at(self._path, line, f"the mention '({entity}' is never closed")


class Bracket(NamedTuple):
    entity: int
    span: Span
    opens: bool
    closes: bool


def _nestable(cluster: list[Span], losses: Losses) -> Iterator[Span]:
    ends: list[int] = []
    for start, end in sorted(cluster, key=lambda span: (span[0], -span[1])):
        while ends and ends[-1] < start:
            ends.pop()
        if ends and end > ends[-1]:
            # Brackets would read back as two other spans.
            losses["mentions left out, as they cross another of their own entity"] += 1
        else:
            ends.append(end)
            yield start, end


def brackets_by_word(clusters: Clusters, losses: Losses) -> dict[int, list[Bracket]]:
    """Each word's brackets in writing order: properly nested, and readable without separators."""
    by_word: dict[int, list[Bracket]] = defaultdict(list)
    for entity, cluster in enumerate(clusters):
        for span in _nestable(cluster, losses):
            for word in set(span):
                by_word[word].append(Bracket(entity, span, word == span[0], word == span[1]))
    for brackets in by_word.values():
        # "(1" before "2)" would read as "(12)", so closings lead on a word that has both.
        closings_lead = any(not bracket.closes for bracket in brackets)
        brackets.sort(key=lambda b: (b.opens == closings_lead, -b.span[1], -b.span[0]))
    return by_word
