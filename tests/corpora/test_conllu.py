import json
from pathlib import Path

import pytest
from helpers import ROOT, texts

from allennlp_mlcoref.corpora.formats import read_corpus
from allennlp_mlcoref.errors import InputError

SOURCE = ROOT / "fixtures/corefud.conllu"


def changed(tmp_path, old, new):
    assert old in SOURCE.read_text()
    (path := tmp_path / "x.conllu").write_text(SOURCE.read_text().replace(old, new))
    return path


def test_corefud(caplog):
    kite, vlieger = read_corpus(SOURCE)
    assert kite.sentences[0] == ["The", "red", "kite", "wo", "n't", "fly", "."]
    assert texts(kite) == [["The red kite", "Its"], ["Its string"]]
    assert kite.heads == {(0, 2): 2, (7, 7): 7, (7, 8): 8}
    assert kite.speakers == ["Tess"] * 7 + ["Olaf"] * 7 and vlieger.speakers is None
    assert texts(vlieger) == [["Els", "haar"], ["haar vlieger"]]
    assert "discontinuous mentions cut to one piece: 1" in caplog.text
    assert "only empty nodes: 1" in caplog.text


def test_without_a_head_field_the_tree_gives_the_head(tmp_path):
    path = changed(tmp_path, "eid-etype-head-other", "GRP-etype-minspan")
    assert read_corpus(path)[0].heads[0, 2] == 2


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("Entity=e1)", "_", "line 5: the mention .* is never closed"),
        ("Entity=e1)", "Entity=e1", "line 7: cannot read the brackets"),
        ("red\tred\t", "red ", "line 6: expected .* 10 tab-separated columns"),
        ("2\tred", "3\tred", "line 6: word 3 follows word 1"),
        ("e1-object-3", "e1-object-9", "line 5: head 9 lies outside"),
        ("[1/2]", "", r"line \d+: the piece before e2\[2/2\] is missing"),
    ],
)
def test_broken_files(tmp_path, old, new, message):
    with pytest.raises(InputError, match="x.conllu, " + message):
        read_corpus(changed(tmp_path, old, new))


def test_predictions_go_onto_the_input_and_keep_its_columns(tmp_path, mlcoref):
    lines = [
        json.dumps({"doc_key": d.key, "sentences": d.sentences, "clusters": [[[0, 0], [2, 3]]]})
        for d in read_corpus(SOURCE)
    ]
    (tmp_path / "p.jsonl").write_text("\n".join(lines))
    mlcoref("convert", tmp_path / "p.jsonl", out := tmp_path / "out.conllu", "--onto", SOURCE)

    def columns(path):
        return [
            line.split("\t")[:9] for line in Path(path).read_text().splitlines() if "\t" in line
        ]

    assert columns(out) == columns(SOURCE)
    assert "SpaceAfter=No" in out.read_text() and "# sent_id = kite-2" in out.read_text()
    kite, vlieger = read_corpus(out)
    assert kite.clusters == vlieger.clusters == [[(0, 0), (2, 3)]]
    assert kite.heads[2, 3] == 3
