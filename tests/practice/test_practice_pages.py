"""The drill and the exam with no kernel, and all that the browser keeps of them."""

import base64
import gzip
import json
import re
import time
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect
from quizzing import choose, chosen, hand_in, press, question, stored

from fold_lab import practice
from fold_lab.practice.catalogue import topic_of
from fold_lab.practice.papers import paper, syllabus_note
from fold_lab.practice.quiz import Quiz
from fold_lab.show import pages
from fold_lab.show.assets import STATIC, style

PAPER = paper(4, "course", 5)
FORMAT_1 = Path(__file__).with_name("progress_format_1.json")  # as released: never regenerate it
SITTINGS_1 = FORMAT_1.with_name("sittings_format_1.json")  # a check and a drill; the same holds
MORNING = datetime(2030, 3, 4, 9)
REFUSE = "Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied') } })"
FILL_UP = "Storage.prototype.setItem = () => { throw new Error('quota') }"


def write_page(path, *elements):
    sheet = style(STATIC / "page.css", Quiz.entry.with_suffix(".css"))
    html = pages.page("Practice", "".join(elements), sheet, Quiz.page_script())
    path.write_text(html, encoding="utf-8")
    return path.as_uri()


def banks_in(html):
    packed = re.findall(r'data-packed="(.*?)"', html)
    return [json.loads(gzip.decompress(base64.b64decode(text))) for text in packed]


@pytest.fixture(scope="module")
def elements():
    """With a notebook's small stock, which is quicker to make than a page's."""
    drill = practice.drill("srm", seed=0)
    drill.page_data = lambda: drill.bank
    return drill.page_element(), practice.exam(4, seed=5).page_element()


@pytest.fixture(scope="module")
def address(elements, tmp_path_factory):
    return write_page(tmp_path_factory.mktemp("practice") / "page.html", *elements)


@pytest.fixture
def visit(address):
    """visit(tab) opens the page there, and returns the drill and the exam."""

    def open_in(tab):
        tab.goto(address)
        expect(tab.locator(".fl-quiz")).to_have_count(2)
        return tab.locator(".fl-quiz").all()

    return open_in


@pytest.fixture
def elsewhere(browser):
    """A page that shares no storage with `page`."""
    context = browser.new_context()
    yield context.new_page()
    context.close()


def on_show(drill):
    """The drill's problem, made again from the kind and seed in its label."""
    kind, seed = re.search(r"(\w+), seed (\d+)", drill.inner_text()).groups()
    return practice.problem(kind, int(seed))


def wrong(problem):
    return next(letter for letter in problem.lettered if letter != problem.letter)


def answer(drill, rightly):
    problem = on_show(drill)
    choose(drill, problem.letter if rightly else wrong(problem))
    expect(drill.locator(".quiz-reply")).to_contain_text("Right" if rightly else "Not quite")
    press(drill, "Next")
    return problem


def save(quiz, path):
    with quiz.page.expect_download() as download:
        press(quiz, "Save to file")
    download.value.save_as(path)
    return path


def load(quiz, content):
    with quiz.page.expect_file_chooser() as chooser:
        press(quiz, "Load from file")
    chooser.value.set_files({"name": "mine.json", "mimeType": "text/plain", "buffer": content})
    message = quiz.locator(".quiz-filed")
    expect(message).not_to_be_empty()
    return message.inner_text()


def test_the_page_holds_twenty_of_each_kind_and_ten_papers_in_a_megabyte(site):
    lesson = site / "12_exam_practice.html"
    _, exam, drill = banks_in(lesson.read_text(encoding="utf-8"))
    assert set(drill["stock"]) == set(practice.KINDS)
    for kind, problems in drill["stock"].items():
        assert len(problems) == 20 and len({problem["id"] for problem in problems}) >= 18, kind
    assert len({sheet["id"] for sheet in exam["papers"]}) == 10
    assert lesson.stat().st_size < 1e6


def test_a_miss_returns_after_two_others_until_it_is_mended(visit, page):
    drill, _ = visit(page)
    while on_show(drill).numeric:  # even a choice among words must come back afresh
        press(drill, "Next")
    asked = [answer(drill, rightly=turn not in (0, 3)) for turn in range(10)]
    kinds = [problem.kind for problem in asked]
    assert len({problem.seed for problem in asked}) == 10
    assert [turn for turn, kind in enumerate(kinds) if kind == kinds[0]] == [0, 3, 6]
    assert len(set(kinds)) == 8


def test_a_run_of_misses_still_lets_new_kinds_in(visit, page):
    drill, _ = visit(page)
    assert len({answer(drill, rightly=False).kind for _ in range(7)}) == 5


def test_only_the_first_try_scores_and_a_miss_links_to_its_lesson(visit, page):
    drill, _ = visit(page)
    topic = topic_of(practice.problem("ridge_slope", 0)).title
    drill.get_by_label("Topic").select_option(topic)
    press(drill, "Hint")
    assert topic_of(answer(drill, rightly=True)).title == topic
    missed = on_show(drill)
    choose(drill, wrong(missed))
    expect(drill.locator(".quiz-study")).to_contain_text(missed.sources[0].label)
    answer(drill, rightly=True)
    press(drill, "Solution")
    answer(drill, rightly=True)

    drill, _ = visit(page)
    expect(drill.get_by_label("Topic")).to_have_value(topic)
    press(drill, "Progress")
    expect(drill.get_by_role("row", name=f"{topic} 1 of 3")).to_be_visible()
    expect(drill.locator(".quiz-progress")).to_contain_text(missed.sources[0].label)
    sources = [source for given in stored(page)["answers"] for source in given["sources"]]
    taught = {f"{s['lesson']}.html#{s['heading'].replace(' ', '-')}".rstrip("#") for s in sources}
    links = {link.get_attribute("href") for link in drill.locator(".quiz-progress a").all()}
    assert links and links <= taught


def test_a_weak_kind_returns_after_one_three_and_seven_days(visit, page):
    page.clock.set_fixed_time(MORNING)
    drill, _ = visit(page)
    weak = answer(drill, rightly=False).kind
    assert [answer(drill, rightly=True).kind for _ in range(3)][2] == weak
    returns = []
    for day in (1, 3, 4, 10, 11, 40):
        page.clock.set_fixed_time(MORNING + timedelta(days=day))
        press(drill, "Next")
        if "missed on an earlier day" in drill.inner_text():
            returns.append((day, answer(drill, rightly=True).kind))
    assert returns == [(1, weak), (4, weak), (11, weak)]


def test_the_exam_keeps_its_marks_back_asks_before_handing_in_and_then_reviews(visit, page):
    _, exam = visit(page)
    expect(exam).to_contain_text(syllabus_note("course"))
    expect(exam).to_contain_text("4 questions in 24 minutes")
    press(exam, "Start")
    for letter in [wrong(PAPER[0]), *(problem.letter for problem in PAPER[1:])]:
        choose(exam, letter)
        expect(exam.locator(".quiz-reply")).to_be_empty()
        exam.get_by_role("button", name="Next").click(force=True)
    expect(exam.get_by_role("button", name=re.compile("Hint|Solution|Progress"))).to_have_count(0)
    exam.get_by_role("button", name="Next").click(force=True, click_count=3)
    exam.get_by_role("button", name="Finish").click(click_count=3)
    page.keyboard.press("Enter")
    press(exam, "Keep working")
    expect(exam).to_contain_text("4 of 4 answered")
    hand_in(exam)
    expect(exam.locator(".quiz-reply")).to_have_text(PAPER[0].mark(wrong(PAPER[0])).feedback)

    choose(exam, PAPER[0].letter)
    _, exam = visit(page)
    expect(exam.locator(".quiz-reply")).to_contain_text("Right")
    expect(exam).to_contain_text(f"You handed in {wrong(PAPER[0])}, which is wrong")
    expect(exam.locator(".quiz-score")).to_have_text("You scored 3 of 4.")
    expect(exam.locator(".quiz-study")).to_contain_text(PAPER[0].sources[0].label)


def test_ten_papers_differ_and_old_ones_leave_their_scores(visit, page):
    sit_blank = """(exam, names) => names.forEach((name) =>
        [...exam.querySelectorAll("button")].find((one) => one.textContent === name).click())"""
    _, exam = visit(page)
    for number in range(11):
        assert ("is a repeat" in exam.inner_text()) == (number == 10)
        exam.evaluate(sit_blank, ["Start", "Finish", "Hand in", "Another paper"])
    record = stored(page)
    assert len({score["paper"] for score in record["scores"]}) == 10
    assert (len(record["scores"]), len(record["exams"]), record["answers"]) == (11, 10, [])
    exam.get_by_role("button", name="Review").first.click()
    expect(exam).to_contain_text("You left this one blank")


def test_the_clock_runs_through_a_reload_stops_for_a_pause_and_says_when_time_is_up(visit, page):
    def after(minutes):
        page.clock.set_fixed_time(MORNING + timedelta(minutes=minutes))
        return visit(page)[1]

    exam = after(0)
    press(exam, "Start")
    choose(exam, PAPER[0].letter)
    expect(after(10).get_by_role("timer")).to_have_text("14:00 left")
    press(exam, "Pause")
    expect(exam.locator(".quiz-choices")).to_have_count(0)
    press(after(1000), "Carry on")
    expect(exam.get_by_role("timer")).to_have_text("14:00 left")
    expect(after(9000).locator(".quiz-score")).to_have_text(
        "Time is up, and your paper was handed in. You scored 1 of 4."
    )
    (score,), (given,) = stored(page)["scores"], stored(page)["answers"]
    assert score["time"] - given["time"] == 1014 * 60_000  # when it ran out, and not today


def test_a_sitting_outlives_the_browser(visit, playwright, launching, tmp_path):
    def launch():
        return playwright.chromium.launch_persistent_context(tmp_path, **launching)

    with launch() as context:
        drill, exam = visit(context.pages[0])
        answer(drill, rightly=True)
        press(exam, "Start")
        choose(exam, "D")
    with launch() as context:
        drill, exam = visit(context.pages[0])
        expect(drill).to_contain_text("Today: 1 of 1 right")
        expect(chosen(exam)).to_have_text("D")


def test_two_tabs_share_one_sitting(visit, page):
    drill, exam = visit(page)
    other_drill, other_exam = visit(page.context.new_page())
    press(exam, "Start")
    choose(exam, PAPER[0].letter)
    expect(chosen(other_exam)).to_have_text(PAPER[0].letter)
    press(other_exam, "Next")
    choose(other_exam, PAPER[1].letter)
    answer(other_drill, rightly=True)
    expect(question(drill)).to_have_text(question(other_drill).text_content())
    answer(drill, rightly=False)
    hand_in(exam)
    expect(other_exam).to_contain_text("You scored 2 of 4")
    expect(other_drill).to_contain_text("Today: 3 of 4 right")


def test_a_press_in_a_tab_that_has_fallen_behind_answers_nothing_unseen(visit, page):
    behind = page.context.new_page()
    behind.add_init_script("addEventListener('storage', (e) => e.stopImmediatePropagation())")
    (drill, _), (old_drill, _) = visit(page), visit(behind)
    answer(drill, rightly=True)
    behind.wait_for_function("localStorage.getItem('fold_lab practice')?.includes('\"turn\":2')")
    choose(old_drill, "A")
    assert question(old_drill).inner_text() == question(drill).inner_text()
    assert len(stored(behind)["answers"]) == 1


def test_a_file_carries_all_to_another_address_and_takes_nothing_away(
    visit, page, elsewhere, tmp_path
):
    page.clock.set_fixed_time(MORNING)
    drill, exam = visit(page)
    answer(drill, rightly=True)
    press(exam, "Start")
    choose(exam, "B")
    page.clock.set_fixed_time(MORNING + timedelta(minutes=4))
    content = save(exam, tmp_path / "saved.json").read_bytes()
    assert content.isascii()

    # This page has other papers, and it is the next day.
    quizzes = (practice.exam(2).page_element(), practice.check("imputation").page_element())
    elsewhere.clock.set_fixed_time(MORNING + timedelta(days=1))
    elsewhere.goto(write_page(tmp_path / "other.html", *quizzes))
    new_exam = elsewhere.locator(".fl-quiz").first
    press(new_exam, "Start")
    choose(new_exam, "A")
    hand_in(new_exam)
    for copy in (content, b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n")):
        assert "Loaded 1 answer and 1 paper" in load(new_exam, copy)
    assert [len(stored(elsewhere)[part]) for part in ("answers", "exams")] == [2, 2]
    for name in ("Another paper", "Carry on", "Carry on"):
        press(new_exam, name)
    expect(new_exam.get_by_role("timer")).to_have_text("20:00 left")
    expect(chosen(new_exam)).to_have_text("B")
    assert question(new_exam).inner_text() == question(exam).inner_text()

    page.clock.set_fixed_time(MORNING + timedelta(minutes=5))
    choose(exam, "C")
    load(exam, content)  # an older copy of the same sitting
    expect(chosen(exam)).to_have_text("C")


def test_work_carried_on_elsewhere_is_kept_though_time_ran_out_here(
    visit, page, elsewhere, tmp_path
):
    page.clock.set_fixed_time(MORNING)
    _, exam = visit(page)
    press(exam, "Start")
    choose(exam, PAPER[0].letter)
    content = save(exam, tmp_path / "saved.json").read_bytes()
    for tab in (page, elsewhere):
        tab.clock.set_fixed_time(MORNING + timedelta(days=1))
    expect(exam).to_contain_text("Time is up")
    load(exam, content)
    assert len(stored(page)["exams"]) == 1

    _, carried = visit(elsewhere)
    load(carried, content)
    for name in ("Carry on", "Next"):
        press(carried, name)
    choose(carried, PAPER[1].letter)
    hand_in(carried)
    load(exam, save(carried, tmp_path / "back.json").read_bytes())
    assert [score["right"] for score in stored(page)["scores"]] == [1, 2]
    assert len(stored(page)["answers"]) == 2


def test_a_file_of_format_1_opens_whole(visit, page):
    drill, exam = visit(page)
    assert "Loaded 4 answers and 2 papers" in load(drill, FORMAT_1.read_bytes())
    press(drill, "Progress")
    expect(drill.locator(".quiz-progress")).to_contain_text("Scores of 1 mock exam")
    expect(exam).to_contain_text("scored 1 of 2")
    for _ in range(2):
        press(exam, "Carry on")
    expect(chosen(exam)).to_have_text("B")


def test_the_answers_and_misses_of_format_1_show_though_the_questions_have_changed(page, tmp_path):
    drill = practice.drill("srm")
    drill.page_data = lambda: drill.bank
    quizzes = [drill, *map(practice.check, ("imputation", "scaling"))]
    page.goto(write_page(tmp_path / "page.html", *(quiz.page_element() for quiz in quizzes)))
    drill, answered, other = (page.locator(".fl-quiz").nth(i) for i in range(3))
    load(drill, SITTINGS_1.read_bytes())
    expect(answered).to_contain_text("1 of 1 right first time")
    expect(question(answered)).to_contain_text("One fold holds")
    expect(other).not_to_contain_text("first time")
    press(answered, "Start again")
    expect(question(answered)).to_contain_text("One turn")
    for _ in range(3):
        press(drill, "Next")
    (missed,) = json.loads(SITTINGS_1.read_text())["answers"]
    expect(drill).to_contain_text(re.compile(rf"{missed['kind']}, seed \d+ · like one that you"))


def test_loading_a_later_file_loses_no_answer_and_no_miss(page, elsewhere, elements, tmp_path):
    problems = practice.CHECKS["scaling"]
    address = write_page(tmp_path / "a.html", elements[0], practice.check("scaling").page_element())
    for tab in (page, elsewhere):
        tab.goto(address)
    (drill, check), (far_drill, far_check) = (
        [tab.locator(".fl-quiz").nth(i) for i in (0, 1)] for tab in (page, elsewhere)
    )
    missed = answer(drill, rightly=False)
    for letter in (wrong(problems[0]), problems[1].letter):
        choose(check, letter)
        press(check, "Next")
    choose(far_check, problems[0].letter)
    for _ in range(2):
        press(far_check, "Next")
    choose(far_check, problems[2].letter)
    press(far_drill, "Next")
    load(drill, save(far_drill, tmp_path / "phone.json").read_bytes())
    expect(check).to_contain_text("2 of 3 right first time")
    assert missed.kind in [answer(drill, rightly=True).kind for _ in range(3)]


def test_progress_lists_a_few_recent_weak_points_and_every_score(visit, page):
    record = json.loads(FORMAT_1.read_text())
    given, score = record["answers"][0] | {"right": False}, record["scores"][0]
    places = [f"old {i}" for i in range(60)] + [f"new {i % 12}" for i in range(60)]
    record["answers"] = [
        given | {"id": str(i), "time": i, "sources": [{"lesson": "", "label": place}]}
        for i, place in enumerate(places)
    ]
    record["scores"] = [score | {"id": str(i)} for i in range(42)]
    drill, _ = visit(page)
    load(drill, json.dumps(record).encode())
    press(drill, "Progress")
    listed = drill.locator(".quiz-list", has_text="recent misses").locator("li")
    expect(listed).to_have_text([f"new {i} (5 missed)" for i in range(5)])
    expect(drill.locator("details li")).to_have_count(42)


def test_the_second_tap_of_a_double_tap_answers_nothing(visit, page):
    page.set_viewport_size({"width": 375, "height": 700})
    drill, _ = visit(page)
    # Whatever the next problem's length, one of its choices comes up under the finger.
    page.add_style_tag(
        content="""[data-key=next], .later [data-key='choice A'] { position: fixed; inset: 0 auto
        auto 0; width: 99px } .later [data-key='choice A'] { z-index: 9 }"""
    )
    drill.evaluate("quiz => quiz.onclick = () => quiz.classList.add('later')")
    taps = page.context.new_cdp_session(page)

    def tap(seconds):  # with its own time, since a busy machine may be slow to deliver it
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "x": 40, "y": 20, "button": "left", "clickCount": 1}
            taps.send("Input.dispatchMouseEvent", event | {"timestamp": start + seconds})

    start = time.time()
    tap(0)
    tap(0.2)
    assert (stored(page)["drills"][0]["turn"], stored(page)["answers"]) == (2, [])
    tap(0.9)
    assert len(stored(page)["answers"]) == 1


def test_on_a_phone_the_running_paper_its_clock_and_a_message_are_in_sight(visit, page):
    page.set_viewport_size({"width": 375, "height": 500})
    _, exam = visit(page)
    press(exam, "Start")
    page.goto("about:blank")
    drill, exam = visit(page)
    expect(question(exam)).to_be_in_viewport()
    exam.get_by_role("button", name="Next").scroll_into_view_if_needed()
    expect(exam.get_by_role("timer")).to_be_in_viewport(ratio=1)
    load(drill, FORMAT_1.read_bytes())
    press(drill, "Progress")
    load(drill, b"{")
    expect(drill.locator(".quiz-filed")).to_be_in_viewport(ratio=0.9)


def test_a_damaged_file_gets_a_reason_and_replaces_nothing(visit, page):
    drill, _ = visit(page)
    answer(drill, rightly=True)
    before, good = stored(page), FORMAT_1.read_bytes()

    def changed(old, new):
        assert old in good
        return good.replace(old, new)

    for content, reason in [
        (good[:-200], "cannot be read as JSON"),
        (b"", "cannot be read as JSON"),
        (good.decode().encode("utf-16")[2:], "cannot be read as JSON in UTF-8"),
        (b"null", "is not progress"),
        (b'{"cells": []}', "is not progress"),
        (changed(b'"version": 1', b'"version": 2'), "from a newer fold_lab"),
        (changed(b'"right": true', b'"right": "yes"'), "].right is missing or wrong"),
        (changed(b'"exams"', b'"examz"'), "exams is missing or wrong"),
        (changed(b'"at": 0', b'"at": 9'), "lost some of its questions"),
        (changed(b'"lesson": "', b'"lesson": "../'), "lesson is missing or wrong"),
    ]:
        message = load(drill, content)
        assert message.startswith("mine.json") and reason in message
        assert stored(page) == before


def test_the_text_of_a_loaded_file_stays_text(visit, page):
    markup = '<img src="x" onerror="window.ran = 1"><p onclick="window.ran = 1">Press</p>'
    record = json.loads(FORMAT_1.read_text())
    for attempt in (attempt for exam in record["exams"] for attempt in exam["attempts"]):
        problem = attempt["problem"]
        problem.update(question=markup, solution=markup, hint=markup, kind="constructor")
        for choice in problem["choices"]:
            choice["text"] = choice["mark"]["text"] = markup
    for entry in record["answers"]:
        entry.update(kind="__proto__", sources=[{"lesson": "03_ridge", "label": markup}])
    _, exam = visit(page)
    load(exam, json.dumps(record).encode())
    for name in ("Review", "Hint", "Solution", "Progress"):
        press(exam, name)
    choose(exam, "A")
    question(exam).get_by_text("Press").click()
    expect(question(exam)).to_contain_text('<img src="x"')
    expect(exam.locator(".quiz-progress a")).to_have_text(markup)
    assert page.locator(".fl-quiz :is(img, [onclick])").count() == 0
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize("refusal", [REFUSE, FILL_UP], ids=["blocked", "full"])
def test_without_storage_it_works_says_so_and_saves_to_a_file(visit, page, tmp_path, refusal):
    page.add_init_script(refusal)
    drill, exam = visit(page)
    answer(drill, rightly=True)
    answer(drill, rightly=False)
    press(exam, "Start")
    expect(drill).to_contain_text("Today: 1 of 2 right")
    expect(drill.locator(".quiz-trouble")).to_contain_text("refuses to store your progress")
    record = json.loads(save(drill, tmp_path / "saved.json").read_text())
    assert (len(record["answers"]), len(record["exams"])) == (2, 1)


def test_storage_that_cannot_be_read_is_left_alone_until_it_is_erased(visit, page):
    newer = {"format": "fold_lab practice", "version": 2}
    visit(page)
    page.evaluate("text => localStorage.setItem('fold_lab practice', text)", json.dumps(newer))
    drill, _ = visit(page)
    answer(drill, rightly=True)
    expect(drill.locator(".quiz-trouble")).to_contain_text("from a newer fold_lab")
    for name in ("Progress", "Erase progress", "Keep them", "Erase progress"):
        press(drill, name)
    assert stored(page) == newer
    press(drill, "Erase them")
    answer(drill, rightly=True)
    expect(drill.locator(".quiz-trouble")).to_have_count(0)
    assert len(stored(page)["answers"]) == 1


def test_a_vote_stays_text_and_is_kept_until_it_is_started_again(page, tmp_path):
    vote = practice.vote("Is <b>x</b> safe?", {"<i>Yes": "<img src=x>", "No": "Quite."}, "No")
    address = write_page(tmp_path / "page.html", vote.page_element())
    page.goto(address)
    choose(page, "A")
    page.reload()
    expect(page.locator(".quiz-reply")).to_have_text("Not quite. <img src=x>")
    expect(question(page)).to_have_text("Is <b>x</b> safe?")
    press(page, "Start again")
    expect(page.locator(".quiz-reply")).to_be_empty()


def test_every_kind_is_drawn_whole_and_fits_a_phone(visit, page, elements):
    faults = """(quiz, problems) => problems.filter((problem) => {
        const record = JSON.parse(localStorage.getItem("fold_lab practice"));
        record.drills[0].attempt.problem = problem;
        localStorage.setItem("fold_lab practice", JSON.stringify(record));
        dispatchEvent(new Event("storage"));
        const written = document.createElement("div");
        written.innerHTML = problem.question + problem.solution;
        const drawn = [...quiz.querySelectorAll(".quiz-question, .quiz-solution")];
        const plain = (html) => html.replaceAll(' class=""', "");
        const whole = drawn.map((part) => part.innerHTML).join("") === plain(written.innerHTML);
        const boxes = [document.documentElement, ...quiz.querySelectorAll(".fl-scroll")];
        return !whole || boxes.some((box) => box.scrollWidth > box.clientWidth + 1);
    }).map(({ kind }) => kind)"""
    page.set_viewport_size({"width": 375, "height": 700})
    drill, _ = visit(page)
    press(drill, "Solution")
    (bank,) = banks_in(elements[0])
    problems = [problem for stock in bank["stock"].values() for problem in stock]
    assert set(drill.evaluate(faults, problems)) == set()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_screen_is_accessible_on_a_phone(visit, page, violations, scheme):
    def assert_usable():
        assert violations(page, ".fl-quiz") == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        buttons = page.locator(".fl-quiz button")
        assert min(buttons.evaluate_all("all => all.map((one) => one.offsetHeight)")) >= 44

    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme=scheme)
    drill, exam = visit(page)
    choose(drill, wrong(on_show(drill)))
    for name in ("Hint", "Solution", "Progress"):
        press(drill, name)
    press(exam, "Start")
    choose(exam, "A")
    press(exam, "Finish")
    assert_usable()
    press(exam, "Hand in")
    expect(exam.get_by_role("group", name="Result")).to_be_focused()
    assert_usable()
