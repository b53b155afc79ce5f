import pytest

from reread.errors import InputError
from reread.formats import book_from_records, questions_from_records


def test_a_book_keeps_the_callers_ids():
    book = book_from_records(
        [
            {"id": 0, "title": "Cells", "text": "One.\n\nTwo.", "chapter": "Life"},
            {"id": "3", "number": "1.2", "passages": [{"id": 7, "text": "Three."}, "Four."]},
            "Five.",
            {"id": "empty", "text": None},
        ],
        title="Biology",
    )
    assert [(s.id, len(s.passages)) for s in book.sections] == [("0", 2), ("3", 2), ("3-2", 1)]
    assert book.sections[1].passages[0].id == "7"
    assert [chapter.title for chapter in book.chapters] == ["Life"]
    assert [skipped.what for skipped in book.skipped] == ["section empty"]


def test_questions_keep_the_callers_ids_and_choices():
    bank = questions_from_records(
        record
        for record in [
            {"id": 0, "question": "Which?", "choices": ["a | b", "c"], "answer": "A"},
            {"id": "x", "text": "Both?", "choices": "p | q", "answer": ["p", "q"], "extra": {}},
            {"question": "Why?", "choices": float("nan")},
            "How?",
        ]
    )
    assert [(e.id, e.choices, e.answers) for e in bank.exercises[:2]] == [
        ("0", ("a | b", "c"), ("a | b",)),
        ("x", ("p", "q"), ("p", "q")),
    ]
    assert [(e.text, e.choices) for e in bank.exercises[2:]] == [("Why?", ()), ("How?", ())]


@pytest.mark.parametrize(
    ("build", "records", "message"),
    [
        (book_from_records, [], "no text"),
        (book_from_records, "text", "must be a list"),
        (book_from_records, [3], "record 1 must be a dict or a string"),
        (book_from_records, [{"body": "x"}], "record 1 has no 'text'"),
        (book_from_records, [{"text": ["x"]}], "'text' must be a string"),
        (book_from_records, [{"text": "x", "passages": ["y"]}], "both"),
        (
            book_from_records,
            [{"id": 1, "text": "x"}, {"id": "1", "text": "y"}],
            "duplicate section",
        ),
        (questions_from_records, {"question": "x"}, "must be a list"),
        (questions_from_records, ["x", {"body": "x"}], "record 2 has no 'question'"),
        (questions_from_records, [{"id": 1, "question": "x"}] * 2, "in record 1 and record 2"),
    ],
)
def test_bad_records_are_named(build, records, message):
    with pytest.raises(InputError, match=message):
        build(records)
