import json
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reread.concepts import VERSION, ConceptMap, Spotter, TermNormaliser, find_concepts
from reread.content import Book, Passage, Section, Term
from reread.errors import InputError
from reread.evaluation.concepts import glossary_scores
from reread.formats import book_from_records


def names(found, section):
    return [found.concepts[key].name for key, _ in found.sections[section]]


def without_bold(book):
    sections = [
        replace(s, passages=tuple(replace(p, terms=()) for p in s.passages)) for s in book.sections
    ]
    return replace(book, sections=tuple(sections), glossary=())


def test_bold_terms_are_key_concepts_introduced_where_they_are_bold(book, found):
    osmosis = found.concepts["osmo"]
    passage = next(p for p in book.passages if p.id == osmosis.passage)
    assert (osmosis.name, osmosis.section) == ("osmosis", "1.3")
    assert "osmosis" in [term.lower() for term in passage.terms]
    assert {"nucleus", "cell wall", "chloroplast"} <= set(names(found, "1.1"))


def test_the_text_alone_gives_most_of_the_bold_terms(book):
    bold = {s.id: [term for p in s.passages for term in p.terms] for s in book.sections}
    found = find_concepts(without_bold(book))
    scores = glossary_scores(found, bold)
    assert sum(score.f1 for score in scores) / len(scores) > 0.5
    assert all(1 <= len(weights) <= 10 for weights in found.sections.values())


def test_a_glossary_at_the_end_sends_each_term_to_its_own_section(book):
    entries = ["Iodine solution", "haemoglobin (Hb)", "Coverslip", "unicorn"]
    glossary = tuple(Term(name, "…", book.sections[-1].id) for name in entries)
    found = find_concepts(replace(without_bold(book), glossary=glossary))
    assert "haemoglobin" in names(found, "1.1")
    assert "coverslip" in names(found, "1.2")
    assert "unicorn" not in found.concepts


def test_a_sections_own_glossary_keeps_a_term_that_its_text_words_otherwise(book):
    entries = ["specimen", "stain", "resolution", "glass coverslip drop"]
    found = find_concepts(replace(book, glossary=tuple(Term(n, "", "1.2") for n in entries)))
    concept = found.concepts["glass coverslip drop"]
    assert "coverslip" in next(p.text for p in book.passages if p.id == concept.passage)


def test_the_index_raises_a_terms_weight(book):
    plain = without_bold(book)
    before = dict(find_concepts(plain).sections["3.2"])
    after = dict(find_concepts(replace(plain, index=("force, resultant",))).sections["3.2"])
    assert after["resultant force"] > before.get("resultant force", 0)


def test_bold_labels_and_emphasis_are_no_concepts(book):
    note = Passage("", "Remember: you must not skip this.", terms=("Remember:", "must not"))
    sections = [
        replace(s, passages=(*s.passages, replace(note, id=f"note{s.id}"))) for s in book.sections
    ]
    found = find_concepts(replace(book, sections=tuple(sections)))
    assert not {"remember", "must not"} & found.concepts.keys()


@pytest.mark.parametrize(
    ("language", "text", "term"),
    [
        ("en", "Some blood cells attack. A T cell is a cell that kills. Each T cell has receptors. "
         "The T cells divide, and the T cells remember.", "T cell"),
        ("en", "Gut life varies. One bacterium, called E. coli, is common. E. coli is a rod.",
         "E. coli"),
        ("sv", "Växter behöver ljus. Processen där de bildar socker kallas fotosyntes. "
         "Fotosyntesen sker i bladen.", "fotosyntes"),
        ("de", "Pflanzen brauchen Licht. Diesen Vorgang bezeichnet man als Fotosynthese. Die "
         "Fotosynthese ist ein Vorgang in den Blättern.", "Fotosynthese"),
        ("es", "Los cuerpos se mueven. La energía cinética es la energía del movimiento. Al frenar "
         "se pierde energía cinética.", "energía cinética"),
        ("pl", "Uczymy się stale. Pamięć robocza to system, który przechowuje dane. Pojemność "
         "pamięci roboczej jest mała.", "pamięć robocza"),
    ],
)  # fmt: skip
def test_a_defined_term_is_found_under_its_plain_name(language, text, term):
    assert term in names(find_concepts(book_from_records([text]), language=language), "1")


def test_a_german_concept_is_a_noun():
    text = (
        "Normalerweise ist ein Körper träge. Damit ist **gemeint**, dass er seinen Zustand behält. "
        "Diese Eigenschaft bezeichnet man als Trägheit. Die Trägheit ist ein Maß der Masse. "
        "Normalerweise ist eine Kraft nötig. Gemeint ist eine Kraft von außen."
    )
    passage = Passage("p", text.replace("*", ""), terms=("gemeint",))
    found = names(find_concepts(Book("Physik", (Section("1", "Körper", (passage,)),))), "1")
    assert "Trägheit" in found
    assert all(name.split()[-1][0].isupper() for name in found)
    assert not {"gemeint", "normalerweise"} & {name.lower() for name in found}


def test_pictures_names_and_the_layouts_labels_are_no_concepts(book):
    def with_layout(section):
        picture = f"plate-{section.title.split()[0].lower()}"
        extra = [
            Passage(f"a{section.id}", f"{picture}.png is a picture. See img/{picture}.png again."),
            Passage(f"b{section.id}", f"fig-{picture}", "figure"),
            Passage(f"c{section.id}", "Sidebar: a look back"),
            Passage(
                f"d{section.id}", f"Look at Figure {section.id}.", terms=(f"Figure {section.id}",)
            ),
        ]
        return replace(section, passages=(*extra, *section.passages[:1]))

    plain = without_bold(book)
    found = find_concepts(replace(plain, sections=tuple(map(with_layout, plain.sections))))
    assert found.concepts
    assert not [key for key in found.concepts if re.search("plate|png|sidebar|figure", key)]


def test_an_everyday_word_is_no_concept_though_nothing_else_stands_out():
    text = (
        "A dozen of us came. The point is that a dozen is enough, and the point was made. "
        "Technology helped a little, and we never saw the point again."
    )
    assert not find_concepts(book_from_records([text]), language="en").concepts


def test_a_plural_is_no_mention_of_a_function_word():
    assert TermNormaliser("en").key("mores") != TermNormaliser("en").key("more")


def test_a_term_is_kept_whole_in_a_script_without_spaces():
    passage = Passage("p", "植物通过光合作用制造养分。光合作用需要阳光。", terms=("光合作用",))
    found = find_concepts(Book("生物", (Section("1", "植物", (passage,)),)))
    spotted = Spotter(found).spot("什么是光合作用？")
    assert [found.concepts[key].name for key in spotted] == ["光合作用"]


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "Free-body diagrams", "free body diagram"), ("en", "nuclei", "nucleus"),
        ("en", "hypotheses", "hypothesis"), ("en", "mitochondria", "mitochondrion"),
        ("en", "viruses", "virus"), ("en", "masses", "mass"), ("en", "societies", "society"),
        ("en", "Ohm’s law", "Ohm's Law"), ("en", "bacteria", "bacterium"), ("en", "gases", "gas"),
        ("en", "lenses", "lens"), ("en", "phases", "phase"), ("en", "niches", "niche"),
        ("es", "aceleraciones", "aceleración"), ("es", "leyes", "ley"), ("de", "Zellen", "Zelle"),
        ("es", "fuerzas normales", "fuerza normal"), ("sv", "cellerna", "cell"),
    ],
)  # fmt: skip
def test_inflected_forms_share_a_key(language, one, other):
    assert TermNormaliser(language).key(one) == TermNormaliser(language).key(other)


def test_related_words_keep_their_own_keys():
    words = ["organ", "organism", "organization", "social", "socialization", "radium", "radius"]
    assert len(set(map(TermNormaliser("en").key, words))) == len(words)


def test_the_map_survives_json(found):
    again = ConceptMap.from_json(json.loads(json.dumps(found.to_json(), sort_keys=True)))
    assert (again, list(again.concepts), again.version) == (found, list(found.concepts), VERSION)


def test_a_book_with_no_text_is_refused():
    with pytest.raises(InputError, match="no text"):
        find_concepts(Book("Empty", (Section("1", "Blank", ()),)))


PIECES = ["force", "Net force", "is a", "called", "the", "of", "$x$", "E. coli", "’s", "42"]
PIECES += list(".(),$光-\né\u0301ﬁ")
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=25).map(" ".join)


@given(st.lists(st.lists(st.tuples(texts, texts), max_size=3), min_size=1, max_size=3), texts)
def test_any_book_gives_a_consistent_map(drawn, entry):
    sections = [
        Section(str(i), "", tuple(Passage(f"{i}.{j}", t, terms=(b,)) for j, (t, b) in enumerate(s)))
        for i, s in enumerate([*drawn, [("…", "")]])
    ]
    found = find_concepts(Book("Any", tuple(sections), glossary=(Term(entry, "", "0"),)))
    order = list(found.concepts)
    for concept in found.concepts.values():
        assert concept.name.strip()
        assert concept.passage.startswith(f"{concept.section}.")
        assert concept.key in dict(found.sections[concept.section])
        assert all(order.index(key) < order.index(concept.key) for key, _ in concept.builds_on)
    for weights in found.sections.values():
        assert all(key in found.concepts and 0 < weight <= 1 for key, weight in weights)


def test_a_bold_term_may_end_in_a_small_word_and_loses_its_article():
    text = "Carrots hold vitamin A. It supports the cell cycle. Do not eat too much."
    passage = Passage("p", text, terms=("vitamin A", "the cell cycle", "Do not eat"))
    found = find_concepts(Book("Food", (Section("1", "Food", (passage,)),)), language="en")
    assert set(names(found, "1")) == {"vitamin A", "cell cycle"}
