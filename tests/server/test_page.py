"""The front page in a real browser."""

from xml.etree import ElementTree

import pytest
from browser import console_errors, overflows_sideways, set_viewport, visible
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

import gistree


@pytest.fixture
def page(browser, server):
    set_viewport(browser, 1280, 900)
    browser.get(str(server.base_url))
    settle(browser)
    yield browser
    assert console_errors(browser) == []


def wait_for(browser, condition):
    WebDriverWait(browser, 60, poll_frequency=0.05).until(lambda _: condition())


def settle(browser):
    wait_for(browser, lambda: browser.find_elements("css selector", "#results[aria-busy=false]"))


def paste(browser, text):
    browser.execute_script("document.getElementById('text').value = arguments[0]", text)
    browser.find_element("id", "analyse").click()
    settle(browser)


def marked_words(browser):
    return " ".join(visible(browser, ".gt-text mark")).split()


def test_example_is_ready_with_its_summary_marked_beside_the_tree(page):
    assert marked_words(page) == visible(page, "#summary")[0].replace("…", "").split() != []
    assert visible(page, ".gt-relation")


def test_question_and_budget_work_by_keyboard_and_keep_the_folds(page):
    page.find_element("css selector", "[role=treeitem]").send_keys(Keys.LEFT)
    page.find_element("id", "text").send_keys(Keys.TAB)
    ActionChains(page).send_keys("When will fares change?", Keys.ENTER).perform()
    settle(page)
    assert "Fares" in marked_words(page)
    assert len(marked_words(page)) <= 25
    ActionChains(page).send_keys(Keys.TAB, Keys.END).perform()
    settle(page)
    assert len(marked_words(page)) > 50
    assert len(visible(page, "[role=treeitem]")) == 1


def test_markup_stays_text_and_emoji_shift_no_mark(page):
    text = "🌧️🌧️ <img src=x onerror=\"document.title='changed'\"> is <b>bold</b> &amp; the farmers are unhappy."
    paste(page, text)
    assert visible(page, ".gt-text") == visible(page, "#summary") == [text]
    assert marked_words(page) == text.split()
    assert page.title == "gistree"
    assert not page.find_elements("css selector", "img")


def test_downloads_hold_the_tree(page, tmp_path):
    page.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    for name in ("rs3", "svg"):
        page.find_element("css selector", f"[data-format={name}]").send_keys(Keys.ENTER)
        wait_for(page, lambda name=name: (path := tmp_path / f"tree.{name}").exists() and path.stat().st_size)
    (document,) = gistree.read(tmp_path / "tree.rs3")
    assert [edu.text for edu in document.edus] == visible(page, ".gt-edu")
    assert ElementTree.parse(tmp_path / "tree.svg").getroot().tag.endswith("svg")


def test_refusal_is_shown_in_place_of_the_old_result(page):
    page.execute_script("const text = document.getElementById('text'); text.hidden = true")
    paste(page, "word " * 101_000)
    assert "limit" in visible(page, "#error")[0]
    assert not visible(page, "#summary")
    assert all("413" in error for error in console_errors(page))


@pytest.mark.parametrize("path", ["", "docs"])
def test_pages_fit_a_narrow_screen_and_load_only_from_the_server(page, server, path):
    set_viewport(page, 340, 700)
    if path:
        page.find_element("link text", "API").click()
        assert "POST /summarize" in visible(page, "h2")
    assert not overflows_sideways(page)
    loaded = page.execute_script("return performance.getEntriesByType('resource').map((each) => each.name)")
    assert loaded
    assert all(address.startswith(str(server.base_url)) for address in loaded)


def test_page_asks_for_the_token(browser, locked_server, token):
    browser.get(str(locked_server.base_url))
    settle(browser)
    assert "token" in visible(browser, "#error")[0]
    browser.find_element("id", "token").send_keys(token, Keys.ENTER)
    settle(browser)
    assert marked_words(browser)
    assert all("401" in error for error in console_errors(browser))
