"""Links to clusters: the one decoder of training, evaluation and prediction."""

from typing import NamedTuple

import numpy as np
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError

from allennlp_mlcoref.corpora.document import Clusters, Document, Span
from allennlp_mlcoref.text.confidence import KINDS
from allennlp_mlcoref.text.dialogue import person_of

# Less likely links are not worth a Python loop.
NEGLIGIBLE = 0.002


class Decoded(NamedTuple):
    clusters: Clusters
    scores: dict[Span, float]
    """The probability of a link into the mention's entity; for the first, that it is a mention."""
    links: dict[Span, dict[Span, float]]
    """That probability by antecedent."""


def extend_entities(entities: list[int], antecedents: list[int]) -> None:
    """Appends each next mention's entity, which is known by its first mention."""
    for antecedent in antecedents:
        entities.append(entities[antecedent] if antecedent >= 0 else len(entities))


def voices_of(document: Document, spans: np.ndarray) -> dict[int, str]:
    """The speaker of each mention that is "I", "me" or "my"."""
    if not document.speakers:
        return {}
    return {
        mention: speaker
        for mention, (first, last) in enumerate(spans.tolist())
        if person_of(document.words[first : last + 1], document.base_language) == 1
        if (speaker := document.speakers[first])
    }


class Decoder(FromParams):
    """The options are in docs/configuration.md."""

    def __init__(
        self, *, by: str = "antecedent", calibration: dict[str, list[float]] | None = None
    ) -> None:
        if by not in ("antecedent", "entity"):
            raise ConfigurationError(f"decoder.by is 'antecedent' or 'entity', not {by!r}.")
        self.by, self.calibration = by, dict(calibration or {})
        if any(kind not in KINDS or len(line) != 2 for kind, line in self.calibration.items()):
            raise ConfigurationError(f"decoder.calibration has [slope, offset] for any of {KINDS}.")

    def __call__(
        self,
        spans: np.ndarray,
        antecedents: np.ndarray,
        probabilities: np.ndarray,
        mention_probabilities: np.ndarray | None,
        singletons: bool,
        voices: dict[int, str] | None = None,
    ) -> Decoded:
        """One document. `probabilities` is (mentions, 1 + k), the dummy first.

        `voices` gives the mentions by which a known speaker means themself.
        """
        links: list[dict[int, float]] = [{} for _ in spans]
        likely = probabilities[:, 1:] >= NEGLIGIBLE
        columns = likely.nonzero()[0], antecedents[likely], probabilities[:, 1:][likely]
        for mention, antecedent, probability in zip(*(column.tolist() for column in columns)):
            links[mention][antecedent] = probability
        entities = self._entities(links, probabilities[:, 0].tolist(), voices or {})
        members: dict[int, list[int]] = {}
        for mention, first in enumerate(entities):
            members.setdefault(first, []).append(mention)
        found = [(start, end) for start, end in spans.tolist()]
        decoded = Decoded([], {}, {})
        for first, mentions in members.items():
            inside = [
                {found[a]: p for a, p in links[m].items() if entities[a] == first} for m in mentions
            ]
            scores = [min(1.0, sum(own.values())) for own in inside]
            if mention_probabilities is not None:
                scores[0] = float(mention_probabilities[first])
            elif len(mentions) > 1:  # the best evidence for a mention is then a link to it
                scores[0] = scores[1]
            if len(mentions) > 1 or (singletons and scores[0] > 0.5):
                decoded.clusters.append(cluster := [found[mention] for mention in mentions])
                decoded.scores.update(zip(cluster, scores))
                decoded.links.update(zip(cluster, inside))
        return decoded

    def _entities(
        self, links: list[dict[int, float]], unlinked: list[float], voices: dict[int, str]
    ) -> list[int]:
        entities: list[int] = []
        owners: dict[int, str] = {}
        for mention, (votes, dummy) in enumerate(zip(links, unlinked)):
            voice = voices.get(mention)
            if self.by == "entity":
                own, votes = votes, {}
                for antecedent, probability in own.items():
                    votes[entities[antecedent]] = votes.get(entities[antecedent], 0) + probability
                if voice:  # two speakers are two people
                    votes = {e: p for e, p in votes.items() if owners.get(e, voice) == voice}
            best = max(votes, key=votes.__getitem__, default=-1)
            extend_entities(entities, [best if votes.get(best, 0) > dummy else -1])
            if voice:
                owners[entities[-1]] = voice
        return entities
