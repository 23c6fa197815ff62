"""Finds and scores each mention's antecedents, a block of mentions at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from allennlp.modules import GatedSum
from torch import nn

from allennlp_mlcoref.modules.memory import Memory
from allennlp_mlcoref.modules.mentions import Mentions
from allennlp_mlcoref.modules.pair_scorer import PairScorer, Trait

BLOCK = 256


@dataclass
class Links:
    antecedents: torch.Tensor  # (mentions, k)
    scores: torch.Tensor  # (mentions, 1 + k): the dummy first; -inf for padding
    coarse: Sequence[tuple[slice, torch.Tensor, torch.Tensor]] = ()
    """In training, for each block: its rows, all its candidates, and their coarse scores."""

    def best(self) -> torch.Tensor:
        """(mentions,): the best antecedent, or -1 for none."""
        choices = F.pad(self.antecedents, (1, 0), value=-1)
        return choices.gather(1, self.scores.argmax(1, keepdim=True)).squeeze(1)

    def losses(self, labels: torch.Tensor) -> torch.Tensor:
        """(mentions,): the negative marginal log-likelihood of the right antecedents."""
        return _losses(self.scores, labels, labels[self.antecedents])

    def coarse_losses(self, labels: torch.Tensor) -> torch.Tensor:
        """The same over all candidates, which teaches the coarse score to keep the right ones."""
        return torch.cat(
            [
                _losses(F.pad(scores, (1, 0)), labels[rows], labels[candidates])
                for rows, candidates, scores in self.coarse
            ]
        )


def _losses(scores: torch.Tensor, own: torch.Tensor, theirs: torch.Tensor) -> torch.Tensor:
    right = (theirs == own[:, None]) & (own[:, None] >= 0) & (scores[:, 1:] > -torch.inf)
    right = torch.cat([~right.any(1, keepdim=True), right], 1)
    return scores.logsumexp(1) - scores.where(right, -torch.inf).logsumexp(1)


class _Block(NamedTuple):
    rows: slice
    chosen: torch.Tensor  # (rows, k)
    coarse: torch.Tensor  # (rows, k)
    features: dict[str, torch.Tensor]
    everyone: tuple[torch.Tensor, torch.Tensor] | None  # the candidates, and (rows, candidates)


def _blocks(bounds: np.ndarray) -> Iterator[tuple[range, range]]:
    """A run of mentions, and its documents' mentions. Short documents share a block.

    A long one is cut from its own start, so that its result does not depend on its batch.
    """
    start = 0
    for first, last in pairwise(bounds.tolist()):
        if last - start > BLOCK and first > start:
            yield range(start, first), range(start, first)
            start = first
        if last - first > BLOCK:
            for row in range(first, last, BLOCK):
                yield range(row, min(row + BLOCK, last)), range(first, last)
            start = last
    if start < bounds[-1]:
        yield range(start, bounds[-1]), range(start, bounds[-1])


class Linker(nn.Module):
    def __init__(
        self,
        scorer: PairScorer,
        *,
        max_antecedents: int,
        nearest: int,
        inference_order: int,
        window: int | None,
        memory: int,
    ) -> None:
        super().__init__()
        self.scorer = scorer
        self.max_antecedents, self.inference_order = max_antecedents, inference_order
        self.window, self.memory, self.nearest = window, memory, nearest
        self.gate = GatedSum(scorer.from_mention.in_features) if inference_order > 1 else None

    def forward(self, mentions: Mentions) -> Links:
        """There must be at least one mention."""
        vectors = mentions.vectors
        blocks, links = map(list, zip(*self._first_order(mentions)))
        for _ in range(self.inference_order - 1):
            vectors = torch.cat([self._refine(vectors, *pair) for pair in zip(blocks, links)])
            projected = self.scorer.from_antecedent(vectors)
            links = [self._score(block, vectors, projected) for block in blocks]
        padding = [max(b.chosen.size(1) for b in blocks) - b.chosen.size(1) for b in blocks]
        return Links(
            torch.cat([F.pad(part.antecedents, (0, n)) for part, n in zip(links, padding)]),
            torch.cat([F.pad(p.scores, (0, n), value=-torch.inf) for p, n in zip(links, padding)]),
            [(block.rows, *block.everyone) for block in blocks if block.everyone],
        )

    def _first_order(self, mentions: Mentions) -> Iterator[tuple[_Block, Links]]:
        vectors, device = mentions.vectors, mentions.vectors.device
        traits = {name: torch.as_tensor(v, device=device) for name, v in mentions.traits.items()}
        keys, projected = self.scorer.keys(vectors), self.scorer.from_antecedent(vectors)
        positions = mentions.traits["index"] - mentions.bounds[mentions.traits["document"]]
        spans, memory = torch.as_tensor(mentions.spans, device=device), None
        for run, whole in _blocks(mentions.bounds):
            rows, origin = slice(run.start, run.stop), whole.start
            if run.start == origin:
                memory = self._memory(mentions, whole)
            recent = origin if self.window is None else max(origin, run.start - self.window)
            columns, namesakes = np.arange(recent, run.stop), np.full(len(run), -1)
            if memory and recent > origin:
                own = range(run.start - origin, run.stop - origin)
                recalled, namesakes = memory.recall(recent - origin, own)
                columns = np.concatenate([recalled + origin, columns])
                namesakes = np.where(namesakes < 0, -1, namesakes + origin)
            candidates = torch.as_tensor(columns, device=device)

            def pairs(earlier: torch.Tensor, rows: slice = rows) -> Trait:
                return lambda name: (traits[name][rows, None], traits[name][earlier])

            # Shape: (rows, candidates)
            trait = pairs(candidates)
            coarse = self.scorer.coarse(
                vectors[rows], keys[candidates], self.scorer.describe(trait, coarse=True)
            )
            coarse = coarse + mentions.scores[rows, None] + mentions.scores[candidates]
            valid = torch.gt(*trait("index")) & torch.eq(*trait("document"))
            coarse = coarse.where(valid, -torch.inf)
            rank = coarse.detach() if self.scorer.bilinear else candidates.where(valid, -1).float()
            rank = rank.masked_fill(
                torch.as_tensor(namesakes, device=device)[:, None] == candidates, torch.inf
            )
            if self.nearest:
                near = valid & (torch.sub(*trait("index")) <= self.nearest)
                rank = rank.masked_fill(near, torch.inf)
            k = max(1, min(self.max_antecedents, positions[rows].max(), len(columns)))
            best = rank.topk(k).indices
            chosen = candidates[best]
            features = self.scorer.describe(pairs(chosen), coarse=False)
            everyone = (candidates, coarse) if self.training else None
            block = _Block(rows, chosen, coarse.gather(1, best), features, everyone)
            links = self._score(block, vectors, projected, (spans[rows], spans))
            if memory:
                memory.link((links.best() - origin).tolist())
            yield block, links

    def _memory(self, mentions: Mentions, whole: range) -> Memory | None:
        if self.window is None or not self.memory or len(whole) <= max(self.window, BLOCK):
            return None
        own = slice(whole.start, whole.stop)
        return Memory(mentions.traits["text"][own], mentions.traits["last_word"][own], self.memory)

    def _score(
        self,
        block: _Block,
        vectors: torch.Tensor,
        projected: torch.Tensor,
        spans: tuple[torch.Tensor, torch.Tensor] | None = None,
    ) -> Links:
        fine = self.scorer.fine(
            vectors[block.rows], vectors, projected, block.chosen, block.features, spans=spans
        )
        return Links(block.chosen, F.pad(block.coarse + fine, (1, 0)))

    def _refine(self, vectors: torch.Tensor, block: _Block, links: Links) -> torch.Tensor:
        """Mixes each mention with its expected antecedent; the dummy stands for itself."""
        assert self.gate is not None
        own = torch.arange(block.rows.start, block.rows.stop, device=vectors.device)
        expected = F.embedding_bag(
            torch.cat([own[:, None], block.chosen], 1),
            vectors.float(),
            mode="sum",
            per_sample_weights=links.scores.softmax(1),
        )
        return self.gate(vectors[block.rows].float(), expected).to(vectors.dtype)
