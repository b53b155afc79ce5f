"""What every linking method promises."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reread
from reread.linking.methods import METHODS

TOLERANCE = 0.01


@pytest.fixture(scope="module", params=METHODS)
def method(request):
    return request.param


@pytest.fixture(scope="module")
def options(method, word_vectors):
    pair = ("default", word_vectors) if METHODS[method].models == 2 else None
    return {"method": method, "model": word_vectors if method == "glossary" else pair}


@pytest.fixture(scope="module")
def linker(options, sample_book, sample_questions):
    return reread.Linker(replace(sample_book, exercises=sample_questions.exercises[::3]), **options)


def ask(linker, *texts, **options):
    return linker.link(reread.questions_from_records(texts), **options)


def test_finds_the_sections_of_the_sample(method, linker, sample_questions):
    first = linker.link(sample_questions, top=1, hints=False)
    right = [link.section == q.section for link, q in zip(first, sample_questions, strict=True)]
    assert sum(right) >= (20 if method in ("glossary", "project") else 45)  # chance gives 5


def test_rows_are_ranked_probabilities_with_a_passage_of_their_section(linker, sample_questions):
    passages = {s.id: {p.id: p.text for p in s.passages} for s in linker.book.sections}
    links = linker.link(sample_questions, top=99, hints=False)
    for number, question in enumerate(sample_questions):
        rows = links[number * 12 : number * 12 + 12]
        assert [(row.exercise, row.rank) for row in rows] == [
            (question.id, r + 1) for r in range(12)
        ]
        assert {row.section for row in rows} == passages.keys()
        assert all(passages[row.section][row.passage_id] == row.passage for row in rows)
        confidences = [row.confidence for row in rows]
        assert confidences == sorted(confidences, reverse=True)
        assert 0 <= sum(confidences) <= 1.006
        assert len({row.status for row in rows}) == 1


def test_alone_other_questions_their_order_and_the_cache_change_nothing(
    linker, sample_questions, monkeypatch, tmp_path
):
    links = linker.link(sample_questions, alone=True, hints=False)
    together = {(link.exercise, link.rank): link for link in links}
    monkeypatch.setenv("REREAD_CACHE", str(tmp_path))
    for question in random.Random(0).sample(sample_questions.exercises, 6):
        for link in linker.link([question], hints=False):
            expected = together[link.exercise, link.rank]
            assert link.confidence == pytest.approx(expected.confidence, abs=TOLERANCE)
            assert replace(link, confidence=0) == replace(expected, confidence=0)


def test_a_questions_own_section_is_not_read_without_hints(linker, sample_questions):
    mislabelled = [replace(question, section="1.1") for question in sample_questions]
    assert linker.link(mislabelled, hints=False) == linker.link(sample_questions, hints=False)


def test_no_questions_give_no_links(linker):
    assert linker.link([]) == []


def test_a_question_with_no_words_asks_for_a_look(linker):
    assert {(link.status, link.confidence) for link in ask(linker, "??? 12")} == {("unsure", 0)}


@settings(max_examples=8)
@given(st.text(st.characters(codec="utf-8"), max_size=80))
def test_any_text_gets_sound_rows(linker, text):
    links = linker.link([reread.Exercise("q", text)])
    assert [link.rank for link in links] == [1, 2, 3]
    assert all(0 <= link.confidence <= 1 for link in links)


@pytest.mark.parametrize("text", ["Osmosis moves water through a membrane.", "?", "the of"])
@pytest.mark.parametrize(
    "name",
    [
        name
        for name, method in METHODS.items()
        if method.models < 2 and name not in ("glossary", "neighbours")
    ],
)
def test_a_book_of_one_passage(name, text):
    book = reread.book_from_records([{"id": 7, "title": "One", "text": text}])
    [link] = ask(reread.Linker(book, method=name, language="en"), "What moves in osmosis?")
    assert (link.section, link.passage) == ("7", text)
    assert 0 <= link.confidence <= 1
