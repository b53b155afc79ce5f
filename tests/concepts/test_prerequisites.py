from dataclasses import replace

import pytest

from reread.concepts import Prerequisites, find_concepts
from reread.concepts.graph import SENSIBLE
from reread.content import Passage


@pytest.mark.parametrize(
    ("concept", "basis"),
    [
        ("cytoplasm", "cell"),
        ("fermentation", "anaerobic respiration"),
        ("resultant force", "force"),
    ],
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


def test_only_what_is_likely_is_shown(found):
    pairs = [item for concept in found.concepts.values() for item in concept.builds_on]
    assert min(weight for _, weight in pairs) >= SENSIBLE["builds_on_short"]
    assert min(w for needs in found.needs.values() for _, w in needs) >= SENSIBLE["needs_short"]
    assert "cell membrane" not in dict(found.concepts["cell wall"].builds_on)  # side by side
    assert "efficiency" not in dict(found.needs["4.1"])  # named in another sense


def test_a_long_book_has_models_of_its_own(book):
    filler = Passage("filler", "It was so, and so it was. " * 6_000)
    last = replace(book.sections[-1], passages=(*book.sections[-1].passages, filler))
    found = find_concepts(replace(book, sections=(*book.sections[:-1], last)))
    pairs = {(c.name, key): w for c in found.concepts.values() for key, w in c.builds_on}
    assert pairs["resultant force", "force"] >= min(pairs.values()) >= SENSIBLE["builds_on"]
