from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from reread.content import Answer, Topic
from reread.students import Curriculum, Tags, find_gaps, load, verdict_topics
from reread.students.changes import changes
from reread.students.grouping import small_groups

TOPICS = [Topic(c, c) for c in "123"] + [
    Topic(f"{c}.{s}", s, parent=c) for c in "123" for s in "12"
]
TAGS = {f"{c}{n}": Tags({f"{c}.{1 + n // 3}": 1}) for c in "123" for n in range(4)}
CURRICULUM = Curriculum(TOPICS, TAGS)
MODEL = load(None, CURRICULUM)

sheets = st.lists(st.sampled_from([0.0, 1.0]), min_size=len(TAGS), max_size=len(TAGS))


def answered(student, marks, quiz="first"):
    return [Answer(student, q, mark, quiz=quiz) for q, mark in zip(TAGS, marks, strict=True)]


def judged(answers):
    return find_gaps(CURRICULUM, MODEL.state(answers), answers, reached=True)


def classroom(marks):
    return {f"s{n}": judged(answered(f"s{n}", own)) for n, own in enumerate(marks)}


@given(st.lists(sheets, max_size=14), st.integers(2, 6))
def test_each_student_with_a_gap_is_in_one_small_group_on_one_of_them(marks, size):
    students = classroom(marks)
    level = verdict_topics(CURRICULUM, students.values())
    gaps = {
        (student, verdict.topic)
        for student, own in students.items()
        for verdict in own
        if verdict.status == "gap" and verdict.topic in level
    }
    groups = small_groups(CURRICULUM, students, size)
    placed = [(student, group.topic) for group in groups for student in group.students]
    assert set(placed) <= gaps
    assert Counter(student for student, _ in placed) == Counter({student for student, _ in gaps})
    assert all(1 <= len(group.students) <= size for group in groups)


def test_a_student_joins_others_on_a_lesser_gap_rather_than_work_alone():
    failed, weak, sound = [0, 0, 0, 0], [0, 0, 1, 0], [1, 1, 1, 1]
    marks = [failed + weak + sound, sound + failed + sound, sound + failed + sound]
    [group] = small_groups(CURRICULUM, classroom(marks))
    assert (group.topic, group.students) == ("2", ("s0", "s1", "s2"))


@given(sheets, sheets)
def test_before_is_the_verdict_of_the_first_quiz_whatever_the_retake_gave(first, second):
    earlier = answered("ann", first)
    answers = earlier + answered("ann", second, "retake")
    found = changes(MODEL, answers, judged(answers))
    expected = {verdict.topic: verdict for verdict in judged(earlier) if verdict.answers > 1}
    assert {topic: change.before for topic, change in found.items()} == expected
    assert all(change.answers == change.before.answers for change in found.values())
