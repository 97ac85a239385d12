"""The page, in Chromium."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.fail("These tests need Chromium. Put `chromium` on the PATH, or its path in CHROMIUM.")
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[only_loopback])


@pytest.fixture
def visit(browser):
    """Opens pages, and fails the test on a script error, a breach of the policy or a request elsewhere."""
    faults, pages = [], []

    def open_page(site, query="", **options):
        pages.append(page := browser.new_page(**options))
        page.on("pageerror", faults.append)
        page.on("console", lambda note: "Content Security Policy" in note.text and faults.append(note.text))
        page.on("request", lambda request: request.url.startswith(site.url) or faults.append(request.url))
        page.goto(site.url + query)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def test_the_keyboard_alone_finds_and_opens_a_word_whose_address_can_be_shared(site, visit):
    page = visit(site)
    expect(page.locator("#q")).to_be_focused()
    page.keyboard.type("it barks")
    expect(page.locator(".match .gloss").nth(1)).to_have_text("a pet that barks")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.type("h*")
    expect(page.locator(".match")).to_have_count(3)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"q=it\+barks&pattern=h\*&word=hound"))
    shared = visit(site, page.url.removeprefix(site.url))
    expect(shared.locator("#pattern")).to_have_value("h*")
    expect(shared.locator("#article")).to_contain_text(re.compile("hounds.*barks.*animal.*Neighbours.*dog"))
    shared.get_by_role("link", name="beast", exact=True).first.click()
    expect(shared.locator("#article h2")).to_have_text("beast")
    shared.go_back()
    expect(shared.locator("#article h2")).to_have_text("hound")
    page.get_by_label("Adjective").check()
    expect(page.locator(".match .word")).to_have_text(["hot"])


def test_the_picture_shows_candidates_choices_and_weights(site, visit):
    page = visit(site, "?view=explain&q=the+river+bank+qwzx")
    expect(page.locator(".tower .token")).to_have_text(["the", "river", "bank", "qwzx"])
    expect(page.locator(".tower .share")).to_have_text(["50%", "50%", "unknown"])
    page.locator(".tower", has_text="bank").click()
    expect(page.locator("[open] li")).to_have_count(2)
    expect(page.locator("[open] li[aria-current]")).to_contain_text("the side of a river")


def test_markup_in_a_gloss_or_a_query_stays_text(site, visit):
    page = visit(site, "?view=lookup&q=<i>tag</i>")
    expect(page.locator("#article .gloss")).to_contain_text("<img src=x onerror=")
    expect(page.locator("#article h2")).to_have_text("<i>tag</i>")
    expect(page.locator("main img, main i")).to_have_count(0)


def test_arabic_runs_right_to_left_on_a_dark_phone(site, visit):
    page = visit(site, "?dictionary=ar&q=يموء", color_scheme="dark", **PHONE)
    page.locator(".match").first.tap()
    expect(page.locator("#article h2")).to_have_text("قِطّ")
    expect(page.locator("#article .gloss")).to_have_css("direction", "rtl")
    expect(page.locator("#results")).to_be_hidden()
    expect(page.locator("body")).to_have_css("background-color", "rgb(25, 24, 22)")
    assert page.locator("body").bounding_box()["width"] <= 360
    page.get_by_role("link", name="All words").tap()
    expect(page.locator("#results")).to_be_visible()


def test_it_says_what_to_do_without_a_dictionary_and_notices_one(serve, url, dictionary, visit):
    page = visit(serve(url))
    expect(page.locator("#notice")).to_contain_text("lexicon demo")
    dictionary([{"word": "owl", "gloss": "a bird that hoots"}])
    page.get_by_role("link", name="a bird that hoots").click()
    expect(page.locator("#results")).to_contain_text("lexicon fit -d d")
    page.get_by_role("link", name="Explain").click()
    expect(page.locator("#notice")).to_contain_text("lexicon train graph -d d")


def test_it_asks_for_the_token(guarded_site, visit):
    page = visit(guarded_site, "?view=lookup&q=rivr")
    for token, outcome in (("wrong", "not accepted"), ("sesame", "a large stream of water")):
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator("main")).to_contain_text(outcome)
    assert "sesame" not in page.url
