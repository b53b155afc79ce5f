"""Annotated copies go in a category of their own, and are known again in Moodle's next export."""

import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from reread.content import Place
from reread.errors import InputError
from reread.formats.banks.exporting import moodle_xml
from reread.formats.banks.writing import annotate

FILES = Path(__file__).parents[2] / "formats/results/moodle"
XML, GIFT, REIMPORTED = (
    (FILES / name).read_bytes() for name in ("bank.xml", "bank.gift.txt", "bank-after-reimport.xml")
)
QUESTION = "::q1::What guards a cell?{=Its wall ~Its sap}\n"


def questions(bank):
    return [replace(exercise, place=Place()) for exercise in bank]


@pytest.fixture
def noted(read):
    """Annotate all but the first question, whose link is doubtful."""
    return lambda data: annotate(data, {e.id: "Reread 1.1" for e in read(data).exercises[1:]}).data


def next_export(bank, annotated):
    """Simulate the export after an import, in which the copies have ids of their own."""
    copies = re.sub(rb"question: (?=[1-9])", b"question: 90", annotated)
    if b"<quiz>" not in bank:
        return copies + b"\n\n" + bank
    return copies.partition(b"</quiz>")[0] + bank.partition(b"<quiz>")[2]


@pytest.mark.parametrize("bank", [XML, GIFT], ids=["xml", "gift"])
@pytest.mark.parametrize("name", [b"With Reread notes", b"With Reread notes 2026//27"])
def test_the_next_export_has_each_question_once(read, noted, bank, name):
    exported = next_export(bank, noted(bank).replace(b"With Reread notes", name))
    assert questions(read(exported)) == questions(read(bank))
    again = noted(exported)
    assert again.count(b"reread-note") == noted(bank).count(b"reread-note")
    assert again.count(b"Which") == bank.count(b"Which") > 0
    assert b"2026" not in again and b"notes/With" not in again


def test_copies_in_the_originals_categories_are_known(read, noted):
    assert questions(read(REIMPORTED)) == questions(read(XML))
    again = noted(REIMPORTED)
    assert again.count(b"<question ") == XML.count(b"<question ")
    assert again.count(b"reread-note") == noted(XML).count(b"reread-note")
    assert questions(read(again)) == questions(read(XML))


def test_a_copy_without_a_note_is_known_beside_those_with_one(read):
    doubtful = re.sub(rb'<p class="reread-note">Reread 4.3[^<]*</p>', b"", REIMPORTED)
    assert questions(read(doubtful)) == questions(read(XML))


def test_a_teachers_own_repeats_and_a_reworded_copy_stay(read):
    assert len(read(f"{QUESTION}\n{QUESTION}".encode())) == 2
    copy = annotate(QUESTION.encode(), {"q1": "Reread 1.1"}).data
    assert len(read(f"$CATEGORY: Cells\n\n{QUESTION}\n".encode() + copy)) == 1
    assert len(read(f"{QUESTION}\n".encode() + copy.replace(b"guards", b"shapes"))) == 2


def test_categories_move_and_lose_their_id_numbers_but_questions_keep_theirs(noted):
    bank = XML.replace(b"<idnumber></idnumber>", b"<idnumber>cells</idnumber>", 1)
    root = ElementTree.fromstring(noted(bank))
    paths = [text.text for text in root.iterfind("question/category/text")]
    assert len(paths) == 5
    assert all(path.startswith("$course$/top/With Reread notes/") for path in paths)
    assert paths[-1].endswith("notes/4 Ecosystems/Random pool")
    assert [own.text for own in root.iter("idnumber") if own.text] == ["cell-01"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "With Reread notes"),
        ("$course$/top", "$course$/top/With Reread notes"),
        ("$module$/Cells", "$module$/With Reread notes/Cells"),
        ("top/In//out", "top/With Reread notes/In//out"),
        ("topics/Cells", "With Reread notes/topics/Cells"),
    ],
)
@pytest.mark.parametrize("form", ["gift", "xml"])
def test_the_copies_category_stands_directly_under_top(form, before, after):
    def bank(path):
        if form == "gift":
            return f"$CATEGORY: {path}\n\n" * bool(path) + QUESTION
        category = f'<question type="category"><category><text>{path}</text></category></question>'
        return (
            f'<quiz>{category * bool(path)}<question type="essay"><name><text>q1</text></name>'
            "<questiontext><text>Why?</text></questiontext></question></quiz>"
        )

    data = annotate(bank(before).encode(), {"q1": "Reread 1.1"}).data
    assert data.decode().partition("q1")[0] == bank(after).partition("q1")[0]
    assert annotate(data, {"q1": "Reread 1.1"}).data == data
    assert annotate(data, {}).data.decode() == bank(before)


def test_qti_3_is_refused_with_the_versions_that_work():
    with pytest.raises(InputError, match=r"is QTI 3, .* as QTI 2\.1, QTI 1\.2"):
        annotate(b'<qti-assessment-item identifier="a"/>', {})


def test_a_follow_up_quiz_in_the_next_export_doubles_nothing(read, noted):
    follow_up = moodle_xml("Follow-up quiz", read(XML).exercises[:3], lambda *_: None)
    export = XML.replace(b"</quiz>", follow_up.partition(b"<quiz>")[2])
    assert len(read(follow_up)) == 3 and questions(read(export)) == questions(read(XML))
    assert "3 questions of follow-up quizzes" in [item.what for item in read(export).skipped]
    assert b"reread-copy" not in noted(export)
