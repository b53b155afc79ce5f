import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reread
from reread.linking.search import BookSearch

BOOK = """# Physics

## 1 Motion

### 1.1 What lies ahead

#### Learning objectives

- Define torque, and calculate torque.

#### The road

We meet speed first, and leave torque and acceleration for later, while we learn to measure.

### 1.2 Turning

A door is easiest to open when you push it far from its hinges, as everyone has found.

The turning effect of a force is called torque. It grows with the distance from the pivot.

### 1.3 Speeding up

Acceleration is defined as the rate at which velocity changes, and it has a direction too.

### 1.4 Motors

The maximum torque on the loop of a motor grows with its current. To raise the maximum torque,
use more turns, since the torque on each turn adds to the torque on the others.
"""


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    path = tmp_path_factory.mktemp("book") / "book.md"
    path.write_text(BOOK, encoding="utf-8")
    return BookSearch(reread.read_book(path))


@pytest.mark.parametrize("query", ["torque", "Torques", "torq", "tourque", "what is torque (τ)?"])
def test_the_first_hit_explains_the_term(book, query):
    found = book.search(query)
    assert "is called torque" in found[0].choice.passage.text
    assert {hit.section.id for hit in found} == {"1.1", "1.2", "1.4"}


@pytest.mark.parametrize("query", ["accel", "acceleraton", "acecleration"])
def test_a_prefix_or_a_typo_is_forgiven(book, query):
    assert book.search(query)[0].section.id == "1.3"


def test_a_title_and_a_function_word_are_found(book):
    assert book.search("motors")[0].section.id == "1.4"
    assert [hit.section.id for hit in book.search("while")] == ["1.1"]


@pytest.mark.parametrize("query", ["", "?!", "hummingbird", "12345"])
def test_nothing_is_found_for_words_that_the_book_lacks(book, query):
    assert book.search(query) == []


@settings(max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(["torque", "the", "(", ")", "$", "细", "x", "2", "\\a", "door"])))
def test_any_search_gives_each_section_once(book, words):
    sections = [hit.section.id for hit in book.search(" ".join(words))]
    assert len(sections) == len(set(sections))
