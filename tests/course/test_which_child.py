"""Which child a file means: what is certain is done, and the rest is asked once."""

from itertools import count

import pytest

from reread import accounts
from reread.content import Student
from reread.course.answers.recording import KeyReusedError, Try, record_answers
from reread.course.open_questions import Unanswered
from reread.course.roster.classroom import put_students
from reread.course.trials import enrolment, outcomes
from reread.errors import InputError
from reread.store import people


@pytest.fixture
def add(tmp_path):
    """Import a sheet whose lines are joined by slashes. Each new text gets a file of its own."""
    names, numbers = {}, count(1)

    def run(course, text, kind="results", **options):
        path = tmp_path / names.setdefault(text, f"sheet{next(numbers)}.csv")
        path.write_text(text.replace(" / ", "\n") + "\n", encoding="utf-8")
        return getattr(course, f"add_{kind}")(path, **options)

    return run


def marks(course):
    found = {person.id: "" for person in course.students()}
    for row in sorted(course.table("results").rows, key=lambda row: row["exercise"]):
        found[row["student"]] += f"{row['score']:g}"
    return found


def asked(add, course, text, **options):
    """The flags that answer the import's question, with the recommended one first."""
    before = course.students(), marks(course)
    with pytest.raises(Unanswered) as stop:
        add(course, text, **options)
    assert (course.students(), marks(course)) == before
    choices = sorted(stop.value.question.choices, key=lambda choice: not choice.recommended)
    return [choice.flag for choice in choices]


def card(course, name):
    [code] = accounts.new_codes(course.store, [people.require(course.store, name)]).values()
    return accounts.sign_in_by_code(course.store.database, code, "127.0.0.1")


def opens(course, session):
    account = accounts.identify(course.store.database, session, "session")
    return account and account.person


SEVEN_A = "student,q01,q02 / 1,0,0 / 2,1,1"
SEVEN_B = "student,q01,q02 / 1,1,1 / 2,0,0"
ANNA = "id,name,q01 / 1,Anna Berg,1 / 2,Bo Ek,1"
CY = "id,name,q01 / 1,Cy Dahl,0 / 2,Di Falk,1"


def test_a_number_holds_only_in_its_class(course, add):
    add(course, SEVEN_A, group="7A", quiz="W1")
    add(course, SEVEN_B, group="7B", quiz="W1")
    assert marks(course) == {"1": "00", "2": "11", "1 (7B)": "11", "2 (7B)": "00"}
    assert not add(course, SEVEN_A, group="7A", quiz="W1").changes
    week = "student,q03 / 1,1 / 2,0"
    assert asked(add, course, week) == ["--class 7A", "--class 7B", "--students new"]
    add(course, week, group="7B")
    assert not add(course, week).changes
    assert marks(course) == {"1": "00", "2": "11", "1 (7B)": "111", "2 (7B)": "000"}


@pytest.mark.parametrize("first", ["", "7A"])
@pytest.mark.parametrize("quiz", ["", "W1"])
def test_a_second_class_with_no_name_is_asked_about(file_course, add, first, quiz):
    add(file_course, SEVEN_A, group=first, quiz=quiz)
    assert "--students new" in asked(add, file_course, SEVEN_B, quiz=quiz)
    add(file_course, SEVEN_B, quiz=quiz, similar_students="new")
    assert sorted(marks(file_course).values()) == ["00", "00", "11", "11"]
    assert marks(file_course)["1"] == "00"
    assert not add(file_course, SEVEN_B, quiz=quiz).changes
    assert not add(file_course, SEVEN_B, quiz=quiz, similar_students="new").changes


def test_a_class_that_had_no_name_may_be_the_one_that_is_named(file_course, add):
    add(file_course, SEVEN_A)
    week = "student,q03 / 1,1 / 2,0"
    assert asked(add, file_course, week, group="7A") == ["--students same", "--students new"]
    add(file_course, week, group="7A", similar_students="same")
    add(file_course, "student,q04 / 1,1 / 2,0 / 3,1", group="7A")
    assert marks(file_course) == {"1": "0011", "2": "1100", "3": "1"}


def test_one_numbered_class_is_asked_nothing_from_week_to_week(file_course, add):
    add(file_course, SEVEN_A, quiz="W1")
    add(file_course, "id,name,class / 1,Anna Berg,7A / 2,Bo Ek,7A", "students")
    add(file_course, "student,q03 / 1,1 / 2,0 / 3,1")
    add(file_course, "student,q01,q02 / 1,1,0 / 2,1,1", quiz="W1")
    assert marks(file_course) == {"1": "101", "2": "110", "3": "1"}


def test_names_tell_two_numbered_classes_apart(file_course, add):
    add(file_course, ANNA)
    add(file_course, CY)
    add(file_course, "id,name,q02 / 1,Cy Dahl,1 / 2,D. Falk,0")
    assert marks(file_course) == {"1": "1", "2": "1", "1 (Cy Dahl)": "01", "2 (Di Falk)": "10"}


def test_a_class_that_is_numbered_anew_keeps_each_childs_work(file_course, add):
    add(file_course, ANNA, group="7A")
    shifted = "id,name,q02 / 1,Adam Al,0 / 2,Anna Berg,0 / 3,Bo Ek,1"
    assert asked(add, file_course, shifted, group="7A")[0] == "--students same"
    add(file_course, shifted, group="7A", similar_students="same")
    add(file_course, "id,q03 / 1,1 / 2,0 / 3,1", group="7A")
    assert marks(file_course) == {"1": "100", "2": "111", "1 (7A)": "01"}


def test_a_moved_student_takes_no_classmates_number(file_course, add):
    add(file_course, SEVEN_A, group="7A")
    add(file_course, SEVEN_B, group="7B")
    file_course.move_student(1, "7B")
    add(file_course, "student,q03 / 1,1 / 2,0", group="7B")
    assert not add(file_course, SEVEN_A, group="7A").changes
    assert (marks(file_course)["1"], marks(file_course)["1 (7B)"]) == ("00", "111")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("student,q01 / 0017,0 / 0018,1", "student,q02 / 17,1 / 18,1"),
        ("student,q01 / 17,0 / 18,1", "student,q02 / 0017,1 / 0018,1"),
        ("name,q01 / Chloé,0 / Bo,1", "name,q02 / Chloe,1 / Bo,1"),
        ("name,q01 / Anna Berg,0 / Bo Ek,1", "name,q02 / Berg Anna,1 / Ek Bo,1"),
        ("id,name,q01 / s1,Anna Berg,0 / s2,Bo Ek,1", "name,q02 / Anna Berg,1 / Bo Ek,1"),
        ("name,q01 / Anna Berg,0 / Bo Ek,1", "email,q02 / anna.berg@x.org,1 / bo.ek@x.org,1"),
        (
            "id,name,email,q01 / 1001,Kate Berg,k@x.org,0 / 1002,Bo Ek,b@x.org,1",
            "id,name,email,q02 / 1001,Katherine Lind,k@x.org,1 / 1002,Bo Ek,b@x.org,1",
        ),
    ],
)
@pytest.mark.parametrize("answer", ["same", "new"])
def test_likeness_is_asked_about_once(file_course, add, first, second, answer):
    add(file_course, first)
    assert asked(add, file_course, second) == ["--students same", "--students new"]
    add(file_course, second, similar_students=answer)
    add(file_course, second.replace("q02", "q03"))
    assert not add(file_course, first).changes
    expected = "011" if answer == "same" else "0"
    assert next(iter(marks(file_course).values())) == expected


def test_two_spellings_in_one_sheet_are_two_children(file_course, add):
    add(file_course, "name,q01 / Chloé,0 / Chloe,1")
    add(file_course, "name,q02 / Chloe,1")
    assert marks(file_course) == {"Chloé": "0", "Chloe": "11"}


def test_siblings_on_one_address_are_told_apart_by_name_in_any_order(file_course, add):
    add(file_course, "name,email,q01 / Ann Berg,h@x.org,1 / Bo Berg,h@x.org,0")
    add(file_course, "name,email,q02 / Bo Berg,h@x.org,0 / Ann Berg,h@x.org,1")
    add(file_course, "name,email,q03 / Bo Berg,h@x.org,0")
    assert list(marks(file_course).values()) == ["11", "000"]
    assert len(asked(add, file_course, "email,q04 / h@x.org,1")) == 3


def test_two_numbered_classes_in_one_file_go_on_alone_and_are_read_back(file_course, add, tmp_path):
    add(file_course, "class,student,q01 / 7A,1,1 / 7A,2,0 / 7B,1,0 / 7B,2,1")
    add(file_course, "student,q02 / 1,1 / 2,1", group="7B")
    add(file_course, "class,id,name / 7A,1,Ann Al / 7B,1,Cy Dahl", "students")
    assert list(marks(file_course).values()) == ["1", "0", "01", "11"]
    assert [person.name for person in file_course.students("7B")] == ["Cy Dahl", ""]
    file_course.export_folder(tmp_path / "all")
    assert not file_course.add_results(tmp_path / "all/results.csv").changes
    assert not file_course.add_students(tmp_path / "all/students.csv").changes


def test_one_of_two_namesakes_is_asked_about_each_time(file_course, add):
    add(file_course, "name,q01 / Anna Berg,0 / Anna Berg,1 / Bo Ek,1", repeated="namesakes")
    one = "name,q02 / Anna Berg,1 / Bo Ek,1"
    assert "--who 'Anna Berg=Anna Berg-2'" in asked(add, file_course, one)
    add(file_course, one, who="Anna Berg=Anna Berg-2")
    assert not add(file_course, one).changes
    assert len(asked(add, file_course, one.replace("q02", "q03"))) == 3
    add(file_course, "name,q04 / Anna Berg,0 / Anna Berg,1 / Bo Ek,1")
    assert marks(file_course) == {"Anna Berg": "00", "Anna Berg-2": "111", "Bo Ek": "111"}
    with pytest.raises(InputError, match="names no student"):
        add(file_course, one, who="Anna Berg=nobody")


@pytest.mark.parametrize(("answer", "expected"), [("last", "1"), ("first", "0"), ("both", "01")])
def test_two_undated_rows_of_one_student_are_asked_about(file_course, add, answer, expected):
    sheet = "email,q01 / nora@x.org,0 / omar@x.org,1 / nora@x.org,1"
    assert asked(add, file_course, sheet)[0] == "--repeated last"
    add(file_course, sheet, repeated=answer)
    assert marks(file_course)["nora@x.org"] == expected
    assert not add(file_course, sheet).changes


def test_a_log_may_hold_several_undated_tries(file_course, add):
    add(file_course, "student,exercise,correct / s1,q01,0 / s1,q01,1")
    assert marks(file_course) == {"s1": "01"}


@pytest.mark.parametrize("has_worked", [False, True])
def test_a_card_never_opens_the_next_child_with_its_number(course, add, has_worked):
    add(course, ANNA, group="7B")
    session = card(course, "1")
    if has_worked:
        course.record_answer(student="1", exercise="q05", score=1)
    course.undo()
    add(course, CY, group="7A")
    person = opens(course, session)
    assert (person and person.name) == ("Anna Berg" if has_worked else None)
    hers, his = (str(course.student_record(name)) for name in ("Anna Berg", "Cy Dahl"))
    assert "Cy Dahl" not in hers and "Anna" not in his and "7B" not in his
    course.erase_student("Anna Berg")
    assert people.require(course.store, "Cy Dahl").groups == ("7A",)
    assert "Anna" not in str(list(course.table("former-details").rows))


def test_a_card_opens_nobody_who_gets_its_id_or_address_later(course, add):
    add(course, "student,q01 / home@x.org,1 / 7,1")
    sessions = card(course, "home@x.org"), card(course, "7")
    course.undo()
    put_students(course.store, [Student("17", "Bo", email="home@x.org")])
    course.record_answer(student=7, exercise="q01", score=0)
    assert [opens(course, session) for session in sessions] == [None, None]


def test_a_card_works_again_when_its_child_is_imported_again(course, add):
    add(course, ANNA)
    session = card(course, "1")
    course.undo()
    add(course, ANNA, quiz="Week 1")
    assert opens(course, session).name == "Anna Berg"


def test_undoing_the_file_that_named_a_class_leaves_its_numbers_taken(file_course, add):
    first = add(file_course, ANNA).number
    second = add(file_course, "id,q02 / 1,1 / 2,1").number
    file_course.undo(first)
    add(file_course, CY)
    assert [person.name for person in file_course.students()][:3] == [
        "Anna Berg",
        "Bo Ek",
        "Cy Dahl",
    ]
    file_course.undo(second)
    assert [person.name for person in file_course.students()] == ["Cy Dahl", "Di Falk"]


def test_an_id_from_the_api_is_never_another_students_address(course):
    put_students(course.store, [Student("17", "Ann", email="old@x.org")])
    put_students(course.store, [Student("17", "Ann", email="new@x.org")])
    put_students(course.store, [Student("old@x.org", "Bo"), Student("new@x.org", "Cy")])
    course.record_answer(student="new@x.org", exercise="q01", score=1)
    assert [person.name for person in course.students()] == ["Ann", "Bo", "Cy"]
    assert marks(course) == {"17": "", "old@x.org": "", "new@x.org": "1"}


def test_a_split_gives_each_child_what_came_for_them_while_merged(course, add, tmp_path):
    store = course.store
    add(course, "id,name,email,q01,q02 / s1,Ann Al,a@x.org,0,0 / s2,Bo Ek,b@x.org,1,1", quiz="W1")
    course.add_students([Student("s3")])
    enrolment.start(store, "t", seed=0)
    outcomes.add_scores(store, "t", {people.require(store, "s1"): 10.0})
    session = card(course, "s2")
    course.merge_students(["s1", "s2"])

    add(course, "id,q01,q02 / s1,1,0 / s2,1,0", quiz="W1")
    add(course, "id,q03 / s1,1", quiz="W2")
    add(course, "email,q03 / b@x.org,1", quiz="W2")
    course.record_answer(student=opens(course, session).acting_id, exercise="q04", score=0)
    course.record_answer(student="b@x.org", exercise="q05", score=1)
    put_students(store, [Student("s2", "Bo Eklund", email="b@x.org")])
    (tmp_path / "exam.csv").write_text("student,score\ns2,20\n", encoding="utf-8")
    outcomes.add_scores(store, "t", tmp_path / "exam.csv")
    rows = course.student_record("s1")["trials"]
    assert {row["student"]: row["score"] for row in rows} == {"s1": 10, "s2": 20}

    course.split_student("s2")
    assert marks(course) == {"s1": "101", "s2": "10101", "s3": ""}
    assert [person.name for person in course.students()] == ["Ann Al", "Bo Eklund", ""]
    assert {row["student"]: row["score"] for row in course.table("trials").rows} == {
        "s1": 10,
        "s2": 20,
        "s3": None,
    }
    assert opens(course, session).id == "s2"


def test_a_refused_batch_adds_no_student(course):
    course.record_answer(student="s1", exercise="q01", score=1, key="a")
    for other in (Try("s1", "q01", 0, key="a"), Try("s2", "q02", 0, key="b")):
        with pytest.raises(KeyReusedError):
            record_answers(course.store, [Try("s2", "q01", 1, key="b"), other])
    assert marks(course) == {"s1": "1"}


def test_python_callers_may_give_a_number_a_text_or_one_class(file_course, tmp_path):
    for number in (17, 18):
        file_course.record_answer(student=number, exercise="q01", score=0)
    assert file_course.move_student(17, "Science 8, spring").groups == ("Science 8, spring",)
    file_course.merge_students([17, 18])
    assert file_course.split_student(18).id == "18"
    assert len(file_course.student_record(17)["results"]) == 1
    file_course.export_folder(str(tmp_path / "out"), student=17)
    file_course.erase_student(17)
    assert marks(file_course) == {"18": "0"}
    with pytest.raises(InputError, match="text or a whole number"):
        file_course.erase_student(None)
