"""Documents to one vector a word."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
import torch.nn.functional as F
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import is_distributed
from torch import nn

from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.data.subwords import Subwords
from allennlp_mlcoref.modules.embedding_gradient import reuse_gradient_memory
from allennlp_mlcoref.modules.lora import Lora
from allennlp_mlcoref.modules.pretrained import PretrainedTransformer
from allennlp_mlcoref.modules.segments import first_position, run_segments

WORDS_AT_ONCE = 4096


@dataclass
class Encoded:
    """A batch laid end to end, without padding or special pieces."""

    words: torch.Tensor  # (words, size)
    pieces: torch.Tensor  # (pieces, hidden)
    pooled: torch.Tensor | None  # (segments, hidden)
    word_pieces: np.ndarray  # (words + 1,): where each word's pieces start
    segment_pieces: np.ndarray  # (segments + 1,)
    document_words: np.ndarray  # (documents + 1,)


class Encoder(nn.Module, FromParams):
    """The options are in docs/configuration.md."""

    def __init__(
        self,
        *,
        model_name: str,
        segment_length: int = 384,
        cut_at_sentences: bool = True,
        prefix_space: bool = True,
        unescape_brackets: bool = True,
        word_pooling: str = "mean",
        word_size: int | None = None,
        layers: int | None = None,
        frozen_layers: int | None = None,
        lora: Lora | None = None,
        dropout: float | None = None,
        masking: float = 0.0,
        segment_jitter: float = 0.0,
        activation_checkpointing: bool = False,
        pooler: bool = False,
        blueprint: torch.Tensor | None = None,
    ) -> None:
        super().__init__()
        if word_pooling not in ("mean", "ends"):
            raise ConfigurationError(f"word_pooling is 'mean' or 'ends', not {word_pooling!r}.")
        self.transformer = PretrainedTransformer(
            model_name,
            blueprint=blueprint,
            layers=layers,
            frozen_layers=frozen_layers,
            lora=lora,
            dropout=dropout,
            pooler=pooler,
        )
        model = self.transformer.model
        longest = model.config.max_position_embeddings - first_position(model)
        if not 4 <= segment_length <= longest:
            raise ConfigurationError(f"segment_length must be 4 to {longest} for {model_name}.")
        if activation_checkpointing:
            model.activation_checkpointing_enable()
        self.subwords = Subwords(
            self.transformer.vocabulary,
            segment_length,
            cut_at_sentences=cut_at_sentences,
            prefix_space=prefix_space,
            unescape_brackets=unescape_brackets,
        )
        self._attention = model.config._attn_implementation
        self.word_pooling, self.pooler = word_pooling, pooler
        self.masking, self.segment_jitter = masking, segment_jitter
        self.hidden_size: int = model.config.hidden_size
        pooled_size = self.hidden_size * (2 if word_pooling == "ends" else 1)
        self.projection = nn.Linear(pooled_size, word_size) if word_size else nn.Identity()
        self.word_size = word_size or pooled_size

    def forward(self, documents: list[Document]) -> Encoded:
        """At least one of the documents must have a word."""
        jitter = self.training and self.segment_jitter and self.segment_jitter * torch.rand(())
        pieces = self.subwords([d.within_limit() for d in documents], 1 - float(jitter))
        offsets = np.cumsum([0, *(len(p.ids) for p in pieces)])

        def joined(starts: list[np.ndarray]) -> np.ndarray:
            return np.concatenate([*(s[:-1] + o for s, o in zip(starts, offsets)), offsets[-1:]])

        word_pieces = joined([p.word_starts for p in pieces])
        segment_pieces = joined([p.segment_starts for p in pieces])
        ids = np.concatenate([p.ids for p in pieces])
        if self.training and self.masking:
            ids[(torch.rand(len(ids)) < self.masking).numpy()] = self.subwords.mask
        hidden, pooled = self._run(ids, segment_pieces)
        # Filled in place: results kept between large temporaries would pin the heap.
        words = hidden.new_empty(len(word_pieces) - 1, self.word_size)
        for start in range(0, len(words), WORDS_AT_ONCE):
            part = self._pool(hidden, word_pieces[start : start + WORDS_AT_ONCE + 1])
            words[start : start + WORDS_AT_ONCE] = self.projection(part)
        document_words = np.cumsum([0, *(len(document.words) for document in documents)])
        return Encoded(words, hidden, pooled, word_pieces, segment_pieces, document_words)

    def _pool(self, hidden: torch.Tensor, starts: np.ndarray) -> torch.Tensor:
        bounds = torch.as_tensor(starts, device=hidden.device)
        if self.word_pooling == "ends":
            return F.embedding(torch.stack([bounds[:-1], bounds[1:] - 1], 1), hidden).flatten(1)
        members = torch.arange(starts[0], starts[-1], device=hidden.device)
        return F.embedding_bag(members, hidden, bounds[:-1] - starts[0], mode="mean")

    def _run(self, ids: np.ndarray, starts: np.ndarray) -> tuple[torch.Tensor, torch.Tensor | None]:
        model, vocabulary = self.transformer.model, self.transformer.vocabulary
        device, before = model.device, len(vocabulary.before)
        if self.training and device.type == "cpu" and not is_distributed():
            reuse_gradient_memory(model.get_input_embeddings())
        segments = [
            [*vocabulary.before, *ids[start:end].tolist(), *vocabulary.after]
            for start, end in pairwise(starts)
        ]
        # The projection would round them anyway, and for a book they are the largest tensor.
        rounded = torch.is_autocast_enabled(device.type) and isinstance(self.projection, nn.Linear)
        dtype = torch.bfloat16 if rounded else torch.float32
        hidden = torch.empty(len(ids), self.hidden_size, device=device, dtype=dtype)
        pooled = (
            torch.empty(len(segments), self.hidden_size, device=device) if self.pooler else None
        )
        for group, states, firsts in run_segments(model, segments, self._attention):
            sizes = np.diff(starts)[group]
            rows, columns = np.nonzero(np.arange(sizes.max()) < sizes[:, None])
            real = torch.as_tensor(firsts[rows] + before + columns, device=device)
            places = torch.as_tensor(starts[group[rows]] + columns, device=device)
            hidden.index_copy_(0, places, states.index_select(0, real).to(dtype))
            if pooled is not None:
                pooled[group] = model.pooler(states[firsts, None]).float()
        return hidden, pooled
