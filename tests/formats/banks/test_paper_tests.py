"""Paper tests, whose parts are questions with points of their own."""

import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reread.errors import InputError
from reread.formats import read_questions
from reread.formats.io.source import Source
from reread.formats.purpose import purpose_of

GERMAN = """Biologie 7b – Test: Zellen
Name: ____________

Aufgabe 1 (2 P.)
Erkläre die Aufgabe des Zellkerns.

Aufgabe 2 (4,5 P.)
a) Was ist Osmose? (2 P.)
b) Warum schwillt eine Zelle in reinem Wasser? (2,5 Punkte)

Aufgabe 3: Pflanzen\t___ / 4 BE
Eine Pflanze steht im Dunkeln.
a) Farbe der Blätter
________________________
Sie kommt wieder ins Licht.
b) Nenne das Gas, das sie abgibt.
"""
SWEDISH = """Prov i biologi, åk 7
Namn: ________

1. Förklara vad cellkärnan gör. (2p)
2a) Vad är osmos? (1/1/0)
2b) Varför sväller en cell i rent vatten? 2,5 p
3. En växt står i mörker. (4 poäng)
3 a) Vilken färg får bladen?
3 b) Nämn gasen som den avger i ljus.
"""
ENGLISH = """Year 7 test: cells
Answer all questions.

Question 1
Explain what the nucleus does. [2 marks]

2. (a) What is osmosis? [2]
(b) Why does a cell swell in pure water? (2.5 pts)

Question 3 [Total: 4 marks]
A plant stands in the dark.
Question 3a
State the colour of its leaves.
Question 3b
Name the gas that it gives off in light.
"""


def saved(folder, text, form="txt"):
    path = folder / f"test.{form}"
    if form == "txt":
        path.write_text(text, encoding="utf-8")
        return path
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    body = "".join(map(paragraph, filter(None, text.split("\n"))))
    link = '<Relationship Id="1" Type="x/officeDocument" Target="word/document.xml"/>'
    with zipfile.ZipFile(path, "w") as archive:
        document = f"<w:document {space}><w:body>{body}</w:body></w:document>"
        archive.writestr("word/document.xml", document)
        archive.writestr("_rels/.rels", f"<Relationships>{link}</Relationships>")
    return path


def paragraph(line):
    style = '<w:pPr><w:outlineLvl w:val="1"/></w:pPr>' if line.startswith("Aufgabe") else ""
    runs = line.replace("\t", "</w:t><w:tab/><w:t>")
    return f"<w:p>{style}<w:r><w:t>{runs}</w:t></w:r></w:p>"


@pytest.mark.parametrize("form", ["txt", "docx"])
@pytest.mark.parametrize(
    ("text", "first", "part", "stem"),
    [
        (GERMAN, "Erkläre die Aufgabe des Zellkerns.", "Was ist Osmose?", "im Dunkeln."),
        (SWEDISH, "Förklara vad cellkärnan gör.", "Vad är osmos?", "En växt står i mörker."),
        (ENGLISH, "Explain what the nucleus does.", "What is osmosis?", "stands in the dark."),
    ],
    ids=["de", "sv", "en"],
)
def test_parts_are_questions_with_their_points_and_stem(tmp_path, form, text, first, part, stem):
    path = saved(tmp_path, text, form)
    bank = read_questions(path)
    assert purpose_of(Source(path)) == "questions"
    assert {e.id: e.points for e in bank} == {"1": 2, "2a": 2, "2b": 2.5, "3a": 2, "3b": 2}
    assert [bank[0].text, bank[1].text] == [first, part]
    for exercise in bank[3], bank[4]:
        assert exercise.instruction.endswith(stem)
        assert exercise.text.startswith(exercise.instruction + "\n")
    assert not any(e.choices or "_" in e.text or any(map(str.isdigit, e.text)) for e in bank)


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("1. Calculate:\na) 3 + 4\nb) 5 + 6\n2. Why?", {"1a": (), "1b": (), "2": ()}),
        ("1. Add.\na) 3 + 4\nAnswer: 7\nb) 5 + 6\nAnswer: 11", {"1a": ("7",), "1b": ("11",)}),
        ("1. Add.\na) 3 + 4\nb) 5 + 6\n\nKey\n1a) 7\n1b) 11", {"1a": ("7",), "1b": ("11",)}),
        ("1. Which is wet? (2 p)\na) salt\nb) water\n2. Why? (1 p)", {"1": (), "2": ()}),
        ("1. Name the wet one. (2 p)\na) salt\nb) water\nAnswer: b", {"1": ("water",)}),
        ("1. Which is wet?\na) salt\nb) water\n\nKey\n1. b) water", {"1": ("water",)}),
    ],
)
def test_parts_are_told_from_choices_and_get_their_answers(tmp_path, text, answers):
    assert {e.id: e.answers for e in read_questions(saved(tmp_path, text))} == answers


@pytest.mark.parametrize("text", ["What is x[2]", "Simplify 3(2p)", "Solve 4 = 2p", "Why 2 p?"])
def test_maths_and_code_are_not_points(tmp_path, text):
    first, _ = read_questions(saved(tmp_path, f"1. {text}\n2. Why?\n"))
    assert (first.text, first.points) == (text, 1)


LINES = [*GERMAN.split("\n"), *SWEDISH.split("\n"), *ENGLISH.split("\n")]
LINES += ["a)", "b)", "c) (0 p)", "Answer: b", "Key", "```", "(2 p)", "1a) x", "1b) y", "A. z"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(LINES), min_size=1, max_size=14))
def test_any_order_of_lines_is_read_or_refused(tmp_path_factory, lines):
    try:
        bank = read_questions(saved(tmp_path_factory.mktemp("paper"), "\n".join(lines)))
    except InputError:
        return
    assert len({e.id for e in bank}) == len(bank)
    assert all(e.text and e.points > 0 for e in bank)


@pytest.mark.parametrize("form", ["txt", "docx"])
@pytest.mark.parametrize(
    ("tasks", "purpose"),
    [
        (["Solve for x: 2x + 1 = 7", "Simplify. 3(a + 2)", "Graph the line."], "questions"),
        (["2x + 1 = 7", "x - 4 = 9", "14 + 27"], "questions"),
        (["Cells are small.", "They have membranes.", "Some have walls."], "book"),
    ],
)
def test_numbered_tasks_need_no_question_mark(tmp_path, form, tasks, purpose):
    text = "Week 1\n" + "".join(f"{n}. {task}\n" for n, task in enumerate(tasks, 1))
    assert purpose_of(Source(saved(tmp_path, text, form))) == purpose
