from reread import sample
from reread.course import Course

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def marks():
    """Twelve students, every third of whom misses the first section's questions."""
    rows = [["student", *(f"q{n:02}" for n in range(1, 21))]]
    rows += [
        [f"Student {s}", *("0" if s % 3 == 0 and n <= 5 else "2" for n in range(1, 21))]
        for s in range(1, 13)
    ]
    return "\n".join(map(",".join, rows))


def test_a_teachers_journey_on_a_phone_in_the_dark(served, browser):
    page = browser.page
    page.set_default_timeout(40_000)
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")

    def press(name, then="", role="button"):
        with page.expect_navigation():
            page.get_by_role(role, name=name).first.press("Enter")
        page.locator("main").get_by_text(then).first.wait_for()
        browser.check()

    page.goto(f"/sign-in?link={served.link()}")
    if page.url.partition("?")[0].endswith("/sign-in"):
        page.get_by_role("button", name="Sign in").click()
    page.get_by_label("Drop files here").set_input_files([sample.BOOK])
    unplaced = sample.QUESTIONS.read_text("utf-8").replace("section", "note", 1)
    page.evaluate(DROP, ["questions.csv", unplaced])
    page.evaluate(DROP, ["Quiz 1.csv", marks()])
    browser.check()
    press("Read the files", "could be points")
    page.get_by_label("The numbers are points").check()
    press("Check again", "maximum")
    page.get_by_label("Points for each question").fill("2")
    press("Check again", "240 new")
    page.get_by_label("Name", exact=True).fill("Biology 8")
    page.get_by_label("Link questions to the book").select_option("lexical")
    page.get_by_label("School class").fill("8B")
    press("Start the course", "The files are stored")
    course = Course.open(served.database, "Biology 8")

    press("Review the links", "Which passage", "link")
    for key in "1sn":
        page.locator("form.review:focus").wait_for()
        with page.expect_navigation():
            page.keyboard.press(key)
    assert [c.target == "not-in-book" for c in course.content.corrections] == [False, True]

    press("See the class", "Who is stuck on what", "link")
    page.locator("td.gap a").first.click()
    page.get_by_text("cabbage").wait_for()
    browser.check()
    press("Class, code and data", "Erase", "link")
    press("Erase this student", "for good")
    press("Erase", "Done.")
    assert len(course.students()) == 11

    page.get_by_text("More", exact=True).click()
    press("Questions", "released", "link")
    press("Release all", "60 of 60")
    for name in ("Topics", "Readings", "Students", "Settings", "Rename or remove"):
        page.get_by_role("link", name=name, exact=True).first.press("Enter")
        page.get_by_role("heading", name=name, level=1).wait_for()
        browser.check()
    press("Hand out sheets", "Reading sheets", "link")
    press("Make cards", "Student 1")
    page.reload()
    assert page.get_by_role("img", name="QR code").count() == 11
    press("Add results", "Added so far", "link")
    press("Undo Quiz 1", "To get it back")
    press("Undo", "Undone")
    assert not list(course.table("results").rows)
