import os
import shutil

import pytest
from helpers import marked
from lxml import html

from allennlp_mlcoref.text import page
from allennlp_mlcoref.text.results import result_of

STORY = "[1 Lena] met [2 [1 her] brother]. [2 He] smiled at [1 her]."


def page_of(markup, gold=None, clusters=None):
    document, own = marked(markup)
    clusters = clusters or own
    result = result_of(document, clusters, {span: 0.9 for c in clusters for span in c})
    section = page.section("<b>title</b>", document, result, gold and marked(gold)[1])
    return page.head() + section + page.TAIL


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        assert not os.environ.get("CI"), "CI must have Chromium"
        pytest.skip("no Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def show(browser, tmp_path):
    tab, problems = browser.new_page(), []
    tab.on("pageerror", lambda error: problems.append(error))
    tab.on("console", lambda message: problems.append(message.text))
    tab.on("request", lambda r: r.url.endswith("page.html") or problems.append(r.url))

    def opened(content):
        (tmp_path / "page.html").write_text(content, encoding="utf-8")
        tab.goto((tmp_path / "page.html").as_uri())
        return tab

    yield opened
    assert not problems


def test_a_click_or_key_lights_up_a_chain(show):
    tab = show(page_of(STORY))

    def lit(selector="span.lit"):
        return tab.locator(selector).all_text_contents()

    tab.click("span span")
    assert lit() == ["Lena", "her", "her"] and lit("button.lit") == ["Lena 3"]
    tab.keyboard.press("p")
    assert lit(".here") == ["Lena"]
    tab.keyboard.press("j")
    assert lit() == ["her brother", "He"]
    tab.keyboard.press("Escape")
    assert lit() == []
    tab.locator("button").first.press("Enter")
    assert lit() == ["Lena", "her", "her"]


def test_markup_in_the_text_stays_text(show):
    markup = '[1 <script>alert(1)</script> &amp; "><img src=x>] ran.\r\n[1 It] fell.'
    tab = show(page_of(markup))
    assert tab.text_content("article") == marked(markup)[0].text
    assert tab.text_content("h2") == "<b>title</b>" and tab.locator("body script, img").count() == 0


def test_crossing_mentions_and_blocks_keep_the_text(monkeypatch):
    monkeypatch.setattr(page, "BLOCK_CHARACTERS", 8)
    text = "one two three four five six seven eight nine"
    tree = html.fromstring(page_of(text, clusters=[[(0, 3)], [(2, 6)]]))
    assert tree.find(".//article").text_content() == text and len(tree.xpath("//article/div")) > 2
    covered = [
        "".join(s.text_content() for s in tree.xpath(f"//span[@data-e={n}]")) for n in (0, 1)
    ]
    assert covered == ["one two three four", "three four five six seven"]


def test_gold_clusters_show_three_kinds_of_mistake():
    gold = "[1 Lena] met [1 her] brother. [2 He] [2 smiled] at [2 her]."
    tree = html.fromstring(
        page_of("[1 Lena] met [2 [1 her] brother]. [2 He] smiled at [1 her].", gold)
    )
    found = {
        f: [s.text_content() for s in tree.find(".//article").find_class(f)] for f in page.FAULTS
    }
    assert found == {"missed": ["smiled"], "extra": ["her brother"], "wrong": ["her"]}
