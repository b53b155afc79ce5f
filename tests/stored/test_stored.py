"""What each release stored still opens whole."""

import json
import shutil
from pathlib import Path

import pytest

import reread
from reread import accounts
from tests.stored.make import held_by

RELEASES = [path.parent for path in Path(__file__).parent.glob("*/expected.json")]


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def folder(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


@pytest.fixture
def expected(folder):
    return json.loads((folder / "expected.json").read_bytes())


def test_the_first_release_is_among_them():
    assert "0.1.0" in [folder.name for folder in RELEASES]


def test_everything_is_there(folder, expected):
    held = held_by(folder)
    for name, rows in expected["course"].items():
        pairs = zip(rows, held["course"][name], strict=True)
        assert [{column: now[column] for column in then} for then, now in pairs] == rows
    assert (held["library"], held["found"]) == (expected["library"], expected["found"])
    # Another processor's rounding may tip one lesson over the edge of a grade.
    assert (
        sum(now != then for now, then in zip(held["grades"], expected["grades"], strict=True)) < 2
    )


def test_the_course_goes_on(folder, expected):
    with reread.Course.open(folder / "course.db") as course:
        assert accounts.sign_in_by_code(course.store.database, expected["code"], "127.0.0.1")
        advice = {(item.source, item.title) for item in course.recommend(student="s1")}
        assert {("book", "Membranes, diffusion and osmosis"), ("library", "Enzymes")} <= advice
        course.add_library(folder / "library")
        course.undo(3)
        assert course.record_answer(student="s1", exercise="q15", score=1)
        assert [row["score"] for row in course.table("results", student="s2").rows] == [0.5] * 4
