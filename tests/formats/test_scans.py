"""Scans and photographs. A few small pages are really recognised; the rest stands in for OCR."""

import io
import random
import zipfile

import numpy as np
import pypdfium2
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from reread import limits, read_book, read_questions
from reread.content import Doubt
from reread.errors import InputError, LimitError
from reread.formats import inspect
from reread.formats.ocr import batch, recognition
from reread.formats.ocr.page import RecognisedPage, TextLine, Word
from reread.formats.ocr.perspective import moved, rectifying
from reread.progress import reporting_to

SIZE = (300, 220)
SWEDISH = [
    "Växter får sin näring från solen, och träden",
    "behöver både vatten och ljus för att överleva.",
]
GERMAN = [
    "Die Größe der Blätter hängt von der Tempe-",
    "ratur ab, und über Nacht schließen sie sich.",
]
QUIZ = [
    *("1. Which gas do leaves take in?", "a) oxygen", "b) carbon dioxide", "Answer: b"),
    *("2. Where does water enter a plant?", "a) the roots", "b) the flowers", "Answer: a"),
]


def set_page(canvas, heading, lines):
    canvas.setFont("Helvetica-Bold", 14)
    canvas.drawString(40, 175, heading)
    canvas.setFont("Times-Roman", 11)
    for row, line in enumerate(lines):
        canvas.drawString(40, 150 - 14 * row, line)


def picture(heading, lines, angle):
    out = io.BytesIO()
    canvas = Canvas(out, pagesize=SIZE)
    set_page(canvas, heading, lines)
    canvas.save()
    page = pypdfium2.PdfDocument(out.getvalue())[0].render(200 / 72, grayscale=True).to_pil()
    return page.rotate(angle, Image.BICUBIC, fillcolor=255)


def encoded(image, kind="PNG", **options):
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


def scan(*pages, stamp=""):
    """A PDF. A page is a picture, or a heading with its lines."""
    out = io.BytesIO()
    canvas = Canvas(out, pagesize=SIZE)
    for page in pages:
        if isinstance(page, Image.Image):
            canvas.drawImage(ImageReader(page), 0, 0, *SIZE)
            canvas.drawString(100, 5, stamp)
        else:
            set_page(canvas, *page)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def contents(book):
    return [(s.number, s.title, [p.text for p in s.passages]) for s in book.sections]


def test_scanned_pages_among_typed_ones_are_read_with_their_accents(write):
    typed = ("1.1 Light", ["Leaves turn towards the sun, and roots grow down."])
    upside_down = picture("1.3 Blätter", GERMAN * 2, 179)
    book = read_book(
        write("book.pdf", scan(typed, picture("1.2 Träd", SWEDISH * 2, 2), upside_down))
    )
    german = "Die Größe der Blätter hängt von der Temperatur ab, und über Nacht schließen sie sich."
    found = [(number, title, " ".join(texts)) for number, title, texts in contents(book)]
    assert found == [
        ("1.1", "Light", typed[1][0]),
        ("1.2", "Träd", " ".join(SWEDISH * 2)),
        ("1.3", "Blätter", f"{german} {german}"),
    ]
    assert not book.skipped


def test_a_photographed_quiz_on_its_side_and_in_shadow_is_a_quiz(write):
    page = picture("Plants", QUIZ, -4)
    shaded = Image.fromarray((page * np.linspace(0.4, 1, page.width)).astype(np.uint8))
    exif = Image.Exif()
    exif[0x0112] = 6  # the camera was held upright
    path = write("IMG_1.jpg", encoded(shaded.rotate(90, expand=True), "JPEG", exif=exif))
    assert inspect(path).format == "Numbered list"
    assert [(e.text, e.choices, e.answers) for e in read_questions(path)] == [
        ("Which gas do leaves take in?", ("oxygen", "carbon dioxide"), ("carbon dioxide",)),
        ("Where does water enter a plant?", ("the roots", "the flowers"), ("the roots",)),
    ]


def text_line(text, left, y, size=20, confidence=1.0, bold=False):
    words = []
    for word in text.split():
        right = left + 0.45 * size * len(word)
        words.append(Word(word, left, y, right, y, size * (0.14 if bold else 0.1)))
        left = right + 0.45 * size
    return TextLine(words, size, confidence)


def sentence(number):
    return f"Page {number} tells how water moves from the roots of a tall tree up to its leaves."


def shade(number):
    """A page that the stand-in for OCR knows by its shade of grey."""
    return Image.new("L", (60, 80), 10 * number)


@pytest.fixture
def recognised(monkeypatch, empty_cache):
    """Stands in for OCR, and lists the pages that it was asked for. Page 9 is blurred."""
    asked = []

    def recognise(grey):
        number = round(np.median(grey) / 10)
        asked.append(number)
        shift, noise = 9 * (number % 3), 1 + 0.02 * (number % 3)
        lines = [
            text_line(f"Trees and their lives {number + 40}", 100, 60 + shift, 16),
            text_line(f"1.{number} Water", 100, 400 + shift, 28 * noise, bold=True),
            text_line(sentence(number), 100, 450 + shift, 20, 0.7 if number == 9 else 1.0),
        ]
        return RecognisedPage(1100, 1500, 0, lines, [])

    monkeypatch.setattr(recognition, "recognise", recognise)
    return asked


def as_read(numbers):
    return [(f"1.{number}", "Water", [sentence(number)]) for number in numbers]


def saved_as(kind, write, numbers):
    if kind == "pdf":
        return write("book.pdf", scan(*map(shade, numbers), stamp="Scanned with a phone"))
    if kind == "tiff":
        first, *rest = map(shade, numbers)
        return write("book.tif", encoded(first, "TIFF", save_all=True, append_images=rest))
    files = {f"pages/IMG_{n + 8}.JPG": encoded(shade(n), "JPEG") for n in numbers}
    files |= {"pages/Thumbs.db": b"\0", "pages/.DS_Store": b"\0"}
    paths = [write(name, data) for name, data in files.items()]
    if kind == "folder":
        return paths[0].parent
    with zipfile.ZipFile(path := write("pages.zip", b""), "w") as archive:
        for name in reversed(files):
            archive.writestr(name, files[name])
    return path


@pytest.mark.parametrize("kind", ["pdf", "tiff", "folder", "zip"])
def test_pages_read_alike_however_they_were_saved(write, recognised, kind):
    book = read_book(saved_as(kind, write, [1, 2, 3, 4]))
    assert contents(book) == as_read([1, 2, 3, 4])
    assert [section.place.page for section in book.sections] == ["41", "42", "43", "44"]
    assert sorted(recognised) == [1, 2, 3, 4]


def test_an_interrupted_run_goes_on_where_it_stopped(write, recognised, empty_cache):
    path, reports = saved_as("folder", write, range(1, 9)), []

    def interrupt(task, done, total):
        if done == 3:
            raise KeyboardInterrupt

    with reporting_to(interrupt), pytest.raises(KeyboardInterrupt):
        read_book(path)
    damaged = min(empty_cache.rglob("*.gz"))
    damaged.write_bytes(damaged.read_bytes()[:20])
    with reporting_to(lambda task, done, total: reports.append((done, total))):
        assert contents(read_book(path)) == as_read(range(1, 9))
    assert len(recognised) == 8 + 1
    assert reports[-1] == (8, 8)


def test_damaged_and_blurred_photographs_are_named(write, recognised):
    folder = saved_as("folder", write, [7, 8, 9])
    write("pages/IMG_99.jpg", encoded(shade(1), "JPEG")[:100])
    doubts = [(s.what, s.place.file) for s in read_book(folder).skipped if isinstance(s, Doubt)]
    assert doubts == [
        ("damaged pages (page 4)", "IMG_99.jpg"),
        ("pages that are hard to read (page 49)", "IMG_17.JPG"),
    ]
    with pytest.raises(InputError, match=r"IMG_99\.jpg is cut short or damaged"):
        read_book(folder / "IMG_99.jpg")


def test_a_books_figures_are_not_its_pages(write, recognised):
    for number in range(1, 5):
        write(f"book/figure{number}.png", encoded(shade(number)))
    assert inspect(write("book/text.md", "# Trees\n\nThey grow.").parent).counts["passages"] == 1
    assert not recognised


def test_without_the_extra_the_message_names_it(write, monkeypatch):
    monkeypatch.setattr(batch, "is_installed", lambda: False)
    for kind in ("pdf", "folder"):
        for read in (read_book, read_questions):
            with pytest.raises(InputError, match=r'no text.*pip install "\.\[ocr\]"'):
                read(saved_as(kind, write, [1, 2]))
    [note] = read_book(write("mixed.pdf", scan(("1.1 Light", SWEDISH), shade(1)))).skipped
    assert isinstance(note, Doubt) and "page 2" in note.what and ".[ocr]" in note.why


@pytest.mark.parametrize("limit", ["SCANS", "PIXELS"])
def test_past_a_limit_nothing_is_recognised(write, recognised, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, limits.Limit(2, limits.PAGES.unit, limits.PAGES.remedy))
    with pytest.raises(LimitError):
        read_book(saved_as("tiff", write, [1, 2, 3]))
    assert not recognised


@given(st.floats(-0.15, 0.15), st.floats(-1e-4, 1e-4), st.floats(-1e-4, 1e-4))
@settings(max_examples=15)
def test_a_page_seen_at_an_angle_gets_level_lines_and_a_straight_margin(slope, across, down):
    camera = np.array([[1, -slope, 0], [slope, 1, 0], [across, down, 1]])
    ends = [moved(camera, [(100, y), (1000, y)]).flatten() for y in range(100, 1400, 26)]
    lines = [TextLine([Word("text", *line, 2)], 20, 1) for line in ends]
    straight = moved(rectifying(RecognisedPage(1100, 1500, 0, lines, [])), ends).reshape(-1, 4)
    assert np.abs(straight[:, 1] - straight[:, 3]).max() < 2
    assert np.ptp(straight[:, 0]) < 2


def test_columns_whose_baselines_differ_keep_their_paragraphs(write, monkeypatch):
    rows = [[f"{side} side has water and salt in it" for _ in range(12)] for side in ("One", "Far")]
    lines = [
        text_line(text.lower() if row else text, 100 + 450 * side, 400 + 24 * row + 4.9 * side)
        for side, texts in enumerate(rows)
        for row, text in enumerate(texts)
    ]
    page = RecognisedPage(1100, 1500, 0, lines, [])
    monkeypatch.setattr(batch, "recognise_all", lambda pictures: [page])
    [passage] = read_book(write("page.png", encoded(shade(1)))).passages
    assert passage.text.lower() == " ".join(rows[0] + rows[1]).lower()


LINES = st.builds(
    text_line,
    st.sampled_from([sentence(1), "1.1 Cells", "7", "•", "mem-", "a) yes", "-"]),
    st.integers(-50, 1200),
    st.integers(0, 60).map(lambda row: 25 * row),
    st.sampled_from([0.5, 20, 20, 300]),
    st.sampled_from([0.1, 1.0]),
    st.booleans(),
)


@given(st.lists(LINES, max_size=25))
@settings(
    max_examples=20,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
def test_any_recognised_page_is_read_or_refused(write, monkeypatch, lines):
    page = RecognisedPage(1100, 1500, 0, lines, [])
    monkeypatch.setattr(batch, "recognise_all", lambda pictures: [page])
    try:
        book = read_book(write("page.png", encoded(shade(1))))
    except InputError as error:
        assert "page.png" in str(error)
    else:
        assert all(book.images[name] for name in book.images) and book.passages


@pytest.mark.parametrize("size", [(1, 1), (900, 2), (90, 120)])
def test_noise_is_refused(write, size):
    noise = Image.frombytes("L", size, random.Random(0).randbytes(size[0] * size[1]))
    with pytest.raises(InputError, match="has no text"):
        read_book(write("noise.png", encoded(noise)))
