import pytest
from helpers import marked

from allennlp_mlcoref.text.results import result_of


def result(markup, probabilities, **options):
    """Each mention of the one entity links to the one before it."""
    document, [cluster] = marked(markup)
    scores = dict(zip(cluster, probabilities))
    links = {cluster[0]: {}} | {b: {a: scores[b]} for a, b in zip(cluster, cluster[1:])}
    return result_of(document, [cluster], scores, links=links, **options)


def scores_of(result):
    return [mention.score for mention in result.entities[0].mentions]


def test_doubt_is_handed_down_a_chain_until_the_name_returns():
    text = "[1 Omar Aziz] sat. [1 He] ate. [1 He] left. [1 Omar] ran. [1 He] fell."
    found = result(text, [0.99, 0.5, 0.9, 0.8, 0.9], min_score=0.6)
    assert scores_of(found) == [0.99, 0.5, 0.45, 0.8, 0.9]
    assert found.resolved == "Omar Aziz sat. He ate. He left. Omar ran. Omar Aziz fell."


def test_a_pronoun_before_the_name_needs_the_link_back():
    found = result("When [1 he] woke, [1 he] saw [1 Omar] go.", [1, 1, 0.4], min_score=0.6)
    assert scores_of(found) == [1, 0.4, 0.4] and not found.replacements


def test_calibration_goes_by_kind():
    lines = {"first": [0, 0], "other": [2, 0]}
    found = result("[1 Omar] sat. [1 Omar] ate. [1 He] left.", [1, 0.7, 0.75], calibration=lines)
    assert scores_of(found) == pytest.approx([0.5, 0.7, 0.9])
