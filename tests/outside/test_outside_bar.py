"""Which chances are enough for a reading to be offered."""

import numpy as np
import pytest

from reread import library
from reread.concepts import find_concepts
from reread.recommend.outside.comparison import Comparison
from reread.recommend.outside.matching import match
from reread.recommend.outside.signals import word_signals


@pytest.fixture
def pairs(file_course, folder):
    book = file_course.content.book
    with library.Library.open(folder) as shelf:
        return Comparison(book, find_concepts(book), shelf)


def place(pairs, section, title):
    sections, titles = [s.id for s in pairs.book.sections], [a.title for a in pairs.articles]
    return sections.index(section), titles.index(title)


def test_a_title_is_a_key_term_only_where_it_is_taught(pairs):
    assert pairs.key_terms[place(pairs, "1.1", "Mitochondria")] > 0.3
    assert pairs.key_terms[place(pairs, "4.3", "Mitochondria")] == 0


def test_the_surer_the_key_term_the_more_doubtful_its_article_may_be(pairs):
    signals = word_signals(pairs)

    def is_offered(title, chance, key_term):
        chances, at = np.zeros_like(pairs.key_terms), place(pairs, "1.1", title)
        chances[at], pairs.key_terms[at] = chance, key_term
        return bool(match(pairs, signals, chances).fits["1.1"])

    assert is_offered("Osmosis", chance=0.8, key_term=0)
    assert is_offered("Osmosis", chance=0.6, key_term=0.1)
    assert is_offered("Osmosis", chance=0.2, key_term=0.9)
    assert not is_offered("Osmosis", chance=0.6, key_term=0)
    assert not is_offered("Osmosis", chance=0.2, key_term=0.1)
    assert not is_offered("Osmosis", chance=0.1, key_term=1)
    assert not is_offered("Cell (prison)", chance=0.4, key_term=1)
