from dataclasses import replace

import pytest

from reread import limits
from reread.errors import InputError, LimitError
from reread.formats import inspect, read_book, read_questions

BOOK = "# 1 Cells\n\n## 1.1 Osmosis\n\nWater moves.\n\nQuestions\n\n## 1.2 Walls\n\nThey hold.\n"
QUESTIONS = "id,question\n1,Why?\n2,How?\n"


@pytest.mark.parametrize("read", [read_book, read_questions, inspect])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "doesn't exist"),
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (bytes(range(256)) * 4, "binary"),
        (b"%PDF-1.7 ...", "PDF"),
        (rb"{\rtf1 Text}", "RTF.*EPUB.*GIFT"),
    ],
)
def test_files_that_cannot_be_used(read, content, message, write, tmp_path):
    with pytest.raises(InputError, match=f"given.md .*{message}"):
        read(tmp_path / "given.md" if content is None else write("given.md", content))


def test_swapped_files(write):
    with pytest.raises(InputError, match="swapped"):
        read_book(write("a.md", QUESTIONS))
    with pytest.raises(InputError, match="swapped"):
        read_questions(write("b.csv", BOOK))


def test_an_empty_folder(tmp_path):
    with pytest.raises(InputError, match="holds no files"):
        read_book(tmp_path)


def test_inspect_tells_the_format_from_the_content(write):
    book, bank = inspect(write("a.csv", BOOK)), inspect(write("b.md", QUESTIONS))
    assert (book.format, bank.format) == ("Markdown", "CSV")
    assert book.counts == {"chapters": 1, "sections": 2, "passages": 3, "questions": 0, "terms": 0}
    assert bank.counts == {"questions": 2}


@pytest.mark.parametrize(
    "text",
    [
        "Cells are small, and many.\nThey divide, and grow.\nThey die, too.\n",
        "Questions\n=========\n\nScience starts with them.\n",
        "# Surveys\n\n| id | question |\n|---|---|\n| 1 | Age? |\n",
        "# Surveys\n\nA file may look like this, for one:\n\n```\nid,question\n1,Age?\n```\n",
    ],
)
def test_books_that_resemble_tables(write, text):
    assert inspect(write("a", text)).format in ("Markdown", "Plain text")


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        *((name, BOOK) for name in ("BYTES", "PASSAGES", "SECTIONS", "PASSAGE_LENGTH")),
        *((name, QUESTIONS) for name in ("ROWS", "QUESTIONS")),
        ("TAGS", "<html><p>Text"),
    ],
)
def test_limits(limit, content, write, monkeypatch):
    monkeypatch.setattr(limits, limit, replace(getattr(limits, limit), most=1))
    with pytest.raises(LimitError, match=r"big.* has more than 1 "):
        inspect(write("big", content))


@pytest.mark.parametrize("text", [">" * 500 + " deep", "- " * 500 + "deep", "::: a\n" * 500])
def test_deep_nesting_is_refused(book, text):
    with pytest.raises(LimitError, match="nesting"):
        book(text)


@pytest.mark.parametrize("comment", ["// exported on Monday", "# exported on Monday"])
def test_json_under_a_comment_is_no_book(write, comment):
    with pytest.raises(InputError, match="JSON"):
        read_book(write("data.json", comment + '\n[\n {"name": "Cells"}\n]\n'))
