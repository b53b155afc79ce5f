"""Which outside readings are offered, and why."""

import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reread import library, sample
from reread.content import Resource
from reread.course import Course
from reread.course.advice.reading import outside_recommender
from reread.linking.vocabulary import Vocabulary
from reread.messages import translator
from reread.recommend import Occasion
from reread.recommend.outside.counting import Corpus
from reread.text.words import Analyser


def test_a_word_is_taken_in_the_books_sense(titles):
    assert titles(section="1.1")[0] == "Cell (biology)"
    assert not {"Cell (prison)", "Opera"} & set(titles(section="1.1"))


def test_nothing_is_offered_where_nothing_fits(titles):
    assert titles(section="4.3") == []


def test_an_item_explains_itself(stocked):
    items = stocked.recommend(section="1.3")
    assert [item.rank for item in items] == list(range(1, len(items) + 1))
    item = next(item for item in items if item.title == "Osmosis")
    assert item.outside.summary.startswith("Osmosis is the diffusion of water")
    assert item.outside.licence == "CC0"
    assert item.outside.concepts[0] == "osmosis"
    assert item.outside.proofs[0].startswith("Osmosis is the diffusion of water")
    assert all(name in " ".join(item.reasons) for name in item.outside.concepts)
    assert item.score == item.outside.relevance <= 1


def test_the_part_of_a_long_article_is_named(stocked):
    [item] = [item for item in stocked.recommend(section="3.2") if item.outside]
    assert (item.title, item.outside.part, item.minutes) == ("Parachute", "Friction", 2)


def test_a_missed_question_lifts_the_article_on_its_concept(stocked, titles):
    assert titles(missed="q02")[0] == "Mitochondria"
    assert titles(missed="q01")[0] == "Cell (biology)"
    first = next(item for item in stocked.recommend(missed="q02") if item.outside)
    assert "The question that you missed was about “mitochondria”" in " ".join(first.reasons)
    assert " ".join(first.reasons).count("that you missed") == 1


def test_prerequisites_lead_only_for_one_who_lacks_them(stocked, titles, source):
    stocked.decide_outside("approve", source=source)
    assert titles(student="ada", section="1.3")[0] == "Cell (biology)"
    assert titles(student="bo", section="1.3") == titles(section="1.3")
    assert titles(section="1.3")[0] in ("Osmosis", "Diffusion")


def test_gaps_call_for_outside_reading(stocked, titles, source):
    stocked.decide_outside("approve", source=source)
    item = next(item for item in stocked.recommend(student="ada") if item.outside)
    assert item.title == "Cell (biology)"
    assert item.reasons[0].startswith("You missed 4 of 4")
    assert titles(student="bo") == []


def test_an_item_far_above_the_grade_is_flagged_and_yields(stocked):
    found = stocked.content.derived(outside_recommender)
    occasion, words = Occasion("section", "1.3"), translator("en")
    first, second, *_ = found.suggest(None, occasion, words, teacher=True)
    ages = {first.outside.id: 18, second.outside.id: 12}
    aged = {name: a._replace(age=ages.get(name)) for name, a in found.matches.articles.items()}
    found = replace(found, matches=replace(found.matches, articles=aged, age=12))
    easy, hard, *_ = found.suggest(None, occasion, words, teacher=True)
    assert (easy.title, hard.title) == (second.title, first.title)
    assert (easy.outside.hard, hard.outside.hard) == (False, True)
    assert "older readers" in hard.reasons[-1]


def test_a_given_grade_replaces_the_predicted_one(stocked):
    stocked.set_grade("Year 7", "England")
    assert stocked.content.derived(outside_recommender).matches.age == 11
    stocked.set_grade(None)
    assert stocked.content.derived(outside_recommender).matches.age is None


def test_the_default_model_matches_and_grades(tmp_path, folder):
    with Course.create(tmp_path / "c.reread", sample.BOOK) as course:
        course.add_library(folder)
        assert course.outside_candidates("2.2")[0].title == "Photosynthesis"
        offered = {item.title for item in course.outside_candidates()}
        assert not {"Cell (prison)", "Opera"} & offered
        assert 10 < course.content.derived(outside_recommender).matches.age < 19


def test_a_second_textbook_is_cited_by_its_own_numbers(file_course, tmp_path, articles):
    book = tmp_path / "second.md"
    sections = (f"## 7.{n} {a.title}\n\n{a.text}\n\n" for n, a in enumerate(articles[:6], 1))
    book.write_text("# 7 Biology\n\n" + "".join(sections), encoding="utf-8")
    library.add(tmp_path / "books", book)
    file_course.add_library(tmp_path / "books")
    first = next(item for item in file_course.recommend(section="2.2") if item.outside)
    assert (first.title, first.label) == ("Photosynthesis", "7.6 Photosynthesis")


@pytest.mark.parametrize("text", ["Singers perform arias.", "1984 2001", "Опера и балет."])
def test_a_library_on_something_else_offers_nothing(file_course, tmp_path, text):
    library.add(tmp_path / "other", [Resource("a", "Aida", text)])
    assert "Nothing in it fits" in file_course.add_library(tmp_path / "other").notes[0]
    assert not any(item.outside for item in file_course.recommend(section="1.1"))


def test_the_published_score_is_bm25_times_what_is_unmastered(stocked, folder, source):
    stocked.decide_outside("approve", source=source)
    concepts = stocked.content.derived(outside_recommender).material.concepts

    def best(sections):
        totals = {}
        keys = {key for section in sections for key, _ in concepts.sections[section]}
        with library.Library.open(folder) as found:
            for key in keys:
                for hit in found.search(concepts.concepts[key].name, 100, title=1):
                    totals[hit.title] = totals.get(hit.title, 0) + hit.score
        return {title: total / max(totals.values()) for title, total in totals.items()}

    def scores(method, **who):
        items = stocked.recommend(section="1.3", method=method, **who)
        return {item.title: item.score for item in items if item.outside}

    for method, sections in (("published", ["1.1", "1.2", "1.3"]), ("content", ["1.3"])):
        expected = best(sections)
        assert scores(method)
        assert all(math.isclose(v, expected[t], abs_tol=1e-3) for t, v in scores(method).items())
    ada, bo = (scores("published", student=name)["Cell (biology)"] for name in ("ada", "bo"))
    assert scores("published")["Cell (biology)"] > ada > bo


def test_the_published_list_for_gaps_has_the_best_unit_for_each(stocked, titles, source):
    stocked.decide_outside("approve", source=source)
    assert titles(student="ada", method="published") == ["Cell (biology)"]


def test_a_longer_name_hides_the_names_inside_it():
    texts = ["Kinetic energies are energy. Kinetic. Energy", "Cells, and the rest."]
    corpus = Corpus(texts, Vocabulary(Analyser("en")))
    found = corpus.mentions(["Energy", "Kinetic energy", "Cell (biology)", "The", "Absent"])
    assert found.toarray().tolist() == [[2, 1, 0, 0, 0], [0, 0, 1, 0, 0]]


@given(st.lists(st.lists(st.sampled_from(["acid", "base", "salt"])), min_size=1, max_size=4))
def test_mentions_are_counted_within_each_text(texts):
    corpus = Corpus([" ".join(words) for words in texts], Vocabulary(Analyser("en")))
    expected = [[" ".join(words).count("acid base"), words.count("salt")] for words in texts]
    assert corpus.mentions(["Acid base", "Salt"]).toarray().tolist() == expected


def test_a_library_in_another_language_is_named_as_the_cause(file_course, tmp_path):
    text = "Die Oper ist ein Werk, in dem die Sänger auf der Bühne stehen und nicht sprechen. " * 5
    library.add(tmp_path / "other", [Resource("a", "Oper", text)])
    outcome = file_course.add_library(tmp_path / "other")
    assert outcome.summary == "1 reading"
    assert "in German and the book in English" in outcome.notes[0]


def test_a_reading_in_another_language_is_not_offered(file_course, tmp_path):
    section = file_course.content.sections["1.1"]
    text = " ".join(passage.text for passage in section.passages)
    terms = [word for word in text.split() if len(word) > 5]
    german = " und die ".join(terms) + " Das ist nicht für uns, aber sie werden es auch sehen."
    items = [Resource("de", "Zellen", german), Resource("en", "Cells", " and the ".join(terms))]
    for item in items:
        library.add(tmp_path / item.id, [item])
        file_course.add_library(tmp_path / item.id)
        assert bool(file_course.outside_candidates("1.1")) == (item.id == "en")


def test_a_namesake_is_not_offered_for_want_of_the_subject(file_course, tmp_path, articles):
    library.add(tmp_path / "other", [a for a in articles if a.title in ("Cell (prison)", "Opera")])
    file_course.add_library(tmp_path / "other")
    assert file_course.outside_candidates() == []
