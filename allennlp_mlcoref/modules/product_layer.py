"""A linear layer over the elementwise product of two span vectors."""

import torch
import torch.nn.functional as F
from torch import nn


class ProductLayer(nn.Module):
    """For spans that begin with the vectors of their first and last word, unprojected.

    Overlapping spans share those words, so each part is computed once per pair of words.
    """

    def __init__(self, span_size: int, word_size: int, output_size: int) -> None:
        super().__init__()
        self.sizes = [word_size, word_size, span_size - 2 * word_size]
        self.parts = nn.ModuleList(nn.Linear(size, output_size, bias=False) for size in self.sizes)

    def forward(
        self,
        mentions: torch.Tensor,
        antecedents: torch.Tensor,
        chosen: torch.Tensor,
        spans: tuple[torch.Tensor, torch.Tensor] | None,
    ) -> torch.Tensor:
        """(mentions, k, output). `spans` has both sides' spans, if the vectors are still theirs."""
        ours, theirs = mentions.split(self.sizes, 1), antecedents.split(self.sizes, 1)

        def per_pair(part: int) -> torch.Tensor:
            return self.parts[part](F.embedding(chosen, theirs[part]).mul_(ours[part][:, None]))

        output = per_pair(2)
        for end in (0, 1):
            # On a GPU, `unique` would wait for the device.
            if spans is None or not chosen.is_cpu:
                output += per_pair(end)
                continue
            words, place = ((spans[0][:, end, None] << 32) + spans[1][chosen, end]).unique(
                return_inverse=True
            )
            # Any pair of mentions with these two words will do; take the first.
            pairs = torch.arange(chosen.numel())
            first = torch.empty_like(words).scatter_reduce_(
                0, place.flatten(), pairs, "amin", include_self=False
            )
            product = F.embedding(chosen.flatten()[first], theirs[end])
            product.mul_(F.embedding(first // chosen.size(1), ours[end]))
            output += F.embedding(place, self.parts[end](product))
        return output
