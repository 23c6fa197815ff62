"""A readable name for an entity."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from allennlp_mlcoref.corpora.document import Clusters, Document, Span
from allennlp_mlcoref.text.words import (
    COORDINATORS,
    COPULAS,
    DETERMINERS,
    PARTICLES,
    PRONOUNS,
    RELATIVES,
    plain,
)

LONGEST_PROPER_NAME = 6
_ASIDES = {"(", "[", "-lrb-", "--", "—", "–", ";", ":"}


class Name(NamedTuple):
    span: Span
    """The part of a mention that makes the name."""
    kind: str
    """`proper`, `description` or `pronoun`."""


class Namer:
    """For one document with its text. `phrases` are all its mentions, singletons included."""

    def __init__(self, document: Document, phrases: list[Span]) -> None:
        assert document.text is not None and document.offsets is not None
        self.text, self.offsets, self.words = document.text, document.offsets, document.words
        self.plain = [plain(word) for word in self.words]
        self.language = document.base_language
        self._pronouns = PRONOUNS.get(self.language, PRONOUNS["en"] | PRONOUNS["nl"])
        self._sentence_starts = set(document.sentence_starts)
        self.reach: dict[int, int] = {first: last for first, last in sorted(phrases)}
        """The last word of the longest mention that each word opens."""

    def written(self, span: Span) -> str:
        return " ".join(self.text[self.offsets[span[0]][0] : self.offsets[span[1]][1]].split())

    def word(self, place: int) -> str:
        return self.plain[place] if 0 <= place < len(self.plain) else ""

    def is_initial(self, place: int) -> bool:
        """Whether a word there would have a capital in any case."""
        return place in self._sentence_starts or self.word(place - 1) in set("\"'“”„«(:.!?")

    @cached_property
    def _inside_sentences(self) -> set[str]:
        return {word for place, word in enumerate(self.words) if not self.is_initial(place)}

    def has_idle_capital(self, span: Span) -> bool:
        """Whether the first word has its capital only for opening a sentence."""
        first, last = span
        word = self.words[first]
        if not self.is_initial(first) or word[1:] != word[1:].lower():
            return False
        if self.plain[first] in DETERMINERS:
            # In Dutch, "De Wit" is a surname.
            return self.language != "nl" or first == last or not self.words[first + 1].istitle()
        if last > first and self.words[first + 1].istitle():  # "Bill Gates paid the bill."
            return False
        return word.lower() in self._inside_sentences and word not in self._inside_sentences

    def core(self, span: Span) -> Span:
        """A mention without asides, relative clauses and a possessive ending."""
        first, last = span
        words = self.plain[first : last + 1]
        listed = len(words) > 2 and not COORDINATORS.isdisjoint(words[-4:])
        for place, word in enumerate(words[1:], 1):
            if word in _ASIDES or (word == "," and not listed) or (word in RELATIVES and place > 1):
                last = first + place - 1
                break
        while last > first and self.plain[last] == ",":
            last -= 1
        # "McDonald's" keeps its ending, as it owns nothing.
        if last > first and self.plain[last] in ("'s", "'") and self.reach.get(first, 0) > last:
            last -= 1
        return first, last

    def kind(self, span: Span) -> str:
        first, last = span
        words = self.words[first : last + 1]
        acronym = words[0] in ("US", "WHO", "IT")
        if not acronym and all(
            word in self._pronouns or not any(map(str.isalnum, word))
            for word in self.plain[first : last + 1]
        ):
            return "pronoun"
        named = (
            len(words) <= LONGEST_PROPER_NAME
            and words[-1] != words[-1].lower()
            and self.plain[first] not in DETERMINERS - PARTICLES
            and not (first == last and self.has_idle_capital(span))
        )
        joints = PARTICLES | COORDINATORS | {","}
        return (
            "proper"
            if named and all(w != w.lower() or plain(w) in joints for w in words)
            else "description"
        )

    def name(self, cluster: list[Span]) -> Name:
        """The most used proper name, in full; else the first description; else a pronoun."""
        names = [Name(core, self.kind(core)) for core in map(self.core, cluster)]
        if proper := [name for name in names if name.kind == "proper"]:
            return self._fullest(proper)
        descriptions = [name for name in names if name.kind == "description"]
        # "Is a teacher" says what someone is, not who.
        descriptions.sort(key=lambda name: self.word(name.span[0] - 1) in COPULAS)
        return (descriptions or names)[0]

    def says(self, cluster: list[Span], name: Name) -> list[bool]:
        """Which mentions have the name's words; of a proper name, some of them will do."""

        def words(span: Span) -> set[str]:
            return set(self.plain[span[0] : span[1] + 1])

        whole = words(name.span)
        return [
            words(core) == whole
            or (words(core) < whole and name.kind == self.kind(core) == "proper")
            for core in map(self.core, cluster)
        ]

    def _fullest(self, proper: list[Name]) -> Name:
        def words(name: Name) -> tuple[str, ...]:
            return tuple(self.plain[name.span[0] : name.span[1] + 1])

        counts = Counter(map(words, proper))
        for form in list(counts):  # Dutch genitives: "Jans", "Mira's"
            for ending in ("s", "'s", "'"):
                bare = (*form[:-1], form[-1].removesuffix(ending))
                if bare != form and bare in counts:
                    counts[bare] += counts.pop(form, 0)
        commonest = counts.most_common(1)[0][0]
        opening = words(proper[0])
        # "Eva and Jon" is no fuller form of "Jon", nor is a stray "Poor Jon".
        fuller = [
            name
            for name in proper
            if set(commonest) <= set(form := words(name))
            and COORDINATORS.isdisjoint(set(form) - set(commonest))
            and (
                form == opening
                or form[: len(commonest)] == commonest
                or counts[form] > max(1, counts[commonest] / 4)
            )
        ]
        return max(
            fuller,
            key=lambda name: (
                len(words(name)),
                not self.written(name.span).isupper(),
                not self.is_initial(name.span[0]),
            ),
        )


def spans_of(clusters: Clusters) -> list[Span]:
    return [span for cluster in clusters for span in cluster]
