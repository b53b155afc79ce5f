"""When a missed question comes back."""

from datetime import datetime, timedelta

from reread.content import Answer
from reread.recommend.review import schedule

MONDAY = datetime(2026, 3, 2, 15)
DAY = timedelta(days=1)


def due(*answers):
    [review] = schedule(answers)
    return review.due


def test_a_miss_is_due_the_next_morning_and_a_right_answer_never():
    miss = Answer("ann", "q", 0, MONDAY)
    assert MONDAY + timedelta(hours=6) < due(miss) <= datetime(2026, 3, 3, 7)
    assert schedule([miss._replace(score=1)]) == []


def test_pauses_grow_with_each_right_answer_and_shrink_after_a_lapse():
    answers, pauses = [Answer("ann", "q", 0, MONDAY)], []
    for score in 1, 1, 1, 1, 0:
        answers.append(Answer("ann", "q", score, due(*answers) + DAY))
        pauses.append(due(*answers) - answers[-1].time)
    assert pauses[0] < pauses[1] < pauses[2] < pauses[3] > pauses[4]


def test_a_second_try_or_one_with_the_key_puts_nothing_off():
    miss = Answer("ann", "q", 0, MONDAY)
    second = Answer("ann", "q", 1, MONDAY + timedelta(minutes=2))
    helped = Answer("ann", "q", 1, MONDAY + DAY, kind="after-key")
    assert due(miss, second, helped) == due(miss)


def test_a_miss_with_no_date_is_due_and_one_right_answer_puts_it_off_by_days():
    miss = Answer("ann", "q", 0, quiz="Quiz 1")
    assert due(miss) < MONDAY < due(miss, Answer("ann", "q", 1, MONDAY)) < MONDAY + 7 * DAY
