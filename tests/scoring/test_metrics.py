import json
from itertools import combinations, permutations

import pytest
from helpers import ROOT
from hypothesis import given
from hypothesis import strategies as st

from allennlp_mlcoref.scoring.metrics import METRICS, count, scores


def test_a_case_worked_out_on_paper():
    found = scores(count(["abc", "defg"], ["ab", "cd", "fghi"]))
    expected = {
        "muc": (2 / 5, 2 / 5),
        "bcub": ((4 / 3 + 1 / 3 + 1 / 4 + 1) / 7, (2 + 1 / 2 + 1 / 2 + 1) / 8),
        "ceafe": ((4 / 5 + 1 / 2) / 2, (4 / 5 + 1 / 2) / 3),
        "ceafm": (4 / 7, 4 / 8),
        "blanc": ((2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
        "lea": ((3 * 1 / 3 + 4 * 1 / 6) / 7, (2 + 4 * 1 / 6) / 8),
        "mention": (6 / 7, 6 / 8),
    }
    for name, values in expected.items():
        assert (found[name]["recall"], found[name]["precision"]) == pytest.approx(values), name


def test_a_perfect_answer_with_singletons_scores_one():
    found = scores(count(["ab", "c", "d"], ["d", "c", "ba"]))
    assert [found[name]["f1"] for name in METRICS] + [found["conll_f1"]] == [1] * 8


def test_nothing_scores_zero():
    assert scores(count(["ab"], []))["conll_f1"] == scores(count([], []))["conll_f1"] == 0


partitions = st.dictionaries(st.integers(0, 7), st.integers(0, 3), min_size=1).map(
    lambda entity: [[m for m in entity if entity[m] == e] for e in set(entity.values())]
)


@given(partitions, partitions)
def test_against_the_definitions(key, response):
    found = scores(count(key, response))
    padded = response + [[]] * len(key)
    best = max(
        sum(2 * len(set(k) & set(r)) / (len(k) + len(r)) for k, r in zip(key, order))
        for order in permutations(padded, len(key))
    )
    assert found["ceafe"]["recall"] == pytest.approx(best / len(key))

    def link_sets(side):
        links = {pair for entity in side for pair in combinations(sorted(entity), 2)}
        return links, set(combinations(sorted(sum(side, [])), 2)) - links

    recalls = [len(k & r) / len(k) for k, r in zip(link_sets(key), link_sets(response)) if k]
    assert found["blanc"]["recall"] == pytest.approx(sum(recalls) / max(1, len(recalls)))
    swapped = scores(count(response, key))
    for name in set(METRICS) - {"blanc"}:
        assert found[name]["recall"] == pytest.approx(swapped[name]["precision"])


def test_the_official_cases(mlcoref):
    folder = ROOT / "data/conll-scorer-cases"
    if not (folder / "expected.json").exists():
        pytest.skip("the official scorer's cases are not in data/")
    checked = 0
    for case in json.loads((folder / "expected.json").read_text()):
        printed = mlcoref("score", folder / case["key"], folder / case["response"], "--json")
        for metric, expected in case["expected"].items():
            assert json.loads(printed)[metric] == pytest.approx(expected, abs=1e-4), case["id"]
            checked += 1
    assert checked == 125
