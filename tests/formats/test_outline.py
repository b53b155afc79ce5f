import pytest

from reread.errors import InputError


def headed(*headings):
    """Markdown in which a heading that ends with + has a paragraph."""
    return "\n\n".join(
        f"{h[:-1]}\n\nText number {i}." if h.endswith("+") else h for i, h in enumerate(headings)
    )


@pytest.mark.parametrize(
    ("headings", "expected"),
    [
        (["# 4 Cells", "## 4.1 A+", "### Deep+", "## 4.2 B+"], {"4.1": "4.1 A", "4.2": "4.2 B"}),
        (["# X", "## A+", "# Y", "## B+", "## C+"], {"1.1": "A", "2.1": "B", "2.2": "C"}),
        (["# Biology", "## A+", "## B+"], {"1": "A", "2": "B"}),
        (["# Biology", "## X", "### A+", "## Y", "### B+"], {"1.1": "A", "2.1": "B"}),
        (["# Biology", "# X", "## A+", "# Y", "## B+"], {"1.1": "A", "2.1": "B"}),
        (["# Cells", "## 4.1 A+", "### Deep+"], {"4.1": "4.1 A"}),
        (
            ["# Chapter 2: X+", "## 2.1. A+", "# Chapter 3 Y+"],
            {"2.0": "X", "2.1": "2.1 A", "3": "3 Y"},
        ),
        (["# Part I", "## X", "### A+", "# Part II", "## Y", "### B+"], {"1.1": "A", "2.1": "B"}),
        (["# Preface+", "# 1 X", "## 1.1 A+"], {"0": "Preface", "1.1": "1.1 A"}),
        (
            ["# 1 X", "## Intro+", "## 1.1 A+", "## Aside+", "## 1.2 B+", "## Summary+"],
            {"1.0": "Intro", "1.1": "1.1 A", "1.1b": "Aside", "1.2": "1.2 B", "1.3": "Summary"},
        ),
        (
            ["# X", "## 1. A+", "# Y", "## 1. B+", "## 2. C+"],
            {"1.1": "1 A", "2.1": "1 B", "2.2": "2 C"},
        ),
        (["# 1 X", "## 1.1 A+", "## 1.1 B+"], {"1.1": "1.1 A", "1.1-2": "1.1 B"}),
        (["# A+", "# 3 Ways+", "# 1984 Again+"], {"1": "A", "2": "3 Ways", "3": "1984 Again"}),
        (["# 1 X", "## 1.1 A+", "# Appendix A: Units+"], {"1.1": "1.1 A", "A": "A Units"}),
    ],
)
def test_sections_have_the_printed_number_else_their_position(book, headings, expected):
    read = book(headed(*headings))
    assert {section.id: section.label for section in read.sections} == expected
    assert len(read.passages) == sum(heading.endswith("+") for heading in headings)


def test_deeper_headings_group_passages(book):
    read = book(headed("# Biology", "## 4 Cells", "### 4.1 A+", "#### Deep", "##### Deeper+"))
    assert read.title == "Biology"
    assert [(chapter.number, chapter.title) for chapter in read.chapters] == [("4", "Cells")]
    assert [passage.headings for passage in read.passages] == [(), ("Deep", "Deeper")]


def test_level_chooses_what_a_section_is(book):
    text = headed("# 1 X", "## 1.1 A+", "### Deep+", "# 2 Y", "## 2.1 B+")
    assert [section.id for section in book(text, level=1).sections] == ["1", "2"]
    assert [section.id for section in book(text, level=3).sections] == ["1.1", "1.1.1", "2.1"]
    with pytest.raises(InputError, match=r"level 5\. Choose from 1, 2, 3"):
        book(text, level=5)


def test_text_before_the_first_heading_is_kept(book):
    read = book("Opening words.\n\n" + headed("# X+", "# Y+"))
    assert [section.id for section in read.sections] == ["0", "1", "2"]


def test_a_book_with_no_headings_is_cut_into_runs(book):
    paragraphs = [f"Paragraph {i} " + "word " * 100 + "end." for i in range(9)]
    read = book("\n\n".join(paragraphs))
    assert [(s.id, s.number, len(s.passages)) for s in read.sections] == [(n, "", 3) for n in "123"]
    assert [passage.text for passage in read.passages] == paragraphs


def test_an_empty_section_is_reported(book):
    assert [s.what for s in book(headed("# 1 X", "## 1.1 A+", "## 1.2 B")).skipped] == ["1.2 B"]


def test_passage_ids_are_unique_and_survive_other_edits(book):
    before = book("# A\n\nOne.\n\nSame.\n\nSame.\n\nTwo.").passages
    after = book("# B\n\nNew.\n\nOne, edited.\n\nSame.\n\nSame.\n\nTwo.").passages
    assert len({passage.id for passage in before}) == 4
    assert [p.id for p in before[1:]] == [p.id for p in after[2:]]
