"""Replaces third-person pronouns by names, in English and Dutch."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile

from allennlp_mlcoref.corpora.document import Clusters, Span
from allennlp_mlcoref.text import words
from allennlp_mlcoref.text.names import Name, Namer

MIN_SCORE = 0.73
LONGEST_NAME = 10
DEEPEST_NESTING = 3

_ROLES = {
    "en": {
        **dict.fromkeys(["he", "him", "she", "it", "they", "them"], "plain"),
        **dict.fromkeys(["his", "hers", "its", "their", "theirs"], "possessive"),
        "her": "either",
    },
    "nl": {
        **dict.fromkeys(["hij", "hy", "hem", "'m", "zij", "zy", "ze", "het", "hen"], "plain"),
        **dict.fromkeys(["zijn", "zyn", "z'n", "zijne", "hare", "hunne", "diens"], "possessive"),
        **dict.fromkeys(["haar", "d'r", "hun"], "either"),
    },
}
# A name can carry 's and 'd, but not these.
_IN_FULL = {"'re": "are", "'ve": "have", "'ll": "will"}


@dataclass(frozen=True)
class Replacement:
    """`text`, at `start` to `end` of the original, became `replacement`."""

    text: str
    start: int
    end: int
    replacement: str
    entity: int
    """A place in the result's `entities`."""
    score: float


def is_replaceable(word: str, language: str) -> bool:
    return words.plain(word) in _ROLES.get(language, ())


def apply(
    text: str, replacements: list[Replacement], start: int = 0, end: int | None = None
) -> str:
    """That part of `text`, with replacements that are in order and lie within it."""
    parts: list[str] = []
    for replacement in replacements:
        parts += text[start : replacement.start], replacement.replacement
        start = replacement.end
    return "".join([*parts, text[start:end]])


class Rewriter:
    def __init__(
        self,
        namer: Namer,
        clusters: Clusters,
        names: list[Name],
        scores: Mapping[Span, float],
        min_score: float,
    ) -> None:
        self._namer, self._names = namer, names
        self._pronouns: dict[int, tuple[int, float]] = {}
        for entity, cluster in enumerate(clusters):
            for place, score in self._sure_pronouns(cluster, names[entity], scores):
                if score >= min_score:
                    self._pronouns.setdefault(place, (entity, score))

    def _sure_pronouns(
        self, cluster: list[Span], name: Name, scores: Mapping[Span, float]
    ) -> Iterator[tuple[int, float]]:
        namer = self._namer
        if name.kind == "pronoun" or name.span[1] - name.span[0] >= LONGEST_NAME:
            return
        # A pronoun that comes before any noun is only as sure as the link from that noun back.
        noun = next(span for span in cluster if namer.kind(namer.core(span)) != "pronoun")
        for span in cluster:
            if span[0] == span[1] and is_replaceable(namer.words[span[0]], namer.language):
                yield span[0], min(scores[span], scores[noun] if span < noun else 1)

    def replacements(self) -> list[Replacement]:
        return self._within(sorted(self._pronouns), ())

    def _within(self, places: list[int] | range, naming: tuple[int, ...]) -> list[Replacement]:
        """`naming` holds the entities whose names these words are part of."""
        found = (self._replace(place, naming) for place in places if place in self._pronouns)
        return [replacement for replacement in found if replacement]

    def _replace(self, place: int, naming: tuple[int, ...]) -> Replacement | None:
        namer, (entity, score) = self._namer, self._pronouns[place]
        name, role = self._names[entity], self._role(place)
        inside = map(self._pronouns.get, range(name.span[0], name.span[1] + 1))
        circular = any(own in naming for own, _ in filter(None, [(entity, score), *inside]))
        if not role or circular or len(naming) > DEEPEST_NESTING:
            return None
        if self._reads_worse(place, entity, role):
            return None
        phrase = self._phrase(name, (*naming, entity))
        if role == "possessive":
            phrase = _possessive(phrase, namer.language, namer.word(place).startswith("their"))
        if namer.words[place][0].isupper() and phrase.split()[0].islower():
            phrase = (
                "IJ" + phrase[2:] if phrase.startswith("ij") else phrase[0].upper() + phrase[1:]
            )
        start, end = namer.offsets[place]
        if in_full := _IN_FULL.get(namer.word(place + 1)):
            phrase, end = f"{phrase} {in_full}", namer.offsets[place + 1][1]
        return Replacement(namer.text[start:end], start, end, phrase, entity, score)

    def _role(self, place: int) -> str | None:
        """`plain`, `possessive`, or None where the words do not tell."""
        namer = self._namer
        role, following = _ROLES[namer.language][namer.word(place)], namer.word(place + 1)
        if role != "either":
            return role
        # "Her and Tom" is a longer mention too.
        if namer.reach.get(place, place) > place and following not in {",", *words.COORDINATORS}:
            return "possessive"
        if following in ("own", "eigen"):
            return "possessive"
        if following in words.OPENS_NO_NOUN[namer.language] or not following.isalnum():
            return "plain"
        if namer.language == "nl":  # a verb, a second object, or a noun whose mention was missed
            return None
        # Some English schemes mark no things, so the lack of a longer mention proves nothing.
        if namer.word(place - 1) in words.TAKES_TWO or following.endswith("ly"):
            return "plain" if place + 1 in namer.reach else None
        return "possessive"

    def _reads_worse(self, place: int, entity: int, role: str) -> bool:
        namer, name = self._namer, self._names[entity]
        (first, last), (start, end) = name.span, namer.offsets[place]
        if first <= place <= last or namer.text[start - 1 : start] in ("-", "/"):
            return True
        # Not "Omar is Omar", "the teacher is a teacher" or "Omar/she".
        said_to_be = namer.word(place + 1) in words.COPULAS and place + 2 == first
        if said_to_be or re.match(r"[-/]\w", namer.text[end : end + 2]):
            return True
        if name.kind == "description" and place < first and namer.word(first - 1) in words.COPULAS:
            return True
        if namer.language == "nl":
            # Only names have a genitive, and "de poot van de geit" needs the noun's gender.
            return role == "possessive" and name.kind != "proper"
        # The verb after "they" would not agree with "the company".
        return namer.word(place) == "they" and not _is_plural(namer.plain[first : last + 1])

    def _phrase(self, name: Name, naming: tuple[int, ...]) -> str:
        """The name as it reads in the middle of a sentence, with its own pronouns replaced."""
        namer, (first, last) = self._namer, name.span
        start, end = namer.offsets[first][0], namer.offsets[last][1]
        inner = [r for r in self._within(range(first, last + 1), naming) if r.end <= end]
        phrase = " ".join(apply(namer.text, inner, start, end).split())
        opener = self._names[inner[0].entity] if inner and inner[0].start == start else None
        if opener and opener.kind == "proper":
            lower = namer.words[first][0].isupper() and phrase.startswith("The ")
        else:
            lower = namer.has_idle_capital(name.span)
        if lower:
            phrase = phrase[0].lower() + phrase[1:]
        # By now the reader knows which one.
        return re.sub(r"^an? (?!lot |few |number |couple )", "the ", phrase)


def _is_plural(name: list[str]) -> bool:
    heads = takewhile(lambda word: word not in words.PREPOSITIONS, name)
    return any(
        word in words.PLURALS or word in words.COORDINATORS or re.search(r"[^su']s$", word)
        for word in heads
    )


def _possessive(phrase: str, language: str, plural: bool) -> str:
    if re.search(r"['’]s$", phrase):
        return phrase
    if language == "en":
        return phrase + ("'" if plural and phrase.endswith("s") else "'s")
    if re.search(r"([sxz]|sch|sh|ce)$", phrase):
        return phrase + "'"
    # A single long vowel keeps its length behind an apostrophe, and so does a letter's name.
    return phrase + (
        "'s" if re.search(r"([^aeiou][aiouy]|[aeiou][ao]|i[au]|[A-Z\d])$", phrase) else "s"
    )
