import pytest
from hypothesis import given
from hypothesis import strategies as st

from reread.concepts import checked_topics
from reread.course.content.outlines import outline, read_outline, set_topics
from reread.errors import InputError
from reread.store.parts import StoredTopic as Topic

OLD = (Topic("1", "Life"), Topic("2", "Cells", "small", "1"), Topic("3", "P(A | B)", "", "1"))


def test_topics_keep_their_ids_when_renamed_or_moved():
    assert tuple(read_outline("Life\r\n\tCells | small\r\n\r\n\tP(A | B)", OLD)) == OLD
    renamed = read_outline("Life\n  The cell\n  P(A | B)\n    Dice", OLD)
    assert [(t.id, t.parent) for t in renamed] == [("1", ""), ("2", "1"), ("3", "1"), ("Dice", "3")]
    assert [t.id for t in read_outline("P(A | B)\nCells\nLife", OLD)] == ["3", "2", "1"]


def test_a_description_needs_a_title():
    with pytest.raises(InputError, match="Topic 2"):
        read_outline("Life\n| small", OLD)


def test_the_table_of_contents_saved_unchanged_stays_the_table_of_contents(file_course):
    assert not set_topics(file_course.store, outline(file_course.content)).changes


@given(
    st.lists(st.tuples(st.integers(0, 5), st.sampled_from(["Life", "Cells", "1", "x"])), min_size=1)
)
def test_any_indentation_gives_a_tree_in_the_order_typed(lines):
    topics = read_outline("\n".join(" " * indent + title for indent, title in lines), OLD)
    assert [topic.title for topic in checked_topics(topics)] == [title for _, title in lines]


def test_a_list_that_is_mostly_new_renames_nothing():
    assert [t.id for t in read_outline("Sets\nLogic\nProof", OLD)] == ["Sets", "Logic", "Proof"]
