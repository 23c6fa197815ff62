"""What a user gets back: a text's entities, by their characters, and the text rewritten."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from allennlp_mlcoref.corpora import raw_text
from allennlp_mlcoref.corpora.document import Clusters, Document, Span
from allennlp_mlcoref.text.confidence import Calibration, Links, mention_scores
from allennlp_mlcoref.text.names import Namer, spans_of
from allennlp_mlcoref.text.rewriting import MIN_SCORE, Replacement, Rewriter, apply


@dataclass(frozen=True)
class Mention:
    text: str
    start: int
    end: int
    score: float


@dataclass(frozen=True)
class Entity:
    name: str
    mentions: list[Mention]


@dataclass(frozen=True)
class Result:
    """The fields are described in docs/prediction.md."""

    text: str
    language: str | None
    scheme: str | None
    sentences: list[list[str]]
    clusters: Clusters
    entities: list[Entity]
    resolved: str
    replacements: list[Replacement]
    id: Any = None

    def to_json(self) -> dict[str, Any]:
        return ({} if self.id is None else {"id": self.id}) | {
            "language": self.language,
            "scheme": self.scheme,
            "text": self.text,
            "document": [word for sentence in self.sentences for word in sentence],
            "sentences": self.sentences,
            "clusters": [[list(span) for span in cluster] for cluster in self.clusters],
            "entities": [
                {"name": entity.name, "mentions": [dict(vars(m)) for m in entity.mentions]}
                for entity in self.entities
            ],
            "resolved": self.resolved,
            "replacements": [dict(vars(replacement)) for replacement in self.replacements],
        }


def with_text(document: Document) -> Document:
    """Given words are joined by spaces."""
    if document.text is not None and document.offsets is not None:
        return document
    text = " ".join(document.words)
    return replace(document, text=text, offsets=raw_text.locate(document.words, text))


def result_of(
    document: Document,
    clusters: Clusters,
    scores: Mapping[Span, float],
    *,
    links: Links | None = None,
    calibration: Calibration | None = None,
    phrases: list[Span] | None = None,
    min_score: float = MIN_SCORE,
    id: Any = None,
) -> Result:
    """Without `links`, `scores` are final. Further `phrases` tell "her keys" from "saw her"."""
    namer = Namer(with_text(document), spans_of(clusters) + (phrases or []))
    if not document.singletons:
        clusters = [cluster for cluster in clusters if len(cluster) > 1]
    names = [namer.name(cluster) for cluster in clusters]
    scores = dict(scores)
    if links:
        for cluster, name in zip(clusters, names):
            named = namer.says(cluster, name)
            scores |= mention_scores(cluster, named, scores, links, calibration or {})
    scores = {span: round(score, 4) for span, score in scores.items()}

    def mention(span: Span) -> Mention:
        start, end = namer.offsets[span[0]][0], namer.offsets[span[1]][1]
        return Mention(namer.text[start:end], start, end, scores[span])

    entities = [
        Entity(namer.written(name.span), list(map(mention, cluster)))
        for name, cluster in zip(names, clusters)
    ]
    replacements = Rewriter(namer, clusters, names, scores, min_score).replacements()
    return Result(
        namer.text,
        document.language,
        document.scheme,
        document.sentences,
        clusters,
        entities,
        apply(namer.text, replacements),
        replacements,
        id,
    )
