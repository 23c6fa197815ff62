"""The analysis of section 4.1 of the parallel-data paper."""

from dataclasses import dataclass, replace
from typing import Any

import torch

from allennlp_mlcoref.corpora.document import Document, Span
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.models.auxiliary import best_pairs

CONTEXT = 5


@dataclass
class Pair:
    document: str
    source: Span
    target: Span
    score: float
    source_context: str
    target_context: str
    same_surface: bool
    """The same words, in another place."""
    same_mention: bool | None
    coreferent: bool | None
    """Two mentions of one gold entity. Like `same_mention`, known only if the target is a copy."""


def load_model(archive: str, cuda_device: int = -1) -> Any:
    from allennlp.models.archival import load_archive

    from allennlp_mlcoref import plugin  # noqa: F401

    model = load_archive(archive, cuda_device, {"model.with_auxiliary": True}).model
    if model.cross_lingual is None:
        raise InputError(f"{archive} was not trained with `cross_lingual`")
    return model.eval()


def _in_context(words: list[str], span: Span) -> str:
    start, end = span[0], span[1] + 1
    mention = "[" + " ".join(words[start:end]) + "]"
    return " ".join([*words[max(0, start - CONTEXT) : start], mention, *words[end : end + CONTEXT]])


@torch.inference_mode()
def predict_pairs(model: Any, document: Document) -> list[Pair]:
    """The best target mention of each mention in the source's predicted clusters."""
    if not (document.words and document.translation and document.translation.words):
        return []
    bare = [replace(document, clusters=None)]
    predicted = {span for cluster in model(bare)["clusters"][0] for span in cluster}
    mentions = model.find_mentions(bare, model.encoder(bare)).mentions
    best, targets, _ = best_pairs(model, bare, mentions)
    ours, theirs = document.words, document.translation.words
    entities = {span: n for n, cluster in enumerate(document.clusters or ()) for span in cluster}
    copy, pairs = ours == theirs, []
    for row, column, score in zip(*(part.tolist() for part in best)):
        source, target = tuple(mentions.spans[row].tolist()), tuple(targets.spans[column].tolist())
        if source not in predicted:
            continue
        same = copy and source == target
        together = not same and entities.get(source, -1) == entities.get(target, -2)
        surfaces = ours[source[0] : source[1] + 1], theirs[target[0] : target[1] + 1]
        pairs.append(
            Pair(
                document.key,
                source,
                target,
                score,
                _in_context(ours, source),
                _in_context(theirs, target),
                same_surface=not same and surfaces[0] == surfaces[1],
                same_mention=same if copy else None,
                coreferent=together if copy and document.clusters is not None else None,
            )
        )
    return pairs


def count_pairs(pairs: list[Pair]) -> dict[str, int | None]:
    counts: dict[str, int | None] = {"pairs": len(pairs)}
    for name in ("same_mention", "coreferent", "same_surface"):
        values = [getattr(pair, name) for pair in pairs]
        counts[name] = None if None in values else sum(values)
    return counts
