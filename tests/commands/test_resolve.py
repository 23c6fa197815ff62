import csv
import io
import json
import sys
from pathlib import Path

import pytest
from helpers import run, texts

import allennlp_mlcoref
from allennlp_mlcoref.cli.main import main
from allennlp_mlcoref.corpora import document as document_module
from allennlp_mlcoref.corpora.formats import read_corpus
from allennlp_mlcoref.jobs import inputs
from allennlp_mlcoref.jobs.journal import Journal
from allennlp_mlcoref.predictors.predictor import CorefPredictor

ENGLISH, DUTCH = map(json.loads, Path("fixtures/requests.jsonl").read_text().splitlines())


@pytest.fixture(scope="module")
def predictor(joint):
    return allennlp_mlcoref.load(joint)


@pytest.fixture
def resolve(joint, predictor, mlcoref, monkeypatch):
    monkeypatch.setattr(allennlp_mlcoref, "load", lambda *args, **options: predictor)
    return lambda *arguments, **options: mlcoref("resolve", "--model", joint, *arguments, **options)


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.txt").write_text(ENGLISH["document"], encoding="utf-8-sig")
    (folder / "b.jsonl").write_text(json.dumps(DUTCH))
    (folder / "empty.txt").touch()
    return folder


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_each_input_gives_the_python_result_in_order(resolve, predictor, folder):
    requests = [{"id": str(folder / "a.txt"), "document": ENGLISH["document"]}, DUTCH]
    expected = predictor.predict_batch_json(requests)
    *found, empty = records(resolve(folder, "--format", "jsonl"))
    assert found == expected and empty["clusters"] == []
    assert resolve(folder).splitlines() == [r["resolved"] for r in expected] + [""]
    assert "Mira's" in expected[0]["resolved"]
    assert resolve(folder / "a.txt", "--min-score", 2) == ENGLISH["document"] + "\n"


@pytest.mark.parametrize("format", ["conll", "conllu", "jsonl"])
def test_corpus_outputs_read_back(resolve, folder, tmp_path, format):
    resolve(folder, folder / "a.txt", "-o", output := tmp_path / f"out.{format}")
    if format == "jsonl":
        output.write_text("\n".join(output.read_text().splitlines()[:-1]))
    english, dutch, *_ = read_corpus(output)
    assert ["Mira", "She", "her", "her"] in texts(english) and ["een fiets", "hem"] in texts(dutch)


@pytest.mark.parametrize("corpus", ["ontonotes", "sonar"])
@pytest.mark.parametrize("format", ["conll", "conllu", "jsonl"])
def test_a_resolved_corpus_can_be_scored(resolve, mlcoref, tmp_path, corpus, format):
    resolve(f"fixtures/{corpus}", "-o", output := tmp_path / f"out.{format}")
    scores = mlcoref("score", f"fixtures/{corpus}", output, "--json", "--no-singletons")
    assert json.loads(scores)["conll_f1"] > 0.8


def test_the_page_compares_with_gold(resolve, folder):
    assert "wrongly linked" in resolve("fixtures/ontonotes", "--format", "html")
    assert "wrongly linked" not in resolve(folder, "--format", "html")


@pytest.mark.parametrize("kind", ["text", "jsonl", "conll"])
def test_stdin(resolve, monkeypatch, tmp_path, kind):
    (path := tmp_path / "in.text").write_text(DUTCH["document"])
    data = {"text": DUTCH["document"], "jsonl": json.dumps(DUTCH)}.get(kind)
    data = data or resolve(path, "--format", "conll")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data.encode())))
    [result] = records(resolve("--format", "jsonl"))
    assert result["document"][:2] == ["Anna", "kocht"] and [[2, 3], [10, 10]] in result["clusters"]


def test_bad_inputs_are_records_and_the_rest_is_done(resolve, tmp_path, monkeypatch):
    monkeypatch.setattr(inputs, "MAX_BYTES", 500)
    lines = [b"{oops", json.dumps(DUTCH).encode(), b'{"id": 7, "document": 1}', b"\xff"]
    (tmp_path / "a.jsonl").write_bytes(b"\n".join(lines))
    (tmp_path / "b.txt").write_text("één", encoding="utf-16-le")
    (tmp_path / "c.txt").write_text("word " * 200)
    (tmp_path / "d.conll").write_text("#begin document (a)\na 0 0 b (1\n#end document")
    output = tmp_path / "out" / "out.jsonl"
    printed = resolve(*sorted(tmp_path.iterdir()), tmp_path / "none.txt", "-o", output, fails=True)
    found = records(output.read_text())
    causes = ["line 1: not JSON", "", "line 3: `document`", "line 4: this is not UTF-8", "UTF-8"]
    causes += ["over the limit", "never closed", "no such file"]
    assert len(found) == 8 and all(c in r.get("error", "") for c, r in zip(causes, found))
    assert found[1]["clusters"] and found[2]["id"] == 7 and "7 of the inputs failed" in printed


@pytest.mark.parametrize("format", ["jsonl", "conllu", "csv", "html"])
def test_resume_loses_and_repeats_nothing(resolve, joint, tmp_path, monkeypatch, format):
    monkeypatch.setattr(document_module, "BATCH_WORDS", 1)
    lines = [json.dumps(DUTCH | {"id": n}) for n in range(6)]
    (source := tmp_path / "in.ndjson").write_text("\n".join([lines[0], "{", *lines[1:]]))
    resolve(source, "-o", whole := tmp_path / f"whole.{format}", fails=True)
    (output := tmp_path / f"out.{format}").write_text("earlier")
    add, stream, seen = Journal.add, CorefPredictor.stream, []

    def dying(self, piece):
        add(self, piece)
        if self.path.read_text().count("\n") == 4:
            self.path.write_bytes(self.path.read_bytes()[:-9])
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "add", dying)
        assert main(["resolve", "--model", str(joint), str(source), "-o", str(output)]) == 130
    assert output.read_text() == "earlier"
    monkeypatch.setattr(
        CorefPredictor, "stream", lambda self, rs: stream(self, (seen.append(r) or r for r in rs))
    )
    resolve(source, "-o", output, "--resume", fails=True)
    assert output.read_text() == whole.read_text() and len(list(tmp_path.iterdir())) == 3
    assert [request.echo["id"] for request in seen] == [2, 3, 4, 5]


def test_resume_does_not_reuse_the_results_of_other_inputs(tmp_path):
    (tmp_path / "out.progress").write_text('["a", "1", 0, null]\n["b", "2", 0, null]\n')
    journal = Journal(tmp_path / "out", resume=True)
    assert journal.next_earlier("a").text == "1" and journal.next_earlier("changed") is None
    assert list(journal.texts()) == ["1"]
    journal.close()


def test_no_input_or_earlier_result_is_overwritten(resolve, folder, tmp_path):
    (link := tmp_path / "link.txt").symlink_to(folder / "a.txt")
    for output in (folder / "b.jsonl", link):
        assert "also an input" in resolve(folder, "-o", output, fails=True)
    assert "no such file" in resolve(tmp_path / "typo.txt", "-o", link, fails=True)
    assert link.read_text(encoding="utf-8-sig") == ENGLISH["document"]
    assert "`scheme` must be" in resolve(folder, "--scheme", "x", fails=True)
    assert "needs --output" in resolve(folder, "--resume", fails=True)


def test_a_csv_cell_is_no_formula(resolve, tmp_path):
    words = ["=1+1", "@SUM(A1)", " -2", "a;=b"]
    request = {"id": "+id", "sentences": [words], "mentions": [[n, n] for n in range(4)]}
    (source := tmp_path / "in.jsonl").write_text(json.dumps(request))
    printed = resolve(source, "--format", "csv", "--singletons")
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert {row["text"] for row in rows} == {"'=1+1", "'@SUM(A1)", "' -2", "a;=b"}
    assert rows[0]["id"] == "'+id" and '"a;=b"' in printed


def test_only_utf8_results_reach_stdout_under_a_plain_locale(joint):
    plain = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    text = "Daniël zei “één”\n"
    assert run("mlcoref", "resolve", "--model", joint, input=text, env=plain).stdout == text
