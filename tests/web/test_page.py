import re
import tomllib

import pytest
from playwright.sync_api import expect

from tests.support import ROOT

FIGS = "Jo has 8 figs. She eats 3 of them. How many figs are left?"
LATIN = re.compile("[A-Za-z]{3}")


def solve(page, text):
    page.fill("#text", text)
    page.press("#text", "Enter")


def test_every_text_is_in_both_languages():
    texts = tomllib.loads((ROOT / "hms_dgl/web/static/words.toml").read_text(encoding="utf-8"))
    for key, text in texts.items():
        assert set(re.findall(r"\{(\w+)", text["en"])) == set(re.findall(r"\{(\w+)", text["zh"])), key


@pytest.mark.parametrize(
    ("language", "answers"),
    [
        ("en", {"Shopping": "$37", "Sharing": "9 rolls", "Multiple choice": "54 chairs"}),
        ("zh", {"修路": "550米", "打折": "48元", "选择题": "54支"}),
    ],
)
def test_each_example_is_answered_as_a_pupil_would(visit, language, answers):
    page = visit(language)
    for example, answer in answers.items():
        page.get_by_role("button", name=example).click()
        expect(page.locator(".solved output")).to_have_text(answer)
    expect(page.locator(".option")).to_have_text({"en": "Option B", "zh": "选 B"}[language])
    expect(page.locator(".steps")).to_contain_text("×")


def test_the_switch_translates_what_is_shown_and_a_reload_keeps_both(visit):
    page = visit()
    solve(page, FIGS)
    expect(page.locator("#answers h2")).to_have_text("Answer")
    page.get_by_role("button", name="中文").click()
    expect(page.locator("#answers h2")).to_have_text("答案")
    page.reload()
    expect(page.locator("#answers h2")).to_have_text("答案")
    expect(page.locator("#text")).to_have_value(FIGS)


def test_each_question_has_its_answer_and_its_tree(visit):
    page = visit()
    solve(page, "Jo has 8 figs and Al has 3 figs. (a) How many figs do they have in all? (b) How many more has Jo?")
    expect(page.locator("#answers h2")).to_contain_text(["Question 1", "Question 2"])
    expect(page.locator("#answers .steps")).to_contain_text(["= 11", "= 5"])
    expect(page.locator("#node")).to_contain_text("11")
    page.get_by_role("button", name="Question 2").click()
    expect(page.locator("#node")).to_contain_text("5")


def test_a_bare_sum_is_not_rounded_away_and_has_no_tree(visit):
    page = visit()
    solve(page, "100000 ÷ 3 = ?")
    expect(page.locator("output")).to_have_text(re.compile(r"33,?333"))
    expect(page.locator("#inside")).to_be_hidden()


@pytest.mark.parametrize(
    ("language", "text", "cause"),
    [
        ("en", "Jo has 8 figs and 3 pears. What is the square root of the figs?", "square root"),
        ("zh", "小雨有8个苹果和3个梨，苹果个数的平方根是多少？", "题目提到“平方根”"),
    ],
)
def test_a_doubted_answer_gives_its_reason_and_hides_its_guess(visit, language, text, cause):
    page = visit(language)
    solve(page, text)
    expect(page.locator("#answers .reason")).to_contain_text(cause)
    expect(page.locator("output, .solved")).to_have_count(0)
    expect(page.locator(".guess")).to_be_hidden()
    page.click("summary")
    expect(page.locator(".guess")).to_be_visible()
    assert bool(LATIN.search(page.inner_text("#answers"))) == (language == "en")


def test_the_numbers_are_marked_on_the_user_s_text_which_stays_text(visit):
    page = visit()
    solve(page, "🍎 Jo has twenty-four <b>figs</b> and eats 3 <script>of</script> them. How many are left?")
    expect(page.locator("mark span")).to_have_text(["twenty-four", "3"])
    expect(page.locator("mark small")).to_have_text(["24"])
    expect(page.locator("#marked")).to_contain_text("<script>")
    assert page.locator("main b, main script").count() == 0


def test_the_keyboard_chooses_a_node_and_its_words_light_up(visit):
    page = visit()
    solve(page, FIGS)
    expect(page.locator("#node")).to_contain_text("“-” was generated")
    lights = "words => words.map(word => word.style.fillOpacity)"
    at_root = page.locator(".word rect").evaluate_all(lights)
    page.get_by_role("button", name="Multiple choice").press("Tab")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#node")).to_contain_text("“3” was copied from clause 2")
    expect(page.get_by_role("radio", checked=True)).to_be_focused()
    expect(page.locator(".clause:has(.source)")).to_contain_text("Clause 2")
    assert page.locator(".word rect").evaluate_all(lights) != at_root
    page.get_by_role("radio", name="8").click()
    expect(page.locator(".word.source")).to_have_text("8")


def test_a_parsed_clause_wraps_with_its_arcs(visit, parsing_server):
    page = visit(address=parsing_server)
    solve(page, "Jo has 8 zebras and eats 3. How many are left?")
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"met an error \(500\).*has no sentence"))
    solve(page, "A shop has 49 red acorns, 43 blue acorns and 25 kites. How many acorns does it have?")
    expect(page.locator("#parser")).to_contain_text("Arcs lead")
    assert page.locator(".clause svg").count() > page.locator(".clause").count()
    assert page.locator(".arc").count() >= page.locator(".word").count() - page.locator(".clause").count()
    expect(page.locator(".arc title").filter(has_text="nsubj").first).to_be_attached()
    assert max(page.locator(".word").evaluate_all("all => all.map(one => one.getBoundingClientRect().right)")) < 360


@pytest.mark.parametrize(("language", "cause"), [("en", "no numbers"), ("zh", "题目中没有数")])
def test_a_refusal_replaces_the_last_answer(visit, language, cause):
    page = visit(language)
    solve(page, FIGS)
    expect(page.locator("#result")).to_be_visible()
    solve(page, "How many figs?")
    expect(page.get_by_role("alert")).to_contain_text(cause)
    expect(page.locator("#result")).to_be_hidden()


def test_the_first_solve_shows_that_it_is_working_until_the_server_fails(visit):
    page, held = visit(), []
    page.route("**/explain", lambda route: held.append(route))
    with page.expect_request("**/explain"):
        solve(page, FIGS)
    expect(page.get_by_role("status")).to_have_text("Working it out…")
    held[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.locator("#working")).to_be_hidden()
