from dataclasses import replace
from datetime import datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reread import sample
from reread.content import Answer, Exercise, Results
from reread.course import Course
from reread.course.open_questions import Unanswered
from reread.errors import InputError

MONDAY, FRIDAY = datetime(2026, 3, 2, 9, 15), datetime(2026, 3, 6, 10, 5)


def sheet(name, *answers, **more):
    return Results(name, [Answer(*answer) for answer in answers], **more)


def marks(course):
    return [(r["student"], r["exercise"], r["score"]) for r in course.table("results").rows]


def test_importing_twice_changes_nothing(course):
    results = sheet("quiz", ("s1", "q01", 1), ("s1", "q01", 0), ("s2", "q02", 0.5))
    assert course.add_results(results).counts["new answers"] == 3
    before = course.content.revision, course.imports()
    again = course.add_results(replace(results, name="quiz (1)"))
    assert (again.changes, again.number, again.counts["known answers"]) == (False, None, 3)
    assert (course.content.revision, course.imports()) == before
    assert marks(course) == [("s1", "q01", 1), ("s1", "q01", 0), ("s2", "q02", 0.5)]


def test_an_overlapping_export_adds_only_the_new_and_outlives_the_first(course):
    shared = ("s1", "q02", 1, MONDAY)
    first = course.add_results(sheet("march", ("s0", "q01", 0, MONDAY), shared))
    second = course.add_results(sheet("april", shared, ("s1", "q03", 1, FRIDAY)))
    assert (second.counts["new answers"], len(marks(course))) == (1, 3)
    course.undo(first.number)
    assert marks(course) == [("s1", "q02", 1), ("s1", "q03", 1)]
    assert [person.id for person in course.students()] == ["s1"]
    course.undo()
    assert (marks(course), course.students(), course.content.computed("student-model")) == (
        [], [], None,
    )  # fmt: skip


def test_a_changed_mark_supersedes_in_place_until_undone(course):
    old = sheet("quiz", ("s1", "q01", 0, MONDAY), ("s1", "q02", 1, MONDAY))
    course.add_results(old)
    assert course.add_results(sheet("new", ("s1", "q01", 1, MONDAY))).counts["changed answers"] == 1
    assert marks(course) == [("s1", "q01", 1), ("s1", "q02", 1)]
    assert [row["score"] for row in course.table("former-results").rows] == [0]
    assert "goes back" in course.add_results(old).notes[0]
    assert marks(course) == [("s1", "q01", 0), ("s1", "q02", 1)]
    course.undo()
    assert marks(course) == [("s1", "q01", 1), ("s1", "q02", 1)]
    course.undo()
    assert marks(course) == [("s1", "q01", 0), ("s1", "q02", 1)]


def test_an_undated_sheet_that_could_be_a_retake_asks_for_its_quiz(course):
    course.add_results(sheet("week1", ("s1", "q01", 0), ("s1", "q02", 1)))
    other = sheet("sheet", ("s1", "q01", 1), ("s1", "q02", 1))
    with pytest.raises(InputError, match="--quiz week1"):
        course.add_results(other)
    course.add_results(other, quiz="retake")
    assert [score for *_, score in marks(course)] == [0, 1, 1, 1]
    assert not course.add_results(other).changes
    course.add_results(other, quiz="week1")
    assert [score for *_, score in marks(course)] == [1, 1, 1, 1]


def test_a_growing_undated_sheet_adds_its_new_columns(file_course):
    file_course.add_results(sheet("marks", ("s1", "q01", 0)))
    file_course.add_results(sheet("marks", ("s1", "q01", 0), ("s1", "q02", 1), ("s2", "q01", 1)))
    assert marks(file_course) == [("s1", "q01", 0), ("s1", "q02", 1), ("s2", "q01", 1)]


def test_a_workbook_that_gains_a_tab_keeps_its_first_once(file_course):
    file_course.add_results(sheet("marks", ("s1", "q01", 0)))
    grown = sheet("marks", ("s1", "q01", 0, None, "March"), ("s1", "q01", 0, None, "April"))
    assert file_course.add_results(grown).counts["new answers"] == 1
    assert not file_course.add_results(grown).changes


def test_answers_are_in_order_of_time_whatever_the_order_of_imports(course):
    course.add_results(sheet("late", ("s1", "q02", 1, FRIDAY)))
    course.add_results(sheet("early", ("s1", "q01", 0, MONDAY)))
    assert [exercise for _, exercise, _ in marks(course)] == ["q01", "q02"]


def test_unknown_questions_are_reported_and_can_follow_later(file_course):
    results = sheet("quiz", ("s1", "q01", 1), ("s1", "x9", 0))
    outcome = file_course.add_results(results)
    assert "'x9'" in outcome.notes[0] and outcome.counts["answers to unknown questions"] == 1
    with pytest.raises(InputError, match="none of the questions"):
        file_course.add_results(sheet("other", ("s1", "x9", 0)))
    file_course.put_questions([{"id": "x9", "question": "What does a cell wall do?"}])
    assert file_course.add_results(results).counts["new answers"] == 1


@pytest.mark.parametrize("score", [1.5, -1, float("nan")])
def test_a_score_out_of_range_stores_nothing(file_course, score):
    with pytest.raises(InputError, match="s2's score on q01"):
        file_course.add_results(sheet("quiz", ("s1", "q01", 1), ("s2", "q01", score)))
    assert file_course.students() == []


@pytest.mark.parametrize("score", [0, 1])
def test_one_student_and_one_question_can_be_fitted(file_course, score):
    file_course.add_results(sheet("quiz", ("s1", "q01", score)))
    assert all(0 < row.mastery < 1 for row in file_course.gaps() if row.answers)


def test_a_preview_stores_nothing(course):
    outcome = course.add_results(sheet("quiz", ("s1", "q01", 1)), preview=True)
    assert (outcome.changes, outcome.counts["new students"]) == (True, 1)
    assert (len(course.imports()), course.students()) == (1, [])


def test_questions_match_by_a_loose_id_or_by_text(file_course, sample_questions):
    described = Exercise("q01", sample_questions[5].text.upper())
    answers = ("s1", "Question 3", 1), ("s1", "q01", 1), ("s1", sample_questions[7].text, 1)
    file_course.add_results(sheet("quiz", *answers, exercises=(described,)))
    assert [exercise for _, exercise, _ in marks(file_course)] == ["q03", "q06", "q08"]


def test_results_with_their_questions_need_no_bank_and_a_bank_adopts_them(course, tmp_path):
    text = "Why does a plant cell keep its shape in pure water?"
    asked = (Exercise("f1", text),)
    first = course.add_results(sheet("form", ("s1", "f1", 0, MONDAY), exercises=asked))
    course.add_results(sheet("form", ("s2", "f1", 1, FRIDAY), exercises=asked))
    course.undo(first.number)
    assert marks(course) == [("s2", "f1", 1)] and course.content.links["f1"]
    (bank := tmp_path / "bank.csv").write_text(f"id,question,answer\nb7,{text},Its wall\n")
    course.add_questions(bank)
    assert marks(course) == [("s2", "b7", 1)]


def test_a_removed_question_does_not_return_with_its_results(file_course):
    asked = (Exercise("f1", "How did you like this quiz?"),)
    results = sheet("form", ("s1", "f1", 0), ("s1", "q01", 1), exercises=asked)
    file_course.add_results(results)
    file_course.remove("questions", ["f1"])
    again = file_course.add_results(results)
    assert (again.changes, again.unknown) == (False, ["f1"])


def test_an_id_in_two_banks_needs_the_bank(file_course):
    file_course.put_questions([{"id": "q01", "question": "What is osmosis?"}], bank="second")
    results = sheet("quiz", ("s1", "q01", 1))
    with pytest.raises(InputError, match="--bank"):
        file_course.add_results(results)
    file_course.add_results(results, bank="second")
    assert marks(file_course) == [("s1", "second:q01", 1)]


def test_slots_are_shown_and_confirmed(file_course):
    results = sheet("grades", ("s1", "1", 1, MONDAY), ("s1", "2", 0, MONDAY), slots=True)
    with pytest.raises(Unanswered, match="--confirm-slots") as asked:
        file_course.add_results(results)
    assert [line[:6] for line in asked.value.question.details] == ["1: q01", "2: q02"]
    assert marks(file_course) == []
    file_course.add_results(results, confirm_slots=True)
    assert marks(file_course) == [("s1", "q01", 1), ("s1", "q02", 0)]


def test_slots_follow_an_earlier_responses_report(file_course):
    def attempt(*pairs):
        return [Answer("s1", q, s, MONDAY, id=f"s1/start/{i}") for i, (q, s) in enumerate(pairs, 1)]

    guessed = [a._replace(response="x") for a in attempt(("q09", 0), ("q04", 1))]
    graded = [a._replace(points=a.score) for a in attempt(("1", 0.5), ("2", 1), ("3", 1))]
    file_course.add_results(Results("responses", guessed))
    outcome = file_course.add_results(Results("grades", graded, slots=True))
    assert marks(file_course) == [("s1", "q09", 0.5), ("s1", "q04", 1)]
    assert "'s1'" in outcome.notes[0]
    assert not file_course.add_results(Results("responses", guessed)).changes


def test_the_bank_marks_what_the_file_does_not(file_course):
    chosen = {"q01": "Cell wall", "q02": "Vacuoles"}
    unmarked = [Answer("s1", q, float("nan"), response=r) for q, r in chosen.items()]
    file_course.add_results(Results("form", [], unmarked=unmarked))
    assert marks(file_course) == [("s1", "q01", 1), ("s1", "q02", 0)]


def test_exported_results_read_back_as_the_same_answers(course, tmp_path):
    course.add_results(
        sheet("quiz", ("s1", "q01", 1 / 3), ("s1", "q01", 1), ("s2", "q02", 0, MONDAY))
    )
    course.record_answer(student="s1", exercise="q03", score=0, response="=1+1", kind="after-key")
    course.export_folder(tmp_path / "all")
    assert not course.add_results(tmp_path / "all/results.csv").changes
    with course.copy(tmp_path / "copy.reread") as copy:
        copy.add_results(tmp_path / "all/results.csv")
        assert marks(copy) == marks(course)
        assert {row["kind"] for row in copy.table("results").rows} == {"marked", "after-key"}


EVENTS = st.frozensets(st.tuples(st.sampled_from("ab"), st.integers(1, 3)), min_size=1)


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(EVENTS, min_size=2, max_size=4), st.randoms())
def test_after_any_undos_the_course_holds_what_the_other_files_do(file_course, files, random):
    standing = {}
    for events in files:
        results = sheet("f", *((s, f"q0{q}", 1, MONDAY) for s, q in sorted(events)))
        if number := file_course.add_results(results).number:
            standing[number] = {(s, f"q0{q}", 1) for s, q in events}
    for number in random.sample(list(standing), len(standing)):
        file_course.undo(number)
        del standing[number]
        assert sorted(marks(file_course)) == sorted(set().union(*standing.values()))


def test_recording_is_safe_to_retry(course, target):
    answer = {"student": "s1", "exercise": "q01", "score": 0, "key": "k"}
    assert course.record_answer(**answer) and not course.record_answer(**answer)
    with pytest.raises(InputError, match="another answer"):
        course.record_answer(**answer | {"exercise": "q02"})
    reading = {"student": "s1", "section": "1.1", "seconds": 30, "key": "k"}
    assert course.record_reading(**reading) and not course.record_reading(**reading)
    with Course.open(target) as other:
        assert marks(other) == [("s1", "q01", 0)] and len(list(other.table("readings").rows)) == 1


@pytest.mark.parametrize(
    "bad", [{"score": 2}, {"score": "1"}, {"exercise": "zz"}, {"student": " "}, {"time": "today"}]
)
def test_a_bad_answer_leaves_no_student_behind(file_course, bad):
    with pytest.raises(InputError):
        file_course.record_answer(**{"student": "s1", "exercise": "q01", "score": 1} | bad)
    assert file_course.students() == []


def test_the_bank_knows_a_tolerance_that_moodles_responses_report_hides(file_course, tmp_path):
    (bank := tmp_path / "pi.gift").write_text("::pi::What is the value of pi?{#3.14:0.01}\n")
    file_course.add_questions(bank)
    (report := tmp_path / "responses.csv").write_text(
        "Surname,First name,State,Started on,Grade/2.00,Question 1,Response 1,Right answer 1\n"
        "A,Ann,Finished,2026-03-02 09:00,1.00,What is the value of pi?,3.141,3.14\n"
        "B,Bo,Finished,2026-03-02 09:00,1.00,What is the value of pi?,3.2,3.14\n"
    )
    file_course.add_results(report)
    assert marks(file_course) == [("Ann A", "pi", 1), ("Bo B", "pi", 0)]


def test_a_sheet_that_counts_its_questions_is_shown_beside_the_bank(tmp_path):
    (bank := tmp_path / "quiz.gift").write_text("::in::What is osmosis?{}\n\n::out::And ATP?{}\n")
    with Course.create(tmp_path / "c.reread", sample.BOOK, bank, method="lexical") as course:
        counted = sheet("marks", ("s1", "Q1", 1), ("s1", "Q2", 0))
        with pytest.raises(Unanswered, match="Q2: out"):
            course.add_results(counted)
        course.add_results(counted, confirm_slots=True)
        assert marks(course) == [("s1", "in", 1), ("s1", "out", 0)]
