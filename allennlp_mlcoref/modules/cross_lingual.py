"""The paper's unsupervised scorer of pairs of a source and a target mention."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from allennlp.common import Lazy, Registrable
from torch import nn

from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.modules.encoder import Encoded, Encoder
from allennlp_mlcoref.modules.linker import BLOCK
from allennlp_mlcoref.modules.mentions import Mentions
from allennlp_mlcoref.modules.pair_scorer import DISTANCES, PairScorer
from allennlp_mlcoref.modules.schedule import Scheduled

LINEAR_BELOW = -10.0
PIECES_PER_BUCKET = 10


def equation_2(best_scores: torch.Tensor) -> torch.Tensor:
    """The sum of exp(-score), continued along its tangent below LINEAR_BELOW."""
    scores = best_scores.float().clamp(min=-1e20)
    curved = torch.exp(-scores.clamp(min=LINEAR_BELOW))
    return (curved + math.exp(-LINEAR_BELOW) * (LINEAR_BELOW - scores).relu()).sum()


class Adapter(nn.Module):
    """Residual, and the identity until trained."""

    def __init__(self, size: int, hidden_size: int) -> None:
        super().__init__()
        self.down, self.up = nn.Linear(size, hidden_size), nn.Linear(hidden_size, size)
        nn.init.zeros_(self.up.weight)
        nn.init.zeros_(self.up.bias)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return inputs + self.up(self.down(inputs).relu())


class BestPairs(NamedTuple):
    """For each source mention that has a candidate: its best target mention. All are (pairs,)."""

    sources: torch.Tensor
    targets: torch.Tensor
    scores: torch.Tensor


class CrossLingualScorer(nn.Module, Registrable):
    """Holds only what the source side lacks. The options are in docs/parallel.md."""

    default_implementation = "adapted"

    def __init__(
        self,
        *,
        word_size: int,
        mention_hidden_size: int,
        pair_hidden_size: int,
        encoder: Lazy[Encoder] | None = None,
        adapter_size: int = 500,
        weight: Scheduled = 1.0,
        lookahead: int = 50,
        max_candidates: int = 50,
        target_blueprint: torch.Tensor | None = None,
    ) -> None:
        super().__init__()
        self.encoder = encoder and encoder.construct(blueprint=target_blueprint)
        size = self.encoder.word_size if self.encoder else word_size
        self.projection = nn.Identity() if size == word_size else nn.Linear(size, word_size)
        self.mention_adapter = Adapter(mention_hidden_size, adapter_size)
        self.pair_adapter = Adapter(pair_hidden_size, adapter_size)
        self.weight, self.lookahead, self.max_candidates = weight, lookahead, max_candidates

    def encode(self, translations: list[Document], shared: Encoder) -> Encoded:
        encoded = (self.encoder or shared)(translations)
        return replace(encoded, words=self.projection(encoded.words))

    def forward(self, source: Mentions, target: Mentions, scorer: PairScorer) -> BestPairs:
        """Document n of `target` translates document n of `source`."""
        none = source.scores.new_zeros(0)
        parts = [BestPairs(none.long(), none.long(), none)]
        keys, projected = scorer.keys(target.vectors), scorer.from_antecedent(target.vectors)
        for rows, columns in self._blocks(source, target):
            ours, theirs = (torch.as_tensor(a, device=none.device) for a in (rows, columns))
            # Shape: (rows, columns)
            ahead = target.traits["piece"][columns] - source.traits["piece"][rows, None]
            ahead = torch.as_tensor(ahead, device=none.device)
            distance = (ahead.abs() / PIECES_PER_BUCKET).ceil().long().clamp(max=DISTANCES - 1)
            vectors = source.vectors[ours]
            coarse = scorer.coarse(vectors, keys[theirs], {"distance": distance})
            coarse = (coarse + target.scores[theirs]).where(ahead < self.lookahead, -torch.inf)
            coarse, best = coarse.topk(min(self.max_candidates, len(columns)))
            # Speakers, words and sentence numbers mean nothing across two texts.
            genre = torch.as_tensor(source.traits["genre"][rows, None], device=none.device)
            features = dict.fromkeys(scorer.features, torch.zeros_like(best))
            features |= {"distance": distance.gather(1, best), "genre": genre.expand_as(best)}
            chosen = theirs[best]
            fine = scorer.fine(
                vectors, target.vectors, projected, chosen, features, self.pair_adapter
            )
            scores, winner = (coarse + fine).max(1)
            parts.append(BestPairs(ours, chosen.gather(1, winner[:, None]).squeeze(1), scores))
        return BestPairs(*map(torch.cat, zip(*parts)))

    def _blocks(
        self, source: Mentions, target: Mentions
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for ours, theirs in zip(pairwise(source.bounds), pairwise(target.bounds)):
            rows, columns = np.arange(*ours), np.arange(*theirs)
            # Shape: (rows,): how many of the columns start early enough.
            reach = target.traits["piece"][columns].searchsorted(
                source.traits["piece"][rows] + self.lookahead
            )
            rows, reach = rows[reach > 0], reach[reach > 0]
            for start in range(0, len(rows), BLOCK):
                yield rows[start : start + BLOCK], columns[: reach[start : start + BLOCK].max()]


CrossLingualScorer.register("adapted")(CrossLingualScorer)
