"""The stretches of a document that one training step sees."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from math import ceil
from random import Random
from typing import NamedTuple

import numpy as np
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError

from allennlp_mlcoref.corpora.cropping import pack, with_long_runs_cut
from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.data.subwords import Subwords, pretrained_vocabulary

# Windows are on average this full, which leaves the cuts room to move between epochs.
FILL = 0.85


class Cuttable(NamedTuple):
    """A document with the places where it may be cut."""

    document: Document
    places: Sequence[int]
    """In words."""
    sizes: Sequence[int]
    """The same places in the unit of `limit`: words or segments."""
    limit: int
    cover: bool

    def window_count(self) -> int:
        """The number of windows, which is the same in every epoch."""
        if not self.cover or self.sizes[-1] <= self.limit:
            return 1
        wanted = max(
            len(pack(self.sizes, self.limit)) - 1, ceil(self.sizes[-1] / self.limit / FILL)
        )
        return min(wanted, len(self.sizes) - 1)

    def _reach(self, place: int) -> int:
        return bisect_right(self.sizes, self.sizes[place] + self.limit) - 1

    def most_words(self) -> int:
        return max(self.places[self._reach(n)] - start for n, start in enumerate(self.places))

    def windows(self, random: Random) -> list[tuple[int, int]]:
        """The first word of each window, and the word after its last."""
        last, count = len(self.sizes) - 1, self.window_count()
        # earliest[n] is the first place from which n windows reach the end.
        earliest = [last]
        for _ in range(count):
            earliest.append(bisect_left(self.sizes, self.sizes[earliest[-1]] - self.limit))
        if not self.cover:
            start = random.randint(0, earliest[1])
            return [(self.places[start], self.places[self._reach(start)])]
        cuts, shift = [0], random.uniform(-0.5, 0.5)
        for made in range(1, count):
            aim = bisect_left(self.sizes, (made + shift) * self.sizes[-1] / count)
            low = max(earliest[count - made], cuts[-1] + 1)
            high = min(self._reach(cuts[-1]), last - (count - made))
            # Clamping would bring back the same cut epoch after epoch.
            cuts.append(aim if low <= aim <= high else random.randint(low, high))
        return list(pairwise(self.places[cut] for cut in [*cuts, last]))


class Window(FromParams):
    """A limit in words, or as the papers have it, in segments of a tokenizer's pieces.

    With `cover`, an epoch has windows over the whole of each document; without, one at random.
    """

    def __init__(
        self,
        *,
        max_words: int | None = None,
        max_segments: int | None = None,
        segment_length: int = 128,
        tokenizer: str | None = None,
        cover: bool = True,
    ) -> None:
        if (max_words and max_segments) or bool(max_segments) != bool(tokenizer):
            raise ConfigurationError("A window takes max_words, or max_segments and a tokenizer.")
        self.max_words, self.max_segments, self.cover = max_words, max_segments, cover
        self.tokenizer, self.segment_length = tokenizer, segment_length

    def prepare(self, documents: list[Document]) -> list[Cuttable]:
        if not (self.max_segments and self.tokenizer):
            limits = [self.max_words or len(document.words) for document in documents]
            places = [with_long_runs_cut(d.sentence_starts, n) for d, n in zip(documents, limits)]
            return [Cuttable(d, p, p, n, self.cover) for d, p, n in zip(documents, places, limits)]
        subwords = Subwords(pretrained_vocabulary(self.tokenizer), self.segment_length)
        places = [
            np.unique(pieces.word_starts.searchsorted(pieces.segment_starts)).tolist()
            for pieces in subwords(documents)
        ]
        return [
            Cuttable(document, cuts, range(len(cuts)), self.max_segments, self.cover)
            for document, cuts in zip(documents, places)
        ]
