from datetime import datetime

import pytest

from reread.errors import InputError
from reread.formats.results.reader import read_results

MOODLE = "Surname,First name,Email address,State,Started on,Completed,Time taken,Grade/3.00"
AL = "Ek,Al,al@example.com,Finished,2 June 2021  1:05 PM,-,5 mins"
AL_AGAIN = "Ek,Al,al@example.com,Finished,3 June 2021  9:00 AM,-,5 mins"
BO = "Ek,Bo,bo@example.com,Finished,2 June 2021  1:06 PM,-,5 mins"
GRADES = f"""{MOODLE},Q. 1 /2.00,Q. 2 /1.00
{AL_AGAIN},Not yet graded,2.00,Requires grading
{AL},1.00,1.00,-
{BO},0.50,-0.50,1.00
Ek,Cy,cy@example.com,In progress,2 June 2021  1:07 PM,-,-,-,-,-
Overall average,,,,,,,1.00,0.83,1.00
"""
RESPONSES = f"""{MOODLE},Question 1,Response 1,Right answer 1,Question 2,Response 2,Right answer 2
{AL},1.00,"Pick: a gas?\n: Iron\n; Neon",Iron,Neon,Name the fluid.,-,water
{BO},0.50,Name the fluid.,Water,water,Pick: a gas?: Neon; Iron,Neon,Neon
"""


def by_text(read):
    texts = {exercise.id: exercise.text for exercise in read.exercises}
    return [(a.student[:2], texts[a.exercise], a.score) for a in read.answers]


@pytest.mark.parametrize(
    "content",
    [
        GRADES,
        GRADES.replace("Surname", "Last name")
        .replace("State,Started on", "Status,Started")
        .replace("Time taken", "Duration"),
        GRADES.replace(
            MOODLE, "Nachname,Vorname,E-Mail-Adresse,Status,Begonnen am,Beendet,Zeit,B/3"
        )
        .replace("Q. ", "F ")
        .replace(",", ";")
        .replace(" June", ". Juni")
        .replace(".00", ",00"),
    ],
)
def test_moodle_grades(results, content):
    read = results(content)
    assert read.slots
    assert [student.name for student in read.students] == ["Al Ek", "Bo Ek", "Cy Ek"]
    assert [(a.student[:2], a.exercise, a.score, a.time.day) for a in read.answers] == [
        ("al", "1", 0.5, 2),
        ("bo", "1", 0, 2),
        ("bo", "2", 1, 2),
        ("al", "1", 1, 3),
    ]


def test_moodle_responses_resolve_each_students_slots(results):
    read = results(RESPONSES)
    assert not read.slots
    assert [e.choices for e in read.exercises] == [("Iron", "Neon"), ()]
    assert by_text(read) == [
        ("al", "Pick: a gas?", 0),
        ("bo", "Name the fluid.", 1),
        ("bo", "Pick: a gas?", 1),
    ]


def test_moodle_grades_take_their_questions_from_the_responses(write):
    grades, responses = write("grades.csv", GRADES), write("responses.csv", RESPONSES)
    read = read_results(grades, companion=responses)
    assert by_text(read) == [
        ("al", "Pick: a gas?", 0.5),
        ("bo", "Name the fluid.", 0),
        ("bo", "Pick: a gas?", 1),
    ]
    assert any("question is unknown" in note.why for note in read.skipped)
    assert [a.id for a in read.answers] == [a.id for a in read_results(responses).answers]
    other = write("other.csv", RESPONSES.replace("June", "July"))
    with pytest.raises(InputError, match="no attempt in common"):
        read_results(grades, companion=other)


@pytest.mark.parametrize(
    ("response", "key", "score"),
    [
        ("b; a", "a; b", 1),
        ("a", "a; b", 0.5),
        ("a; c", "a; b", 0),
        ("x -> 1; y -> 1", "x -> 1; y -> 2", 0.5),
        ("part 1: a; part 2: c", "part 1: a; part 2: b", 0.5),
        ("aa", "Aa", 0),
        ("dna", "DNA", 1),
        ("3.50", "3.5", 1),
    ],
)
def test_moodle_marks_from_the_right_answer(results, response, key, score):
    read = results(f"{MOODLE},Response 1,Right answer 1\n{AL},1.00,{response},{key}\n")
    assert [a.score for a in read.answers] == [score]


def test_moodle_numbers_near_a_rounded_key(results):
    header = f"{MOODLE},Question 1,Response 1,Right answer 1"
    read = results(f"{header}\n{AL},1,What is 30/7?,4.286,4.29\n{BO},1,What is 80/19?,4.3,4.21\n")
    assert [(a.response, a.score) for a in read.answers] == [("4.286", 1)]
    assert [a.response for a in read.unmarked] == ["4.3"]


def test_a_random_slot_without_text_is_not_taken_for_one_question(results):
    header = f"{MOODLE},Response 1,Right answer 1,Response 2,Right answer 2"
    read = results(f"{header}\n{AL},1,a,a,c,c\n{BO},1,b,b,d,c\n")
    assert [(a.exercise, a.score) for a in read.answers] == [("2", 1), ("2", 0)]


CANVAS = """name,id,sis_id,section,section_id,submitted,attempt,\
11: What is 2 &amp; 2?,2.0,12: Explain.,5.0,13: Name a gas.,1.0,n correct,n incorrect,score
Al Ek,7,s7,7A,1,2026-03-03 10:00:00 UTC,2,4,2.0,Because,0,,,2,0,2.0
Al Ek,8,s8,7A,1,2026-03-02 11:00:00 UTC,1,5,0.0,,0,Neon,1.0,1,2,1.0
Al Ek,7,s7,7A,1,2026-03-02 10:00:00 UTC,1,3,1.0,So,0,,,2,0,1.0
"""


def test_canvas_classic(results):
    read = results(CANVAS)
    assert [(s.id, s.group, s.aliases) for s in read.students] == [
        ("8", "7A", ("s8",)),
        ("7", "7A", ("s7",)),
    ]
    assert by_text(read) == [
        ("8", "What is 2 & 2?", 0),
        ("8", "Name a gas.", 1),
        ("7", "What is 2 & 2?", 0.5),
        ("7", "What is 2 & 2?", 1),
    ]


def test_an_anonymous_canvas_report_is_refused(results):
    with pytest.raises(InputError, match="doesn't say who answered"):
        results("\n".join(line.split(",", 3)[3] for line in CANVAS.splitlines()))


def test_canvas_new_quizzes(results):
    item = "ItemID,ItemType,{},EarnedPoints,Status"
    text = (
        f"Name,ID,{item.format('Why?')},{item.format('How?')},PointsPossible\n"
        "Al,7,1,choice,a,2,Graded,2,essay,so,0,Not Graded,3\n"
        "Bo,8,1,choice,b,1,Graded,2,essay,thus,1,Graded,3\n"
    )
    assert by_text(results(text)) == [("7", "Why?", 1), ("8", "Why?", 0.5), ("8", "How?", 1)]
    with pytest.raises(InputError, match="--max-points"):
        results(text.replace(",3\n", ",9\n"))


@pytest.mark.parametrize(
    ("asks", "score", "feedback"),
    [("What is your name?", "Score", "Feedback"), ("Namn", "Poäng", "Återkoppling")],
)
def test_google_forms(results, asks, score, feedback):
    questions = (asks, "Name a gas.", "Match [Ice]", "Explain.")
    header = ",".join(f"{q},{q} [{score}],{q} [{feedback}]" for q in questions)
    read = results(
        f"Timestamp,Total score,{header}\n"
        "2024/12/22 11:49:31 PM GMT+8,2.00 / 8,Al,-- / 0,,Neon,1.00 / 1,,wet,1.00 / 2,,So,-- / 5,\n"
    )
    assert by_text(read) == [("Al", "Name a gas.", 1), ("Al", "Match [Ice]", 0.5)]
    assert read.answers[0].time == datetime(2024, 12, 22, 15, 49, 31)
    assert "Explain." in read.skipped[0].what


def test_datashop_steps(results):
    read = results(
        "Anon Student Id\tProblem Name\tStep Name\tFirst Transaction Time\tFirst Attempt\t"
        "KC (Single-KC)\tKC (Area)\n"
        'S1\tP1\t"x" is 5\t2005-09-09 12:24:49\thint\tSingle-KC\tcircle~~square\n'
        'S1\tP1\t"open\t2005-09-09 12:25:00\tcorrect\tSingle-KC\t\n'
    )
    assert [(a.exercise, a.score, a.concepts) for a in read.answers] == [
        ('P1: "x" is 5', 0, ("circle", "square")),
        ('P1: "open', 1, ()),
    ]


def test_datashop_transactions(results):
    outcomes = ["INCORRECT", "HINT", "CORRECT", ""]
    read = results(
        "Transaction Id\tAnon Student Id\tProblem Name\tStep Name\tAttempt At Step\tOutcome\n"
        + "".join(f"t{i}\tS1\tP1\ta\t{i}\t{outcome}\n" for i, outcome in enumerate(outcomes, 1))
    )
    assert [(a.id, a.score, a.kind) for a in read.answers] == [
        ("t1", 0, "marked"),
        ("t3", 1, "after-key"),
    ]
    assert [note.what for note in read.skipped] == ["line 3", "line 5"]


def test_moodle_slots_that_a_teacher_renumbered(results):
    read = results(GRADES.replace("Q. 1", "Q. A.1").replace("Q. 2", "Q. 1b"))
    assert {a.exercise for a in read.answers} == {"A.1", "1b"}


def test_microsoft_forms(results):
    read = results(
        "ID,Start time,Completion time,Email,Name,Total points,Why?,Points - Why?,Feedback - Why?\n"
        "1,3/14/26 9:00,3/14/26 9:05,al@example.com,Al Ek,1,So,1,\n"
        "2,3/14/26 9:00,3/14/26 9:06,anonymous,,0,No,0,\n"
    )
    assert by_text(read) == [("al", "Why?", 1)]
    assert [note.what for note in read.skipped] == ["line 3"]


def test_a_renamed_canvas_column_is_reported(results):
    read = results(CANVAS.replace("13: Name", "Name"))
    assert "column 'Name a gas.'" in read.skipped[0].what
