"""The DataLoader: any number of corpora, mixed and windowed for training, whole for evaluation."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain, count, islice
from random import Random
from typing import Any

import torch
import torch.distributed as dist
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import is_distributed
from allennlp.data import DataLoader, DatasetReader, Instance, Vocabulary

from allennlp_mlcoref.corpora.cropping import crop
from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.corpora.document import batches as in_batches
from allennlp_mlcoref.data.fields import document_of, instance_of
from allennlp_mlcoref.data.mixing import Mix, Share, by_labels
from allennlp_mlcoref.data.windows import Window
from allennlp_mlcoref.errors import InputError

logger = logging.getLogger(__name__)


def read_corpora(reader: DatasetReader, data_path: Any) -> dict[str, list[Document]]:
    """A corpus is a path, or a `path` with a reader's options. Several go in an object, by name."""
    several = isinstance(data_path, Mapping) and "path" not in data_path
    corpora = {}
    for name, corpus in (data_path if several else {"corpus": data_path}).items():
        own = reader
        if isinstance(corpus, Mapping):
            options = Params({"type": "mlcoref", **corpus}).duplicate()
            corpus = options.pop("path")
            own = DatasetReader.from_params(options)
        corpora[name] = [document_of(instance) for instance in own.read(corpus)]
    return corpora


@DataLoader.register("mlcoref")
class CorefLoader(DataLoader):
    """The options are in docs/configuration.md. The trainer and evaluator switch `training` off."""

    def __init__(
        self,
        reader: DatasetReader,
        data_path: Any,
        *,
        training: bool = True,
        window: Window | None = None,
        mix: Mix | None = None,
        batch_size: int | None = None,
        max_batch_words: int | None = None,
        batches_per_epoch: int | None = None,
        seed: int | None = None,
    ) -> None:
        if any(n is not None and n < 1 for n in (batch_size, max_batch_words, batches_per_epoch)):
            raise ConfigurationError(
                "batch_size, max_batch_words and batches_per_epoch must be at least 1."
            )
        self.corpora = read_corpora(reader, data_path)
        self.training = training
        self.window, self.mix = window or Window(), mix or Mix()
        self.batch_size, self.max_batch_words = batch_size, max_batch_words
        self.batches_per_epoch = batches_per_epoch
        self.seed = torch.initial_seed() if seed is None else seed
        self.rank, self.ranks = (
            (dist.get_rank(), dist.get_world_size()) if is_distributed() else (0, 1)
        )
        self.epoch = 0

    @property
    def documents(self) -> list[Document]:
        return [document for corpus in self.corpora.values() for document in corpus]

    @cached_property
    def shares(self) -> dict[str, Share]:
        with_words = {n: [d for d in corpus if d.words] for n, corpus in self.corpora.items()}
        return by_labels(
            self.mix.shares({n: self.window.prepare(c) for n, c in with_words.items()})
        )

    @cached_property
    def _leading(self) -> dict[str, Share]:
        """The shares that make the batches. Unlabelled windows are added to those.

        In a step of their own, their small gradient would escape clipping and outweigh the labels.
        """
        return {name: share for name, share in self.shares.items() if share.labelled} or self.shares

    def _random(self, *purpose: object) -> Random:
        return Random(repr((self.seed, *purpose)))

    def _draw(self, name: str, epoch: int) -> Iterator[tuple[Document, int, int]]:
        share = self.shares[name]
        order = self._random(name).sample(share.documents, len(share.documents))
        first, skipped = divmod(epoch * share.windows, sum(c.window_count() for c in order))
        rounds = (
            (cuttable.document, start, end)
            for lap in count(first)
            for random in [self._random(name, lap)]
            for cuttable in order
            for start, end in cuttable.windows(random)
        )
        return islice(rounds, skipped, skipped + share.windows)

    def counts(self, epoch: int) -> dict[str, tuple[int, int]]:
        """The distinct documents and the tokens of an epoch, over all ranks, per language."""
        documents: dict[str, set[int]] = {}
        tokens: Counter[str] = Counter()
        for name in self.shares:
            for document, start, end in self._draw(name, epoch):
                documents.setdefault(str(document.language), set()).add(id(document))
                tokens[str(document.language)] += end - start
        return {language: (len(documents[language]), tokens[language]) for language in documents}

    def _fit(self, words: int) -> int:
        """How many windows of this size a batch can take."""
        if self.max_batch_words is None:
            return self.batch_size or 1
        fit = max(1, self.max_batch_words // words)
        return min(fit, self.batch_size or fit)

    @cached_property
    def _batch_sizes(self) -> list[int]:
        """Laid out for the longest windows an epoch could draw, so every epoch has as many."""
        fits: list[int] = []
        for documents, windows in self._leading.values():
            lap = [fit for c in documents for fit in [self._fit(c.most_words())] * c.window_count()]
            fits += sorted(lap * -(-windows // len(lap)))[:windows]
        fits.sort()
        sizes, placed = [], 0
        while placed < len(fits):
            sizes.append(fits[placed])
            placed += fits[placed]
        return sizes

    def _mixed_batches(self, epoch: int) -> list[list[Document]]:
        name = "Pass" if self.batches_per_epoch else "Epoch"
        for language, counts in self.counts(epoch).items():
            logger.info("%s %d, %s: %d documents, %d tokens", name, epoch, language, *counts)
        random = self._random(epoch)
        windows = [crop(*window) for name in self._leading for window in self._draw(name, epoch)]
        random.shuffle(windows)
        longest_first = iter(sorted(windows, key=lambda window: self._fit(len(window.words))))
        batches = [list(islice(longest_first, size)) for size in self._batch_sizes]
        random.shuffle(batches)
        others = [name for name in self.shares if name not in self._leading]
        places = [batch for batch in batches for _ in batch]
        added = [crop(*window) for name in others for window in self._draw(name, epoch)]
        random.shuffle(added)
        for n, window in enumerate(added):
            places[n * len(places) // len(added)].append(window)
        return batches

    @property
    def _epoch_size(self) -> int:
        return self.batches_per_epoch or len(self._batch_sizes)

    def _training_batches(self, epoch: int) -> list[list[Document]]:
        """The next stretch of endless passes over the mix. By default that is one whole pass."""
        first, skipped = divmod(epoch * self._epoch_size, len(self._batch_sizes))
        passes = chain.from_iterable(map(self._mixed_batches, count(first)))
        return list(islice(passes, skipped, skipped + self._epoch_size))

    def _evaluation_batches(self) -> list[list[Document]]:
        return list(in_batches(self.documents, lambda d: d, self.batch_size, self.max_batch_words))

    def for_evaluation(self) -> None:
        self.training = False
        for document in self.documents:
            if document.clusters is None:
                raise InputError(f"cannot evaluate on {document.key!r}: it has no `clusters`")

    def __len__(self) -> int:
        batches = self._epoch_size if self.training else len(self._evaluation_batches())
        return -(-batches // self.ranks)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        if self.training:
            batches = self._training_batches(self.epoch)
            self.epoch += 1
        else:
            batches = self._evaluation_batches()
        # All ranks stop when one runs out, so the last round is filled up with empty batches.
        batches += [[]] * (-len(batches) % self.ranks)
        return ({"documents": batch} for batch in batches[self.rank :: self.ranks])

    def iter_instances(self) -> Iterator[Instance]:
        return map(instance_of, self.documents)

    def index_with(self, vocab: Vocabulary) -> None:
        """Nothing to do: batches are Documents."""

    def set_target_device(self, device: torch.device) -> None:
        """Nothing to do: the model makes its tensors on its own device."""
