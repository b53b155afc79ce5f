from itertools import product
from statistics import fmean

from hypothesis import given
from hypothesis import strategies as st

from reread.course.advice.comparison import COHORT, HIGH, LOW, Work, level

SCORES = st.sampled_from([0, 0.5, 1])
EVENTS = st.lists(st.tuples(st.integers(0, 13), SCORES), min_size=1, max_size=30)
ALL_BEGIN = st.lists(SCORES, min_size=6, max_size=13).map(lambda own: list(enumerate(own)))


def figures(events):
    """All that can be seen by looking after each event, and when every sitting is over."""
    done = [Work(n, str(who), score, n, n + 2) for n, (who, score) in enumerate(events)]
    return [level(done[: now + 1], now, fmean) for now in range(len(events) + 3)]


@given(ALL_BEGIN, EVENTS, st.randoms())
def test_no_history_of_figures_tells_how_a_classmate_did(first, later, random):
    """Whoever looks knows their own scores, and who answered when."""
    events = first + later
    random.shuffle(events)
    students = list(dict.fromkeys(who for who, _ in events))
    looking, target = random.sample(students, 2)
    start = students.index(target) // COHORT * COHORT
    others = [who for who in students[start : start + COHORT] if who not in (looking, target)]
    seen = figures(events)

    def explanations(claimed):
        for scores in product([0, 0.5, 1], repeat=len(others)):
            told = dict(zip(others, scores, strict=True)) | {target: claimed}
            yield [(who, told.get(who, score)) for who, score in events]

    for claimed in (0, 1):
        assert any(figures(other) == seen for other in explanations(claimed))


def test_the_figure_follows_the_class_but_not_one_who_comes_late():
    for score, expected in ((0, LOW), (1, HIGH)):
        seen = figures(
            [*((who, score) for who in range(6)), (0, score), (0, score), (6, 1 - score)]
        )
        assert seen == [None] * 7 + [expected] * 5
