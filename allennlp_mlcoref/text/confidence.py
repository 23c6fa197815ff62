"""How sure it is that a mention stands for its entity's name."""

from collections.abc import Mapping, Sequence
from math import exp, log

from allennlp_mlcoref.corpora.document import Span

Links = Mapping[Span, Mapping[Span, float]]
"""For each mention, the probability of each antecedent within its entity."""
Calibration = Mapping[str, Sequence[float]]
"""The slope and offset on the logits, for `first`, `named` and `other` mentions."""

KINDS = ("first", "named", "other")
SUREST = 0.9999


def chain_scores(cluster: list[Span], named: list[bool], links: Links) -> list[float]:
    """For each mention, the probability that links join it to one of the `named` ones.

    A "he" that surely follows another "he" is no surer of the name than that one is.
    """
    reach: dict[Span, float] = {}

    def through_antecedents(span: Span) -> float:
        return min(1.0, sum(p * reach[antecedent] for antecedent, p in links[span].items()))

    # What comes before the first named mention meets it at the entity's start.
    first = named.index(True)
    for place, span in enumerate(cluster[: first + 1]):
        reach[span] = through_antecedents(span) if place else 1.0
    reach = {span: own * reach[cluster[first]] for span, own in reach.items()}
    for span, is_named in zip(cluster[first:], named[first:]):
        reach[span] = 1.0 if is_named else through_antecedents(span)
    return [reach[span] for span in cluster]


def kinds_of(named: list[bool]) -> list[str]:
    return ["first", *("named" if is_named else "other" for is_named in named[1:])]


def mention_scores(
    cluster: list[Span],
    named: list[bool],
    scores: Mapping[Span, float],
    links: Links,
    calibration: Calibration,
) -> dict[Span, float]:
    """The first mention, and those with the name itself, keep the decoder's `scores`."""
    chained = chain_scores(cluster, named, links)
    return {
        span: _calibrated(chain if kind == "other" else scores[span], calibration.get(kind))
        for span, kind, chain in zip(cluster, kinds_of(named), chained)
    }


def _calibrated(score: float, line: Sequence[float] | None) -> float:
    if line is None:
        return score
    (slope, offset), score = line, min(max(score, 1 - SUREST), SUREST)
    return 1 / (1 + exp(-slope * log(score / (1 - score)) - offset))
