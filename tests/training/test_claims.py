"""Records of runs, and the report that is made from them."""

import json
import re

import numpy as np
import pytest
from helpers import ROOT
from in_process import CONFIGS, STAND_INS, TINY, InProcess, cells

from allennlp_mlcoref.corpora.formats import read_corpus
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.experiments.claims import report
from allennlp_mlcoref.experiments.configs import read_config
from allennlp_mlcoref.experiments.records import read_records, record_path, write_record
from allennlp_mlcoref.experiments.tables import make_table
from allennlp_mlcoref.scoring.metrics import count, scores

CLAIMS = read_config(CONFIGS / "lib/claims.libsonnet")


def test_runs_leave_records_from_which_the_report_is_made(tmp_path, mlcoref):
    runner = InProcess(tmp_path, [STAND_INS, TINY])
    table = make_table(runner, "claims", ["english_en", "domain_unlabelled_dutch"], [1])
    records = read_records(runner.results)
    # The two papers' baselines are one run.
    assert runner.calls.count("train") == 4
    record = records["paper/english_en"][1]
    assert record["config"] == runner.config("paper/english_en")
    assert {"torch", "python"} <= record["origin"]["versions"].keys() and record["time"]
    assert record["pairs"].keys() == CLAIMS["pairs"]["published"].keys()
    words = {w for d in read_corpus("fixtures/ontonotes") for w in d.words if w.istitle()}
    assert words and not words & set(re.findall(r"\w{4,}", json.dumps(record)))

    whole = cells(mlcoref("report", runner.results))
    row = next(row for row in whole if row[0] == "`english_en`")
    assert row[3] == f"{100 * record['en_dev']['metrics']['coref_f1']:.2f}"
    assert row in cells(table) and whole[2][5] == "not run"


def write(results, name, seed, responses):
    counts = {str(n): count([[1, 2, 3], [4, 5]], r).tolist() for n, r in enumerate(responses)}
    f1 = scores(np.sum(list(counts.values()), axis=0))["conll_f1"]
    record = {"name": name, "seed": seed, "config": {"model": {}}}
    record["nl_dev"] = {"metrics": {"coref_f1": f1}, "counts": counts}
    write_record(record_path(results, name, seed), record)


def test_a_difference_is_paired_by_seed_and_document(tmp_path):
    right, none = [[1, 2, 3], [4, 5]], []
    write(tmp_path, "thesis/joint_full", 1, [right, none, right])
    write(tmp_path, "thesis/xlmr_nl", 1, [right, none, right])
    write(tmp_path, "thesis/joint_full", 2, [right] * 3)
    assert cells(report(CLAIMS, tmp_path))[2][3:8] == [
        "80.00",
        "80.00",
        "+0.00",
        "+0.0 to +0.0",
        "+0.0",
    ]
    write(tmp_path, "thesis/xlmr_nl", 2, [none] * 3)
    assert cells(report(CLAIMS, tmp_path))[2][5:8] == ["+50.00", "+50.0 to +50.0", "+0.0, +100.0"]
    write(tmp_path, "thesis/xlmr_nl", 2, [none] * 2)
    with pytest.raises(InputError, match="not evaluated on the same documents"):
        report(CLAIMS, tmp_path)


@pytest.mark.parametrize("text, cause", [("{", "not JSON"), ("[]", "not the record")])
def test_a_damaged_record_is_named(tmp_path, text, cause):
    write(tmp_path, "thesis/xlmr_nl", 1, [[]])
    record_path(tmp_path, "thesis/xlmr_nl", 1).write_text(text)
    with pytest.raises(InputError, match=f"xlmr_nl.seed1.json.*{cause}"):
        report(CLAIMS, tmp_path)


def test_the_published_records_are_of_todays_configs_and_add_up():
    records = read_records(ROOT / "results")
    assert records
    for name, runs in records.items():
        for seed, record in runs.items():
            settings = f"{{seed:: {seed}, runs:: 'runs/stand_ins'}}"
            assert record["config"] == read_config(
                CONFIGS / f"{name}.jsonnet", [STAND_INS], settings
            )
            for label in (label for label in record if "_dev" in label):
                total = np.sum(list(record[label]["counts"].values()), axis=0)
                f1 = record[label]["metrics"]["coref_f1"]
                assert scores(total)["conll_f1"] == pytest.approx(f1, abs=1e-5)


def test_the_results_page_has_exactly_the_reports_tables(mlcoref):
    printed = mlcoref("report", "results")
    page = (ROOT / "docs/results.md").read_text(encoding="utf-8")
    assert cells(page.partition("## Method")[0]) == cells(printed)
    assert "not run" not in printed
