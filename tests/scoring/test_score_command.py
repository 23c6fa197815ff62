import json

import pytest
from helpers import run

from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.corpora.formats import write_corpus
from allennlp_mlcoref.scoring.matching import by_heads

WORDS = [list("abcdef")]
PAIR, OTHER, SINGLE = [(0, 0), (2, 2)], [(1, 1), (3, 3)], [(4, 5)]


@pytest.fixture
def score(tmp_path, mlcoref):
    def call(key, response, *options, fails=False):
        write_corpus(key, tmp_path / "key.conll")
        write_corpus(response, tmp_path / "response.jsonl")
        paths = tmp_path / "key.conll", tmp_path / "response.jsonl"
        printed = mlcoref("score", *paths, "--json", *options, fails=fails)
        return printed if fails else json.loads(printed)

    return call


def doc(name, *clusters, words=WORDS, **options):
    return Document(name, words, list(clusters), **options)


def test_the_json_keys_and_singletons(score):
    key, response = [doc("a", PAIR, SINGLE)], [doc("a", PAIR)]
    found = score(key, response)
    assert list(found) == ["muc", "bcub", "ceafe", "ceafm", "blanc", "lea", "mention", "conll_f1"]
    assert found["conll_f1"] == pytest.approx((1 + 0.8 + 2 / 3) / 3)
    assert score(key, response, "--no-singletons")["conll_f1"] == 1


def test_a_missing_response_scores_as_empty(score, caplog):
    found = score([doc("a", PAIR), doc("b", PAIR)], [doc("b", PAIR)], "--per-document")
    assert found["muc"] == {"recall": 0.5, "precision": 1, "f1": pytest.approx(2 / 3)}
    assert [own["conll_f1"] for own in found["documents"].values()] == [0, 1]
    assert "a has no response" in caplog.text


def test_documents_must_match(score, caplog):
    key = [doc("a", PAIR)]
    assert score(key, [doc("a", PAIR, words=[list("uvwxyz")])])["conll_f1"] == 1
    assert "the words differ" in caplog.text
    assert "6 words in the key and 3" in score(key, [doc("a", words=[list("abc")])], fails=True)
    assert "no document 'b'" in score(key, [doc("b", PAIR)], fails=True)
    assert "no heads" in score(key, key, "--match", "head", fails=True)
    assert score(key, [doc("a_0", PAIR)])["conll_f1"] == 1
    assert score(key, [doc("response-0", PAIR)])["conll_f1"] == 1


def test_a_repeated_mention_counts_once(score, caplog):
    assert score([doc("a", PAIR)], [doc("a", PAIR, PAIR[:1])])["conll_f1"] == 1
    assert "repeated mentions in the response" in caplog.text


def test_head_matching():
    key = [[(0, 5)], [(2, 3)], [(7, 8)], [(9, 9)]]
    response = [[(2, 3)], [(2, 4), (1, 5)], [(7, 8)]]
    key_heads = {(0, 5): 2, (2, 3): 2, (7, 8): 8, (9, 9): 9}
    response_heads = {(2, 3): 2, (2, 4): 2, (1, 5): 2, (7, 8): 7}
    assert by_heads(key, response, key_heads, response_heads) == [
        [(2, 3)],
        [("unmatched", (2, 4)), (0, 5)],
        [("unmatched", (7, 8))],
    ]


def test_intervals_and_the_paired_test(score, tmp_path):
    key = [doc(f"d{n}", PAIR, OTHER) for n in range(20)]
    half = [doc(f"d{n}", PAIR, *[OTHER] * (n % 2)) for n in range(20)]
    found = score(key, half, "--bootstrap", 2000)
    low, high = found["intervals"]["muc"]
    # Ten of twenty are whole, give or take four: recall 0.65 to 0.85.
    assert (low, high) == pytest.approx((2 * 0.65 / 1.65, 2 * 0.85 / 1.85), abs=0.02)
    write_corpus(half, other := tmp_path / "other.conllu")
    better = score(key, key, "--against", other)["against"]["conll"]
    assert better["difference"] == pytest.approx(1 - found["conll_f1"])
    assert better["interval"][0] > 0 and better["p"] == pytest.approx(2 / 2**10, abs=0.0015)
    assert score(key, half, "--against", other)["against"]["conll"]["p"] == 1


def test_the_table_and_no_torch():
    code = (
        "import sys; from allennlp_mlcoref.cli.main import main;"
        "main(['score', 'fixtures/sonar', 'fixtures/sonar', '--per-document', '--bootstrap']);"
        "assert not {'torch', 'allennlp', 'spacy'} & sys.modules.keys()"
    )
    last = run("python", "-c", code).stdout.splitlines()[-1]
    assert last.replace(" ", "") == "|CoNLL|||100.00|100.00to100.00|"
