import re

import pytest
from helpers import marked
from hypothesis import given
from hypothesis import strategies as st

from allennlp_mlcoref.corpora.raw_text import from_text
from allennlp_mlcoref.text.results import result_of


def resolved(markup, language="en", **options):
    document, clusters = marked(markup, language)
    scores = {span: 1.0 for cluster in clusters for span in cluster}
    return result_of(document, clusters, scores | options.pop("scores", {}), **options)


@pytest.mark.parametrize(
    "markup, expected",
    [
        ("[1 Mira] lost [2 [1 her] keys].", "Mira lost Mira's keys."),
        ("[1 Mira] lost [1 her] keys.", "Mira lost Mira's keys."),
        ("[1 Mira] waved and Tom saw [1 her].", "Mira waved and Tom saw Mira."),
        ("[1 Mira] came. I met [1 her] today.", "Mira came. I met Mira today."),
        ("[1 Mira] came. I gave [1 her] [2 tea].", "Mira came. I gave Mira tea."),
        ("[1 Mira] came. I saw [1 her] leave.", None),
        ("[1 Mira] came with [2 [1 her] and Tom].", "Mira came with Mira and Tom."),
        ("[1 Mira] says it is [1 hers].", "Mira says it is Mira's."),
        ("Before [1 he] left, [1 Omar] called.", "Before Omar left, Omar called."),
        (
            "[1 Miss Hale] is poor. [1 Poor Miss Hale]! We love [1 her].",
            "Miss Hale is poor. Poor Miss Hale! We love Miss Hale.",
        ),
        ("[1 Bill Ng] paid a bill, as [1 he] must.", "Bill Ng paid a bill, as Bill Ng must."),
        ("[1 She] said [1 she] was late.", None),
        (
            "[1 Lena] met [2 [1 her] brother]. [2 He] smiled.",
            "Lena met Lena's brother. Lena's brother smiled.",
        ),
        (
            "[1 The cook] ran. [2 [1 Her] dog] barked, so I fed [2 it].",
            "The cook ran. The cook's dog barked, so I fed the cook's dog.",
        ),
        ("[1 Acme (ACM)] rose. [1 It] fell later.", "Acme (ACM) rose. Acme fell later."),
        ("[1 Acme (ACM]) rose. [1 It] fell later.", "Acme (ACM) rose. Acme fell later."),
        ("[1 Omar, who cooks,] came. [1 He] sat.", "Omar, who cooks, came. Omar sat."),
        ("[2 [1 Omar's] cat] ran. [1 He] sat.", "Omar's cat ran. Omar sat."),
        ("[1 Wendy's] shut [1 its] doors.", "Wendy's shut Wendy's doors."),
        (
            '[1 Omar] hurt [1 himself]. [1 He]\'s fine. "[1 I] know," [1 he] said.',
            'Omar hurt himself. Omar\'s fine. "I know," Omar said.',
        ),
        ("[1 Omar] ran. [1 He]’ll win.", "Omar ran. Omar will win."),
        ("[1 The boys] ran. [1 They]'re late.", "The boys ran. The boys are late."),
        ("[1 The boys] lost [1 their] way.", "The boys lost the boys' way."),
        ("[1 The firm] says [1 they] are shut.", None),
        ("We fed [1 the goat]. [1 It] slept.", "We fed the goat. The goat slept."),
        ("[1 A goat] came. We fed [1 it].", "A goat came. We fed the goat."),
        ("I got [1 iPhones]. [1 They] broke.", "I got iPhones. iPhones broke."),
        ("[1 He] is [1 a cook].", None),
        ("[1 He] is [1 Omar]. [1 He] cooks.", "He is Omar. Omar cooks."),
        ("Snow fell overnight.", None),
        (
            "[1 Eva and [2 Jon]] sang. [2 Jon] bowed. [1 They] left.",
            "Eva and Jon sang. Jon bowed. Eva and Jon left.",
        ),
        ("[1 The red [1 van]] came. [1 It] left.", "The red van came. The red van left."),
        ("[1 A man and [1 his] dog] came.", None),
        ("[1 [2 His] wife] met [2 [1 her] man].", "Her man's wife met his wife's man."),
        ("[1 Omar\r\nSaid] ran.\r\n\r\n[1 He]  won.", "Omar\r\nSaid ran.\r\n\r\nOmar Said  won."),
    ],
)
def test_english(markup, expected):
    result = resolved(markup)
    assert result.resolved == (expected or result.text)


@pytest.mark.parametrize(
    "markup, expected",
    [
        ("[1 Mira] zocht [2 [1 haar] sleutels].", "Mira zocht Mira's sleutels."),
        ("[1 Mira] kwam. Tom zag [1 haar] gisteren.", "Mira kwam. Tom zag Mira gisteren."),
        ("[1 Jan] waste [1 zich]. [1 Hij] zong.", "Jan waste zich. Jan zong."),
        ("[1 De geit] kwam. Ik voerde [1 haar].", "De geit kwam. Ik voerde de geit."),
        ("[1 Mira] zocht [1 haar] sleutels.", None),
        ("[1 De geit] likte [2 [1 haar] poot].", None),
        ("[1 De Wit] kwam en [1 hij] zong.", "De Wit kwam en De Wit zong."),
        ("Ik kocht [1 ijs]. [1 Het] smolt.", "Ik kocht ijs. IJs smolt."),
        ("[1 Eva en Jon] zongen. [1 Ze] gingen.", "Eva en Jon zongen. Eva en Jon gingen."),
        ("[1 De man] [1 die] zong, ging.", None),
    ],
)
def test_dutch(markup, expected):
    result = resolved(markup, "nl")
    assert result.resolved == (expected or result.text)


@pytest.mark.parametrize(
    "genitive", ["Jans", "Annes", "Kees'", "Max'", "Otto's", "Maria's", "Willy's", "Renés", "Bo's"]
)
def test_dutch_genitives(genitive):
    name = re.sub("'s$|s$|'$", "", genitive)
    assert (
        resolved(f"[1 {name}] las [1 zijn] boek.", "nl").resolved == f"{name} las {genitive} boek."
    )


def test_other_languages_are_left_as_they_are():
    assert resolved("[1 Zoé] rit, puis [1 elle] part.", "fr").replacements == []


def test_min_score_limits_the_rewriting_alone():
    markup = "[1 Lena] met [2 [1 her] brother]. [2 He] smiled."
    result = resolved(markup, scores={(2, 2): 0.6}, min_score=0.7)
    assert result.resolved == "Lena met her brother. Her brother smiled."
    assert result.entities == resolved(markup, scores={(2, 2): 0.6}, min_score=0).entities
    [replacement] = result.replacements
    assert (replacement.text, replacement.start, replacement.end) == ("He", 22, 24)
    assert result.entities[replacement.entity].name == "her brother"


def test_an_early_pronoun_is_as_sure_as_the_link_to_it():
    assert not resolved("If [1 he] can, [1 Omar] calls.", scores={(4, 4): 0.3}).replacements


@pytest.mark.parametrize(
    "markup, name",
    [
        ("[1 He] is [1 Omar], [1 Omar Said], or just [1 Omar].", "Omar Said"),
        ("[1 It] ran. [1 The goat] is [1 an animal].", "The goat"),
        ("[1 She] saw [1 her] keys.", "She"),
        ("[1 Acme (ACM)] rose.", "Acme"),
        ("[1 The man who sold it] ran.", "The man"),
        ("[1 Eva, Jon and Ida] ran.", "Eva, Jon and Ida"),
        ("[1 Jon] and [1 Jon] and [1 Eva and Jon].", "Jon"),
        ("[1 Jans] boek, [1 Jans] pen en [1 Jan].", "Jan"),
        ("[1 It] is [1 the country] we call [1 US].", "US"),
        ("[1 (] and [1 ,].", "("),
    ],
)
def test_names(markup, name):
    assert resolved(markup).entities[0].name == name


@pytest.mark.parametrize("language", ["en", "nl"])
def test_titles_and_initials_end_no_sentence(language):
    text = "Prof. J. K. de Wit said she would rec"
    assert len(from_text("a", text, language).sentences) == 1
    assert len(from_text("a", "Dhr. É. Bos en Capt. Hook. Zo.", language).sentences) == 2
    month = {"en": "Jan.", "nl": "jan."}[language]
    first, second = from_text("a", f"Dag Jan. Op 3 {month} om elf.", language).sentences
    assert first == ["Dag", "Jan", "."] and "".join(second) == f"Op3{month}omelf."


TEXT = "he her His they 's 're It zijn haar Mira The a and , . ( ) who is \xad İ 😀 e\u0301"
WORDS = TEXT.split()


@given(
    st.lists(st.sampled_from(WORDS) | st.text(max_size=4), min_size=1, max_size=14),
    st.sampled_from(["en", "nl"]),
    st.lists(st.tuples(st.integers(0, 20), st.integers(0, 3), st.integers(0, 2)), max_size=12),
)
def test_any_clusters_give_offsets_that_rebuild_the_text(words, language, mentions):
    document = from_text("a", text := " ".join(words), language)
    size = len(document.words)
    entity_of = {(a % size, min(size - 1, a % size + b)): n for a, b, n in mentions if size}
    clusters = [sorted(s for s in entity_of if entity_of[s] == n) for n in set(entity_of.values())]
    result = result_of(document, clusters, dict.fromkeys(entity_of, 1.0))
    assert all(text[m.start : m.end] == m.text for e in result.entities for m in e.mentions)
    rebuilt, before = text, len(text)
    for change in reversed(result.replacements):
        assert text[change.start : change.end] == change.text and change.end <= before
        rebuilt = rebuilt[: change.start] + change.replacement + rebuilt[change.end :]
        before = change.start
    assert rebuilt == result.resolved
