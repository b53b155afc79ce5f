"""What the drafter writes from small books with no glossary and no bold terms, and the sample."""

import re
from collections import Counter, defaultdict
from random import Random

import pytest

import reread
from reread import sample
from reread.drafting import chosen_sections, models
from reread.drafting.candidates import Candidates
from reread.drafting.gaps import KINDS
from reread.drafting.languages import grammar_of
from reread.drafting.writing import new_draft

ENGLISH = """# Rocks and weather

## 1.1 Changes of state

The change of a liquid into a gas at its surface is called evaporation. Evaporation, or
vaporization, cools the skin. Condensation is the change of a gas into drops of liquid on a cold
surface. However, sublimation is the direct change of a solid into a gas without
melting. Deposition is the growth of frost crystals straight from damp air (Figure 3.2).
Vaporization needs heat.

This is why the process in Figure 3.2 is called distillation. Distillation is shown in the table
below, and it is a way to purify dirty water.

## 1.2 Instruments

An anemometer is an instrument that measures the speed of the wind. A barometer is an instrument
that measures the weight of the air above a place. A hygrometer is an instrument that shows how damp
a room feels. A thermometer is an instrument that tells how hot or cold something feels.

Clouds that form thin white streaks high in the sky are called cirrus clouds.
"""

SWEDISH = """# Natur

## 1.1 Ämnen

Övergången från flytande form till gas vid ytan kallas avdunstning. När vattenånga kyls och bildar
små droppar kallas det kondensation. Med sublimering menas att ett fast ämne blir till gas utan att
först smälta. Detta syns i figur 3 och kallas destillation. Växternas sätt att bygga socker med
hjälp av solljus kallas fotosyntes.
"""

GERMAN = """# Natur

## 1.1 Stoffe

Der Übergang einer Flüssigkeit in ein Gas an ihrer Oberfläche wird als Verdunstung bezeichnet. Als
Kondensation bezeichnet man die Bildung kleiner Tropfen aus abgekühltem Dampf. Unter Sublimation
versteht man den direkten Übergang eines festen Körpers in Dampf. Dies zeigt die Abbildung oben,
und man nennt es Destillation. Den Aufbau von Zucker mit Hilfe von Licht nennt man Photosynthese.
"""

CELLS = """# Cells

## 1.1 Parts

The process by which a cell swallows solid particles is called phagocytosis (or cell eating).
Phagocytosis protects the body. Bacteria with a spiral shape and a long, narrow body are called
spirochetes. Spirochetes swim fast. Copying begins at a **promoter**, a stretch of DNA that binds
the enzyme before a gene. Each gene has a promoter. A promoter is short.

Roberta is a 46-year-old agent who recently came to the clinic with a fever. In either case, the
thin outer coat of the animal is called a cuticle. The stage before 10−11s in the life of a young
colony is called the lag phase.

## 1.2 Aging

Damage that comes from molecular changes is called primary aging, but damage that comes from poor
diet and little exercise is called secondary aging.
"""


def drafted(tmp_path, text, language):
    path = tmp_path / "book.md"
    path.write_text(text, encoding="utf-8")
    drafts = reread.draft_questions(reread.read_book(path), language=language)
    blanks = {draft.answers[0].lower(): draft for draft in drafts if "____" in draft.text}
    meanings = {term_of(draft).lower(): draft for draft in drafts if "____" not in draft.text}
    return meanings | blanks


def term_of(draft):
    return re.search("[“”„](.+)[”“]", draft.text)[1]


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    return drafted(tmp_path_factory.mktemp("book"), ENGLISH, "en")


@pytest.fixture(scope="module")
def book():
    return reread.read_book(sample.BOOK)


def test_a_stem_loses_what_ties_it_to_its_page(english):
    assert english["deposition"].text.endswith("from damp air.")
    assert english["sublimation"].text.startswith("____ is the direct change")
    assert "distillation" not in english


def test_a_synonym_is_never_a_wrong_choice(english):
    draft = english["evaporation"]
    assert draft.choices or "vaporization" in draft.answers
    assert "vaporization" not in draft.choices


def test_choices_fit_the_blank_and_the_article_gives_nothing_away(english):
    draft = english["anemometer"]
    assert draft.text.startswith("A(n) ____ is")
    assert set(draft.choices) == {"anemometer", "barometer", "hygrometer", "thermometer"}
    assert all(choice[0].isupper() for choice in english["sublimation"].choices)


def test_a_term_with_no_others_of_its_kind_is_typed(english):
    draft = english["cirrus clouds"]
    assert (draft.kind, draft.choices) == ("short", ())


@pytest.fixture(scope="module")
def cells(tmp_path_factory):
    return drafted(tmp_path_factory.mktemp("book"), CELLS, "en")


def test_terms_of_another_kind_are_no_wrong_choices(cells):
    assert cells["phagocytosis"].choices == ()


def test_a_typed_blank_accepts_the_books_other_name(cells):
    assert cells["phagocytosis"].answers == ("phagocytosis", "cell eating")
    assert "eating" not in cells["phagocytosis"].text


def test_a_definition_in_passing_is_restated(cells):
    stem = "A(n) ____ is a stretch of DNA that binds the enzyme before a gene."
    assert cells["promoter"].text == stem


@pytest.mark.parametrize(
    "key",
    ["spirochetes", "secondary aging", "roberta", "cuticle", "lag phase"],
    ids=["echoed root", "counterpart", "story", "points back", "damaged maths"],
)
def test_a_poor_sentence_gives_no_draft(cells, key):
    assert key not in cells


@pytest.mark.parametrize(
    ("text", "language", "keys"),
    [
        (SWEDISH, "sv", {"avdunstning", "kondensation", "fotosyntes"}),
        (GERMAN, "de", {"kondensation", "sublimation", "photosynthese"}),
    ],
    ids=["sv", "de"],
)
def test_swedish_and_german_definitions_are_found(tmp_path, text, language, keys):
    drafts = drafted(tmp_path, text, language)
    assert keys <= drafts.keys()
    assert "destillation" not in drafts


FLUIDS = """# Fluids

## 1.1 Pressure

Pressure is the force that acts on each unit of area. The pressure in a liquid increases with the
depth below its surface, which means that dams are thickest at the bottom. The SI unit of pressure
is called the pascal.

### Summary

The pressure of a gas is inversely proportional to its volume at a fixed temperature.

## 1.2 Transport

Diffusion is the spreading of particles by their random motion. Osmosis is the passage of water
through a thin membrane toward a stronger solution.

## 1.3 Lifting

Buoyancy is the upward push of a fluid on a body that lies in it.

## 1.4 Review

We have come a long way. You may want to rest now, and go on tomorrow.
"""


@pytest.fixture(scope="module")
def fluids(tmp_path_factory):
    path = tmp_path_factory.mktemp("book") / "book.md"
    path.write_text(FLUIDS, encoding="utf-8")
    sections = defaultdict(list)
    for draft in reread.draft_questions(reread.read_book(path)):
        sections[draft.section].append(draft)
    return sections


def test_a_relation_is_asked_against_its_opposite(fluids):
    [draft] = [draft for draft in fluids["1.1"] if "of a gas" in draft.text]
    assert draft.text == "The pressure of a gas ____ its volume at a fixed temperature."
    assert draft.answers == ("is inversely proportional to",)
    assert "is proportional to" in draft.choices


def test_two_definitions_make_three_drafts_and_one_does_not(fluids):
    meanings = [draft for draft in fluids["1.2"] if "____" not in draft.text]
    assert len(fluids["1.2"]) == 3
    assert meanings
    for draft in meanings:
        assert f"{term_of(draft)} is {draft.answers[0]}".lower() in " ".join(FLUIDS.lower().split())
    assert len(fluids["1.3"]) == 1
    assert fluids["1.4"] == []


@pytest.mark.parametrize(
    "sentence",
    [
        "Conflict theory suggests that groups who compete for land are always in conflict.",
        "Lyons suggests that large firms control the spread of news across borders.",
        "For every kind of magnet, unlike poles attract and like poles repel.",
    ],
    ids=["echoed word", "author", "opposite shown"],
)
def test_a_sentence_that_shows_its_answer_or_only_cites_gives_no_draft(tmp_path, sentence):
    text = f"# Book\n\n## 1.1 Ideas\n\n{sentence}\n"
    assert not drafted(tmp_path, text, "en").keys() & {"conflict theory", "lyons", "repel"}


def test_a_stems_features_do_not_depend_on_the_stems_beside_it(book):
    candidates = Candidates(book, None, models.shipped())
    gaps = [gap for gaps in candidates.gaps.values() for gap in gaps]
    assert {gap.kind for gap in gaps} == set(KINDS)
    forwards, backwards = candidates.features.of(gaps), candidates.features.of(gaps[::-1])
    assert forwards.keys() == models.shipped()["use"].weights.keys()
    assert candidates.features.trust(0).keys() <= forwards.keys()
    for name, column in forwards.items():
        assert column.tolist() == backwards[name][::-1].tolist()


def test_every_language_has_the_word_classes_that_the_models_weigh():
    english, *others = (grammar_of(code).word_classes.keys() for code in ("en", "sv", "de"))
    assert others == [english, english]


def test_every_draft_is_well_formed(book):
    drafts = reread.draft_questions(book)
    passages = {passage.id: section.id for section in book.sections for passage in section.passages}
    for draft in drafts:
        key = draft.answers[0]
        assert passages[draft.passage] == draft.section
        assert not re.search(rf"\b({re.escape(key)}|this|figure)\b", draft.text, re.IGNORECASE)
        assert not draft.choices or (key in draft.choices and len(set(draft.choices)) >= 3)
    chapter = chosen_sections(book, chapters=["2"])
    some = reread.draft_questions(book, sections=chapter)
    assert list(some) == [draft for draft in drafts if draft.section.startswith("2.")] != []


def test_keys_stand_anywhere_among_the_choices():
    drafts = [new_draft(f"Stem {n}", ["key"], ["a", "b", "c"], "1", "p") for n in range(80)]
    places = Counter(draft.choices.index("key") for draft in drafts)
    assert len(places) == 4
    assert max(places.values()) < places.total() / 2


@pytest.mark.parametrize("seed", range(6))
def test_jumbled_text_never_breaks_the_drafter(tmp_path, seed):
    random = Random(seed)
    text, language = [(ENGLISH, "en"), (SWEDISH, "sv"), (GERMAN, "de")][seed % 3]
    pieces = [*text.replace("#", "").split(), *'()$";:—.,|²İ', "____", "3.2", "\n\n"]
    jumble = " ".join(random.choices(pieces, k=3 if seed < 3 else 3000))
    for key, draft in drafted(tmp_path, f"# Book\n\nText {jumble}", language).items():
        assert key
        assert draft.text.count("____") == 1 or term_of(draft)
