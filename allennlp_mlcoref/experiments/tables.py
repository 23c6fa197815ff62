"""The published tables of training_configs/lib/tables.libsonnet, filled with our own runs."""

from itertools import product
from statistics import fmean, stdev
from typing import Any

lazy from scipy.stats import ttest_ind

from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.experiments.claims import report
from allennlp_mlcoref.experiments.configs import read_config
from allennlp_mlcoref.experiments.mix_counts import mix_counts, mix_table
from allennlp_mlcoref.experiments.runner import Runner
from allennlp_mlcoref.text.tables import markdown, percent
lazy from allennlp_mlcoref.experiments.figures import draw

Table = dict[str, Any]


def make_table(runner: Runner, name: str, rows: list[str] | None, seeds: list[int] | None) -> str:
    tables = read_config(runner.configs / "lib/tables.libsonnet")
    if name not in tables:
        raise InputError(f"unknown table {name!r}; choose from {', '.join(tables)}")
    table = tables[name]
    known = list(dict.fromkeys(_short(row) for row in table["rows"]))
    if unknown := set(rows or ()) - set(known):
        raise InputError(f"{name} has no row {min(unknown)!r}; choose from {', '.join(known)}")
    table["rows"] = [row for row in table["rows"] if not rows or _short(row) in rows]
    seeds = list(dict.fromkeys(seeds or table["seeds"]))
    body = _KINDS[table["kind"]](runner, table, seeds)
    note = "\n\nThe published figures come from other data and models." * bool(runner.overlays)
    return f"{table['title']}\n\n{body}{note}"


def _short(row: Table) -> str:
    return row["config"].rpartition("/")[2]


def _published(row: Table) -> str:
    return "-" if row["published"] is None else f"{row['published']:.2f}"


def _results(runner: Runner, row: Table, seeds: list[int], config: str = "") -> list[Any]:
    corpus = row["language"], row["split"], row["singletons"]
    return [runner.evaluate(config or row["config"], seed, *corpus) for seed in seeds]


def _scores(runner: Runner, table: Table, seeds: list[int]) -> str:
    rows = []
    for row in table["rows"]:
        f1 = [result["coref_f1"] for result in _results(runner, row, seeds)]
        spread = f" ± {percent(stdev(f1))}" if len(f1) > 1 else ""
        rows.append([_short(row), row["language"], percent(fmean(f1)) + spread, _published(row)])
    return markdown(["Config", "Evaluated on", "Dev F1", "Published"], rows, labels=2)


def _gains(runner: Runner, table: Table, seeds: list[int]) -> str:
    metrics = {"muc": "MUC", "bcub": "B3", "ceafe": "CEAF-e"}
    parts = {"recall": "R", "precision": "P", "f1": "F1"}
    columns = {"mention_f1": "Mention F1"}
    columns |= {f"{m}_{p}": f"{metrics[m]} {parts[p]}" for m in metrics for p in parts}
    columns |= {"coref_f1": "Mean"}
    rows = []
    for row in table["rows"]:
        results = _results(runner, row, seeds)
        cells = [percent(fmean(result[key] for result in results)) for key in columns]
        ours = [result["coref_f1"] for result in results]
        # The control is a long run, so it is compared only when it is among the rows.
        control = next((r["config"] for r in table["rows"] if r["config"] == row["control"]), None)
        for other in (row["baseline"], control):
            if other is None:
                cells += ["-", "-"]
                continue
            theirs = [result["coref_f1"] for result in _results(runner, row, seeds, other)]
            testable = len(seeds) > 1 and (stdev(ours) or stdev(theirs))
            p = f"{ttest_ind(ours, theirs).pvalue:.3f}" if testable else "-"
            cells += [percent(fmean(ours) - fmean(theirs), "+"), p]
        rows.append([_short(row), *cells, _published(row)])
    return markdown(
        ["Config", *columns.values(), "Gain", "p", "Over control", "p", "Published"], rows
    )


def _counts(runner: Runner, table: Table, seeds: list[int]) -> str:
    sections = []
    for row in table["rows"]:
        counts = mix_counts(runner.config(row["config"], seeds[0]))
        counts["train, published"] = row["published"]
        sections.append(f"{_short(row)}\n\n{mix_table(counts)}")
    return "\n\n".join(sections)


def _figures(runner: Runner, table: Table, seeds: list[int]) -> str:
    rows = []
    for row in table["rows"]:
        runs = [runner.train(row["config"], seed) for seed in seeds]
        draw(runs, folder := runs[0].parent / "figures")
        rows.append([row["figure"], _short(row), folder])
    return markdown(["Figure", "Config", "Pictures"], rows, labels=3)


def _claims(runner: Runner, table: Table, seeds: list[int]) -> str:
    configs = set()
    for row in table["rows"]:
        for side, seed in product((row["against"], row), seeds if row["repeated"] else seeds[:1]):
            runner.evaluate(side["config"], seed, **side["on"])
            configs.add(side["config"])
    if table["pairs"]["config"] in configs:
        runner.count_pairs(table["pairs"]["config"], seeds[0])
    if set(table["figures"]) <= configs:
        runs = [runner.train(config, seeds[0]) for config in table["figures"]]
        draw(runs, runner.results / "figures")
    return report(table, runner.results)


_KINDS = {
    "scores": _scores,
    "gains": _gains,
    "counts": _counts,
    "figures": _figures,
    "claims": _claims,
}
