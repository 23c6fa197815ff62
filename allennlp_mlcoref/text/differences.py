"""How a prediction's mentions differ from the gold ones."""

from collections import Counter

from allennlp_mlcoref.corpora.document import Clusters, Span, distinct
from allennlp_mlcoref.scoring.metrics import best_assignment


def differences(gold: Clusters, predicted: Clusters) -> dict[Span, tuple[str, int | None]]:
    """The `missed`, `extra` and `wrong` mentions, each with the predicted entity it belongs in.

    Entities are paired one to one, so that they share the most mentions.
    """
    truth = {span: n for n, cluster in enumerate(distinct(gold)) for span in cluster}
    answer = {span: n for n, cluster in enumerate(predicted) for span in cluster}
    shared = Counter((truth[span], n) for span, n in answer.items() if span in truth)
    partner = {int(g): int(p) for g, p in best_assignment(shared)}
    found: dict[Span, tuple[str, int | None]] = {s: ("extra", None) for s in answer.keys() - truth}
    for span, entity in truth.items():
        if span not in answer or answer[span] != partner.get(entity):
            found[span] = "wrong" if span in answer else "missed", partner.get(entity)
    return found
