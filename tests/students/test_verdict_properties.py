"""What a teacher can rely on, whatever the class did. All answers here have the same age."""

from functools import cache
from itertools import permutations
from random import Random

import pytest

from reread.content import Answer, Topic
from reread.students import METHODS, Curriculum, Tags, find_gaps, fit, published_gaps

pytestmark = pytest.mark.parametrize("seed", range(25))


@cache
def random_class(seed, method="default"):
    """Classes of any size and strength, with uneven topics, doubtful links and partial credit."""
    dice = Random(seed)
    topics = [Topic(f"c{n}", "") for n in range(4)]
    topics += [Topic(f"t{n}", "", parent=f"c{n // 3}") for n in range(12)]
    tags = {}
    for topic in range(8):
        for number in range(dice.choice([0, 1, 2, 4, 5, 10])):
            shares = {f"t{topic}": dice.uniform(0.4, 0.9), f"t{dice.randrange(8, 12)}": 0.1}
            sure, guess = dice.random() < 0.6, dice.choice([0, 0.25, 0.5])
            tags[f"q{topic}-{number}"] = Tags(shares, sure=sure, guess=guess)
    rates = {topic.id: dice.choice([0.05, 0.4, 0.7, 0.95]) for topic in topics}
    marks = [0, 0, 0, 0.5] if seed % 3 == 0 else [0]
    work = {}
    for student in map(str, range(dice.choice([1, 3, 24]))):
        lead = dice.uniform(-0.5, 0.5)
        work[student] = [
            Answer(
                student,
                name,
                1 if dice.random() < rates[own.main[0]] + lead else dice.choice(marks),
            )
            for name, own in tags.items()
            if student != "2" or dice.random() < 0.5
        ]
    model = fit(everyone(work), [], Curriculum(topics, tags), method)
    return model, work


def everyone(work):
    return [answer for own in work.values() for answer in own]


def judged(model, own):
    return {s.topic: s for s in find_gaps(model.curriculum, model.state(own), own)}


@pytest.mark.parametrize("method", METHODS)
def test_a_quarter_or_less_is_a_gap_and_four_fifths_never_is(seed, method):
    model, work = random_class(seed, method)
    for own in work.values():
        for found in judged(model, own).values():
            if found.answers >= 4 and found.right <= found.answers / 4:
                assert found.status == "gap"
            if found.right >= 0.8 * found.answers:
                assert found.status != "gap"
                assert not found.worth_checking
            assert found.status == "unknown" or not found.worth_checking


def test_two_more_right_answers_never_show_a_lower_figure(seed):
    model, work = random_class(seed)
    for one, other in permutations([judged(model, own) for own in work.values()], 2):
        for topic, found in one.items():
            if found.answers == other[topic].answers and found.right >= other[topic].right + 2:
                assert found.mastery > other[topic].mastery


def test_one_more_right_answer_lowers_none_of_a_students_figures(seed):
    model, work = random_class(seed)
    own = work["0"]
    before = judged(model, own)
    for place, answer in enumerate(own):
        right = answer._replace(score=1)
        for changed in [*own, right], [*own[:place], right, *own[place + 1 :]]:
            for topic, after in judged(model, changed).items():
                assert after.shortfall <= before[topic].shortfall + 1e-6


def test_a_corrected_mark_raises_its_topic_after_a_new_fit_too(seed):
    model, work = random_class(seed)
    own = work["0"]
    for place in [n for n, answer in enumerate(own) if answer.score == 0][:2]:
        changed = [*own[:place], own[place]._replace(score=1), *own[place + 1 :]]
        refitted = fit(everyone(work | {"0": changed}), [], model.curriculum)
        for topic in refitted.curriculum.homes[own[place].exercise]:
            assert judged(refitted, changed)[topic].mastery > judged(model, own)[topic].mastery


def test_a_figure_is_within_two_answers_of_the_marks(seed):
    model, work = random_class(seed)
    for own in work.values():
        for found in judged(model, own).values():
            if found.answers:
                assert found.right < found.mastery * (found.answers + 2) < found.right + 2


def test_no_answers_give_no_figure(seed):
    model, work = random_class(seed)
    for found in [*judged(model, work["0"]).values(), *published_gaps(model.curriculum, work["0"])]:
        figures = (found.mastery, found.low, found.high)
        assert [figure is None for figure in figures] == [not found.answers] * 3
        assert found.answers or (found.status, found.terms) == ("unknown", {})


def test_self_marked_answers_count_like_any_others(seed):
    model, work = random_class(seed)
    by_self = [answer._replace(kind="self-marked") for answer in work["0"]]
    for topic, found in judged(model, by_self).items():
        assert found[:6] == judged(model, work["0"])[topic][:6]
