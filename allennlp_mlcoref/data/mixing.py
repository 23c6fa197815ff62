"""How much of each corpus an epoch holds."""

from itertools import accumulate
from typing import NamedTuple

from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError

from allennlp_mlcoref.data.windows import Cuttable

Corpora = dict[str, list[Cuttable]]


class Share(NamedTuple):
    """An epoch takes the next `windows` windows from an endless round over `documents`."""

    documents: list[Cuttable]
    windows: int

    @classmethod
    def of(cls, documents: list[Cuttable], fraction: float = 1.0) -> Share:
        return cls(documents, max(1, round(fraction * sum(d.window_count() for d in documents))))

    @property
    def labelled(self) -> bool:
        return self.documents[0].document.clusters is not None


def by_labels(shares: dict[str, Share]) -> dict[str, Share]:
    """Sets unlabelled documents apart, and cuts their windows down to as many as the labelled."""
    apart = {}
    for name, share in shares.items():
        fraction = share.windows / Share.of(share.documents).windows
        for suffix, labelled in (("", True), (", unlabelled", False)):
            if own := [d for d in share.documents if (d.document.clusters is not None) == labelled]:
                apart[name + suffix] = Share.of(own, fraction)
    room, wanted = (
        sum(s.windows for s in apart.values() if s.labelled == x) for x in (True, False)
    )
    if 0 < room < wanted:
        for name, share in apart.items():
            if not share.labelled:
                apart[name] = share._replace(windows=max(1, share.windows * room // wanted))
    return apart


def _words(documents: list[Cuttable]) -> int:
    return sum(len(cuttable.document.words) for cuttable in documents)


class Mix(Registrable):
    """Every document of every corpus, once."""

    default_implementation = "full"

    def shares(self, corpora: Corpora) -> dict[str, Share]:
        return {name: Share.of(documents) for name, documents in corpora.items()}


Mix.register("full")(Mix)


@Mix.register("balanced")
class BalancedMix(Mix):
    """Each corpus gets as many documents, or tokens, as the smallest labelled one.

    The thesis keeps the first documents for good. With `redraw`, each epoch takes others.
    """

    def __init__(self, *, by: str = "documents", redraw: bool = False) -> None:
        if by not in ("documents", "tokens"):
            raise ConfigurationError(f"mix.by is 'documents' or 'tokens', not {by!r}.")
        self.by, self.redraw = by, redraw

    def shares(self, corpora: Corpora) -> dict[str, Share]:
        totals = {
            name: list(accumulate(1 if self.by == "documents" else _words([d]) for d in documents))
            for name, documents in corpora.items()
        }
        labelled = [name for name in corpora if corpora[name][0].document.clusters is not None]
        target = min(totals[name][-1] for name in labelled or corpora)
        shares = {}
        for name, documents in corpora.items():
            if self.redraw or totals[name][-1] <= target:
                shares[name] = Share.of(documents, target / totals[name][-1])
            else:
                misses = [abs(total - target) for total in totals[name]]
                shares[name] = Share.of(documents[: misses.index(min(misses)) + 1])
        return shares


def _in_proportion(corpora: Corpora, weights: dict[str, float]) -> dict[str, Share]:
    words = sum(map(_words, corpora.values())) / sum(weights.values())
    return {
        name: Share.of(documents, weights[name] * words / _words(documents))
        for name, documents in corpora.items()
        if weights[name]
    }


@Mix.register("temperature")
class TemperatureMix(Mix):
    """A corpus's share of the tokens follows its size to the power 1 / `temperature`."""

    def __init__(self, *, temperature: float) -> None:
        if temperature <= 0:
            raise ConfigurationError("mix.temperature must be above 0.")
        self.temperature = temperature

    def shares(self, corpora: Corpora) -> dict[str, Share]:
        largest = max(map(_words, corpora.values()))
        weights = {n: (_words(c) / largest) ** (1 / self.temperature) for n, c in corpora.items()}
        return _in_proportion(corpora, weights)


@Mix.register("weighted")
class WeightedMix(Mix):
    """A corpus's share of the tokens follows its weight."""

    def __init__(self, *, weights: dict[str, float]) -> None:
        if min(weights.values(), default=0) < 0 or not any(weights.values()):
            raise ConfigurationError("mix.weights must not be negative, nor all 0.")
        self.weights = weights

    def shares(self, corpora: Corpora) -> dict[str, Share]:
        if self.weights.keys() != corpora.keys():
            raise ConfigurationError(f"mix.weights must name exactly the corpora {list(corpora)}.")
        return _in_proportion(corpora, self.weights)
