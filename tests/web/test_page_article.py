"""The page's article, and its view of a text."""

import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect


def test_an_article_leads_with_the_sense_that_was_matched_or_linked(shelf, visit):
    page = visit(shelf, "?dictionary=long&q=move+fast+on+foot&word=run")
    first = page.locator("#article .sense").first
    expect(first.locator(".gloss")).to_have_text("move fast on foot")
    expect(first.locator(".example")).to_have_text(list("abcd"))
    expect(page.locator(".jumps button")).to_have_text(["verb 10", "noun 9"])
    page.get_by_role("button", name="7 more senses").click()
    page.get_by_role("button", name="noun 9").click()
    expect(page.locator("#article").get_by_text("score number 0")).to_be_in_viewport()
    assert page.locator("#article").evaluate("article => article.scrollTop") > 0

    first.get_by_role("link", name="sprint").dispatch_event("click")
    expect(page.locator("#article h2")).to_have_text("sprint")
    expect(page.locator("#article h2")).to_be_in_viewport()
    page.get_by_role("link", name="Look up").click()
    page.locator("#q").fill("sprint")
    page.locator("#article dd").get_by_role("link", name="run").click()
    expect(first.locator(".gloss")).to_have_text("move fast on foot")
    page.locator("#q").fill("run")
    expect(first.locator(".gloss")).to_contain_text("score number 0")
    expect(page.locator("#article")).not_to_contain_text("runs")  # a form that was only guessed


def test_a_sense_shows_its_columns_lines_links_and_date(shelf, visit):
    sense = visit(shelf, "?view=lookup&q=invoice").locator("#article .sense")
    expect(sense.locator("dt")).to_have_text(["Owner", "Status"])
    expect(sense.locator("dd")).to_have_text(["Finance", "Deprecated"])
    assert "delivered.\nSee" in sense.locator(".gloss").inner_text()
    expect(sense.locator(".gloss a")).to_have_attribute("href", "https://example.org/wiki/Bill_(law)")
    changed = datetime.fromisoformat(sense.locator("time").get_attribute("datetime"))
    assert abs(datetime.now(UTC) - changed) < timedelta(hours=1)


def test_arabic_has_its_root_and_mixed_glosses_keep_their_order(shelf, visit):
    page = visit(shelf, "?dictionary=ar&view=lookup&q=سفينة")
    expect(page.locator("#article .aliases")).to_have_text(re.compile("root.?س ف ن.?سَفّان"))
    for word, start, direction in ("بروتوكول", "HTTP", "rtl"), ("كتب", "plural", "ltr"):
        page.locator("#q").fill(word)
        expect(page.locator("#article .gloss", has_text=start)).to_have_css("direction", direction)

    page.get_by_role("link", name="Explain", exact=True).click()
    page.locator("#q").fill("Royal Navy سفينة في البحر")
    expect(page.locator(".tower")).to_have_count(5)
    towers = sorted(page.locator(".tower .token").all(), key=lambda token: token.bounding_box()["x"])
    assert [token.inner_text() for token in towers] == ["البحر", "في", "سفينة", "Royal", "Navy"]


def test_a_pasted_text_has_its_terms_marked_and_each_opens_its_sense(site, visit):
    page = visit(site, "?view=read")
    for text, marked, gloss in (
        ("🐟 <b>Fish</b> swim\nby the river bank.", ["river", "bank"], "the side of a river"),
        ("The bank keeps my money safe.", ["bank", "money"], "a place that keeps money"),
    ):
        page.get_by_label("Text to read").fill(text)
        expect(page.locator(".mention")).to_have_text(marked)
        assert page.locator(".reading").inner_text() == text
        page.locator(".mention", has_text="bank").click()
        expect(page.locator("#article .gloss").first).to_have_text(gloss)
