"""The figures of the model card, on dev data: F1, calibration, rewriting, GAP and WinoBias."""

import argparse
import csv
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

import allennlp_mlcoref
from allennlp_mlcoref.corpora.document import Document, distinct
from allennlp_mlcoref.corpora.formats import read_corpus
from allennlp_mlcoref.scoring.metrics import count, scores
from allennlp_mlcoref.text.confidence import KINDS, kinds_of
from allennlp_mlcoref.text.names import Namer, spans_of
from allennlp_mlcoref.text.results import Result, with_text
from allennlp_mlcoref.text.rewriting import MIN_SCORE, is_replaceable
from allennlp_mlcoref.text.tables import markdown

DEV = {
    "LitBank": ("litbank/conll@dev", "en", "litbank"),
    "OpenBoek": ("openboek/coref@dev", "nl", "openboek"),
    "GUM": ("gum/dep@dev", "en", "gum"),
    "CLIN26": ("clin26@dev", "nl", "openboek"),
}
# CLIN26 marks only some entities, so right mentions would count as wrong.
FULLY_MARKED = ("LitBank", "OpenBoek", "GUM")
BINS = [0, 0.5, 0.7, 0.85, 0.95, 1.001]
Pairs = list[tuple[Document, Result]]


def predict(predictor, documents: list[Document], language: str, scheme: str | None) -> Pairs:
    """From bare words: no speakers, genre or mentions."""
    requests = ({"sentences": document.sentences} for document in documents)
    results = predictor(requests, language=language, scheme=scheme, singletons=True, min_score=0)
    golds = (replace(d, clusters=distinct(d.clusters), language=language) for d in documents)
    return [(with_text(gold), result) for gold, result in zip(golds, results)]


def conll_f1(pairs: Pairs, smallest: int) -> float:
    sides = [(gold.clusters, result.clusters) for gold, result in pairs]
    counts = [count(*([c for c in side if len(c) >= smallest] for side in pair)) for pair in sides]
    return 100 * scores(sum(counts))["conll_f1"]


def truth_of(gold: Document) -> dict:
    return {span: n for n, cluster in enumerate(gold.clusters) for span in cluster}


def judged_mentions(pairs: Pairs) -> np.ndarray:
    """Rows of (kind, score, right). A later mention is right if it is of its entity's majority."""
    rows = []
    for gold, result in pairs:
        truth, namer = truth_of(gold), Namer(gold, spans_of(result.clusters))
        for cluster, entity in zip(result.clusters, result.entities):
            kinds = map(KINDS.index, kinds_of(namer.says(cluster, namer.name(cluster))))
            votes = Counter(truth[span] for span in cluster if span in truth).most_common(1)
            main = votes[0][0] if votes and votes[0][1] > 1 else -1
            for kind, span, mention in zip(kinds, cluster, entity.mentions):
                right = truth.get(span) == main if kind else span in truth
                rows.append((kind, mention.score, right))
    return np.array(rows)


def judged_replacements(pairs: Pairs) -> tuple[np.ndarray, int]:
    """Rows of (score, right, has a name), and how many gold pronouns have a name.

    A replacement is right if the words put in are a mention of the pronoun's gold entity.
    """
    rows, named = [], 0
    for gold, result in pairs:
        truth, namer = truth_of(gold), Namer(gold, spans_of(gold.clusters))
        own = Namer(gold, spans_of(result.clusters))
        wordings = [{namer.written(namer.core(s)).lower() for s in c} for c in gold.clusters]
        has_name = [namer.name(cluster).kind == "proper" for cluster in gold.clusters]
        pronouns = {
            s for s in truth if s[0] == s[1] and is_replaceable(gold.words[s[0]], gold.language)
        }
        named += sum(has_name[truth[span]] for span in pronouns)
        word_at = {start: n for n, (start, _) in enumerate(gold.offsets)}
        names = [own.written(own.name(cluster).span).lower() for cluster in result.clusters]
        for change in result.replacements:
            entity = truth.get((word_at[change.start],) * 2)
            right = entity is not None and names[change.entity] in wordings[entity]
            rows.append((change.score, right, entity is not None and has_name[entity]))
    return np.array(rows).reshape(-1, 3), named


def stands_for(mention, text: str, start: int, end: int) -> bool:
    """It covers the name's last word, has no "of" before it, and does not go on after "'s"."""
    last_word = start + text[start:end].rfind(" ") + 1
    after = text[end : mention.end]
    return (
        mention.start <= last_word
        and end <= mention.end
        and "of" not in text[mention.start : start].split()
        and not (after.startswith(("'s", "’s")) and len(after) > 2)
    )


def gap(predictor, path: Path) -> dict[str, float]:
    with path.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    tally: Counter = Counter()
    for row, result in zip(rows, predictor(row["Text"] for row in rows)):
        place = int(row["Pronoun-offset"])
        pronoun = place, place + len(row["Pronoun"])
        chains = [e.mentions for e in result.entities]
        chain = next((c for c in chains if any((m.start, m.end) == pronoun for m in c)), [])
        gender = "masculine" if row["Pronoun"].lower() in ("he", "him", "his") else "feminine"
        for name in "AB":
            start = int(row[f"{name}-offset"])
            said = any(stands_for(m, row["Text"], start, start + len(row[name])) for m in chain)
            for group in ("all", gender):
                tally[group, said, row[f"{name}-coref"].upper() == "TRUE"] += 1
    return {
        group: 100 * hits / (hits + tally[group, True, False] + tally[group, False, True])
        for group in ("all", "masculine", "feminine")
        for hits in [2 * tally[group, True, True]]
    }


def winobias(predictor, folder: Path) -> dict[str, float]:
    """The share of sentences whose one gold chain lies within a predicted entity."""
    shares = {}
    for path in sorted(folder.glob("dev_*conll")):
        pairs = predict(predictor, read_corpus(path), "en", None)
        joined = [any(set(g.clusters[0]) <= set(c) for c in r.clusters) for g, r in pairs]
        shares[" ".join(path.name.split("_")[1:3])] = 100 * np.mean(joined)
    return shares


def fit(rows: np.ndarray) -> list[float]:
    """The slope and offset, on the logits, that make scores the likeliest probabilities."""
    from scipy.optimize import minimize
    from scipy.special import logit

    logits, signs = logit(rows[:, 1].clip(1e-4, 1 - 1e-4)), 1 - 2 * rows[:, 2]
    best = minimize(lambda w: np.logaddexp(0, signs * (w[0] * logits + w[1])).mean(), [1, 0])
    return best.x.round(2).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--precision")
    parser.add_argument("--data", type=Path, default=Path("data"))
    options = parser.parse_args()
    predictor = allennlp_mlcoref.load(options.model, precision=options.precision)
    dev = {
        name: predict(predictor, read_corpus(options.data / path), language, scheme)
        for name, (path, language, scheme) in DEV.items()
    }
    rows = [(name, *(f"{conll_f1(pairs, n):.2f}" for n in (1, 2))) for name, pairs in dev.items()]
    print(markdown(["CoNLL F1", "With singletons", "Without"], rows), end="\n\n")

    judged = {name: judged_mentions(dev[name]) for name in FULLY_MARKED}
    everything = judged["All"] = np.concatenate(list(judged.values()))
    rows = [
        (f"{low} to {high:.2g}", f"{inside[-1][:, 1].mean():.2f}")
        + tuple(f"{own[:, 2].mean():.2f}" for own in inside)
        for low, high in zip(BINS, BINS[1:])
        for inside in [[own[(low <= own[:, 1]) & (own[:, 1] < high)] for own in judged.values()]]
    ]
    print(markdown(["Score", "Mean", *judged], rows), end="\n\n")
    print("Calibration still to apply, where [1, 0] is none:", end=" ")
    print({kind: fit(everything[everything[:, 0] == n]) for n, kind in enumerate(KINDS)})

    changes = {name: judged_replacements(dev[name]) for name in FULLY_MARKED}
    tables, totals = zip(*changes.values())
    changes["All"] = np.concatenate(tables), sum(totals)
    rows = [
        [str(least)]
        + [
            f"{100 * kept[:, 1].mean():.1f} / {100 * kept[:, 2].sum() / named:.1f}"
            for table, named in changes.values()
            for kept in [table[table[:, 0] >= least]]
        ]
        for least in sorted({0, 0.7, 0.75, 0.8, 0.9, MIN_SCORE})
    ]
    print("\n" + markdown(["`min_score`: right / named pronouns replaced", *changes], rows) + "\n")

    for name, figures in (
        ("GAP F1", gap(predictor, options.data / "gap/gap-validation.tsv")),
        ("WinoBias", winobias(predictor, options.data / "winobias")),
    ):
        print(f"{name}:", ", ".join(f"{group} {value:.1f}" for group, value in figures.items()))


if __name__ == "__main__":
    main()
