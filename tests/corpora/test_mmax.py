import shutil

import pytest
from helpers import texts

from allennlp_mlcoref.corpora.formats import read_corpus
from allennlp_mlcoref.errors import InputError


def wiki(**options):
    (document,) = read_corpus("fixtures/sonar", split=["wiki7"], **options)
    return document


def test_sonar_as_released():
    names = [d.key for d in read_corpus("fixtures/sonar")]
    assert names == ["WR-P-E-E-0000000001", "WS-U-E-A-0000000002", "wiki-7"]


def test_awkward_words_sentences_and_spans(caplog):
    document = wiki()
    assert [len(sentence) for sentence in document.sentences] == [4, 9, 5, 10]
    assert {"&", "[", "]", '"', "\xad"} <= set(document.words)
    assert texts(document) == [
        ["Daniël", "bakker", "Zijn"],
        [". Zijn"],
        ["Zijn winkel", "Brood & Zo"],
        ["De deur"],
        ["Iedere klant", "zijn"],
        ["zijn tas"],
    ]
    for loss in (
        "missing word",
        "antecedent is missing",
        "turned round",
        "one piece",
        "repeat a span",
    ):
        assert f"{loss}: 1" in caplog.text


def test_link_types():
    assert ["Daniël", "Zijn"] in texts(wiki(links=["ident"]))
    assert ["Iedere klant"] in texts(wiki(links=["ident"]))
    assert ["Zijn winkel", "Brood & Zo", "De deur"] in texts(wiki(links=["ident", "bridge"]))
    with pytest.raises(InputError, match="unknown link types"):
        wiki(links=["identity"])


def test_a_cycle_is_one_chain():
    assert ["de geit", "Het dier", "het"] in texts(read_corpus("fixtures/sonar@dev")[0])


def test_corea_takes_sentences_from_positions():
    (document,) = read_corpus("fixtures/corea")
    assert document.sentences == [["De", "arts", "kwam", "."], ["Zij", "keek", "."]]
    assert texts(document) == [["De arts", "Zij"]]


def test_sets_even_inside_html_and_empty_is_no_chain():
    german, english = read_corpus("fixtures/parcorfull")
    assert (english.key, texts(english)) == ("EN/01", [["The cat", "It"]])
    assert (german.key, texts(german)) == ("DE/01", [["Die Katze", "Sie"]])
    assert read_corpus("fixtures/parcorfull/news/EN/01.mmax")[0].clusters == english.clusters


@pytest.mark.parametrize(
    "edits, message",
    [
        ({"</words>": ""}, r"line \d+: not well-formed"),
        ({'"word_2"': '"word_1"'}, "line 3: missing or repeated id"),
        (
            {"'words.dtd'": "'w' [<!ENTITY e SYSTEM 'secret.txt'>]", "arts": "&e;"},
            "&e; is not expanded",
        ),
        ({"'words.dtd'": "'w' [<!ENTITY e 'word_2'>]", 'word_2"': '&e;"'}, "&e; is not expanded"),
    ],
)
def test_broken_xml_and_entities(tmp_path, edits, message):
    shutil.copytree("fixtures/corea", tmp_path, dirs_exist_ok=True)
    words = tmp_path / "Basedata/s1_words.xml"
    words.with_name("secret.txt").write_text("hidden")
    for old, new in edits.items():
        words.write_text(words.read_text().replace(old, new))
    with pytest.raises(InputError, match="s1_words.xml.*" + message):
        read_corpus(tmp_path)
