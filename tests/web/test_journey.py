from reread import library
from reread.content import Bank, Resource
from reread.course.advice import libraries
from reread.store import advice_log
from tests.web.test_reader import KINDS, history

LENSES = (
    "A microscope makes small things look larger. A light microscope has an eyepiece lens and an "
    "objective lens, and its magnification is the product of the two. A stain on the slide makes "
    "the parts of a cell easier to see. An electron microscope has a far higher resolution. "
)


def test_a_students_journey_on_a_phone_by_keyboard(served, browser, tmp_path):
    course, page = served.course, browser.page
    course.add_questions(Bank("kinds", tuple(KINDS)))
    for exercise in KINDS:
        course.correct("pin", "link", exercise.id, "1.1")
    course.correct("pin", "link", "q07", "1.2")
    course.release(list(course.content.exercises))
    course.change_settings(compare=True)
    article = Resource("lens", "Microscope", LENSES * 4, language="en")
    library.add(tmp_path / "library", [article])
    libraries.attach(served.store, tmp_path / "library")
    libraries.decide(served.store, "approve", [a.id for a in libraries.candidates(served.store)])
    page.set_viewport_size({"width": 360, "height": 700})

    page.goto(served.base)
    browser.check()
    page.keyboard.type(served.codes["ada"])
    page.keyboard.press("Enter")
    page.get_by_role("link", name="1.1").wait_for()
    browser.check()

    page.goto(f"{served.base}/sections/1.1")
    page.get_by_text("more questions").press("Enter")
    browser.check()
    essay = page.locator(".question", has_text="root cell no chloroplasts")
    essay.get_by_role("textbox").fill("It is dark")
    essay.get_by_role("button", name="Check").press("Enter")
    essay.get_by_role("button", name="Partly right").press("Enter")
    essay.get_by_role("link", name="Try again").wait_for()

    page.get_by_role("link", name="Search").press("Enter")
    page.get_by_role("searchbox").fill("microscopes")
    page.keyboard.press("Enter")
    page.locator("mark").first.wait_for()
    page.emulate_media(color_scheme="dark")
    browser.check()
    page.get_by_role("link", name="1.2").press("Enter")

    question = page.locator(".question", has_text="methylene blue on some cheek")
    question.get_by_label("To keep them alive").press("Space")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    question.get_by_role("button", name="Helpful", exact=True).press("Enter")
    question.get_by_role("button", pressed=True).wait_for()
    assert page.url.partition("#")[0].endswith("/sections/1.2")
    browser.check()
    excerpt = question.locator(".passage").inner_text()
    question.get_by_role("link", name="Show it in 1.2").press("Enter")
    assert page.locator(":target").inner_text() in excerpt

    aside = page.get_by_role("complementary")
    aside.get_by_text("Why").press("Enter")
    assert aside.get_by_role("progressbar", name="Relevance").is_visible()
    aside.get_by_role("link", name="Microscope").press("Enter")
    page.get_by_text("far higher resolution").first.wait_for()
    browser.check()

    for _ in range(4):
        course.record_answer(student="ada", exercise="q07", score=0)
    page.get_by_role("link", name="What should I reread?").press("Enter")
    page.locator(".worked summary", has_text="1.2").press("Enter")
    browser.check()
    page.get_by_role("link", name="Svenska").press("Enter")
    page.get_by_role("button", name="Logga ut").press("Enter")
    page.get_by_role("heading", name="Logga in").wait_for()

    ada = history(served)
    assert [(a.exercise, a.score, a.kind) for a in ada.answers[:2]] == [
        ("essay", 0.5, "self-marked"),
        ("q07", 0, "marked"),
    ]
    assert [e.subject for e in advice_log.shown(served.store, ada.person) if e.helpful] == ["q07"]


def test_only_time_that_is_seen_and_active_counts_as_reading(served, browser):
    page = browser.page
    page.clock.install()
    page.clock.pause_at("2099-01-01")
    page.goto(f"/sign-in#{served.codes['ada']}")
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="1.1").click()
    page.wait_for_load_state()
    hide = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    for seconds in (20, 600):
        page.keyboard.press("Shift")
        page.clock.run_for(seconds * 1000)
        with page.expect_response("**/readings"):
            page.evaluate(hide, True)
        page.clock.run_for(50_000)
        page.evaluate(hide, False)
    assert [(r.section, r.seconds) for r in history(served).readings] == [("1.1", 20), ("1.1", 90)]


def test_a_teachers_link_signs_in_by_itself(served, browser):
    browser.page.goto(f"/sign-in?link={served.link()}&next={served.base}")
    browser.page.get_by_text("This is what students see").wait_for()
