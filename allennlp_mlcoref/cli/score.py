"""Score a response against a key, as the official CoNLL scorer does."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from allennlp_mlcoref.cli.options import CORPUS, add_reading, positive, reading
from allennlp_mlcoref.text.tables import markdown, percent
lazy from allennlp_mlcoref.corpora.formats import read_corpus
lazy from allennlp_mlcoref.scoring import significance
lazy from allennlp_mlcoref.scoring.corpus import document_counts
lazy from allennlp_mlcoref.scoring.metrics import scores

TITLES = {
    "muc": "MUC",
    "bcub": "B-cubed",
    "ceafe": "CEAF-e",
    "ceafm": "CEAF-m",
    "blanc": "BLANC",
    "lea": "LEA",
    "mention": "Mentions",
    "conll": "CoNLL",
}
SAMPLES = 10_000


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("key", help=CORPUS)
    parser.add_argument("response", help="the same, in any format")
    parser.add_argument("--json", action="store_true", help="print fractions as JSON")
    parser.add_argument("--no-singletons", action="store_true", help="drop them on both sides")
    parser.add_argument("--per-document", action="store_true", help="also score each document")
    parser.add_argument("--match", choices=("exact", "head"), default="exact")
    parser.add_argument(
        "--bootstrap",
        type=positive,
        nargs="?",
        const=SAMPLES,
        metavar="SAMPLES",
        help=f"add 95%% intervals over documents (default {SAMPLES} samples)",
    )
    parser.add_argument("--against", metavar="RESPONSE", help="test against a second response")
    parser.add_argument("--seed", type=positive, default=1, help="of the resampling")
    add_reading(parser)


def run(options: Namespace) -> None:
    key = read_corpus(options.key, **reading(options))

    whole = reading(options)
    del whole["split"]

    def counted(source: str) -> Any:
        response = read_corpus(source, **whole)
        return document_counts(
            key, response, singletons=not options.no_singletons, match=options.match
        )

    counts = counted(options.response)
    result = scores(counts.sum(0))
    if options.bootstrap:
        result["intervals"] = significance.intervals(counts, options.bootstrap, options.seed)
    if options.against:
        result["against"] = significance.paired_test(
            counts, counted(options.against), options.bootstrap or SAMPLES, options.seed
        )
    if options.per_document:
        result["documents"] = {document.key: scores(own) for document, own in zip(key, counts)}
    print(json.dumps(result, indent=2) if options.json else _tables(result))


def _f1(result: dict[str, Any], metric: str) -> str:
    return percent(result["conll_f1"] if metric == "conll" else result[metric]["f1"])


def _tables(result: dict[str, Any]) -> str:
    header = ["Metric", "Recall", "Precision", "F1"]
    header += ["95% interval"] * ("intervals" in result)
    header += ["Difference", "Its 95% interval", "p"] * ("against" in result)
    rows = []
    for metric, title in TITLES.items():
        parts = [
            percent(result[metric][p]) if metric in result else "" for p in ("recall", "precision")
        ]
        row = [title, *parts, _f1(result, metric)]
        if "intervals" in result:
            row.append(" to ".join(map(percent, result["intervals"][metric])))
        if test := result.get("against", {}).get(metric):
            interval = " to ".join(percent(end, "+") for end in test["interval"])
            row += [percent(test["difference"], "+"), interval, f"{test['p']:.4f}"]
        rows.append(row)
    table = markdown(header, rows)
    if "documents" not in result:
        return table
    rows = [[key, *(_f1(own, m) for m in TITLES)] for key, own in result["documents"].items()]
    return markdown(["F1 of document", *TITLES.values()], rows) + "\n\n" + table
