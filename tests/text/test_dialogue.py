import pytest

from allennlp_mlcoref.text.dialogue import LONGEST_QUOTATION, person_of, turns_of


def spoken(text):
    sentences = [sentence.split() for sentence in text.split("|")]
    words = [word for sentence in sentences for word in sentence]
    said = {}
    for word, turn in zip(words, turns_of(sentences), strict=True):
        if turn and word.isalpha():
            said[turn] = f"{said.get(turn, '')} {word}".strip()
    return list(said.values())


@pytest.mark.parametrize("marks", ['" "', "“ ”", "„ ”", "„ “", "`` ''", "' '", "‘ ’", "« »"])
def test_every_style_of_mark_gives_the_same_turns(marks):
    text = "< Come , > said Mira , < now . > | Omar stood . | < Why ? | It rains . > | He sat ."
    opening, closing = marks.split()
    assert spoken(text.replace("<", opening).replace(">", closing)) == ["Come now", "Why It rains"]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("She saw the boys ' room and the girls ' room .", []),
        ("' I am goin ' home , ' he said .", ["I am goin home"]),
        ("“ He said ‘ no ’ twice . ” | She left .", ["He said no twice"]),
        ('" One . | " Two . " | She left .', ["One Two"]),
        ('" Yes . | " " No . "', ["Yes", "No"]),
        ('are you ? " she asked . | " Here . "', ["Here"]),
        ("", []),
    ],
)
def test_marks_that_open_no_turn(text, expected):
    assert spoken(text) == expected


def test_a_quotation_that_never_closes_ends():
    turns = turns_of([["“", "Well"], *[["and", "so"]] * LONGEST_QUOTATION])
    assert sum(turns) == LONGEST_QUOTATION


def test_persons_go_by_language():
    assert [person_of([word], "en") for word in ("My", "you", "us", "she")] == [1, 2, 3, 0]
    assert [person_of(["je"], language) for language in ("nl", "en", "fr", None)] == [2, 0, 0, 0]
    assert person_of(["my", "aunt"], "en") == 0
