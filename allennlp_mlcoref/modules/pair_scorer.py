"""The coarse and the fine score of a pair of mentions."""

from collections.abc import Callable, Mapping

import torch
import torch.nn.functional as F
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from allennlp.nn.util import bucket_values
from torch import nn

from allennlp_mlcoref.modules.feedforward import ScoreHead, block_rows, zero_embedding
from allennlp_mlcoref.modules.product_layer import ProductLayer

DISTANCES = 10
SENTENCE_DISTANCES = 8
GAPS = 3 + DISTANCES
TURN_DISTANCES = 6
SETTINGS = 5 + TURN_DISTANCES
FEATURES = (
    *("distance", "speaker", "genre", "segment_distance"),
    *("sentence_distance", "word_match", "gap"),
)

Trait = Callable[[str], tuple[torch.Tensor, torch.Tensor]]
"""Gives a trait's values for the later and for the earlier mention of each pair."""


class PairScorer(nn.Module, FromParams):
    """The fine net reads [mention, antecedent, their product, features].

    Its first layer is kept as one part for each, so that only the product is paid per pair.
    """

    buckets: torch.Tensor

    def __init__(
        self,
        *,
        span_size: int,
        feature_size: int,
        genres: int,
        word_size: int | None,
        hidden_sizes: list[int],
        dropout: float = 0.3,
        features: str | list[str] | None = None,
        max_segment_distance: int = 10,
        coarse_to_fine: bool = True,
        distance_prior: bool = True,
        dialogue_prior: bool = False,
    ) -> None:
        super().__init__()
        features = [features] if isinstance(features, str) else features or list(FEATURES[:4])
        if unknown := set(features) - set(FEATURES):
            raise ConfigurationError(f"Unknown features {sorted(unknown)}; there are {FEATURES}.")
        counts = (DISTANCES, 3, genres + 1, max_segment_distance + 1, SENTENCE_DISTANCES, 8, GAPS)
        self.features = nn.ModuleDict(
            {n: nn.Embedding(c, feature_size) for n, c in zip(FEATURES, counts) if n in features}
        )
        self.register_buffer("buckets", bucket_values(torch.arange(65)), persistent=False)
        self.bilinear = nn.Linear(span_size, span_size) if coarse_to_fine else None
        priors = {"distance": DISTANCES} if distance_prior else {}
        priors |= {"word_match": 8} if "word_match" in features else {}
        priors |= {"dialogue": 16 * SETTINGS} if dialogue_prior else {}
        self.priors = nn.ModuleDict({name: zero_embedding(n, 1) for name, n in priors.items()})
        size = hidden_sizes[0]
        self.from_mention = nn.Linear(span_size, size)
        self.from_antecedent = nn.Linear(span_size, size, bias=False)
        # Projected spans have no `word_size`, and no parts to share.
        self.from_product = (
            ProductLayer(span_size, word_size, size)
            if word_size
            else nn.Linear(span_size, size, bias=False)
        )
        self.from_features = nn.Linear(len(self.features) * feature_size, size, bias=False)
        self.head = ScoreHead(hidden_sizes, dropout)
        self.hidden_size, self.max_segment_distance = hidden_sizes[-1], max_segment_distance
        if self.bilinear is not None:
            # At the default scale the first scores are in the hundreds.
            nn.init.normal_(self.bilinear.weight, std=1 / span_size)
            nn.init.zeros_(self.bilinear.bias)

    def describe(self, trait: Trait, *, coarse: bool) -> dict[str, torch.Tensor]:
        """The value of each feature that the coarse or the fine score reads."""

        def distance(name: str, count: int) -> torch.Tensor:
            later, earlier = trait(name)
            return self.buckets[(later - earlier).clamp(0, 64)].clamp(max=count - 1)

        def feature(name: str) -> torch.Tensor:
            match name:
                case "distance":
                    return distance("index", DISTANCES)
                case "sentence_distance":
                    return distance("sentence", SENTENCE_DISTANCES)
                case "segment_distance":
                    return torch.sub(*trait("segment")).clamp(0, self.max_segment_distance)
                case "speaker":  # unknown, different or the same
                    later, earlier = trait(name)
                    return (later * earlier > 0) * (1 + (later == earlier))
                case "gap":  # the same start, the same end, inside, or the words between
                    (start, other_start), (end, other_end) = trait("start"), trait("end")
                    between = 3 + self.buckets[(start - other_end - 1).clamp(0, 64)]
                    nested = (start != other_start) * (1 + (end != other_end))
                    return between.where(start > other_end, nested)
                case "dialogue":
                    return _dialogue(trait)
                case "genre":
                    return trait(name)[1]
            same = [torch.eq(*trait(name)) for name in ("first_word", "last_word", "text")]
            return same[0] + 2 * same[1] + 4 * same[2]

        return {name: feature(name) for name in (self.priors if coarse else self.features)}

    def keys(self, antecedents: torch.Tensor) -> torch.Tensor:
        """The antecedents' half of the bilinear score."""
        return antecedents[:, :0] if self.bilinear is None else self.bilinear(antecedents)

    def coarse(
        self, mentions: torch.Tensor, keys: torch.Tensor, features: Mapping[str, torch.Tensor]
    ) -> torch.Tensor:
        """(mentions, size) and (candidates, size) to (mentions, candidates)."""
        scores = (mentions[:, : keys.size(1)] @ keys.T).float()
        for name, prior in self.priors.items():
            if name in features:
                scores = scores + prior(features[name]).squeeze(-1)
        return scores

    def fine(
        self,
        mentions: torch.Tensor,
        antecedents: torch.Tensor,
        projected: torch.Tensor,
        chosen: torch.Tensor,
        features: Mapping[str, torch.Tensor],
        adapter: nn.Module | None = None,
        spans: tuple[torch.Tensor, torch.Tensor] | None = None,
    ) -> torch.Tensor:
        """Scores (mentions, k) of the `chosen` antecedents; `projected` is from_antecedent's."""
        # Shape: (mentions, k, features * feature size)
        described = torch.cat([table(features[name]) for name, table in self.features.items()], -1)
        row_size = chosen.size(1) * max(mentions.size(1), projected.size(1))
        step = block_rows(max(1, row_size), mentions.device)
        parts = (mentions, self.from_mention(mentions), chosen, described)
        scores = []
        for n, (vectors, own, rows, extra) in enumerate(zip(*(p.split(step) for p in parts))):
            # Shape: (block, k, hidden)
            if isinstance(self.from_product, ProductLayer):
                own_spans = spans and (spans[0][n * step : (n + 1) * step], spans[1])
                hidden = self.from_product(vectors, antecedents, rows, own_spans)
            else:
                hidden = self.from_product(F.embedding(rows, antecedents).mul_(vectors[:, None]))
            hidden += F.embedding(rows, projected)
            hidden += own.unsqueeze(1)
            hidden += self.from_features(extra)
            scores.append(self.head(hidden, adapter))
        return torch.cat(scores)


def _dialogue(trait: Trait) -> torch.Tensor:
    """The grammatical person of both mentions, with how they stand to the quotations."""
    (turn, other_turn), (person, other_person) = trait("turn"), trait("person")
    # One of the two is quoted: either one, and in the other's sentence or not.
    one = 1 + 2 * (turn > 0) + torch.eq(*trait("sentence"))
    both = 5 + (turn - other_turn).clamp(0, TURN_DISTANCES - 1)
    setting = both.where(turn * other_turn > 0, one * (turn + other_turn > 0))
    return (4 * person + other_person) * SETTINGS + setting
