import pytest

from reread.concepts import Prerequisites


@pytest.mark.parametrize(
    ("concept", "basis"),
    [("acceleration", "velocity"), ("active site", "enzyme"), ("resultant force", "force")],
)
def test_a_concept_builds_on_what_defines_it(book, found, concept, basis):
    assert basis in dict(found.concepts[concept].builds_on)
    judge = Prerequisites.of(book)
    assert judge.probability(concept, basis) > judge.probability(basis, concept)


def test_prerequisites_are_few_and_come_earlier(book, found):
    order, sections = list(found.concepts), [section.id for section in book.sections]
    for concept in found.concepts.values():
        assert len(concept.builds_on) <= 3
        assert all(order.index(key) < order.index(concept.key) for key, _ in concept.builds_on)
    for section, needs in found.needs.items():
        assert len(needs) <= 5
        earlier = sections[: sections.index(section)]
        assert all(found.concepts[key].section in earlier for key, _ in needs)


def test_a_section_needs_what_it_leans_on_and_not_all_that_came_before(found):
    assert {"speed", "acceleration"} <= dict(found.needs["3.2"]).keys()
    assert found.needs["3.1"] == ()


def test_a_name_that_the_book_lacks_is_not_judged(book):
    judge = Prerequisites.of(book)
    assert judge.probability("quark", "cell") is None
    assert judge.probability("Cells", "cell") == 0


def test_a_word_in_passing_is_a_weak_need(found):
    needs = {found.concepts[key].name: weight for key, weight in found.needs["2.2"]}
    assert needs["osmosis"] < 0.25 < needs["chloroplast"]
