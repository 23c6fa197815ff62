import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice, zip_longest
from pathlib import Path

import pytest
from helpers import allennlp, run, texts, train
from hypothesis import given, settings
from hypothesis import strategies as st

import allennlp_mlcoref
from allennlp_mlcoref.corpora import document as document_module
from allennlp_mlcoref.corpora.formats import read_corpus
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.predictors.file_job import FileJob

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


def test_an_untrained_language_is_named_as_what_it_is_and_warns_once(predictor, caplog):
    french = "Zoé rit, puis elle s'en va, parce que son frère ne veut pas jouer avec elle."
    assert predictor.predict_json({"document": french})["language"] == "fr"
    assert predictor.predict_json({"document": "Zij lacht."})["language"] == "nl"
    assert predictor(french, language="fr-BE").resolved == french
    assert predictor(DUTCH, language="nl-BE").scheme == "sonar"
    assert ["not on 'fr'" in record.message for record in caplog.records] == [True]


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
        ({"document": "a", "language": "Dutch"}, "`language` must be a code"),
        ({"document": "a", "min_score": "0.5"}, "`min_score` must be a number"),
        ({"document": "a", "min_score": float("nan")}, "`min_score` must be a number"),
        ({"document": "a", "mentions": "a"}, "`mentions` must be a list"),
        ({"document": "Mira ran", "mentions": [[0, 1]]}, "`mentions`.*counts characters"),
        ({"document": "a  b", "mentions": [[1, 2]]}, "`mentions`.*holds no word"),
        ({"document": "a", "mentions": [{"start": 0, "end": 9}]}, "`mentions` must lie within"),
        ({"sentences": [["a"]], "mentions": [[0, 1]]}, "`mentions` is not a first and last"),
        ({"document": "a", "speakers": [{"start": 0, "end": 1}]}, "`speakers` needs a `name`"),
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


def test_one_call_takes_a_text_or_a_stream(predictor, monkeypatch):
    monkeypatch.setattr(document_module, "BATCH_WORDS", 50)
    result = predictor(ENGLISH["document"], id="en")
    assert result.to_json() == predictor.predict_json(ENGLISH)
    assert result.entities[0].name == "Mira" and pickle.loads(pickle.dumps(result)) == result
    endless = ({"id": n, "document": DUTCH["document"]} for n in count())
    assert [r.id for r in islice(predictor(endless, singletons=True), 9)] == list(range(9))
    with pytest.raises(InputError, match="unknown option `langauge`"):
        predictor("a", langauge="en")
    with pytest.raises(InputError, match="not bytes"):
        predictor(b"a")


def test_threads_get_their_own_results(predictor):
    requests = [ENGLISH, DUTCH] * 8
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(predictor, requests)) == list(map(predictor, requests))


def test_given_mentions_in_words_or_characters(predictor):
    plain = predictor.predict_json(DUTCH)
    [bike] = [e["mentions"] for e in plain["entities"] if e["name"] == "een fiets"]
    words = {"sentences": plain["sentences"], "language": "nl"}
    requests = [
        DUTCH | {"mentions": bike},
        DUTCH | {"mentions": [[m["start"], m["end"]] for m in bike]},
        words | {"mentions": [[10, 10], [2, 3], [2, 3]]},
        DUTCH | {"mentions": []},
        DUTCH,
    ]
    *given, none, free = predictor.predict_batch_json(requests)
    assert [r["clusters"] for r in given] == [[[[2, 3], [10, 10]]]] * 3
    assert none["clusters"] == [] and free["clusters"] == plain["clusters"]
    # Wider than the model's spans, over a sentence's end, and crossing.
    odd = [[0, len(plain["document"]) - 1], [1, 4], [3, 5]]
    result = predictor.predict_json(words | {"mentions": odd, "singletons": True})
    assert sorted(span for cluster in result["clusters"] for span in cluster) == odd


def test_speakers_by_characters(predictor):
    turns = [{"name": "A", "start": 0, "end": 3}, {"name": "B", "start": 8, "end": 11}]
    request = predictor.requests.from_record({"document": "Hi. So. Yo.", "speakers": turns})
    assert request.document.speakers == ["A", "A", "", "", "B", "B"]


@settings(max_examples=40)
@given(st.lists(st.text(max_size=3) | st.sampled_from(" \r\n\t\xad\u200b\u0301😀"), max_size=30))
def test_offsets_hold_for_any_unicode(predictor, noise):
    text = " ".join(a + b for a, b in zip_longest(DUTCH["document"].split(), noise, fillvalue=""))
    result = predictor(text, language="nl", singletons=True)
    words = [word for sentence in result.sentences for word in sentence]
    for entity, cluster in zip(result.entities, result.clusters):
        for mention, (first, last) in zip(entity.mentions, cluster):
            assert text[mention.start : mention.end] == mention.text
            assert mention.text.startswith(words[first]) and mention.text.endswith(words[last])


def test_inside_a_service(joint):
    program = f"""
import logging, os, random, sys
import allennlp_mlcoref
assert "torch" not in sys.modules
import torch
state, threads = random.getstate(), lambda: len(os.listdir("/proc/self/task"))
predictor = allennlp_mlcoref.load({str(joint)!r})
before = sys.platform == "linux" and threads()
for _ in range(50):
    assert predictor({ENGLISH["document"]!r}).entities
assert torch.get_num_threads() == 1 and (not before or threads() == before)
assert not logging.getLogger().handlers and random.getstate() == state
"""
    done = run("python", "-c", program, env={"OMP_NUM_THREADS": "1"})
    assert done.stdout + done.stderr == ""
