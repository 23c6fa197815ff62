"""Scores spans without building their vectors.

A span is [first word, last word, width embedding, attention-weighted head]. A linear layer over
that is a weighted sum of rows that are projected once per word or width.
"""

import numpy as np
import torch
import torch.nn.functional as F
from allennlp.common import FromParams
from torch import nn

from allennlp_mlcoref.modules.feedforward import ScoreHead, block_rows, zero_embedding


class MentionScorer(nn.Module, FromParams):
    def __init__(
        self,
        *,
        word_size: int,
        feature_size: int,
        max_span_width: int,
        hidden_sizes: list[int],
        dropout: float = 0.3,
        width_prior: bool = True,
    ) -> None:
        super().__init__()
        self.attention = nn.Linear(word_size, 1)
        self.width = nn.Embedding(max_span_width, feature_size)
        self.from_words = nn.Linear(word_size, 3 * hidden_sizes[0], bias=False)  # first, last, head
        self.from_width = nn.Linear(feature_size, hidden_sizes[0])
        self.head = ScoreHead(hidden_sizes, dropout)
        self.width_prior = zero_embedding(max_span_width, 1) if width_prior else None
        self.span_size = 3 * word_size + feature_size
        self.hidden_size = hidden_sizes[-1]

    def forward(
        self, words: torch.Tensor, spans: np.ndarray, adapter: nn.Module | None = None
    ) -> torch.Tensor:
        """(words, size) and (spans, 2), in text order, to scores (spans,)."""
        size, device = self.from_width.out_features, words.device
        widths = self.from_width(self.width.weight)
        # Filled in place: results kept between large temporaries would pin the heap.
        scores, step = words.new_empty(len(spans), dtype=torch.float32), block_rows(size, device)
        for start in range(0, len(spans), step):
            block = spans[start : start + step]
            near = words[block[0, 0] : block[:, 1].max() + 1]
            block = block - block[0, 0]
            # Shape: (3 * words + widths, hidden)
            table = torch.cat([self.from_words(near).view(-1, size), widths])
            members, inside, attention = self._attend(near, block)
            first, last = block.T
            ends = np.stack([3 * first, 3 * last + 1, 3 * len(near) + self._widths(block)], 1)
            hidden = _weighted_rows(
                table,
                np.hstack([ends, 3 * members + 2]),
                np.hstack([np.ones_like(ends, bool), inside]),
                F.pad(attention, (3, 0), value=1.0),
            )
            scores[start : start + step] = self.head(hidden, adapter)
        if self.width_prior is None:
            return scores
        width = torch.as_tensor(self._widths(spans), device=device)
        return scores + self.width_prior(width).squeeze(-1)

    def vectors(self, words: torch.Tensor, spans: np.ndarray) -> torch.Tensor:
        """The full vectors (spans, span size), for the spans that survive."""
        bounds = torch.as_tensor(spans, device=words.device)
        ends = F.embedding(bounds, words).flatten(1)
        width = self.width(torch.as_tensor(self._widths(spans), device=words.device)).to(
            words.dtype
        )
        return torch.cat([ends, width, _weighted_rows(words, *self._attend(words, spans))], 1)

    def _widths(self, spans: np.ndarray) -> np.ndarray:
        """A given mention may be wider than any that the model looks for."""
        return np.minimum(spans[:, 1] - spans[:, 0], self.width.num_embeddings - 1)

    def _attend(
        self, words: torch.Tensor, spans: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, torch.Tensor]:
        # Shape of all three: (spans, max width)
        members = spans[:, :1] + np.arange(self.width.num_embeddings)
        inside = members <= spans[:, 1:]
        index = torch.as_tensor(np.minimum(members, spans[:, 1:]), device=words.device)
        logits = self.attention(words).float().squeeze(-1).index_select(0, index.flatten())
        outside = torch.as_tensor(~inside, device=words.device)
        return members, inside, logits.view_as(index).masked_fill(outside, -torch.inf).softmax(1)


def _weighted_rows(
    table: torch.Tensor, rows: np.ndarray, used: np.ndarray, weights: torch.Tensor
) -> torch.Tensor:
    """For each line of `rows`, the weighted sum of the used rows of `table`."""
    device, counts = table.device, used.sum(1)
    places = torch.as_tensor(np.flatnonzero(used), device=device)
    # CUDA has no bf16 gradient for the weights.
    table = table.float() if weights.requires_grad else table
    return F.embedding_bag(
        torch.as_tensor(rows[used], device=device),
        table,
        torch.as_tensor(counts.cumsum() - counts, device=device),
        mode="sum",
        per_sample_weights=weights.flatten().index_select(0, places).to(table.dtype),
    )
