"""The comparisons of training_configs/lib/claims.libsonnet, worked out from the runs' records."""

from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.experiments.records import Record, evaluation_name, read_records
from allennlp_mlcoref.scoring.significance import interval_of_means
from allennlp_mlcoref.text.tables import markdown, percent

SAMPLES = 10_000
PUBLISHED = "Published, other data"
HEADER = ["A", "B", "Dev set", "A F1", "B F1", "A - B", "95% interval", "By seed", PUBLISHED]

Row = dict[str, Any]
Records = dict[str, dict[int, Record]]


def report(claims: dict[str, Any], results: Path) -> str:
    records = read_records(results)
    sections = {
        question: markdown(HEADER, [_comparison(row, records) for row in rows], labels=3)
        for question, rows in groupby(claims["rows"], lambda row: row["question"])
    }
    sections["What the domain head answers"] = _heads(records)
    sections["What the cross-lingual scorer pairs"] = _pairs(claims["pairs"], records)
    return "\n\n".join(f"## {title}\n\n{table}" for title, table in sections.items() if table)


def _name(config: str) -> str:
    return f"`{config.rpartition('/')[2]}`"


def _evaluations(side: Row, records: Records) -> dict[int, Any]:
    label = evaluation_name(**side["on"])
    return {seed: r[label] for seed, r in records.get(side["config"], {}).items() if label in r}


def _comparison(row: Row, records: Records) -> list[str]:
    """Over the seeds that both sides have."""
    sides = row, row["against"]
    names = [_name(s["config"]) + ", predicting them" * s["on"]["predicted"] for s in sides]
    labels = [*names, row["on"]["language"] + ", singletons" * row["on"]["singletons"]]
    published = "-" if row["published"] is None else f"{row['published']:+.2f}"
    first, second = (_evaluations(side, records) for side in sides)
    if not (seeds := sorted(first.keys() & second.keys())):
        return [*labels, "-", "-", "not run", "-", "-", published]
    runs = [[side[seed] for seed in seeds] for side in (first, second)]
    if len({tuple(run["counts"]) for side in runs for run in side}) > 1:
        raise InputError(f"{' and '.join(names)} were not evaluated on the same documents")
    f1 = np.array([[run["metrics"]["coref_f1"] for run in side] for side in runs])
    ours, theirs = (np.array([list(run["counts"].values()) for run in side]) for side in runs)
    low, high = interval_of_means(ours, theirs, SAMPLES)
    return [
        *labels,
        *map(percent, f1.mean(1)),
        percent(fmean(f1[0] - f1[1]), "+"),
        f"{100 * low:+.1f} to {100 * high:+.1f}",
        ", ".join(f"{100 * difference:+.1f}" for difference in f1[0] - f1[1]),
        published,
    ]


def _heads(records: Records) -> str:
    rows = [
        [_name(name), seed, head["weight"], head["reduction"]]
        + [percent(record["last_epoch"][f"training_{n}_domain_accuracy"]) for n in ("en", "nl")]
        for name, runs in records.items()
        for seed, record in runs.items()
        if (head := record["config"]["model"].get("domain_head"))
    ]
    header = ["Run", "Seed", "Alpha", "Reduction", "Right on en, %", "Right on nl, %"]
    return markdown(header, rows) if rows else ""


def _pairs(wanted: Row, records: Records) -> str:
    runs = [r["pairs"] for r in records.get(wanted["config"], {}).values() if "pairs" in r]
    if not runs:
        return ""
    rows = [
        [kind.replace("_", " ").capitalize()]
        + [
            f"{c[kind]:,} ({c[kind] / (c['pairs'] or 1):.1%})"
            for c in (runs[0], wanted["published"])
        ]
        for kind in runs[0]
    ]
    return markdown(["English with its copy", "Here", PUBLISHED], rows)
