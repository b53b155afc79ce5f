"""Double clicks, reloads and older tabs, with each form sent as its page has it."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from lxml import html

from reread import accounts, jobs
from reread.content import Answer, Results, Student
from reread.course import Course
from reread.course.trials import enrolment
from reread.errors import InputError
from reread.jobs import worker
from reread.lms import exporting
from reread.store import advice_log, schema

CODE = re.compile(r"<code>(\w{4}-\w{4}-\w{4})</code>")


class Tab:
    """A loaded page, whose buttons can be pressed any number of times."""

    def __init__(self, client, reply):
        self.client, self.reply, self.text = client, reply, reply.text

    def press(self, label, /, **typed):
        page = html.fromstring(self.text)
        button = next(b for b in page.iter("button") if label in b.text_content())
        form, values = next(button.iterancestors("form")), {}
        for name, value in form.form_values():
            values.setdefault(name, []).append(value)
        if button.get("name"):
            values[button.get("name")] = button.get("value")
        address = button.get("formaction") or form.action
        return Tab(self.client, self.client.post(address, data=values | typed))


@pytest.fixture
def tab(served, monkeypatch):
    monkeypatch.setattr(jobs, "_launch", lambda database, job, order: worker.run(json.loads(order)))
    client = served.client("teacher")
    client.follow_redirects = True

    def open_tab(page):
        address = page if page.startswith("/") else f"/teach/{served.key}/{page}"
        return Tab(client, client.get(address))

    return open_tab


def add_quiz(course, name, score=0):
    answers = [Answer("ada", f"q0{n}", score) for n in range(1, 6)]
    course.add_results(Results(name, answers), quiz=name)


def test_a_double_click_and_a_reload_show_the_same_cards(served, tab):
    served.course.add_students([Student("cy", "Cy Test")])
    handouts = tab("handouts")
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(handouts.press, ["Make a card"] * 2)
    [code] = CODE.findall(first.text)
    assert CODE.findall(second.text) == CODE.findall(tab(first.reply.url.path).text) == [code]
    assert accounts.sign_in_by_code(served.database, code, "")
    with served.database.connection() as connection:
        assert code not in repr(connection.execute(schema.submissions.select()).all())
    assert served.client("teacher").get(first.reply.url.path).status_code == 404
    served.course.erase_student("cy")
    assert "Cy Test" not in tab(first.reply.url.path).text


def test_a_new_card_asks_first_and_is_made_once(served, tab):
    question = tab("student?student=ada").press("Print a new card")
    assert accounts.sign_in_by_code(served.database, served.codes["ada"], "")
    [code], again = (CODE.findall(question.press("Make new cards").text) for _ in range(2))
    assert again == [code] and accounts.sign_in_by_code(served.database, code, "")


def test_a_form_counts_again_only_if_it_is_changed(served, tab):
    page = tab("/teach/tokens")
    for label in ("one", "one", "two"):
        page.press("Make a token", label=label)
    labels = [token.label for token in accounts.tokens(served.database, served.teachers["teacher"])]
    assert labels == ["", "one", "two"]


def test_an_upload_and_a_job_start_once(served, tab):
    page = tab("imports")
    fields = dict(html.fromstring(page.text).forms[0].form_values())
    files = {"files": ("class.csv", "id,name\ncy,Cy Test")}
    address = f"/teach/{served.key}/imports"
    assert len({page.client.post(address, data=fields, files=files).url for _ in range(2)}) == 1
    settings = tab("settings")
    first, second = (settings.press("Taught so far") for _ in range(2))
    assert "Saved." in first.text and second.reply.url.path == first.reply.url.path
    assert second.reply.history[0].headers["location"] == first.reply.history[0].headers["location"]


def test_a_refused_form_can_be_sent_again(served, tab):
    page = tab("manage")
    assert page.press("Rename", name="Other").reply.status_code == 422
    served.other_course.rename("Another")
    page.press("Rename", name="Other")
    assert served.course.content.name == "Other"


def test_an_older_tab_saves_only_what_was_edited(served, tab):
    served.course.add_students([Student("cy", "Cy Test", "7B")])
    enrolment.start(served.store, "Spring")
    ada, bo, _ = (f"score{person.key}" for person in served.course.students())
    scores, student, topics = tab("trials"), tab("student?student=ada"), tab("topics")
    tab("trials").press("Save the scores", **{ada: "12"})
    scores.press("Save the scores", **{bo: "7"})
    stored = {row["student"]: row["score"] for row in served.course.table("trials").rows}
    assert stored == {"ada": 12, "bo": 7, "cy": None}

    served.course.move_student("ada", ["7B"])
    student.press("Save", groups=["7A", "Choir"])
    assert set(served.course.students()[0].groups) == {"7B", "Choir"}

    tab("topics").press("Save the topics", outline="Cells")
    topics.press("Save the topics")
    question = topics.press("Save the topics", outline="Energy\n  Sugar")
    assert [topic.title for topic in served.course.content.topics] == ["Cells"]
    question.press("Save mine")
    assert [topic.title for topic in served.course.content.topics] == ["Energy", "Sugar"]


def test_a_trial_draws_the_class_that_was_picked(served, tab):
    served.course.add_students([Student(f"s{n}", f"Kid {n}", "7B") for n in range(12)])
    question = tab("trials").press("Draw lots", name="Spring", group="7B")
    assert "7B. Students in the draw: 12" in question.text
    assert not list(served.course.table("trials").rows)
    question.press("Draw lots")
    assert len(list(served.course.table("trials").rows)) == 12


def test_a_teacher_sees_a_students_view_and_stays_signed_in(served, tab):
    add_quiz(served.course, "Quiz 1")
    ada, client = served.course.students()[0], tab("/teach").client
    warning = client.post("/sign-in", data={"code": served.codes["ada"]})
    view = f"{served.base}/as/{ada.key}"
    assert f'href="{view}"' in warning.text
    page = tab(f"{view}/reread")
    assert "what Ada Test sees" in page.text and "You missed" in page.text
    assert not advice_log.shown(served.store, ada)
    assert "nothing is saved" in client.post(f"{view}/questions/1").text
    assert tab("students").reply.status_code == 200
    assert [served.client(who).get(view).status_code for who in ("bo", "stranger")] == [403, 404]
    Tab(client, warning).press("Sign me out")
    assert tab("students").reply.status_code == 403


def test_a_quiz_is_renamed_removed_and_brought_back(served, tab):
    course = served.course
    add_quiz(course, "Quiz 1")
    add_quiz(course, "Quiz 2", 1)
    with pytest.raises(InputError, match="has had the name"):
        course.rename_quiz("Quiz 1", "Quiz 2")
    tab("manage").press("Rename: Quiz 1", name="Cells")
    question = tab("manage").press("Remove: Cells")
    assert "5 answers stop counting" in question.text and len(course.quizzes()) == 2
    question.press("Remove Cells")
    assert [row["score"] for row in course.table("results").rows] == [1] * 5
    course.undo()
    assert [quiz.name for quiz in course.quizzes()] == ["Cells", "Quiz 2"]
    course.remove_quiz("Cells")
    add_quiz(course, "Cells")
    assert len(list(course.table("results").rows)) == 10


def test_a_bank_is_renamed_and_removed(served, tab):
    course = served.course
    bank = course.content.parts[course.content.live("exercise")["q01"].owner].id
    tab("manage").press(f"Rename: {bank}", name="Autumn")
    tab("manage").press("Remove: Autumn").press("Remove Autumn")
    assert "q01" not in course.content.exercises
    course.undo()
    assert "q01" in course.content.exercises and "Autumn" in course.content.live("bank")


def test_a_renamed_course_keeps_its_statements_and_a_deleted_one_leaves_nothing(served, tab):
    add_quiz(served.course, "Quiz 1")
    before = exporting.batch(served.store)
    served.course.rename("Biology 8")
    assert exporting.batch(served.store) == before
    question = tab("manage").press("Delete the course")
    assert all("Your courses" in question.press("Delete Biology 8").text for _ in range(2))
    assert Course.open(served.database).content.name == "Other"
    assert b"Ada Test" not in served.database.path.read_bytes()


def test_the_commands_rename_and_delete(served, cli):
    add_quiz(served.course, "Quiz 1")
    file, which = served.database.path, ("--course", "Biology")
    assert cli("rename", file, "course", "Biology", "--course", served.course.content.name)[0] == 0
    assert cli("rename", file, "quiz", "Cells", *which)[0] == 1
    assert cli("rename", file, "quiz", "Quiz 1", "Cells", *which)[0] == 0
    assert cli("remove", file, "quizzes", "Cells", *which)[0] == 0
    assert served.course.quizzes() == []
    assert [cli("delete", file, *which, *yes)[0] for yes in ([], ["--yes"])] == [1, 0]


def test_a_taken_name_and_an_unknown_language_are_pointed_out(served, tab):
    client = tab("/teach").client
    preview = client.post("/teach", files={"files": ("book.md", "# Cells\n\nA cell lives.\n")})
    typed = {"course.name": "Other", "course.method": "lexical"}
    assert "There is a course named" in Tab(client, preview).press("Start the", **typed).text
    assert "Other" not in tab("/teach").text
    assert "not a language" in tab("settings").press("Link again", spoken="xx").text


def test_a_students_view_and_the_menu_are_accessible_on_a_phone(served, browser):
    add_quiz(served.course, "Quiz 1")
    page = browser.page
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"/sign-in?link={served.link()}")
    page.wait_for_url("**/teach**")
    for address in (
        f"/teach/{served.key}/manage",
        f"{served.base}/as/1",
        f"{served.base}/as/1/reread",
    ):
        page.goto(address)
        browser.check()
