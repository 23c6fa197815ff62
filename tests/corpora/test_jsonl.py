import json

import pytest
from helpers import texts
from hypothesis import given
from hypothesis import strategies as st

from allennlp_mlcoref.corpora.formats import read_corpus
from allennlp_mlcoref.corpora.raw_text import MAX_CHARACTERS, from_text
from allennlp_mlcoref.errors import InputError


def read(tmp_path, *lines):
    text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
    (tmp_path / "x.jsonl").write_text(text)
    return read_corpus(tmp_path / "x.jsonl")


def entity(*offsets):
    return {"mentions": [{"start": start, "end": end} for start, end in offsets]}


def test_raw_text_with_offsets_even_inside_a_word(tmp_path):
    text = "De Annastraat heet naar Anna.  Zij woonde er."
    (found,) = read(tmp_path, {"text": text, "entities": [entity((3, 7), (24, 28), (31, 34))]})
    assert (found.language, len(found.sentences)) == ("nl", 2)
    assert texts(found) == [["Anna", "Anna", "Zij"]]


def test_stock_prediction_output_even_from_the_console(tmp_path):
    line = json.dumps(
        {
            "top_spans": [[0, 0]],
            "document": ["Al", "hid", "his", "hat"],
            "clusters": [[[0, 0], [2, 2]]],
        }
    )
    assert texts(read(tmp_path, line)[0]) == [["Al", "his"]]
    assert read(tmp_path, "input 0:  {}", "prediction:  " + line) == read(tmp_path, line)


@pytest.mark.parametrize("speakers", [["a", "b"], ["a", "a", "b"], [["a", "a"], ["b"]]])
def test_speakers_by_sentence_or_word(tmp_path, speakers):
    (found,) = read(tmp_path, {"sentences": [["x", "y"], ["z"]], "speakers": speakers})
    assert found.speakers == ["a", "a", "b"]


@pytest.mark.parametrize(
    "line, message",
    [
        ('{"sentences": ', "not JSON"),
        ("[1]", "one JSON object"),
        ({"sentences": ["a b"]}, "`sentences` must be a list of lists of strings"),
        ({"sentences": [["a"]], "clusters": [[[0, 1]]]}, r"\[0, 1\] in `clusters`"),
        ({"sentences": [["a"]], "clusters": [[0, 0]]}, "`clusters` must be"),
        ({"sentences": [["a"]], "speakers": ["x", "y"]}, "`speakers`"),
        ({"text": "a b", "entities": [entity((2, 9))]}, "within the text"),
        (
            {"text": "a b", "entities": [{"mentions": [{"start": 0, "end": 1, "text": "b"}]}]},
            "code points",
        ),
        ({"text": "a b", "entities": [entity((0, 1))], "clusters": [[[1, 1]]]}, "disagree"),
        ({"clusters": []}, "give `document`"),
    ],
)
def test_bad_lines(tmp_path, line, message):
    with pytest.raises(InputError, match="x.jsonl, line 2: .*" + message):
        read(tmp_path, {"sentences": [["fine"]]}, line)


@given(
    st.text(st.characters(exclude_categories=()) | st.sampled_from(" \n.\"'你。a")),
    st.sampled_from(["en", "nl", "zh", "qq"]),
)
def test_words_are_the_text_without_its_spaces(text, language):
    document = from_text("x", text, language)
    assert [text[start:end] for start, end in document.offsets] == document.words
    assert "".join(document.words) == "".join(text.replace("\ufeff", "").split())
    assert all(document.sentences)


@pytest.mark.parametrize(
    "text, last_words",
    [
        ("Prof. J. K. de Wit said she would rec", ["rec"]),
        ('He left. "Why?" she asked. "Now."', [".", ".", '"']),
        ("A title\r\n\r\nIt rains\r\nall day", ["title", "day"]),
    ],
)
def test_sentences(text, last_words):
    assert [sentence[-1] for sentence in from_text("x", text, "en").sentences] == last_words


@pytest.mark.parametrize(
    "text, words",
    [
        ("He left.—Anna stayed", "He left . — Anna stayed"),
        ('"Ask him,"--she said', '" Ask him , " -- she said'),
        ("Tom–the elder–won", "Tom – the elder – won"),
    ],
)
def test_a_dash_hides_no_word(text, words):
    assert from_text("x", text, "en").words == words.split()


def test_the_size_limit():
    with pytest.raises(InputError, match="the limit is"):
        from_text("x", "a" * (MAX_CHARACTERS + 1), "en")
