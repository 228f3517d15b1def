"""The HTML report, in a real browser."""

import json
import shutil

import pytest
from playwright.sync_api import sync_playwright

import hierdoc


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("install chromium to test the HTML report")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_report(browser, run, tmp_path):
    context, problems = browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"]), []

    def open_report(document, *options):
        assert run("highlight", document, "-o", tmp_path / "report.html", *options).status == 0
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: request.url.startswith("http") and problems.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    context.close()
    assert not problems


def test_findings_lead_to_the_text_by_click_and_by_key(open_report, sample):
    page = open_report(sample)
    first = page.locator(".card").first
    assert "⚑ red flag" in first.inner_text()
    assert "p. 2" in first.inner_text()
    first.locator(".quote").click()
    assert page.locator("#text .current").inner_text() == first.locator(".quote").inner_text()
    assert 0 < page.locator("#text .current").bounding_box()["y"] < page.viewport_size["height"]
    page.keyboard.press("j")
    assert "current" in page.locator(".card").nth(1).get_attribute("class")
    page.keyboard.press("c")
    assert page.evaluate("navigator.clipboard.readText()").endswith("” (report.pdf, p. 2)")
    assert page.locator(".driver").count() > 0
    assert "estimate" in page.inner_text("#help")


def test_filter_threshold_and_search(open_report, sample):
    page = open_report(sample)
    count = page.locator(".card").count()
    assert page.locator("#strip i").count() == page.locator("#text .marked").count() == count
    page.get_by_role("button", name="positive").click()
    assert 0 < page.locator(".card").count() < count
    assert "positive" not in " ".join(page.locator(".badge").all_inner_texts())
    before = page.locator(".card").count()
    page.fill("#threshold", "99")
    assert page.locator(".card").count() < before
    page.fill("#search", "HARBOUR")
    assert page.locator(".quote").all_inner_texts() == [
        "The kiln stands on land that we lease from the harbour authority."
    ]


def test_corrections_survive_a_reload_and_adapt_the_model(open_report, run, sample, tmp_path):
    page = open_report(sample)
    cards = page.locator(".card")
    cards.nth(0).get_by_role("button", name="Accept").click()
    cards.filter(has_text="warranty claims").get_by_role("button", name="Reject").click()
    cards.filter(has_text="A fire closed").locator("select").select_option("red_flag")
    page.reload()
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(tmp_path / "corrections.jsonl")
    rows = [json.loads(line) for line in (tmp_path / "corrections.jsonl").read_text().splitlines()]
    assert [(row["action"], row["label"]) for row in rows] == [
        ("accept", "red_flag"),
        ("reject", "neutral"),
        ("relabel", "red_flag"),
    ]
    options = "--data", tmp_path / "corrections.jsonl", "--level", "sentence", "--from", "embedded"
    assert run("train", *options, "-o", tmp_path / "model").status == 0
    adapted = hierdoc.load(tmp_path / "model")
    assert adapted.predict([row["text"] for row in rows]) == [row["label"] for row in rows]
    assert adapted.predict(["Net sales rose 20% on strong demand.", "We are based in Ohio."]) == ["positive", "neutral"]


def test_markup_in_a_document_stays_text_and_a_lexicons_words_are_exact(open_report, tmp_path):
    text = "😀 Sales </script><img src=x onerror=alert(1)> fell <!-- badly."
    (tmp_path / "a.md").write_text(f"# </script> Title\n\n{text}", encoding="utf-8")
    (tmp_path / "words.csv").write_text("word,score\nfell,-1\nrose,1\n")
    page = open_report(tmp_path / "a.md", "--model", tmp_path / "words.csv")
    assert page.inner_text(".quote") == text
    assert page.locator("img").count() == 0
    assert page.locator(".driver").all_inner_texts() == ["fell"]
    assert "exact" in page.inner_text("#help")


def test_it_fits_a_phone_and_prints_its_findings(open_report, sample):
    page = open_report(sample)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(media="print")
    assert page.locator(".card").last.is_visible()
    assert not page.locator("#search").is_visible()
