from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from allennlp_mlcoref.corpora.document import Document
from allennlp_mlcoref.corpora.formats import read_corpus, write_corpus

label = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=4)
word = label | st.sampled_from(["#", "_", "-", "(1)", "800 000", "12", "|", "Entity=(e1)"])


def crosses(a, b):
    return a[0] < b[0] <= a[1] < b[1] or b[0] < a[0] <= b[1] < a[1]


@st.composite
def corpora(draw):
    documents = []
    for number in range(draw(st.integers(1, 2))):
        sentences = draw(st.lists(st.lists(word, min_size=1, max_size=4), min_size=1, max_size=3))
        place = st.integers(0, sum(map(len, sentences)) - 1)
        span = st.tuples(place, place).map(sorted).map(tuple)
        clusters = [
            sorted(s for n, s in enumerate(spans) if not any(crosses(s, t) for t in spans[:n]))
            for spans in draw(st.lists(st.lists(span, min_size=1, max_size=4), max_size=4))
        ]
        names = [draw(st.sampled_from(["", "Ann", "Dr. Bo", "Speaker#1"])) for _ in sentences]
        speakers = [name for name, sentence in zip(names, sentences) for _ in sentence]
        name, part = f"{number}{draw(label)}", draw(st.integers(0, 2))
        documents.append(
            Document(name, sentences, clusters, part, speakers if any(speakers) else None)
        )
    return documents


@pytest.mark.parametrize("suffix", ["conll", "conllu", "jsonl"])
@given(corpora())
def test_round_trip(tmp_path_factory, suffix, documents):
    path = tmp_path_factory.getbasetemp() / f"round_trip.{suffix}"
    assert not +write_corpus(documents, path)

    def normal(found):
        return [replace(document, clusters=sorted(document.clusters)) for document in found]

    assert normal(read_corpus(path)) == normal(documents)


@pytest.mark.parametrize("suffix", ["conll", "conllu"])
def test_what_brackets_cannot_hold_is_counted(tmp_path, suffix, caplog):
    document = Document("d", [["a", "b\tc", "", "d"]], [[(0, 2), (1, 3)]])
    write_corpus([document], tmp_path / f"x.{suffix}")
    assert "cross another of their own entity: 1" in caplog.text
    assert "outer spaces: 2" in caplog.text
    assert read_corpus(tmp_path / f"x.{suffix}")[0].clusters == [[(0, 2)]]


def test_conllu_has_one_speaker_a_sentence(tmp_path, caplog):
    write_corpus([Document("d", [["a", "b"]], [], speakers=["x", "y"])], tmp_path / "x.conllu")
    assert "several speakers, given the first: 1" in caplog.text


def test_heads_survive_json_lines(tmp_path):
    documents = read_corpus("fixtures/corefud.conllu")
    for suffix in ("jsonl", "conllu"):
        write_corpus(documents, tmp_path / f"x.{suffix}")
        documents = read_corpus(tmp_path / f"x.{suffix}")
        assert documents[0].heads == {(0, 2): 2, (7, 7): 7, (7, 8): 8}
