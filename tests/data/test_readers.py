import logging

import pytest
from allennlp.common import Params
from allennlp.data import DatasetReader
from helpers import documents

from allennlp_mlcoref.corpora.cropping import crop
from allennlp_mlcoref.data.fields import document_of
from allennlp_mlcoref.errors import InputError
from allennlp_mlcoref.training.coverage import log_unusable


def read(path, type="mlcoref", **options):
    reader = DatasetReader.from_params(Params({"type": type} | options))
    return [document_of(instance) for instance in reader.read(path)]


@pytest.mark.parametrize(
    "type", ["mlcoref_conll", "mlcoref_conllu", "mlcoref_mmax", "mlcoref_jsonl"]
)
def test_each_reader_takes_any_format(type):
    for name in ("openboek", "corefud.conllu", "sonar", "parallel.en-nl.jsonl"):
        assert read(f"fixtures/{name}", type) == read(f"fixtures/{name}")


def test_options():
    options = {"language": "nl-BE", "scheme": "s", "split": ["wiki-7"], "links": "ident"}
    (document,) = read("fixtures/sonar", "mlcoref_mmax", singletons=False, **options)
    assert (document.language, document.scheme, document.singletons) == ("nl-BE", "s", False)
    assert list(map(len, document.clusters)) == [2, 2]


def test_language_and_singletons_are_told_from_the_corpus():
    assert {(d.language, d.singletons) for d in read("fixtures/openboek")} == {("nl", True)}
    assert {(d.language, d.singletons) for d in read("fixtures/ontonotes")} == {("en", False)}


def test_unusable_mentions_are_counted(caplog):
    with caplog.at_level(logging.INFO):
        log_unusable({"both": read("fixtures/litbank") + read("fixtures/sonar")}, 20)
    assert "1 are wider than 20 words and 1 cross a sentence end" in caplog.text


def test_plain_text_has_no_labels():
    (document,) = read("fixtures/text", "mlcoref_text")
    assert (document.language, document.clusters, len(document.sentences)) == ("nl", None, 3)


def test_parallel_sides_are_cropped_to_the_same_sentences():
    ferry, _ = read("fixtures/parallel.en-nl.jsonl", "mlcoref_parallel")
    window = crop(ferry, *ferry.sentence_starts[1:3])
    assert window.sentences == ferry.sentences[1:2]
    assert window.translation.sentences == ferry.translation.sentences[1:2]


def test_a_copy_as_target():
    for document in read("fixtures/litbank", "mlcoref_parallel", target="copy"):
        other = document.translation
        assert (other.sentences, other.language, other.clusters) == (document.sentences, "en", None)


@pytest.mark.parametrize("path", ["fixtures/parcorfull", "fixtures/parcorfull/news/EN"])
def test_parcorfull(path):
    (document,) = read(path, "mlcoref_parallel")
    assert (document.words[1], document.translation.words[1]) == ("cat", "Katze")
    assert (document.language, document.translation.language) == ("en", "de")


def test_line_aligned_text_in_one_file_or_many(tmp_path):
    fiets, geit = "One bike.\r\nTwo.\r\nThree.\r\n", "A goat.\nFive.\nSix."
    (tmp_path / "all.en").write_text(fiets + "\n" + geit)
    (folder := tmp_path / "each").mkdir()
    (folder / "Fiets.txt").write_text(fiets)
    (folder / "Geit.txt").write_text(geit)

    def parallel(target, **options):
        return read("fixtures/openboek", "mlcoref_parallel", target=str(target), **options)

    for target in (tmp_path / "all.en", folder):
        other = parallel(target, target_language="en")[1].translation
        assert other.sentences == [["A", "goat", "."], ["Five", "."], ["Six", "."]]
    (folder / "Geit.txt").write_text("A goat.")
    with pytest.raises(InputError, match="'Geit' has 3 sentences and its translation 1"):
        parallel(folder)
    geit = parallel(folder, aligned="documents")[1]
    assert crop(geit, *geit.sentence_starts[2:]).translation.words == ["A", "goat", "."]
    with pytest.raises(InputError, match="3 lines for 6 sentences.*'Geit'"):
        parallel(folder / "Fiets.txt")
    with pytest.raises(InputError, match="holds no translations"):
        read("fixtures/openboek", "mlcoref_parallel")


def test_genres_can_be_skipped_and_speakers_hidden():
    everything = documents("ontonotes")
    genre = everything[0].genre
    assert documents("ontonotes", skip_genres=[genre]) == [
        d for d in everything if d.genre != genre
    ]
    assert any(d.speakers for d in everything)
    assert not any(d.speakers for d in documents("ontonotes", speakers=False))
