import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reread
from reread.errors import InputError
from reread.linking.postings import Counts

BOOKS = {
    "de": (
        "Die Membran umgibt jede Zelle und lässt nur wenige Stoffe hindurch.",
        "Die Kraft ist das Produkt aus Masse und Beschleunigung eines Körpers.",
        "Ein Vulkan entsteht, wenn das Magma an die Oberfläche der Erde dringt.",
        "Was ist eine Schwerkraftbeschleunigung?",
    ),
    "sv": (
        "Ett membran omger varje cell och släpper bara igenom vissa ämnen.",
        "Energi kan inte förstöras, och rörelse är en av de former som den har.",
        "En vulkan bildas när magma tränger upp till ytan av jorden.",
        "Vad menas med rörelseenergin?",
    ),
    "zh": (
        "细胞膜包围着细胞，只让一些物质通过。",
        "力等于质量乘以加速度。",
        "岩浆到达地表时形成火山。",
        "加速度和质量有什么关系？",
    ),
    "sw": (
        "Utando huzunguka kila seli na kuruhusu vitu vichache kupita.",
        "Nguvu ni zao la uzito na mchapuko wa kitu.",
        "Volkano hutokea wakati magma inafika juu ya ardhi.",
        "Mchapuko ni nini?",
    ),
}


@pytest.mark.parametrize("method", ["default", "lexical"])
@pytest.mark.parametrize("language", BOOKS)
def test_compounds_and_languages_without_stemmers_or_spaces(language, method):
    *texts, question = BOOKS[language]
    book = reread.book_from_records(
        [{"id": n, "title": "-", "text": t} for n, t in enumerate(texts)]
    )
    linker = reread.Linker(book, method=method)
    assert linker.language == language
    assert linker.link(reread.questions_from_records([question]))[0].section == "1"


def test_another_subject_is_not_in_the_book(sample_book, sample_questions):
    strangers = reread.questions_from_records(
        [
            "Which treaty ended the Thirty Years' War, and who signed it?",
            "Conjugate the French verb avoir in the subjunctive.",
            "How does a central bank use interest rates to curb inflation?",
        ]
    )
    linker = reread.Linker(sample_book)
    assert {link.status for link in linker.link(strangers)} == {"not-in-book"}
    own = linker.link(sample_questions, top=1, hints=False)
    assert sum(link.status == "not-in-book" for link in own) <= 1


def test_the_paragraph_is_the_one_that_explains(sample_book):
    question = reread.questions_from_records(["Why does a plant cell not burst in pure water?"])
    assert reread.link(sample_book, question)[0].passage.startswith("A plant cell in pure water")


def test_a_books_own_exercises_are_linked_but_never_searched(tmp_path):
    path = tmp_path / "book.md"
    path.write_text(
        "# 1 Life\n\n## 1.1 Cells\n\nOsmosis moves water into cells.\n\n## 1.2 Rocks\n\n"
        "Granite is a hard rock.\n\n### Exercises\n\n1. How does osmosis move water?\n"
    )
    links = reread.link(reread.read_book(path), method="lexical")
    assert [(link.section, link.passage[:7]) for link in links] == [
        ("1.1", "Osmosis"),
        ("1.2", "Granite"),
    ]


def test_a_placed_exercise_votes_for_others_but_not_for_itself(sample_book, sample_questions):
    placed = reread.Exercise("own", "Why do slugs shrivel when a gardener salts them?")
    asked = reread.Exercise("new", "A gardener salts some slugs. What happens to the slugs?")

    def confidence(question, section):
        exercises = (*sample_questions.exercises, replace(placed, section=section))
        links = reread.link(
            replace(sample_book, exercises=exercises),
            [question],
            top=12,
            method="neighbours",
            hints=False,
        )
        return next(link.confidence for link in links if link.section == "1.3")

    assert confidence(asked, "1.3") > confidence(asked, "3.1") + 0.04
    assert confidence(placed, "1.3") == pytest.approx(confidence(placed, "3.1"), abs=0.01)


def test_coverage_counts_first_links_that_are_in_the_book(sample_book):
    def link(section, status, rank=1):
        return reread.Link("q", rank, "", section, "", 0.5, status, "", "")

    links = [link("1.1", "linked"), link("1.1", "unsure"), link("1.2", "not-in-book")]
    rows = reread.coverage(sample_book, [*links, link("1.3", "linked", rank=2)])
    assert [(row.questions, row.unsure) for row in rows] == [(2, 1)] + [(0, 0)] * 11


def test_coverage_lists_an_introduction_only_where_it_has_questions(tmp_path):
    chapters = (f"# {n} Part {n}\n\nWelcome.\n\n## {n}.1 Topic {n}\n\nSome text.\n" for n in (1, 2))
    (tmp_path / "book.md").write_text("\n".join(chapters).replace("Welcome.", "Read on. " * 60))
    book = reread.read_book(tmp_path / "book.md")
    assert [section.id for section in book.sections] == ["1.0", "1.1", "2.0", "2.1"]
    link = reread.Link("q", 1, "", "2.0", "", 0.9, "linked", "", "")
    assert [row.section for row in reread.coverage(book, [link])] == ["1.1", "2.0", "2.1"]


@pytest.mark.parametrize(
    ("questions", "options", "message"),
    [
        (None, {}, "no exercises of its own"),
        (["a string"], {}, "questions_from_records"),
        ([reread.Exercise("q", "a")] * 2, {}, "2 questions have the id 'q'"),
        ([], {"top": 0}, "at least 1"),
        ([], {"method": "magic"}, "Choose one of: default"),
        ([], {"method": "stack"}, "two models"),
        ([], {"method": "interpolate:2"}, "from 0 to 1"),
        ([], {"method": "glossary"}, "numberbatch"),
    ],
)
def test_mistakes_are_named(sample_book, questions, options, message):
    with pytest.raises(InputError, match=message):
        reread.link(sample_book, questions, **{"method": "lexical"} | options)


def test_a_path_is_no_book():
    with pytest.raises(InputError, match="read_book"):
        reread.link("book.md", [])


@given(st.lists(st.lists(st.integers(0, 6)), min_size=1, max_size=5), st.sets(st.integers(0, 9)))
def test_postings_agree_with_the_bm25_formula(texts, asked):
    def counts(rows):
        pairs = np.array([(t, n) for n, row in enumerate(rows) for t in row], np.int64)
        return Counts.of(*pairs.reshape(-1, 2).T, len(rows))

    def term_score(term, text):
        frequency, count = sum(term in other for other in texts), text.count(term)
        length = len(text) * len(texts) / max(sum(map(len, texts)), 1)
        idf = math.log(1 + (len(texts) - frequency + 0.5) / (frequency + 0.5))
        return idf * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * length))

    expected = [sum(term_score(term, text) for term in asked) for text in texts]
    assert counts(texts).bm25().score(counts([asked]))[0] == pytest.approx(expected, abs=1e-4)
