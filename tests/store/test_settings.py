"""Typed values come back from their stored JSON whole."""

import pytest

from reread.content import Exercise, Place
from reread.errors import InputError
from reread.recommend.outside.values import Article
from reread.store.codec import from_json, to_json
from reread.store.settings import Approvals, Grade, LastFit, Pin, Settings


def test_settings_survive_their_rows():
    article = Article("wiki/Cell", "Cell", "", "", "wiki", "CC BY", "", "", 3)
    settings = Settings(
        compare=True,
        approvals=Approvals(("wiki",), {"wiki/Wall": "blocked"}, (Pin(4, article),)),
        grade=Grade("9 (US)", 14.5),
        fitted=LastFit(7, 6, 5),
        last_key=12,
        custom={"theme": ["dark"]},
    )
    rows = settings.changed_rows(Settings())
    assert rows.keys() == {"compare", "outside-decisions", "grade", "fitted", "last-key", "theme"}
    assert Settings().with_rows(rows) == settings
    assert settings.changed_rows(settings) == {}


def test_a_setting_of_the_wrong_type_is_not_stored(course):
    with pytest.raises(InputError, match="wrong type"):
        course.change_settings(compare=[1])
    assert course.content.settings.compare is False


def test_odd_text_and_nested_questions_come_back():
    exercise = Exercise("q", "Half a pair: \ud83d\0", parts=(Exercise("a", "Why?"),))
    assert from_json(Exercise, to_json(exercise)) == exercise


def test_a_number_that_was_stored_as_text_is_read_as_text():
    stored = to_json(Exercise(7, "Why?", choices=(1, 2), place=Place(page=3)))
    assert from_json(Exercise, stored) == Exercise("7", "Why?", ("1", "2"), place=Place(page="3"))
