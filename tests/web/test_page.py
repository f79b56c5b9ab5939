import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, server):
    """It fails a test in which a script fails, or anything is asked of another host."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith(server) or faults.append(request.url))
    page.goto(server)
    yield page
    page.close()
    assert not faults


def solve(page, text):
    page.fill("#text", text)
    page.press("#text", "Enter")


@pytest.mark.parametrize(("example", "answer"), [("Shopping", "37"), ("Sharing", "9"), ("修路", "550"), ("打折", "48")])
def test_each_example_is_solved_and_fits_a_phone(page, example, answer):
    page.set_viewport_size({"width": 360, "height": 740})
    page.get_by_role("button", name=example).click()
    expect(page.locator("#answer")).to_have_text(answer)
    expect(page.locator("#status")).to_contain_text("solved")
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360


def test_the_keyboard_chooses_a_node_and_its_words_light_up(page):
    solve(page, "Jo has 8 figs. She eats 3 of them. How many figs are left?")
    expect(page.locator("#node")).to_contain_text("- was generated")
    lights = "words => words.map(word => word.style.fillOpacity)"
    at_root = page.locator(".word rect").evaluate_all(lights)
    for _ in range(6):  # past the five buttons
        page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#node")).to_contain_text("3 was copied from clause 2")
    expect(page.get_by_role("radio", checked=True)).to_be_focused()
    expect(page.locator(".word.source")).to_have_text("3")
    assert page.locator(".word rect").evaluate_all(lights) != at_root
    page.get_by_role("radio", name="8").click()
    expect(page.locator(".word.source")).to_have_text("8")


def test_users_text_stays_text(page):
    solve(page, "Jo has 8 <b>figs</b> and eats 3 <script>of</script> them. How many are left?")
    expect(page.locator("#clauses")).to_contain_text("<script>")
    assert page.locator("main b, main script").count() == 0


def test_a_refusal_replaces_the_last_answer(page):
    solve(page, "Jo has 8 figs and eats 3. How many are left?")
    expect(page.locator("#result")).to_be_visible()
    solve(page, "How many figs?")
    expect(page.get_by_role("alert")).to_contain_text("no numbers")
    expect(page.locator("#result")).to_be_hidden()
