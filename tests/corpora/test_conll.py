import pytest
from helpers import ROOT, texts

from allennlp_mlcoref.corpora.formats import read_corpus
from allennlp_mlcoref.errors import InputError

WORDS = ["Ann", "met", "her", "#", "son"]
BARS = ["(1)", "", "(2|(1)", "", "2)"]


def rows(template, values=BARS, none="-", separator="\t", first=0):
    return "".join(
        separator.join(template.split()).format(n=n + first, w=word, c=value or none) + "\n"
        for n, (word, value) in enumerate(zip(WORDS, values))
    )


def document(header, body, footer="\n#end document\n"):
    return f"{header}\n{body}{footer}"


PART = "#begin document (doc); part 000"
VARIANTS = {
    "ontonotes": document(
        PART, rows("doc 0 {n} {w} NN (NP*) - - - - * (ARG0*) {c}", separator="   ")
    ),
    "openboek": document(PART, rows("doc 0 {n} {w} N[a] (TOP* - - - - (ORG* {c}")),
    "winobias": document(PART, rows("a//0 0 {n} {w} - - - - - - * * * * {c}")),
    "litbank": document(
        "#begin document (doc); part 0", rows("doc 0 {n} {w}" + " _" * 8 + " {c}", none="")
    ),
    "gerdracor": document(PART, rows("doc 0 {n} {w} - - - - - PER {c}")),
    "meantime": document(
        PART, rows("doc 7 {n} {w} {c}", ["(x_A1)", "", "(x_B2| (x_A1)", "", "x_B2)"])
    ),
    "democrat": document(PART, rows("{n} {w}" + " _" * 12 + " {c}", none="_", first=1)),
    "clin26": document(
        "#begin document (doc);",
        rows("doc {n} {w} {c}", ["(1)", "", "(2|(1)", "2|2", "2)"], "_", first=1),
        "#end document",
    ),
    "gum": document(
        "# begin document doc",
        rows("{n} {w} {c}", ["(person-1)", "", "(person-2-X(person-1)", "", "person-2-X)"], "_"),
        "# end document\n",
    ),
    "ontogum": document("# begin document ", rows("{n} {w} {c}", none="_"), "# end document\n"),
    "semeval": document(
        "#begin document doc",
        rows("{n} {w} _ NN 0 * {c}", ["-(1)", "", "(2(1)", "", "2)"], "_", first=1).replace(
            "*\t_", "*", 1
        ),
        "\n#end document doc\n",
    ),
    "dutchcoref": document(
        "#begin document (doc);", rows("doc 0 {n} {w} {c}", ["(1)", "", "(2|(1)", "2", "2)"])
    ),
}
AS_SAVED = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "trailing blanks": lambda text: text.replace("\n", " \t \n"),
    "trimmed": lambda text: "\n".join(line.rstrip() for line in text.split("\n")),
    "no last newline": lambda text: text.rstrip(),
}


def read(tmp_path, text, name="doc.conll"):
    (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return read_corpus(tmp_path / name)


@pytest.mark.parametrize("saved", AS_SAVED)
@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_however_it_was_saved(tmp_path, variant, saved):
    (found,) = read(tmp_path, AS_SAVED[saved](VARIANTS[variant]))
    assert (found.key, found.sentences, found.speakers) == ("doc", [WORDS], None)
    assert found.clusters == [[(0, 0), (2, 2)], [(2, 4)]]


@pytest.mark.parametrize("saved", AS_SAVED)
@pytest.mark.parametrize("name", ["corefud.conllu", "parallel.en-nl.jsonl"])
def test_other_formats_however_they_were_saved(tmp_path, name, saved):
    clean = ROOT / "fixtures" / name
    assert read(tmp_path, AS_SAVED[saved](clean.read_text()), name) == read_corpus(clean)


def test_parts_speakers_and_genre():
    first, second, *news = read_corpus("fixtures/ontonotes")
    assert (first.key, second.key) == ("bc/fixture/00/pump", "bc/fixture/00/pump_1")
    assert [d.genre for d in (first, *news)] == ["bc", "nw", "nw"]
    assert [first.speakers[n] for n in first.sentence_starts[:-1]] == ["Tess", "Olaf"] * 2
    assert texts(second) == [["The baker", "She"], ["the last loaf", "it"]]


def test_a_word_may_hold_a_space(tmp_path):
    (found,) = read(tmp_path, VARIANTS["democrat"].replace("\tmet", "\t800 000"))
    assert found.words[1] == "800 000"


def test_openings_come_before_closings_on_one_word(tmp_path):
    (found,) = read(
        tmp_path, document(PART, rows("d 0 {n} {w} {c}", ["(1", "", "1)|(1", "", "1)"]))
    )
    assert found.clusters == [[(0, 4), (2, 2)]]


GOOD = VARIANTS["openboek"]


@pytest.mark.parametrize(
    "text, message",
    [
        (GOOD.replace("\t2)", "\t-"), r"line 4: the mention '\(2' is never closed"),
        (GOOD.replace("(2|", ""), r"line 6: '2\)' closes a mention that is not open"),
        (GOOD.replace("\t(1)\n", "\t1\n"), "line 2: '1' in the last column"),
        (GOOD.replace("\t(1)\n", "\t((1)\n"), "line 2: .* is no coreference value"),
        (GOOD.replace("\t(1)\n", "\n"), "line 2: 11 columns, but line 3 has 12"),
        (GOOD.replace("#end document", ""), "line 1: .* no '#end document'"),
        (GOOD.replace("#end document", "") + GOOD, "line 1: .* no '#end document'"),
        (GOOD.replace(PART, ""), "line 2: expected '#begin document'"),
        (GOOD + GOOD, "several documents named 'doc'"),
        (GOOD.replace("met", "mét").encode("cp1252"), "line 3: this is not UTF-8"),
        ("", "the corpus is empty"),
        (document(PART, rows("d 0 {n} [WORD] {c}")), "skeleton2conll"),
    ],
)
def test_a_broken_file_gives_file_line_and_cause(tmp_path, text, message):
    with pytest.raises(InputError, match="doc.conll.*" + message):
        read(tmp_path, text)
