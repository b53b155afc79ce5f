import pytest
from hypothesis import given
from hypothesis import strategies as st

from reread.concepts import TopicMatcher, checked_topics, contents_topics
from reread.content import Exercise, Topic
from reread.errors import InputError
from reread.formats import book_from_records
from reread.linking import Linker

TREE = [
    Topic("bio", "Biology"),
    Topic("osm", "Osmosis", "Water crosses a partially permeable membrane.", "bio"),
    Topic("enz", "Enzymes", "Proteins that speed up reactions in cells.", "bio"),
    Topic("mot", "Acceleration"),
]


def test_the_contents_are_a_tree_whose_leaves_have_the_sections_ids(book):
    topics = contents_topics(book)
    assert checked_topics(topics) == topics
    assert topics[:2] == (Topic("1", "Cells"), Topic("1.1", "Animal and plant cells", "", "1"))


def test_a_chapter_gives_way_to_a_section_with_its_id():
    book = book_from_records([{"text": "a", "title": "A", "chapter": {"id": "1", "title": "C"}}])
    assert contents_topics(book) == (Topic("chapter 1", "C"), Topic("1", "A", "", "chapter 1"))


@pytest.mark.parametrize(
    ("topics", "message"),
    [
        ([], "no topics"),
        ([Topic("a", " ")], "topic 1 needs"),
        ([Topic("a", "A"), Topic("a", "B")], "2 topics have the id 'a'"),
        ([Topic("a", "A", parent="z")], "parent 'z'"),
        ([Topic("a", "A", parent="a")], "loop, a > a"),
        ([Topic(i, "T", parent=p) for i, p in ("xa", "ab", "ba")], "loop, a > b > a"),
        ([Topic("a" * (i + 1), "T", parent="a" * i) for i in range(101)], "100"),
    ],
)
def test_a_broken_tree_is_refused_by_name(topics, message):
    with pytest.raises(InputError, match=f"topics.csv.*{message}"):
        checked_topics(topics, "topics.csv")


@given(st.permutations(TREE))
def test_parents_come_first_in_whatever_order_they_are_given(topics):
    ids = [topic.id for topic in checked_topics(topics)]
    assert sorted(ids) == sorted(topic.id for topic in TREE)
    assert ids.index("bio") < min(ids.index("osm"), ids.index("enz"))


@pytest.mark.parametrize("method", ["default", "lexical"])
def test_questions_find_their_topics_even_by_a_title_alone(method):
    asked = [
        Exercise("osm", "Why does water cross the membrane of a raisin?"),
        Exercise("mot", "A car reaches 20 m/s in 4 s. What is its acceleration?"),
    ]
    links = TopicMatcher(TREE, method=method).questions(asked)
    assert [(row.exercise, row.rank) for row in links] == [
        (question.id, rank) for question in asked for rank in (1, 2, 3)
    ]
    assert {row.exercise: row.section for row in links if row.rank == 1} == {
        "osm": "osm",
        "mot": "mot",
    }


def test_a_question_on_another_subject_has_no_topic():
    asked = [Exercise("q", "Which treaty ended the war between France and Prussia in 1871?")]
    assert {row.status for row in TopicMatcher(TREE).questions(asked)} == {"not-in-book"}


def test_topics_find_their_readings(book):
    links = TopicMatcher(TREE, method="lexical").readings(Linker(book, method="lexical"), top=1)
    assert {row.exercise: row.section for row in links if row.exercise != "bio"} == {
        "osm": "1.3",
        "enz": "2.1",
        "mot": "3.1",
    }


def test_the_book_joins_a_question_to_a_topic_that_shares_no_word_with_it(book):
    topics = [Topic(title, title) for title in ("Enzymes", "Friction", "Photosynthesis")]
    asked = [Exercise("q", "Which pigment in a leaf's chloroplasts absorbs light to make glucose?")]
    matcher = TopicMatcher(topics, method="lexical", language="en")
    first = matcher.questions(asked, through=Linker(book, method="lexical"))[0]
    assert first.section == "Photosynthesis"
    assert first.status != "not-in-book"
