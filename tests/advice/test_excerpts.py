from hypothesis import given
from hypothesis import strategies as st

from reread.content import Passage, Section
from reread.recommend.excerpts import excerpt, seconds

LONG = "Word " * 99 + "end."


def section(*passages):
    return Section("s", "S", tuple(Passage(str(n), *p) for n, p in enumerate(passages)))


def ids(passages):
    return "".join(passage.id for passage in passages)


def test_a_formula_keeps_its_lead_in_and_what_follows():
    found = section((LONG,), (LONG + " So",), ("$$F=ma$$", "math"), ("where " + LONG,), (LONG,))
    assert [ids(excerpt(found, {anchor: 1})) for anchor in "01234"] == ["0", *["123"] * 3, "4"]


def test_a_short_paragraph_gets_a_neighbour_under_the_same_heading():
    found = section((LONG,), ("Short.", "text", ("H",)), (LONG, "text", ("H",)))
    assert ids(excerpt(found, {"1": 1})) == "12"


def test_the_heaviest_anchors_are_kept_in_a_long_section():
    found = section(*[(LONG * 3,)] * 10)
    assert ids(excerpt(found, {str(n): n for n in range(10)})) == "89"


def test_text_without_spaces_takes_time_to_read():
    assert seconds([Passage("p", "细胞" * 140)]) >= 60


@given(
    st.lists(
        st.tuples(st.sampled_from([LONG, "Short.", "and", ""]), st.sampled_from(["text", "math"])),
        min_size=1,
        max_size=10,
    ),
    st.data(),
)
def test_an_excerpt_is_in_order_and_holds_its_heaviest_anchor(passages, data):
    names = st.sampled_from([str(n) for n in range(len(passages))])
    anchors = data.draw(st.lists(names, min_size=1, unique=True))
    chosen = ids(excerpt(section(*passages), {name: -n for n, name in enumerate(anchors)}))
    assert anchors[0] in chosen
    assert list(chosen) == sorted(set(chosen))
