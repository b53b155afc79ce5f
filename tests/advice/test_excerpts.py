from reread.content import Passage, Section
from reread.recommend.excerpts import reading, seconds

SECTION = Section("s", "S", tuple(Passage(str(n), "Word " * 199 + "end.") for n in range(10)))


def ids(passages):
    return "".join(passage.id for passage in passages)


def test_one_excerpt_is_read_as_it_is():
    assert ids(reading(SECTION, {("2", "5"): 1})) == "25"


def test_the_heaviest_excerpts_are_kept_in_the_books_order():
    assert ids(reading(SECTION, {(str(n),): -abs(n - 6.1) for n in range(10)})) == "567"


def test_with_no_excerpt_the_whole_section_is_read():
    assert reading(SECTION, {}) == SECTION.passages


def test_text_without_spaces_takes_time_to_read():
    assert seconds([Passage("p", "细胞" * 140)]) >= 60
