"""The registered Model. It wires the modules together."""

import os
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import torch
import torch.nn.functional as F
from allennlp.common import Lazy, Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import is_distributed
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.nn import InitializerApplicator, RegularizerApplicator
from allennlp_models.coref import CoreferenceResolver
from torch import nn

from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.data.fields import GENRES, LANGUAGE_SCHEMES, LANGUAGES, SCHEMES, label_ids
from allennlp_mlcoref.models import weights
from allennlp_mlcoref.models.auxiliary import auxiliary_losses
from allennlp_mlcoref.models.metrics import Metrics
from allennlp_mlcoref.modules import precision as precisions
from allennlp_mlcoref.modules.cross_lingual import CrossLingualScorer
from allennlp_mlcoref.modules.decoding import Decoded, Decoder, voices_of
from allennlp_mlcoref.modules.domain_head import DomainHead
from allennlp_mlcoref.modules.encoder import Encoded, Encoder
from allennlp_mlcoref.modules.feedforward import zero_embedding
from allennlp_mlcoref.modules.linker import Linker, Links
from allennlp_mlcoref.modules.mention_scorer import MentionScorer
from allennlp_mlcoref.modules.mentions import Mentions, traits_of
from allennlp_mlcoref.modules.pair_scorer import PairScorer
from allennlp_mlcoref.modules.pruning import Pruner, all_spans, by_document, gold_labels, with_given
from allennlp_mlcoref.modules.schedule import Progress

VECTORS_AT_ONCE = 4096
CERTAIN = 20.0  # as a logit


@dataclass
class Found:
    """The mentions of a batch, with what the losses need."""

    mentions: Mentions
    logits: torch.Tensor  # (mentions,)
    labels: np.ndarray  # (mentions,): gold entities, or -1
    mention_loss: torch.Tensor
    phrases: np.ndarray  # (phrases, 2): the spans that are likely mentions, whatever was given


@Model.register("mlcoref")
class MultilingualResolver(CoreferenceResolver):
    """Coarse-to-fine span ranking. The options are in docs/configuration.md."""

    default_predictor = "mlcoref"

    def __init__(
        self,
        vocab: Vocabulary,
        *,
        encoder: Lazy[Encoder],
        mention_scorer: Lazy[MentionScorer],
        pair_scorer: Lazy[PairScorer],
        pruning: Pruner | None = None,
        decoder: Decoder | None = None,
        feature_size: int = 20,
        max_span_width: int = 30,
        max_antecedents: int = 50,
        nearest: int = 0,
        coarse_loss: float = 0.0,
        inference_order: int = 1,
        window: int | None = 1000,
        memory: int = 200,
        span_size: int | None = None,
        mention_loss: float = 0.0,
        scheme_embedding: bool = False,
        default_scheme: str | dict[str, str] | None = None,
        lexical_dropout: float = 0.2,
        metadata_dropout: float = 0.0,
        singletons: bool = True,
        domain_head: Lazy[DomainHead] | None = None,
        cross_lingual: Lazy[CrossLingualScorer] | None = None,
        precision: str = "auto",
        auto_int8: bool = False,
        start_from: str | None = None,
        initializer: InitializerApplicator | None = None,
        regularizer: RegularizerApplicator | None = None,
        saved_state: Any | None = None,
    ) -> None:
        # Stock's constructor builds the concatenating layers that this class does without.
        Model.__init__(self, vocab, regularizer)
        if (
            min(max_span_width, max_antecedents, inference_order, 1 if window is None else window)
            < 1
        ):
            raise ConfigurationError(
                "max_span_width, max_antecedents, inference_order and window must be at least 1."
            )
        self.scheme_ids = label_ids(vocab, SCHEMES)
        self.genre_ids = label_ids(vocab, GENRES)
        # By language; "*" stands for all others.
        defaults = {"*": default_scheme} if isinstance(default_scheme, str) else default_scheme
        self.default_schemes = dict(defaults or {})
        if set(self.default_schemes.values()) - set(self.scheme_ids):
            raise ConfigurationError(f"default_scheme must be one of {list(self.scheme_ids)}.")
        source = weights.TrainedSource(start_from) if start_from else None
        self.encoder = encoder.construct(
            blueprint=weights.blueprint_in(source.state if source else saved_state, "encoder"),
            pooler=_option(domain_head, "inputs") == "pooled",
        )
        word_size = self.encoder.word_size
        self.schemes = (
            zero_embedding(len(self.scheme_ids) + 1, word_size) if scheme_embedding else None
        )
        self.lexical_dropout = nn.Dropout(lexical_dropout)
        self.mention_scorer = mention_scorer.construct(
            word_size=word_size, feature_size=feature_size, max_span_width=max_span_width
        )
        full_size = self.mention_scorer.span_size
        self.span_projection = nn.Linear(full_size, span_size) if span_size else nn.Identity()
        self.linker = Linker(
            pair_scorer.construct(
                span_size=span_size or full_size,
                feature_size=feature_size,
                genres=len(self.genre_ids),
                word_size=None if span_size else word_size,
            ),
            max_antecedents=max_antecedents,
            nearest=nearest,
            inference_order=inference_order,
            window=window,
            memory=memory,
        )
        self.domain_head = domain_head and domain_head.construct(
            input_size=self.encoder.hidden_size, languages=sorted(label_ids(vocab, LANGUAGES))
        )
        self.cross_lingual = cross_lingual and cross_lingual.construct(
            word_size=word_size,
            mention_hidden_size=self.mention_scorer.hidden_size,
            pair_hidden_size=self.linker.scorer.hidden_size,
            target_blueprint=_option(cross_lingual, "encoder")
            and weights.blueprint_in(saved_state, "cross_lingual.encoder"),
        )
        self.progress = Progress()
        self.predicts_singletons = singletons and bool(mention_loss)
        self.pruner, self.decoder = pruning or Pruner(), decoder or Decoder()
        self.max_span_width, self.mention_loss = max_span_width, float(mention_loss)
        self.metadata_dropout, self.coarse_loss = metadata_dropout, coarse_loss
        self.precision, self.auto_int8 = precisions.check(precision), auto_int8
        self.metrics, self.from_archive_file = Metrics(), False
        if initializer:
            initializer(self)
        if source:
            source.initialise(self)

    @property
    def device(self) -> torch.device:
        return self.mention_scorer.width.weight.device

    def forward(self, documents: list[Document]) -> dict[str, Any]:
        """Gives a loss if any document is labelled, and outside training, the predictions."""
        if self.training:
            documents = [self._with_metadata_dropped(document) for document in documents]
        labelled = any(document.clusters is not None for document in documents)
        output: dict[str, Any] = {}
        loss = self._zero_loss()
        decoded = [Decoded([], {}, {}) for _ in documents]
        candidates: list[Any] = [[] for _ in documents]
        phrases = candidates
        if any(document.words for document in documents):
            with precisions.computing_in(self.precision, self.device):
                encoded, mentions = self.encoder(documents), None
                if not (labelled or self.training):  # only a loss reads them, and they are large
                    encoded.pieces = encoded.pieces.new_empty(0)
                # In training, text without labels feeds only the domain loss.
                if labelled or not self.training:
                    found = self.find_mentions(documents, encoded)
                    mentions = found.mentions
                    links = self.linker(mentions) if len(mentions.spans) else None
                    if labelled:
                        output["coref_loss"] = self._coref_loss(documents, found, links)
                    if links and not self.training:
                        decoded = self._decode(documents, encoded, found, links)
                        candidates = by_document(mentions.spans, encoded.document_words)
                        phrases = by_document(found.phrases, encoded.document_words)
                if labelled or self.training:
                    extra, logged = auxiliary_losses(self, (documents, encoded), mentions)
                    loss, output = loss + extra + output.get("coref_loss", 0), output | logged
        if labelled:
            self.metrics.add_ratio("coref_loss", output.get("coref_loss", loss).item())
        if labelled or self.training or not documents:
            output["loss"] = loss
        if self.training:
            return output
        for document, result, spans in zip(documents, decoded, candidates):
            if document.clusters is not None:
                self.metrics.add_document(document, result.clusters, set(spans))
        return output | {
            "document": [document.words for document in documents],
            "clusters": [result.clusters for result in decoded],
            "mention_scores": [result.scores for result in decoded],
            "links": [result.links for result in decoded],
            "phrases": phrases,
        }

    def scheme_of(self, document: Document) -> str | None:
        """The document's scheme if the model knows it, else the default for its language."""
        if document.scheme in self.scheme_ids:
            return document.scheme
        pairs = [label.partition(" ") for label in label_ids(self.vocab, LANGUAGE_SCHEMES)]
        names = document.language or "", document.base_language
        own = [scheme for language, _, scheme in pairs if language in names]
        default = next(filter(None, map(self.default_schemes.get, (*names, "*"))), None)
        return default or next(iter([*own, *self.scheme_ids]), None)

    def find_mentions(
        self, documents: list[Document], encoded: Encoded, adapter: nn.Module | None = None
    ) -> Found:
        words = self._words(documents, encoded)
        spans = all_spans(documents, self.max_span_width)
        labels = gold_labels(spans, documents)
        supervised = np.array([document.clusters is not None for document in documents])
        supervised = np.repeat(
            supervised, np.diff(spans[:, 0].searchsorted(encoded.document_words))
        )
        # Without a mention loss only the survivors get a gradient, so only they need a graph.
        dense = bool(self.mention_loss and supervised.any()) or not torch.is_grad_enabled()
        with torch.set_grad_enabled(dense and torch.is_grad_enabled()):
            logits = self.mention_scorer(words, spans, adapter)
        mention_loss = logits.new_zeros(())
        if self.mention_loss and supervised.any():
            target, weight = torch.as_tensor(np.stack([labels >= 0, supervised])).to(logits)
            mention_loss = F.binary_cross_entropy_with_logits(
                logits, target, weight, reduction="sum"
            )
        kept = self.pruner(
            spans,
            logits.detach().cpu().numpy(),
            encoded.document_words,
            labels if self.training and supervised.any() else None,
        )
        spans, labels = spans[kept], labels[kept]
        logits = logits[kept] if dense else self.mention_scorer(words, spans, adapter)
        wanted = self.mention_loss and not self.training
        phrases = spans[(logits > 0).cpu().numpy()] if wanted else spans[:0]
        if any(document.mentions is not None for document in documents):
            spans, given = with_given(spans, documents, encoded.document_words)
            logits, labels = self.mention_scorer(words, spans, adapter), np.full(len(spans), -1)
            if self.mention_loss:
                logits = logits.masked_fill(torch.as_tensor(given, device=self.device), CERTAIN)
        vectors = [
            self.span_projection(self.mention_scorer.vectors(words, part))
            for part in np.split(spans, range(VECTORS_AT_ONCE, len(spans), VECTORS_AT_ONCE))
        ]
        genres = [self.genre_ids.get(document.genre or "", 0) for document in documents]
        mentions = Mentions(
            spans,
            spans[:, 0].searchsorted(encoded.document_words),
            torch.cat(vectors),
            F.logsigmoid(logits) if self.mention_loss else logits,
            traits_of(spans, documents, encoded, genres, "dialogue" in self.linker.scorer.priors),
        )
        return Found(mentions, logits, labels, mention_loss, phrases)

    def _words(self, documents: list[Document], encoded: Encoded) -> torch.Tensor:
        words = encoded.words
        if self.schemes is not None:
            ids = [self.scheme_ids.get(self.scheme_of(d) or "", 0) for d in documents]
            schemes = torch.as_tensor(np.repeat(ids, np.diff(encoded.document_words)))
            # A gradient is summed over all words, which needs fp32.
            table = self.schemes.weight if self.training else self.schemes.weight.to(words.dtype)
            words = F.embedding(schemes.to(words.device), table).to(words.dtype).add_(words)
        return self.lexical_dropout(words)

    def _with_metadata_dropped(self, document: Document) -> Document:
        speakers, genre = (torch.rand(2) >= self.metadata_dropout).tolist()
        return replace(
            document,
            speakers=document.speakers if speakers else None,
            genre=document.genre if genre else None,
        )

    def _zero_loss(self) -> torch.Tensor:
        """Has a gradient even if the batch gives none. DDP wants one for every parameter."""
        trained = [p for p in self.parameters() if p.requires_grad] if self.training else []
        touched = trained if is_distributed() else trained[-1:]
        return sum((0 * p.flatten()[0] for p in touched), torch.zeros((), device=self.device))

    def _coref_loss(self, documents: list[Document], found: Found, links: Links | None) -> Any:
        loss = self.mention_loss * found.mention_loss
        if links:
            labelled = np.array([document.clusters is not None for document in documents])
            rows = np.flatnonzero(labelled[found.mentions.traits["document"]])
            labels, rows_ = (torch.as_tensor(a, device=self.device) for a in (found.labels, rows))
            loss = loss + links.losses(labels)[rows_].sum()
            if self.coarse_loss and self.training:
                loss = loss + self.coarse_loss * links.coarse_losses(labels)[rows_].sum()
        return loss

    def _decode(
        self, documents: list[Document], encoded: Encoded, found: Found, links: Links
    ) -> list[Decoded]:
        antecedents = links.antecedents.cpu().numpy()
        probabilities = links.scores.detach().softmax(1).cpu().numpy()
        is_mention = found.logits.detach().sigmoid().cpu().numpy()
        decoded = []
        for document, offset, (start, end) in zip(
            documents, encoded.document_words, pairwise(found.mentions.bounds)
        ):
            spans = found.mentions.spans[start:end] - offset
            given = document.mentions is not None
            detected = is_mention[start:end] if self.mention_loss else None
            decoded.append(
                self.decoder(
                    spans,
                    antecedents[start:end] - start,
                    probabilities[start:end],
                    np.ones(end - start) if given else detected,
                    document.singletons and (given or self.predicts_singletons),
                    voices_of(document, spans),
                )
            )
        return decoded

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        return output_dict

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        if not reset:
            return self.metrics.running()
        metrics, self.metrics = self.metrics, Metrics()
        return metrics.final()

    @classmethod
    def _load(
        cls,
        config: Params,
        serialization_dir: str,
        weights_file: str | None = None,
        cuda_device: int = -1,
    ) -> MultilingualResolver:
        state = weights.read_state(weights_file or os.path.join(serialization_dir, "best.th"))
        options = config["model"].duplicate()
        unused = ["start_from", "initializer"]
        if not options.pop("with_auxiliary", False):
            unused += weights.AUXILIARY
            state = weights.without_auxiliary(state)
        for key in unused:
            options.pop(key, None)
        vocab = Vocabulary.from_files(os.path.join(serialization_dir, "vocabulary"))
        model = Model.from_params(options, vocab=vocab, saved_state=state)
        weights.load_state(model, state, assign=True)
        model.from_archive_file = True
        return model.to("cpu" if cuda_device < 0 else f"cuda:{cuda_device}")


def _option(module: Lazy[Any] | None, name: str) -> Any:
    """One option of a module that is not built yet."""
    return module and module._params.get(name, None)
