"""The page's lists, and getting about in them."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect


def test_a_pattern_is_counted_paged_and_filtered_before_any_cut(shelf, visit):
    page = visit(shelf, "?dictionary=long&pattern=s._?e")
    expect(page.locator("#hint")).to_contain_text("# a consonant")
    expect(page.locator(".count")).to_have_text("256 words")  # and not "s ple"
    for shown in (30, 230):
        expect(page.locator(".match")).to_have_count(shown)
        page.get_by_role("button", name="More words").click()
    expect(page.locator(".match")).to_have_count(256)
    expect(page.locator(".match").nth(230)).to_be_focused()
    expect(page.get_by_role("button", name="More words")).to_have_count(0)

    expect(page.locator("#parts label")).to_have_text(["any", "noun", "verb", "adverb"])
    page.get_by_label("adverb").check()
    expect(page.locator(".match .word")).to_have_text(["svvle"])
    page.locator("#pattern").fill("comin")
    expect(page.locator("#results")).to_have_text("No word fits this pattern.")
    page.get_by_label("Dictionary").select_option("terms")
    expect(page.locator("#parts label")).to_have_count(0)


def test_a_lookup_tells_a_word_from_a_question_a_pattern_and_a_guess(shelf, visit):
    page = visit(shelf, "?view=lookup&q=Invoice?")
    expect(page.locator("#article h2")).to_have_text("Invoice")
    page.get_by_label("Dictionary").select_option("ar")
    page.locator("#q").fill("سفينة؟")
    expect(page.locator("#article h2")).to_have_text("سفينة")
    page.get_by_label("Dictionary").select_option("long")
    page.locator("#q").fill("comming")
    expect(page.locator("#results .message")).to_have_text(re.compile("no such word.*begin with it.*coming"))
    expect(page.locator(".match .word")).to_have_text(["commingle"])
    expect(page.locator("#article")).to_be_empty()
    page.locator("#q").fill("r@n")
    expect(page.locator(".match .word")).to_have_text(["run"])


def test_weak_results_look_weak_and_back_returns_to_the_last_search(shelf, visit):
    page = visit(shelf)
    page.locator("#q").fill("a bill for goods that were delivered")
    expect(page.locator("#article h2")).to_have_text("Invoice")
    expect(page.locator("#results .message")).to_have_count(0)
    page.locator("#q").fill("recipe for chocolate cake")
    expect(page.locator("#results .message")).to_contain_text("Nothing fits well")
    expect(page.locator(".weak .match").first).to_have_css("opacity", "0.7")
    expect(page.locator("#article")).to_be_empty()
    page.keyboard.press("Escape")
    expect(page.locator("#q")).to_have_value("recipe for chocolate cake")
    page.go_back()
    expect(page.locator("#q")).to_have_value("a bill for goods that were delivered")


def test_better_results_replace_quick_ones_but_leave_the_chosen_row(shelf, visit):
    page, waiting = visit(shelf), []

    def answer(route, words):
        route.fulfill(json=[{"word": word, "id": word, "gloss": "a gloss", "score": 0.9} for word in words])

    def search(route):
        if "quick" in parse_qs(urlsplit(route.request.url).query):
            answer(route, "abc")
        else:
            waiting.append(route)

    def type_and_pause(text):
        page.locator("#q").fill(text)
        while not waiting:
            page.wait_for_timeout(50)
        expect(page.locator(".match .word")).to_have_text(list("abc"))

    page.route("**/api/search?*", search)
    type_and_pause("one")
    answer(waiting.pop(), "dcba")
    expect(page.locator(".match .word")).to_have_text(list("dcba"))

    type_and_pause("two")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    place = page.locator(":focus").bounding_box()
    answer(waiting.pop(), "dcba")
    expect(page.locator(".match .word")).to_have_text(list("abdc"))
    expect(page.locator(".match").nth(1)).to_be_focused()
    assert page.locator(":focus").bounding_box() == place


def test_keys_enter_and_leave_the_article_and_focus_outlasts_its_list(shelf, visit):
    page = visit(shelf, "?dictionary=long&pattern=sb*")
    page.get_by_label("adverb").wait_for()
    page.locator("#pattern").fill("sbb*")
    expect(page.locator(".match")).to_have_count(1)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#article")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".match")).to_be_focused()
    page.evaluate("history.go(-2)")
    expect(page.locator(".match")).to_have_count(16)
    expect(page.locator(":focus .word")).to_have_text("sbble")


def test_a_phone_returns_to_the_readers_place_in_the_list(shelf, visit):
    page = visit(shelf, "?dictionary=long&pattern=s*", is_phone=True)
    row = page.locator(".match").nth(24)
    row.scroll_into_view_if_needed()
    for leave in (page.get_by_role("link", name="All words").click, page.go_back):
        place = row.bounding_box()
        row.click()
        expect(page.locator("#article h2")).to_be_in_viewport()
        leave()
        expect(row).to_be_focused()
        assert row.bounding_box() == place
