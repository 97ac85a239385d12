"""The page, in a browser: a first visit."""

import re

from playwright.sync_api import expect


def test_the_keyboard_alone_finds_and_opens_a_word_whose_address_can_be_shared(site, visit):
    page = visit(site)
    expect(page.locator("#q")).to_be_focused()
    page.keyboard.type("it barks")
    expect(page.locator(".match .gloss").nth(1)).to_have_text("a pet that barks")
    expect(page.get_by_label("Adjective")).to_be_attached()
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.type("h*")
    expect(page.locator(".match")).to_have_count(3)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"q=it\+barks&pattern=h\*&word=hound"))
    shared = visit(site, page.url.removeprefix(site.url))
    expect(shared.locator("#pattern")).to_have_value("h*")
    expect(shared.locator("#article")).to_contain_text(re.compile("barks.*animal.*Neighbours.*dog"))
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
    expect(page.locator("#picture")).to_contain_text("The method is learned")
    page.get_by_label("Method").select_option("maxids")
    expect(page.locator("#picture")).to_contain_text("The method is maxids")
    expect(page.locator(".parts")).to_have_count(0)


def test_markup_in_a_gloss_or_a_query_stays_text(site, visit):
    page = visit(site, "?view=lookup&q=<i>tag</i>")
    expect(page.locator("#article .gloss")).to_contain_text("<img src=x onerror=")
    expect(page.locator("#article h2")).to_have_text("<i>tag</i>")
    expect(page.locator("main img, main i")).to_have_count(0)


def test_arabic_runs_right_to_left_on_a_dark_phone(site, visit):
    page = visit(site, "?dictionary=ar&q=يموء", is_phone=True)
    page.locator(".match").first.click()
    expect(page.locator("#article h2")).to_have_text("قِطّ")
    expect(page.locator("#article .gloss")).to_have_css("direction", "rtl")
    expect(page.locator("#results")).to_be_hidden()
    expect(page.locator("body")).to_have_css("background-color", "rgb(25, 24, 22)")
    assert page.locator("body").bounding_box()["width"] <= 360
    page.get_by_role("link", name="All words").click()
    expect(page.locator("#results")).to_be_visible()


def test_it_says_what_to_do_without_a_dictionary_and_notices_new_ones(serve, url, dictionary, visit):
    page = visit(serve(url))
    expect(page.locator("#notice")).to_contain_text("lexicon demo")
    dictionary([{"word": "owl", "gloss": "a bird that hoots"}])
    page.get_by_role("link", name="a bird that hoots").click()
    expect(page.locator("#results")).to_contain_text("lexicon fit -d d")
    page.get_by_role("link", name="Explain").click()
    expect(page.locator("#notice")).to_contain_text("lexicon train graph -d d")

    page.get_by_role("link", name="Look up").click()
    page.locator("#q").fill("ow")
    expect(page.locator(".match .word")).to_have_text(["owl"])
    page.locator(".match").click()
    expect(page.locator(".neighbours")).to_contain_text("Run lexicon fit -d d as")
    dictionary(["lark"], name="newer")
    expect(page.locator("#dictionary option")).to_have_text(["d", "newer"])


def test_it_asks_for_the_token_and_again_when_that_changes(guarded_site, visit):
    page = visit(guarded_site, "?view=lookup&q=rivr")
    for token, outcome in (("wrong", "not accepted"), ("sesame", "a large stream of water")):
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator("main")).to_contain_text(outcome)
    assert "sesame" not in page.url

    page.evaluate("sessionStorage.setItem('token', 'the one before')")  # as if the server's had been changed
    page.keyboard.type("x")
    expect(page.get_by_label("Token")).to_be_focused()
    expect(page.locator("main")).not_to_contain_text("header")
    page.get_by_label("Token").fill("sesame")
    page.keyboard.press("Enter")
    expect(page.locator(".match").first).to_contain_text("river")
