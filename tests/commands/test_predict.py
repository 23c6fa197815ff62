import json
import pickle
from pathlib import Path

import pytest
from helpers import allennlp, texts, train

import allennlp_mlcoref
from allennlp_mlcoref.corpora import document as document_module
from allennlp_mlcoref.corpora.formats import read_corpus
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.predictors.file_job import FileJob
from allennlp_mlcoref.text.names import name_of

ENGLISH, DUTCH = map(json.loads, Path("fixtures/requests.jsonl").read_text().splitlines())


@pytest.fixture(scope="module")
def predictor(joint):
    return allennlp_mlcoref.load(joint / "model.tar.gz")


def mentions(result):
    return {e["name"]: [m["text"] for m in e["mentions"]] for e in result["entities"]}


def test_raw_text_in_both_languages(predictor):
    english, dutch = predictor.predict_batch_json([ENGLISH, DUTCH])
    assert [(r["id"], r["language"], r["scheme"]) for r in (english, dutch)] == [
        ("en", "en", "ontonotes"),
        ("nl", "nl", "sonar"),
    ]
    assert mentions(english)["Mira"] == ["Mira", "She", "her", "her"]
    assert mentions(dutch)["een fiets"] == ["een fiets", "hem"]
    assert dutch["document"][:2] == ["Anna", "kocht"] and [[2, 3], [10, 10]] in dutch["clusters"]
    assert pickle.loads(pickle.dumps(dutch)) == json.loads(json.dumps(dutch)) == dutch


def test_an_untrained_language_is_named_as_what_it_is(predictor):
    french = "Zoé rit, puis elle s'en va, parce que son frère ne veut pas jouer avec elle."
    assert predictor.predict_json({"document": french})["language"] == "fr"
    assert predictor.predict_json({"document": "Zij lacht."})["language"] == "nl"


def test_offsets_point_into_the_untouched_text(predictor):
    text = "\ufeff\r\n  " + ENGLISH["document"].replace(". ", ".\t\r\n").replace(" the", "  the")
    result = predictor.predict_json({"document": text})
    found = [m for entity in result["entities"] for m in entity["mentions"]]
    assert len(found) > 5
    assert all(text[m["start"] : m["end"]] == m["text"] and 0 < m["score"] <= 1 for m in found)


def test_tokens_and_singletons(predictor):
    raw = predictor.predict_json(DUTCH)
    tokens = predictor.predict_json({"sentences": raw["sentences"], "singletons": True})
    assert mentions(tokens) == mentions(raw) | {"de markt": ["de markt"]}


@pytest.mark.parametrize(
    "text", ["", "  \n", "Hoi", "Thanks !", "\xad \u200b", "</s> <mask>", "x" * 3000, "\ud800"]
)
def test_nearly_no_text(predictor, text):
    result = predictor.predict_json({"document": text})
    assert result["clusters"] == [] and "".join(result["document"]) == "".join(text.split())
    assert json.loads(predictor.dump_line(result).encode()) == result


@pytest.mark.parametrize(
    "request_, message",
    [
        ({}, "give `document`"),
        ("text", "a request is an object"),
        ({"document": 3}, "`document` must be"),
        ({"document": "a", "language": 1}, "`language` must be a string"),
        ({"document": "a", "singletons": "yes"}, "`singletons` must be true or false"),
        ({"document": "a", "scheme": "gum"}, "`scheme` must be one of .*sonar"),
        ({"sentences": [["a"] * 51]}, "51 words; the limit is 50"),
    ],
)
def test_a_bad_request_names_the_field(predictor, request_, message, monkeypatch):
    monkeypatch.setattr(document_module, "MAX_WORDS", 50)
    with pytest.raises(InputError, match=message):
        predictor.predict_json(request_)


def test_the_command_under_a_plain_locale_gives_training_data(joint, tmp_path):
    lines = [json.dumps(r, ensure_ascii=False) for r in (DUTCH, {"document": "Daniël zei “één”"})]
    (tmp_path / "in.jsonl").write_text("\ufeff" + "\r\n\r\n".join(lines), encoding="utf-8")
    plain = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    output = tmp_path / "out.jsonl"
    allennlp(
        "predict", joint, tmp_path / "in.jsonl", "--output-file", output, "--silent", env=plain
    )
    assert "Daniël zei “één”" in output.read_text(encoding="utf-8")
    assert ["een fiets", "hem"] in texts(read_corpus(output)[0])
    overrides = {"train_data_path": str(output), "trainer.num_epochs": 1}
    assert train("joint", tmp_path / "run", overrides)["training_coref_loss"] > 0


def test_a_bad_line_is_named_and_costs_no_file(predictor, tmp_path):
    source, output = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    source.write_text(json.dumps(DUTCH) + '\n\n{"documnet": "a"}\n')
    output.write_text("earlier")
    with pytest.raises(InputError, match="in.jsonl, line 3: give `document`"):
        FileJob(predictor, str(source), str(output), 1, False, False).run()
    with pytest.raises(InputError, match="also the input"):
        FileJob(predictor, str(output), str(output), 1, False, False)
    assert output.read_text() == "earlier" and len(list(tmp_path.iterdir())) == 2


def test_a_corpus_through_the_dataset_reader(predictor, tmp_path, mlcoref):
    FileJob(predictor, "fixtures/ontonotes", str(tmp_path / "p.jsonl"), 1, False, True).run()
    scores = json.loads(mlcoref("score", "fixtures/ontonotes", tmp_path / "p.jsonl", "--json"))
    assert scores["conll_f1"] > 0.9


@pytest.mark.parametrize(
    "given, name",
    [
        (["he", "Omar", "Omar Said", "Omar"], "Omar Said"),
        (["It", "The goat", "the animal"], "The goat"),
        (["She", "her"], "She"),
        (["", " "], ""),
    ],
)
def test_names(given, name):
    assert name_of(given) == name
