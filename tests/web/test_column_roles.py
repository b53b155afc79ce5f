"""A sheet in an unknown layout is read by giving its columns their roles in the preview."""

from playwright.sync_api import expect

from reread.web.teacher.column_roles import roles_given

SHEET = 'Wer,"Platz\nim Raum",q01,q02\nada,14,3,0\nbo,7,1,2\n'


def test_roles_and_maximums_are_given_in_the_preview(served, browser):
    page = browser.page
    page.request.post("/sign-in", form={"link": served.link()})
    page.goto(f"/teach/{served.key}/imports")
    file = {"name": "odd.csv", "mimeType": "text/csv", "buffer": SHEET.encode()}
    page.get_by_label("Drop files here").set_input_files(file)
    page.get_by_role("button", name="Read the files").click()

    def check_again():
        with page.expect_navigation():
            page.get_by_role("button", name="Check again").click()
        page.get_by_role("heading", name="What was read").wait_for(timeout=60_000)

    page.get_by_label("Read as").select_option("results", timeout=60_000)
    check_again()
    expect(page.locator(".columns li").first).to_contain_text("adabo")
    roles = {
        "Wer": "Student’s id",
        "Platz": "Leave out",
        "q01": "Points or a tick",
        "q02": "Points or a tick",
    }
    for header, role in roles.items():
        page.get_by_role("combobox", name=header).select_option(label=role)
    check_again()
    page.get_by_label("Maximum points: q01").fill("4")
    page.get_by_label("Maximum points: q02").fill("2")
    check_again()
    expect(page.get_by_label("Maximum points: q01")).to_have_value("4")
    page.set_viewport_size({"width": 390, "height": 800})
    browser.check()
    page.get_by_role("button", name="Store these").click()
    page.get_by_text("The files are stored").first.wait_for(timeout=60_000)
    rows = served.course.table("results").rows
    assert {(row["student"], row["exercise"]): row["score"] for row in rows} == {
        ("ada", "q01"): 0.75,
        ("ada", "q02"): 0,
        ("bo", "q01"): 0.25,
        ("bo", "q02"): 1,
    }


def test_a_change_in_one_tab_stands_and_earlier_roles_stay():
    fields = {"column": "Wer=name\r\nQ. 1=mark/4", "role.0.Q. 2": "response", "role.1.Q. 2": ""}
    fields |= {"role.0.Q. 1": "", "most.0.Q. 1": "4", "role.0.Wer": ""}
    assert roles_given(fields).splitlines() == ["Wer=name", "Q. 1=mark/4", "Q. 2=response"]
    assert roles_given(fields | {"every-question": "mark"}).splitlines() == [
        "Wer=name",
        "*=mark",
        "Q. 2=response",
    ]
