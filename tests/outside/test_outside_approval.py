"""A student gets nothing from a library that the teacher hasn't approved."""

import csv
import io
import json
import shutil
from dataclasses import replace

import pytest

from reread import library
from reread.content import Student
from reread.course.advice import libraries, rounds
from reread.course.trials import enrolment
from reread.errors import InputError

CELL = "Cell (biology)"


@pytest.mark.parametrize("method", ["default", "published", "content", "tfidf"])
def test_only_approved_items_reach_a_student(stocked, titles, method):
    asks = [
        {"student": "ada"},
        {"student": "ada", "missed": "q02"},
        {"student": "ada", "section": "1.1"},
        {"section": "1.1", "approved_only": True},
        {},
    ]
    assert {CELL, "Mitochondria"} <= set(titles(section="1.1", method=method))
    assert not any(titles(**ask, method=method) for ask in asks)
    stocked.decide_outside("approve", ["mitochondria"])
    assert all(titles(**ask, method=method) == ["Mitochondria"] for ask in asks)


def test_sheets_hold_only_approved_items(stocked, tmp_path):
    def everything():
        folder = stocked.report(tmp_path / "report").parent
        return "".join(path.read_text("utf-8") for path in folder.rglob("*.*"))

    assert "wiki.example" not in everything()
    stocked.decide_outside("approve", ["Mitochondria"])
    assert CELL not in everything()
    sheet = (tmp_path / "report/sheets/ada.html").read_text("utf-8")
    assert all(text in sheet for text in ("wiki.example/2", "CC0", "tiny structures in the cyto"))


def test_a_block_outlasts_the_approval_of_its_source(course, folder, source):
    def titles():
        return [i.title for i in course.recommend(section="1.1", approved_only=True) if i.outside]

    course.add_library(folder)
    course.decide_outside("block", [CELL])
    course.decide_outside("approve", source=source)
    course.add_library(folder)
    assert CELL not in titles()
    assert course.outside_candidates("1.1")[0].status == "blocked"
    course.decide_outside("clear", [CELL])
    assert titles()[0] == CELL
    course.pin_outside("1.1", "Opera")
    course.decide_outside("block", source=source)
    assert titles() == []


def test_a_pin_comes_first_until_it_is_blocked(stocked, titles):
    stocked.pin_outside("1.1", "Opera")
    assert titles(student="ada") == titles(student="ada", missed="q01") == ["Opera"]
    assert titles(section="1.1")[:2] == ["Opera", CELL]
    stocked.decide_outside("block", ["Opera"])
    assert "Opera" not in titles(section="1.1")
    with pytest.raises(InputError, match="not pinned"):
        stocked.pin_outside("1.1", "Opera", False)


def test_a_removed_address_is_not_offered(stocked, titles):
    stocked.correct("remove", "reading", "1.1", "https://wiki.example/0")
    assert CELL not in titles(section="1.1")


def test_the_whole_text_needs_approval(stocked):
    name = stocked.outside_candidates("1.1")[0].id
    assert "basic unit" in stocked.read_outside(name, teacher=True).text
    with pytest.raises(InputError, match="no outside reading"):
        stocked.read_outside(name)
    stocked.decide_outside("approve", [name])
    assert "basic unit" in stocked.read_outside(name).text


def test_approval_does_not_pass_to_a_namesake_source(file_course, articles, tmp_path):
    def build(place):
        path = tmp_path / place / "wiki.jsonl"
        path.parent.mkdir()
        path.write_text("\n".join(json.dumps({"title": a.title, "text": a.text}) for a in articles))
        shutil.rmtree(tmp_path / "shared", ignore_errors=True)
        library.add(tmp_path / "shared", path)

    build("first")
    file_course.add_library(tmp_path / "shared")
    file_course.decide_outside("approve", source="wiki")
    file_course.pin_outside("1.1", "Opera")
    build("second")
    with pytest.raises(InputError):
        file_course.read_outside(f"wiki/{CELL}")
    file_course.add_library(tmp_path / "shared")
    assert {item.status for item in file_course.outside_candidates()} == {"new"}


def test_a_missing_folder_is_reported_and_advice_goes_on(stocked, folder, source, tmp_path, cli):
    stocked.decide_outside("approve", source=source)
    path = tmp_path / "test.reread"
    moved = folder.rename(tmp_path / "moved")
    code, out, err = cli("recommend", path, "--student", "ada")
    assert (code, CELL in out, "no longer at" in err) == (0, True, True)
    code, _, err = cli("recommend", path, "--section", "1.1", "--method", "published")
    assert (code, "reread add COURSE library" in err) == (1, True)
    assert cli("export", path, "graph", "-o", tmp_path / "g.graphml")[0] == 0
    stocked.relink()
    assert "no longer at" in libraries.attached(stocked.store).problem
    stocked.add_library(moved)
    assert stocked.read_outside(f"{source}/{CELL}").title == CELL


def test_a_new_edition_is_matched_and_keeps_its_pins(stocked, sample_book):
    stocked.pin_outside("1.3", "Opera")
    before = stocked.outside_candidates("1.3")
    sections = [
        replace(s, id=f"9.{n}", number=f"9.{n}") for n, s in enumerate(sample_book.sections)
    ]
    stocked.add_book(replace(sample_book, sections=tuple(sections[1:])))
    assert [i.title for i in stocked.outside_candidates("9.2")][:2] == [i.title for i in before[:2]]


def test_a_copy_keeps_the_library_and_detaching_ends_it(stocked, titles, tmp_path):
    with stocked.copy(tmp_path / "copy.reread") as copy:
        assert copy.outside_candidates() == stocked.outside_candidates() != []
    stocked.remove_library()
    assert titles(section="1.1") == []
    assert libraries.attached(stocked.store) is None


def test_the_commands(file_course, folder, source, tmp_path, cli):
    path = tmp_path / "test.reread"
    assert "no library" in cli("outside", "list", path)[2]
    assert "no library at" in cli("add", path, "library", tmp_path / "nowhere")[2]
    assert "holds binary data" in cli("add", path, "library", path)[2]
    assert "only what you approve" in cli("add", path, "library", folder)[2]
    assert "no source 'x'" in cli("outside", "approve", path, "--source", "x")[2]
    assert "no item 'Nothing'" in cli("outside", "block", path, "Nothing")[2]
    assert cli("outside", "approve", path, "--source", source)[0] == 0
    assert cli("outside", "pin", path, "1.1", "Opera")[0] == 0
    assert "pinned" in cli("outside", "list", path, "--section", "1.1")[1]
    assert "drama set to music" in cli("outside", "read", path, "opera")[1]
    out = cli("recommend", path, "--section", "1.1", "--format", "csv")[1]
    rows = [row for row in csv.DictReader(io.StringIO(out)) if row["source"] == "library"]
    assert [(row["title"], row["licence"]) for row in rows[:2]] == [("Opera", "CC0"), (CELL, "CC0")]


def test_a_pin_approves_nothing_beyond_itself(stocked, titles):
    stocked.pin_outside("2.1", CELL)
    assert titles(section="2.1", approved_only=True) == [CELL]
    assert titles(section="1.1", approved_only=True) == []
    stocked.pin_outside("2.1", CELL, False)
    assert {item.status for item in stocked.outside_candidates()} == {"new"}
    [source] = libraries.attached(stocked.store).sources
    stocked.decide_outside("block", source=source.name)
    assert {item.status for item in stocked.outside_candidates()} == {"blocked"}
    with pytest.raises(InputError, match="is blocked"):
        stocked.pin_outside("2.1", CELL)


def test_a_round_drops_a_reading_that_is_blocked_later(stocked):
    def outside():
        lists = rounds.sent(stocked.store, "Trial", "Exam").values()
        return {item.title for items in lists for item in items if item.outside}

    stocked.decide_outside("approve", ["mitochondria"])
    stocked.add_students([Student("zed")])
    enrolment.start(stocked.store, "Trial", arms=["personalised", "published"])
    rounds.send(stocked.store, "Trial", "Exam")
    assert outside() == {"Mitochondria"}
    stocked.decide_outside("block", ["mitochondria"])
    assert outside() == set()
