import csv
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select

from reread import library
from reread.content import Answer, Resource, Results, Student
from reread.course import Course
from reread.course.advice import rounds
from reread.course.trials import enrolment, outcomes
from reread.errors import InputError
from reread.formats.lists.survey import Reply
from reread.store import advice_log, people, schema, trials

OCCASIONS = [{}, {"missed": "q01"}, {"section": "2.1"}]


def lists(course, student, **options):
    items = course.recommend(student=student, **options)
    return [(item.section, item.reasons, item.passages, item.question) for item in items]


@pytest.mark.parametrize("occasion", OCCASIONS)
def test_each_arm_gets_its_advice_and_it_is_logged(trial, occasion):
    course, of = trial.course, trial.of
    during = {s: lists(course, s, **occasion) for s in trial.arms()}
    assert not any(during[s] for s in of["control"])
    assert all(during[s] == during[of["standard"][0]] for s in of["standard"])
    assert bool(during[of["standard"][0]]) == ("missed" not in occasion)
    for student, items in during.items():
        [entry] = advice_log.shown(trial.store, people.require(trial.store, student))
        assert [item["section"] for item in entry.items] == [item[0] for item in items]
    enrolment.end(trial.store, "spring")
    assert all(during[s] == lists(course, s, **occasion) for s in of["personalised"])
    assert any(lists(course, s, **occasion) for s in of["control"])


def test_the_standard_list_is_the_full_one_and_grows_with_the_course(trial):
    course, student = trial.course, trial.of["standard"][0]
    full = [item.section for item in course.recommend(student=student, top=1)]
    personal = {i.section for s in trial.of["personalised"] for i in course.recommend(student=s)}
    assert personal <= set(full) and full == [s for s in course.content.sections if s in full]
    name, link = next((n, k[0]) for n, k in course.content.links.items() if k[0].section > full[-1])
    course.record_answer(student=trial.of["control"][0], exercise=name, score=1)
    assert [item.section for item in course.recommend(student=student)] == [*full, link.section]


def test_a_guest_gets_nothing_and_the_teacher_can_still_look(trial):
    assert trial.course.recommend(missed="q01", approved_only=True) == []
    assert trial.course.recommend(missed="q01")


def test_two_recommenders_keep_their_methods_whichever_is_asked_for(taught):
    usual = {
        arm: {p.id: lists(taught, p.id, method=method) for p in taught.students()}
        for arm, method in [("personalised", "default"), ("published", "published")]
    }
    enrolment.start(taught.store, "two", arms=["published", "default"], seed=0)
    drawn = enrolment.members(taught.store, enrolment.require(taught.store, "two"))
    for arm in usual:
        own = [p.id for p, member in drawn.items() if member.arm == arm]
        assert any(usual["personalised"][s] != usual["published"][s] for s in own)
        for method in ("default", "published"):
            assert all(lists(taught, s, method=method) == usual[arm][s] for s in own)


def test_sheets_show_gaps_only_to_the_personalised(trial, tmp_path):
    folder = trial.course.report(tmp_path / "report").parent
    pages = {s: (folder / f"sheets/{s}.html").read_text("utf-8") for s in trial.arms()}
    assert {trial.arms()[s] for s in pages if "Needs work" in pages[s]} == {"personalised"}
    assert [s for s in pages if "no reading list for you" in pages[s]] == trial.of["control"]
    with (folder / "class-reading.csv").open(encoding="utf-8-sig") as file:
        assert {row["student"] for row in csv.DictReader(file)}.isdisjoint(trial.of["control"])


def test_no_bank_is_annotated_until_the_trial_ends(trial, tmp_path):
    (tmp_path / "bank.gift").write_text("::a:: What encloses a cell? {=membrane ~bone}", "utf-8")
    trial.course.add_questions(tmp_path / "bank.gift")
    with pytest.raises(InputError, match="every arm of the trial 'spring'"):
        trial.course.annotated_bank("bank")
    enrolment.end(trial.store, "spring")
    assert trial.course.annotated_bank("bank").data


def test_new_work_and_late_joiners_change_no_draw(trial):
    before = list(trial.course.table("trials").rows)
    late = [Answer(f"late{n}", "q01", 0) for n in range(6)]
    trial.course.add_results(Results("more", [*late, Answer("s01", "q50", 0)]), quiz="Quiz 2")
    advised = {f"late{n}": bool(lists(trial.course, f"late{n}", missed="q01")) for n in range(6)}
    assert advised == {s: trial.arms()[s] == "personalised" for s in advised}
    assert sum(advised.values()) == 2
    assert list(trial.course.table("trials").rows)[:30] == before
    trial.course.undo()
    assert list(trial.course.table("trials").rows) == before


def test_one_left_out_gets_the_usual_advice_and_can_come_back(trial):
    student = trial.of["control"][0]
    enrolment.leave_out(trial.store, "spring", [student])
    assert lists(trial.course, student, missed="q01")
    enrolment.leave_out(trial.store, "spring", [student], out=False)
    assert not lists(trial.course, student, missed="q01")


def test_a_trial_of_one_class_leaves_the_others_alone(taught):
    taught.add_students([Student(f"s0{n}", group="7A") for n in range(1, 7)])
    enrolment.start(taught.store, "small", group="7a", leave_out=["s06"])
    assert all(lists(taught, f"s{n:02}", missed="q01") for n in range(6, 31))
    assert len(list(taught.table("trials").rows)) == 6


def test_a_round_stays_as_it_was_sent(trial):
    student = next(s for s in trial.of["personalised"] if lists(trial.course, s))
    live = trial.course.recommend()
    assert rounds.send(trial.store, "spring", "Quiz 2")
    again = [Answer(student, name, 1) for name in trial.course.content.exercises]
    trial.course.add_results(Results("again", again), quiz="Retake", retake=True)
    assert trial.course.recommend() != live
    assert not rounds.send(trial.store, "spring", "quiz 2")
    assert [i for own in rounds.sent(trial.store, "spring", "Quiz 2").values() for i in own] == live


def test_a_trials_rows_follow_a_student(course, tmp_path):
    """Through merge, split, export and erase, on both kinds of database."""
    store = course.store
    course.add_students([Student(name) for name in "abc"])
    enrolment.start(store, "t", seed=0)
    course.add_students([Student("late")])
    rounds.send(store, "t", "Exam")
    first = {row["student"]: row["arm"] for row in course.table("trials").rows}
    old = next(s for s in "abc" if first[s] != first["late"])
    outcomes.add_scores(store, "t", {people.require(store, "late"): 12.5})
    outcomes.add_survey(store, "t", {people.require(store, old): Reply(4, 2, "Good")})
    course.merge_students(["late", old])
    record = course.student_record("late")
    assert {row["student"]: row["arm"] for row in record["trials"]} == {
        name: first[name] for name in ("late", old)
    }
    [row] = (row for row in course.table("trials").rows if row["student"] == "late")
    assert (row["arm"], row["score"], row["comment"]) == (first[old], 12.5, "Good")
    assert [row["test"] for row in record["rounds"]] == ["Exam"]
    course.split_student(old)
    assert {row["student"]: row["arm"] for row in course.table("trials").rows} == first
    course.merge_students(["late", old])
    course.erase_student("late")
    with store.database.connection() as connection:
        for table in (schema.trial_members, schema.trial_rounds):
            assert connection.scalar(select(func.count()).select_from(table)) == 2
    with course.copy(tmp_path / "copy.reread") as copy:
        assert trials.listed(copy.store) == []


def test_processes_that_meet_a_late_joiner_at_once_agree(course, target):
    course.add_students([Student(name) for name in "abc"])
    enrolment.start(course.store, "t")
    course.add_students([Student("late")])

    def ask(_):
        with Course.open(target) as own:
            return enrolment.members(own.store, enrolment.require(own.store, "t"))

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(ask, range(4))
    assert len(first) == 4 and others == [first] * 3


def test_uptake_counts_only_reading_that_followed_advice(trial):
    keen, early = trial.of["standard"][:2]
    section = trial.course.recommend(student=keen)[0].section
    trial.course.record_reading(student=keen, section=section, seconds=240)
    trial.course.record_reading(student=early, section=section, seconds=360)
    trial.course.recommend(student=early)
    trial.course.recommend(student=trial.of["control"][0])
    enrolment.end(trial.store, "spring")
    trial.course.recommend()
    rows = outcomes.analyse(trial.store, "spring").arms
    assert [(r.advised, r.read, r.minutes) for r in rows] == [(0, 0, 0), (2, 1, 1), (0, 0, 0)]


def test_outside_readings_follow_the_arm_and_are_frozen_too(trial, tmp_path):
    course = trial.course
    articles = [
        Resource(name, section.title, " ".join(p.text for p in section.passages), source="wiki")
        for name, section in course.content.sections.items()
    ]
    library.add(tmp_path / "library", articles)
    course.add_library(tmp_path / "library")
    course.decide_outside("approve", [item.id for item in course.outside_candidates()])
    live = course.recommend()
    outside = {s: [i.title for i in live if i.outside and i.student == s] for s in trial.arms()}
    assert {trial.arms()[s] for s in outside if outside[s]} == {"personalised", "standard"}
    assert len({tuple(outside[s]) for s in trial.of["standard"]}) == 1
    rounds.send(trial.store, "spring", "Exam")
    assert [i for own in rounds.sent(trial.store, "spring", "Exam").values() for i in own] == live
