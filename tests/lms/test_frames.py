"""Launches in Chromium, inside another site's frame."""

from urllib.parse import urlencode

import pytest
from lxml import html

from reread.lms import launches

IN_A_FRAME = "if (parent !== window) Object.defineProperty(%s, {get() {throw Error('blocked')}});"
NO_STORAGE = IN_A_FRAME % "window, 'sessionStorage'"
NO_COOKIES = IN_A_FRAME % "document, 'cookie'"
WAYS = {
    "partitioned cookie": NO_STORAGE,
    "session storage": NO_COOKIES,
    "platform storage": NO_STORAGE + NO_COOKIES,
    "new window": NO_STORAGE + NO_COOKIES,
}


@pytest.fixture
def page(chromium, live, new_lms):
    new_lms.add()
    new_lms.connect()
    new_lms.tool = live
    with chromium.new_context() as context:
        yield context.new_page()
        assert {cookie["name"] for cookie in context.cookies()} <= {"reread-lms"}


def framed(page, lms, url):
    page.goto(f"{lms.url}/course?{urlencode({'src': url})}")
    return page.frame_locator("[name=tool]")


@pytest.mark.parametrize("way", WAYS)
def test_a_student_gets_in(page, served, new_lms, way):
    url = new_lms.start(name="Cy Test", custom={"section": "1.2"})
    page.context.add_init_script(WAYS[way])
    if way == "session storage":  # Chromium may deny it to another site's frame
        new_lms.url = new_lms.url.replace("localhost", "127.0.0.1")
        new_lms.now.set_launch_presentation_claim(return_url=new_lms.url)
    shown = framed(page, new_lms, url + "&lti_storage_target=keeper" * (way == "platform storage"))
    if way == "new window":
        with page.expect_popup() as popup:
            shown.get_by_role("button", name="Open Reread in a new window").click()
        shown = popup.value
    title = served.course.content.sections["1.2"].title
    shown.get_by_role("heading", name=title, level=1).wait_for()
    assert "Cy Test" in shown.locator(".masthead").inner_text()


def test_a_login_that_began_elsewhere_signs_nobody_in(page, served, new_lms):
    begun = served.client().get(new_lms.start()).text
    shown = framed(page, new_lms, html.fromstring(begun).forms[0].get("data-url"))
    assert "another browser" in shown.get_by_role("alert").inner_text()


def test_a_teacher_connects_a_course_and_adds_a_graded_link(page, served, new_lms):
    served.course.release(list(served.course.content.exercises))
    shown = framed(page, new_lms, new_lms.start("t1", "staff", context="c2", choosing=True))
    shown.get_by_label("Course code").fill(launches.new_code(served.store))
    shown.get_by_role("button", name="Connect").click()
    shown.get_by_label("What should the link open?").select_option("2.1")
    shown.get_by_role("checkbox").check()
    shown.get_by_role("button", name="Add the link").click()
    shown.get_by_text("Link added").wait_for()
    assert [item["custom"] for item in new_lms.items] == [{"section": "2.1", "graded": "true"}]


def test_the_teachers_page_is_accessible(browser, served, lms):
    lms.launch(custom={"section": "1.1", "graded": "true"})
    browser.page.goto(f"/sign-in?link={served.link()}")
    browser.page.wait_for_url("**/teach**")
    browser.page.set_viewport_size({"width": 360, "height": 700})
    browser.page.goto(f"/teach/{served.key}/lms")
    browser.page.get_by_role("button", name="Make a course code").click()
    for summary in browser.page.locator(".lms summary").all():
        summary.click()
    browser.check()
