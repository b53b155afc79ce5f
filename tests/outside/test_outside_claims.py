"""A reading is said to teach only what a sentence of it proves."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reread.concepts import TermNormaliser
from reread.content import Resource
from reread.course.advice.reading import material
from reread.recommend.outside.choosing import describing
from reread.recommend.outside.claims import Prover
from reread.recommend.outside.values import Match

USE = " Plants open each stoma by day to let air in. They close each stoma by night to save water."


def proved(title, text, name, language="en", part=0):
    item, key = Resource(title, title, text), TermNormaliser(language).key(name)
    return [c.sentence for c in Prover(language).claims(item, item.parts[part], {key: name})]


@pytest.mark.parametrize(
    "sentence",
    [
        "A stoma is a pore in the skin of a leaf.",
        "In botany, a stoma (Greek for mouth) is the pore of a leaf.",
        "A stoma, or breathing pore, is an opening in a leaf.",
        "Each small pore in a leaf is called a stoma.",
        "Such a pore in a leaf is known as a stoma.",
    ],
)
def test_a_definition_proves_a_claim(sentence):
    assert proved("Leaf", sentence + USE, "stoma") == [sentence]


@pytest.mark.parametrize(
    "sentence",
    [
        "Unlike land plants, algae have no stoma and no roots.",
        "The width of a stoma is a sign of the plant's health.",
        "A stoma is not found in any of the algae.",
        "Each of these is called a stoma guard by gardeners.",
        "Do you know why a stoma is a pore that matters?",
    ],
)
def test_a_mention_proves_nothing(sentence):
    assert proved("Algae", sentence + USE, "stoma") == []


def test_a_definition_in_passing_proves_nothing():
    assert proved("Leaf", "A stoma is a pore in the skin of a leaf.", "stoma") == []


def test_an_article_teaches_its_subject_and_a_part_its_heading():
    text = (
        "A leaf in the sun. Picture by a reader.\n\n"
        "Leaves are the organs in which plants make food."
        "\n\n== Veins ==\n\nVeins carry water to every part of the blade."
    )
    assert proved("Leaf (botany)", text, "leaf") == []
    assert proved("Leaves", text, "leaves") == ["Leaves are the organs in which plants make food."]
    assert proved("Leaves", text, "vein") == []
    assert proved("Leaves", text, "vein", part=1) == [
        "Veins carry water to every part of the blade."
    ]


@pytest.mark.parametrize(
    ("language", "name", "sentence"),
    [
        ("sv", "osmos", "Osmos är en vandring av vatten genom ett membran."),
        ("de", "Osmose", "Die Osmose ist die Wanderung von Wasser durch eine Membran."),
    ],
)
def test_definitions_are_found_in_other_languages(language, name, sentence):
    more = f" Xa xb xc xd xe {name} xf xg." * 2
    assert proved("Membran", sentence + more, name, language) == [sentence]


@given(st.text("a is.,()-\n$=", max_size=40))
def test_a_proof_is_always_the_readings_own_words(noise):
    text = f"{noise}\nSalt {noise} is a compound of an acid and a base."
    assert all(s.removesuffix(" …") in " ".join(text.split()) for s in proved("Salt", text, "salt"))


def test_each_claim_is_shown_with_its_proof(stocked):
    for item in (item for item in stocked.recommend(section="1.3") if item.outside):
        text = stocked.read_outside(item.outside.id, teacher=True).text
        assert len(item.outside.proofs) == len(item.outside.concepts)
        assert all(
            proof in text and proof in " ".join(item.reasons) for proof in item.outside.proofs
        )


def test_what_an_earlier_release_matched_is_only_said_to_mention(stocked):
    course = stocked.content.derived(material)
    [term] = describing(course, "1.3", Match("a", 0.5, course.concepts.sections["1.3"], "", 1))
    assert (term.kind, len(term.about)) == ("mentions", 3)
