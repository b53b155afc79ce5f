from dataclasses import replace

from lxml import html

from reread.content import Book, Chapter, Exercise, Passage, Place, Section
from reread.linking import Link
from reread.reports.feedback import notes_for
from reread.reports.review import review_page

CELLS = Chapter("4", "Cells")
BOOK = Book(
    "Biology <2>",
    (
        Section(
            "4.2", "Osmosis", (Passage("a", "So $c_1$ falls.", place=Place(page="143")),), "4.2"
        ),
        Section("4.3", "Walls", (Passage("b", "Walls hold."),), chapter=CELLS),
        Section("4.4", "Summary", (Passage("c", "In short."),), chapter=CELLS),
        Section("5.4", "Summary", (Passage("d", "In brief."),)),
    ),
)


def link(exercise, section, status="linked", confidence=0.9, rank=1):
    passage = next(s for s in BOOK.sections if s.id == section).passages[0]
    link = Link(exercise, rank, "", section, "", confidence, status, passage.id, passage.text)
    return replace(link, excerpt=passage.text, excerpt_ids=(passage.id,))


def test_notes_name_only_what_the_book_prints_and_leave_out_doubt():
    links = [link("a", "4.2"), link("a", "4.3", rank=2), link("b", "4.3"), link("c", "4.4")]
    links += [link("d", "4.2", "unsure"), link("e", "4.2", "not-in-book")]
    assert {name: note.text for name, note in notes_for(BOOK, links).items()} == {
        "a": "Reread 4.2, Osmosis (page 143)",
        "b": "Reread Walls",
        "c": "Reread Cells: Summary",
    }


def test_a_note_in_the_books_language_with_its_passage():
    note = notes_for(BOOK, [link("a", "4.2")], "sv", with_passage=True)["a"]
    assert note.text == "Repetera 4.2, Osmosis (sidan 143)"
    assert r"So \(c_1\) falls." in note.html()


def test_the_page_has_doubtful_links_first_and_needs_no_other_file():
    exercises = [
        Exercise("sure", "Is <script>1</script> safe?", ("<b>", "no"), ("no",)),
        Exercise("absent", "Look.", html='<img src="x.svg" alt="a cell">'),
        Exercise("unsure", "Why?"),
    ]
    links = [link("sure", "4.2"), link("absent", "4.3", "not-in-book", 0.1)]
    links += [link("unsure", "4.3", "unsure", 0.4), link("unsure", "4.4", "unsure", 0.3, 2)]
    page = html.fromstring(review_page(BOOK, exercises, links, images={"x.svg": b"<svg/>"}))
    unsure, absent, sure = page.findall(".//article")
    assert "In short." in unsure.find(".//details").text_content()
    assert absent.find(".//img").get("src").startswith("data:image/svg")
    assert "<script>1</script>" in sure.text_content()
    assert sure.find(".//math") is not None
    assert sure.find(".//li[@class='right']/div").text_content() == "no"
    assert not page.xpath("//script | //link | //b")
