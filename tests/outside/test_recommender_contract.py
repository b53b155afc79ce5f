"""What every recommender promises: rereading in the book, and each method of outside reading."""

from dataclasses import replace

import pytest

from reread.course.advice.reading import material, outside_recommender
from reread.course.mastery.standing import learners
from reread.messages import translator
from reread.recommend import BookRecommender, Choice, Occasion
from reread.recommend.outside.offering import METHODS
from reread.store import people

ENGLISH = translator("en")
GAPS = Occasion()
OCCASIONS = [GAPS, Occasion("missed", "q01"), Occasion("section", "1.3")]


@pytest.fixture(params=["book", *METHODS])
def recommender(request, stocked, source):
    if request.param == "book":
        return BookRecommender(stocked.content.derived(material))
    stocked.decide_outside("approve", source=source)
    return replace(stocked.content.derived(outside_recommender), method=request.param)


@pytest.fixture
def students(stocked):
    found = learners(stocked.store, stocked.content, people.everyone(stocked.store))
    return {learner.id: learner for learner in found.values()}


def test_a_list_is_ranked_explained_and_free_of_repeats(recommender, students):
    for occasion in OCCASIONS:
        items = recommender.suggest(students["ada"], occasion, ENGLISH)
        assert 1 <= len(items) <= 5
        assert [item.rank for item in items] == list(range(1, len(items) + 1))
        assert len({(item.section, item.url) for item in items}) == len(items)
        for item in items:
            assert item.student == "ada"
            assert item.title
            assert item.minutes >= 1
            assert 1 <= len(item.reasons) <= len(item.terms)
            assert all(item.reasons)
            assert item.passages if item.source == "book" else item.outside.status == "approved"


def test_a_shorter_list_is_the_start_of_a_longer_one(recommender, students):
    for occasion in OCCASIONS:
        whole = recommender.suggest(students["ada"], occasion, ENGLISH)
        for most in (0, 1, 2):
            assert (
                recommender.suggest(students["ada"], occasion, ENGLISH, most=most) == whole[:most]
            )


def test_asking_for_others_in_between_changes_nothing(recommender, students):
    for occasion in OCCASIONS:
        first = recommender.suggest(students["ada"], occasion, ENGLISH)
        recommender.suggest(students["bo"], occasion, ENGLISH)
        recommender.suggest(None, occasion, ENGLISH)
        assert recommender.suggest(students["ada"], occasion, ENGLISH) == first


def test_the_language_changes_the_reasons_alone(recommender, students):
    for occasion in OCCASIONS:
        english = recommender.suggest(students["ada"], occasion, ENGLISH)
        swedish = recommender.suggest(students["ada"], occasion, translator("sv"))
        for one, other in zip(english, swedish, strict=True):
            assert replace(one, reasons=()) == replace(other, reasons=())
            assert not set(one.reasons) & set(other.reasons)


def test_nothing_is_offered_for_gaps_without_a_miss(recommender, students):
    newcomer = replace(students["ada"], id="cy", answers=(), missed_at={})
    for learner in (None, newcomer, students["bo"]):
        assert recommender.suggest(learner, GAPS, ENGLISH) == []


def test_advice_for_anyone_names_no_student(recommender):
    for occasion in OCCASIONS[1:]:
        assert {item.student for item in recommender.suggest(None, occasion, ENGLISH)} == {""}


def test_what_the_teacher_removes_is_not_offered(recommender):
    occasion = Occasion("section", "1.3")
    first, *_ = recommender.suggest(None, occasion, ENGLISH)
    removal = Choice("remove", "1.3", section=first.section, url=first.url)
    changed = replace(recommender, material=replace(recommender.material, choices=[removal]))
    assert first.title not in [item.title for item in changed.suggest(None, occasion, ENGLISH)]
