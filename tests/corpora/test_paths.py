import json
import re
import shutil

import pytest

from allennlp_mlcoref.corpora import formats
from allennlp_mlcoref.corpora.formats import read_corpus
from allennlp_mlcoref.errors import InputError


def keys(*arguments, **options):
    return [document.key for document in read_corpus(*arguments, **options)]


def test_file_folder_and_glob():
    assert keys("fixtures/openboek") == keys("fixtures/open*/*.conll") == ["Fiets", "Geit"]
    assert keys("fixtures/openboek/Geit.conll") == ["Geit"]


@pytest.mark.parametrize(
    "name, text, part",
    [
        ("list.txt", "\ufeffGeit \r\n\r\n", ""),
        ("list.txt", "Geit.conll", ""),
        ("split.csv", "Split,Name,Note\ntrain,Fiets,old\ndev,Geit,", ":dev"),
        ("split.csv", "Fiets,train\nGeit,dev\n", ":dev"),
        ("split.csv", 'name;split\r\n"Fiets";Train\r\n;\r\nGeit; dev', ":dev"),
    ],
)
def test_split_files(tmp_path, name, text, part):
    (tmp_path / name).write_text(text)
    assert keys(f"fixtures/openboek@{tmp_path / name}{part}") == ["Geit"]


@pytest.mark.parametrize(
    "source, split, message",
    [
        ("fixtures/nothing*", None, "no such file"),
        ("fixtures/configs", None, "found no corpus file"),
        ("fixtures", None, "mixes formats"),
        ("fixtures/openboek", ["Geit", "Koe"], "lacks 1 documents of the split, such as 'Koe'"),
        ("fixtures/openboek@dev", None, "has no such list"),
        ("fixtures/sonar", "fixtures/sonar/splits.csv", "say which part"),
        ("fixtures/sonar@test", None, "lists no test documents"),
    ],
)
def test_paths_that_give_nothing_are_errors(source, split, message):
    with pytest.raises(InputError, match=message):
        read_corpus(source, split=split)


@pytest.mark.parametrize("name", ["wsj_0001.onf", "wsj_0001.v4_gold_skel"])
def test_raw_ontonotes_gets_instructions(tmp_path, name):
    (tmp_path / name).write_text("anything")
    with pytest.raises(InputError, match="gold_conll"):
        read_corpus(tmp_path)


def test_gold_files_win_over_their_automatic_twins(tmp_path):
    for kind in ("gold", "auto"):
        shutil.copy("fixtures/openboek/Geit.conll", tmp_path / f"a.v4_{kind}_conll")
    assert keys(tmp_path) == ["Geit"]


def test_convert_never_damages_a_file(tmp_path, mlcoref, monkeypatch):
    output = shutil.copy("fixtures/openboek/Geit.conll", tmp_path / "x.conll")
    before = output.read_text()
    assert "also an input" in mlcoref("convert", tmp_path, output, fails=True)

    def failing(documents, losses):
        yield "a first line"
        raise OSError("disk full")

    monkeypatch.setitem(formats.WRITERS, "conll", failing)
    assert "disk full" in mlcoref("convert", "fixtures/litbank", output, fails=True)
    assert output.read_text() == before and list(tmp_path.iterdir()) == [output]


def test_stats(mlcoref):
    found = json.loads(mlcoref("stats", "fixtures/openboek", "--json"))
    counts = [found[k] for k in ("documents", "words", "mentions", "entities", "singletons")]
    assert counts == [2, 38, 16, 8, 3]
    assert found["widths"]["2"] == 6


@pytest.mark.parametrize(
    "corpus",
    ["litbank/conll", "openboek/coref", "clin26/dev_corpora", "meantime", "winobias", "parcorfull"]
    + ["gum/dep", "gum/coref/gum", "gum/coref/ontogum/conll", "gum/coref/ontogum/conllu"],
)
def test_real_corpora_convert_with_every_mention(real_data, corpus, tmp_path, mlcoref):
    if not (real_data / corpus).exists():
        pytest.skip(f"no {corpus} in data/")
    expected = 0
    for path in (real_data / corpus).rglob("*.*"):
        if path.name.endswith("_coref_level.xml"):
            expected += path.read_bytes().count(b'coref_class="set_')
        elif path.suffix == ".conllu":
            expected += "".join(re.findall(r"[\t|]Entity=([^|\n]*)", path.read_text())).count("(")
        elif path.name.endswith(("conll", "coref_ne")):
            expected += "".join(re.findall(r"\t([^\t\n]*)\n", path.read_text())).count("(")
    mlcoref("convert", real_data / corpus, tmp_path / "x.jsonl")
    lines = (tmp_path / "x.jsonl").read_text().splitlines()
    assert sum(len(c) for line in lines for c in json.loads(line)["clusters"]) == expected
