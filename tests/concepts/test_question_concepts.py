from dataclasses import replace

import pytest

from reread import link
from reread.concepts import Spotter, question_concepts
from reread.content import Exercise


def test_the_longest_concept_wins(found):
    spotted = Spotter(found).spot("Cell walls feel a resultant force, unlike cells.")
    assert list(spotted) == ["cell wall", "resultant force", "cell"]


def test_a_questions_own_concept_leads_and_the_weights_sum_to_one(book, found):
    asked = [Exercise("q", "What is the job of the vacuole in a plant cell?")]
    weights = question_concepts(found, asked, link(book, asked, method="lexical"))["q"]
    assert weights[0].key == "vacuole"
    assert sum(weight for _, weight in weights) == pytest.approx(1)


def test_the_right_answer_counts_for_more_than_a_wrong_choice(book, found):
    choices = ("friction", "weight")
    asked = [Exercise("q", "Which force pulls you down on Earth?", choices, ("weight",))]
    weights = dict(question_concepts(found, asked, link(book, asked, method="lexical"))["q"])
    assert weights["weight"] > weights.get("friction", 0)


def test_a_question_outside_the_book_or_without_links_has_none(book, found):
    asked = [Exercise("q", "What is osmosis?")]
    outside = [replace(row, status="not-in-book") for row in link(book, asked, method="lexical")]
    assert question_concepts(found, asked, outside) == {"q": ()}
    assert question_concepts(found, asked, []) == {"q": ()}


def test_a_quantity_that_is_only_given_is_not_what_is_asked(book, found):
    asked = [Exercise("q", "A box has a mass of 5 kg. What is its weight?")]
    weights = dict(question_concepts(found, asked, link(book, asked, method="lexical"))["q"])
    assert weights["weight"] > 1.5 * weights.get("mass", 0)
